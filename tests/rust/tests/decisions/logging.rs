//! What `tracing` says, and what it must never say.

use bargein::gateway::{Gateway, GatewayEvent};
use bargein::{Classifier, Engine, Event, Settings, Transcript};
use bargein_host::logs;
use tracing::Level;
use tracing::level_filters::LevelFilter;

fn logged(level: Level, work: impl FnOnce()) -> Vec<String> {
    logs::capture(LevelFilter::DEBUG);
    work();
    logs::take()
        .into_iter()
        .filter(|record| record.level <= level)
        .map(|record| record.text)
        .collect()
}

fn hear(settings: Settings, languages: &[&str]) {
    let mut engine = Engine::new(settings).unwrap();
    let _ = engine.handle(0.0, Event::PlayoutStart { speech: 1, interruptible: None }).unwrap();
    for language in languages {
        let mut said = Transcript::new(1, "my secret", true);
        said.language = Some(language);
        let _ = engine.handle(2000.0, Event::Transcript(said)).unwrap();
    }
}

#[test]
fn each_decision_says_why_and_leaves_the_callers_words_out() {
    assert_eq!(
        logged(Level::DEBUG, || hear(Settings::default(), &["en"])),
        [
            "interrupt: The caller said a word that is no acknowledgement. t=2000.0 reason=words",
            "release: The speech was interrupted. t=2000.0 reason=interrupted",
        ]
    );
}

#[test]
fn a_language_with_no_list_is_logged_once() {
    let mut settings = Settings::default();
    let warnings =
        logged(Level::WARN, || hear(settings.clone(), &["fi", "en", "fi", "", "multi", "sw\n"]));
    assert_eq!(warnings.len(), 2);
    assert!(warnings[0].contains(r#""fi""#) && warnings[1].contains(r#""sw\n""#), "{warnings:?}");

    let many = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    assert_eq!(logged(Level::WARN, || hear(settings.clone(), &many)).len(), 8);
    settings.classifier = Classifier::Duration;
    assert!(logged(Level::WARN, || hear(settings, &["fi"])).is_empty());
}

#[test]
fn a_gateway_cannot_flood_the_log_or_put_a_token_in_it() {
    let token = "eyJhbGciOiJIUzI1NiJ9.eyJpc3MiOiJrZXkifQ.c2lnbmF0dXJl";
    let unknown = format!(r#"{{"type": "{token}"}}"#);
    let error =
        format!(r#"{{"type": "error", "message": "bad\u001b token {token}", "code": 500}}"#);
    let warnings = logged(Level::WARN, || {
        let mut gateway = Gateway::new(Settings::default()).unwrap();
        let _ = gateway.handle(0.0, GatewayEvent::Tick).unwrap();
        for text in [&unknown, &unknown, &error] {
            let _ = gateway
                .handle(0.0, GatewayEvent::Message { connection: 1, text: text.as_bytes() })
                .unwrap();
        }
        for (t, connection, status) in [(10_000.0, 2, 503), (20_000.0, 3, 401)] {
            let _ = gateway.handle(t, GatewayEvent::Tick).unwrap();
            let _ = gateway
                .handle(t, GatewayEvent::Closed { connection, status: Some(status) })
                .unwrap();
        }
    });
    assert_eq!(warnings.len(), 4, "{warnings:?}");
    assert!(warnings[0].starts_with("skipped a message from the gateway: unknown variant …"));
    assert_eq!(warnings[1], r"the gateway reports an error: bad\u{1b} token … code=500");
    assert!(warnings[2].ends_with("reason=error retry=true"));
    assert!(warnings[3].ends_with("reason=unauthorized retry=false"));
}
