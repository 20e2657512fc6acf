//! The gateway client: its protocol, deadlines and retries.

use bargein::Settings;
use bargein::gateway::GatewayEvent::{
    self, Classify, Close, Closed, Configure, Opened, Sent, Tick,
};
use bargein::gateway::{Gateway, GatewayAction};
use serde_json::{Value, json};

const CREATED: &str = r#"{"type": "session.created", "default_threshold": 0.5}"#;
const NOTHING: [&str; 0] = [];

/// Drives a gateway and describes its actions in a few words each.
struct Host {
    gateway: Gateway,
    connection: u64,
}

impl Host {
    fn connecting(settings: Settings) -> Self {
        let mut host = Self { gateway: Gateway::new(settings).unwrap(), connection: 0 };
        assert_eq!(host.gateway.next_deadline(), Some(0.0));
        assert_eq!(host.send(0.0, Tick), ["connect 1"]);
        host
    }

    fn up() -> Self {
        let mut host = Self::connecting(Settings::default());
        host.come_up(0.0);
        host
    }

    fn come_up(&mut self, t: f64) {
        assert_eq!(self.send(t, Opened { connection: self.connection }).len(), 1);
        assert_eq!(self.receive(t, CREATED), ["up"]);
    }

    fn receive(&mut self, t: f64, text: &str) -> Vec<String> {
        self.send(t, GatewayEvent::Message { connection: self.connection, text: text.as_bytes() })
    }

    fn ask(&mut self, t: f64, request: u64) -> Vec<String> {
        self.send(t, Classify { request, audio: &[request as i16, -2] })
    }

    fn answer(&mut self, t: f64, request: u64) -> Vec<String> {
        self.receive(t, &json!({"type": "inference_done", "created_at": request}).to_string())
    }

    fn send(&mut self, t: f64, event: GatewayEvent) -> Vec<String> {
        let describe = |action| match action {
            GatewayAction::Connect { connection, .. } => {
                self.connection = connection;
                format!("connect {connection}")
            }
            GatewayAction::SendText { text, .. } => text.to_string(),
            GatewayAction::SendBinary { message, .. } => format!("{:?}", message.to_vec()),
            GatewayAction::Disconnect { connection, .. } => format!("disconnect {connection}"),
            GatewayAction::Up => "up".into(),
            GatewayAction::Down { reason, retry, .. } => format!("down {reason} {retry}"),
            GatewayAction::Answer(a) => {
                format!(
                    "answer {} {:?} {:?} {}",
                    a.request,
                    a.interruption.unwrap(),
                    a.probabilities,
                    a.prediction_ms
                )
            }
            other => panic!("{other:?}"),
        };
        self.gateway.handle(t, event).unwrap().map(describe).collect()
    }

    /// Drops the link at a round time, where there is no jitter, and returns the wait.
    fn drop_link(&mut self, t: f64) -> f64 {
        self.send(t, Closed { connection: self.connection, status: None });
        self.gateway.next_deadline().unwrap() - t
    }
}

fn parse(texts: &[String]) -> Value {
    serde_json::from_str(&texts.concat()).unwrap()
}

#[test]
fn a_healthy_call() {
    let mut host = Host::connecting(Settings::default());
    assert_eq!(host.ask(1.0, 1), NOTHING);
    assert_eq!(host.receive(1.0, CREATED), NOTHING);
    let settings =
        json!({"sample_rate": 16000, "num_channels": 1, "min_frames": 2, "encoding": "s16le"});
    assert_eq!(
        parse(&host.send(5.0, Opened { connection: 1 })),
        json!({"type": "session.create", "settings": settings})
    );
    assert_eq!(host.send(6.0, Opened { connection: 1 }), NOTHING);
    assert_eq!(host.receive(10.0, CREATED), ["up"]);
    assert_eq!(host.gateway.next_deadline(), None);

    assert_eq!(host.ask(100.0, 258), ["[2, 1, 0, 0, 0, 0, 0, 0, 2, 1, 254, 255]"]);
    let detected = r#"{"type": "bargein_detected", "created_at": 258, "probabilities": [0.25, 1.5],
        "prediction_duration": 0.012, "new_field": {}}"#;
    assert_eq!(host.receive(130.0, detected), ["answer 258 true [0.25, 1.0] 12"]);
    assert_eq!(host.gateway.next_deadline(), None);

    assert_eq!(host.send(200.0, Close), [r#"{"type":"session.close"}"#, "disconnect 1"]);
    assert_eq!(host.send(200.0, Close), NOTHING);
    assert_eq!(host.send(99_000.0, Closed { connection: 1, status: None }), NOTHING);
    assert_eq!(host.gateway.next_deadline(), None);
}

#[test]
fn unreadable_messages_are_skipped() {
    let mut host = Host::up();
    host.ask(0.0, 2);
    let padded =
        |len| format!(r#"{{"type": "inference_done", "created_at": 2}}{}"#, " ".repeat(len));
    for text in [
        "",
        "not json",
        "[]",
        r#"{"type": "session.notice"}"#,
        r#"{"type": "inference_done"}"#,
        r#"{"type": "inference_done", "created_at": 0}"#,
        r#"{"type": "inference_done", "created_at": 3}"#,
        r#"{"type": "inference_done", "created_at": 1.5}"#,
        r#"{"type": "inference_done", "created_at": 2, "probabilities": [NaN]}"#,
        CREATED,
        &padded(262_144),
    ] {
        assert_eq!(host.receive(10.0, text), NOTHING, "{text:.60}");
    }
    assert_eq!(host.receive(20.0, &padded(262_000)), ["answer 2 false [] 0"]);
}

#[test]
fn only_the_newest_window_waits_for_a_busy_socket() {
    let mut host = Host::up();
    assert_eq!(host.ask(0.0, 1).len(), 1);
    assert_eq!([host.ask(100.0, 2), host.ask(200.0, 3)].concat(), NOTHING);
    assert_eq!(host.send(240.0, Sent { connection: 7 }), NOTHING);
    assert_eq!(
        host.send(250.0, Sent { connection: 1 }),
        ["[3, 0, 0, 0, 0, 0, 0, 0, 3, 0, 254, 255]"]
    );
    assert_eq!(host.send(260.0, Sent { connection: 1 }), NOTHING);
    assert_eq!(host.ask(300.0, 4).len(), 1);
}

#[test]
fn silence_is_counted_from_the_last_new_answer() {
    let mut host = Host::up();
    host.ask(100.0, 1);
    host.ask(200.0, 2);
    assert_eq!(host.gateway.next_deadline(), Some(2200.0));
    host.answer(900.0, 1);
    host.answer(950.0, 1);
    assert_eq!(host.send(2999.0, Tick), NOTHING);
    assert_eq!(host.send(3000.0, Tick), ["disconnect 1", "down timeout true"]);
    assert_eq!(host.answer(3001.0, 2), NOTHING);
}

#[test]
fn a_handshake_or_a_session_that_hangs_is_given_up() {
    for opens in [false, true] {
        let mut host = Host::connecting(Settings::default());
        host.send(5.0, if opens { Opened { connection: 1 } } else { Opened { connection: 9 } });
        assert_eq!(host.gateway.next_deadline(), Some(10_000.0));
        assert_eq!(host.send(10_000.0, Tick), ["disconnect 1", "down timeout true"]);
        assert_eq!(host.send(10_100.0, Tick), ["connect 2"]);
        assert_eq!(host.send(10_101.0, Closed { connection: 1, status: None }), NOTHING);
        assert_eq!(host.send(10_102.0, Opened { connection: 1 }), NOTHING);
        let stale = GatewayEvent::Message { connection: 1, text: br#"{"type": "error"}"# };
        assert_eq!(host.send(10_103.0, stale), NOTHING);
        assert_eq!(host.send(10_200.0, Close), ["disconnect 2"]);
    }
}

#[test]
fn a_retry_comes_on_time_after_the_clock_jumps_back() {
    let mut host = Host::up();
    assert_eq!(host.send(1.8e12, Tick), NOTHING);
    assert_eq!(host.drop_link(2000.0), 100.0);
    assert_eq!(host.send(2099.0, Tick), NOTHING);
    assert_eq!(host.send(2100.0, Tick), ["connect 2"]);
}

#[test]
fn every_failure_is_retried_unless_the_request_itself_is_turned_down() {
    for (status, down) in [
        (None, "down closed true"),
        (Some(400), "down refused false"),
        (Some(408), "down refused true"),
        (Some(429), "down refused false"),
        (Some(499), "down refused true"),
        (Some(500), "down refused true"),
        (Some(503), "down refused true"),
        (Some(401), "down unauthorized false"),
        (Some(403), "down unauthorized false"),
    ] {
        let mut host = Host::connecting(Settings::default());
        assert_eq!(host.send(0.0, Closed { connection: 1, status }), ["disconnect 1", down]);
        assert_eq!(host.send(60_000.0, Tick).len(), usize::from(down.ends_with("true")));
    }
    for (text, down) in [
        (r#"{"type": "error", "message": "busy"}"#, "down error true"),
        (
            r#"{"type": "error", "message": "no", "code": 401, "session_id": "s"}"#,
            "down unauthorized false",
        ),
        (r#"{"type": "error", "code": 429}"#, "down error false"),
        (r#"{"type": "error", "code": 503}"#, "down error true"),
        (r#"{"type": "session.closed"}"#, "down closed true"),
    ] {
        assert_eq!(Host::up().receive(1.0, text), ["disconnect 1", down]);
    }
}

#[test]
fn backoff_grows_until_the_link_proves_healthy() {
    let (mut host, mut t, mut waits) = (Host::up(), 0.0, Vec::new());
    for _ in 0..9 {
        waits.push(host.drop_link(t));
        t += 100_000.0;
        host.send(t, Tick);
        host.come_up(t);
    }
    assert_eq!(waits, [100.0, 500.0, 1000.0, 2000.0, 4000.0, 8000.0, 16_000.0, 30_000.0, 30_000.0]);
    assert_eq!(host.drop_link(t + 10_000.0), 100.0);

    t += 100_000.0;
    host.send(t, Tick);
    host.come_up(t);
    host.ask(t, 1);
    host.answer(t, 1);
    assert_eq!(host.drop_link(t + 50.0), 112.5);
}

#[test]
fn a_threshold_must_come_from_somewhere() {
    let mut settings = Settings::default();
    for (threshold, expected) in [(None, "down no_threshold true"), (Some(0.7), "up")] {
        settings.threshold = threshold;
        let mut host = Host::connecting(settings.clone());
        assert_eq!(
            parse(&host.send(0.0, Opened { connection: 1 }))["settings"]["threshold"],
            json!(threshold)
        );
        assert_eq!(host.receive(0.0, r#"{"type": "session.created"}"#).last().unwrap(), expected);
    }
}

#[test]
fn only_a_change_to_the_session_reconnects() {
    let (mut host, mut settings) = (Host::up(), Settings::default());
    settings.min_words = 2;
    assert_eq!(host.send(1.0, Configure(&settings)), NOTHING);
    assert_eq!(host.gateway.settings(), &settings);
    settings.min_interruption_ms = 80.0;
    let reconnect =
        [r#"{"type":"session.close"}"#, "disconnect 1", "down reconfigured true", "connect 2"];
    assert_eq!(host.send(2.0, Configure(&settings)), reconnect);
    settings.min_interruption_ms = 110.0;
    assert_eq!(host.send(3.0, Configure(&settings)), NOTHING);
    assert_eq!(parse(&host.send(4.0, Opened { connection: 2 }))["settings"]["min_frames"], 5);
}

#[test]
fn no_deadline_lies_past_the_end_of_time() {
    let mut gateway = Gateway::new(Settings::default()).unwrap();
    assert_eq!(gateway.handle(((1u64 << 53) - 10_000) as f64, Tick).unwrap().len(), 1);
    assert_eq!(gateway.next_deadline(), None);
    assert_eq!(gateway.handle(0.0, Tick).unwrap().len(), 0);
}

#[test]
fn bad_input_is_refused() {
    let (mut host, mut settings) = (Host::up(), Settings::default());
    settings.threshold = Some(7.0);
    for (t, event, message) in [
        (-1.0, Tick, "t must be"),
        (0.0, Configure(&settings), "setting threshold must be"),
        (0.0, Classify { request: 1 << 53, audio: &[] }, "request must be"),
        (0.0, Classify { request: 1, audio: &[0; 48_001] }, "audio has 48001 samples"),
    ] {
        assert!(host.gateway.handle(t, event).unwrap_err().to_string().starts_with(message));
    }
    assert_eq!(host.gateway.settings(), &Settings::default());
}
