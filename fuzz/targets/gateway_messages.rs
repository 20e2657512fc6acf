//! Each line is a message from the gateway. None may be refused, yield an answer that an engine
//! would refuse, or leave the link down with no retry and no notice.
#![no_main]

use bargein::gateway::{Gateway, GatewayAction, GatewayEvent};
use bargein::{Engine, Event, Settings};
use bargein_host::logs;
use tracing::level_filters::LevelFilter;

libfuzzer_sys::fuzz_target!(init: logs::capture(LevelFilter::TRACE), |messages: &[u8]| {
    let mut host = Host {
        gateway: Gateway::new(Settings::default()).unwrap(),
        engine: Engine::new(Settings::default()).unwrap(),
        t: 0.0,
        connection: 0,
        is_up: false,
        has_given_up: false,
    };
    for (request, text) in (1..).zip(messages.split(|&byte| byte == b'\n')) {
        if !host.is_up && !host.has_given_up {
            host.reconnect();
        }
        host.send(GatewayEvent::Message { connection: host.connection, text });
        host.send(GatewayEvent::Classify { request, audio: &[0; 4] });
        host.send(GatewayEvent::Sent { connection: host.connection });
    }
    for record in logs::take() {
        assert!(!record.text.contains(char::is_control), "a raw log line: {:?}", record.text);
    }
});

struct Host {
    gateway: Gateway,
    engine: Engine,
    t: f64,
    connection: u64,
    is_up: bool,
    has_given_up: bool,
}

impl Host {
    fn reconnect(&mut self) {
        let old = self.connection;
        while self.connection == old {
            self.t = self.gateway.next_deadline().expect("a link that is down is retried");
            self.send(GatewayEvent::Tick);
        }
        self.send(GatewayEvent::Opened { connection: self.connection });
    }

    fn send(&mut self, event: GatewayEvent) {
        for action in self.gateway.handle(self.t, event).unwrap() {
            match action {
                GatewayAction::Connect { connection, .. } => self.connection = connection,
                GatewayAction::Up => self.is_up = true,
                GatewayAction::Down { retry, .. } => {
                    (self.is_up, self.has_given_up) = (false, !retry)
                }
                GatewayAction::Answer(answer) => {
                    self.engine.handle(self.t, Event::ClassifierResult(answer)).map(drop).unwrap();
                }
                _ => {}
            }
        }
    }
}
