//! A line that is read as an entry must be taken by the engine, and must be written so that it reads
//! back the same. After the last line, the deadlines must run out.
#![no_main]

use bargein::log::{Entry, Header, Writer};
use bargein::{Engine, Event};

libfuzzer_sys::fuzz_target!(|log: &[u8]| replay(log));

fn replay(log: &[u8]) {
    let mut lines = log.split(|&byte| byte == b'\n');
    let Some(Ok(header)) = lines.next().map(Header::parse) else { return };
    let mut written = Vec::new();
    let mut writer = Writer::new(&header, &mut written);
    assert_eq!(Header::parse(&written).unwrap(), header);

    let mut engine = Engine::new(header.settings).unwrap();
    for line in lines {
        let Ok(entry) = Entry::parse_skipping(line, engine.settings(), &mut Vec::new()) else {
            continue;
        };
        written.clear();
        writer.write(entry.t(), &entry.event(), &mut written);
        assert_eq!(Entry::parse(&written, engine.settings()).unwrap(), entry);
        // Minutes of audio in one frame would only slow the search down.
        if !matches!(entry.event(), Event::PushAudio(frame) if frame.len() > 100_000) {
            engine.handle(entry.t(), entry.event()).map(drop).unwrap();
        }
        // A closed engine takes no more events, so a writer would get none.
        if entry.event() == Event::Close {
            break;
        }
    }
    for _ in 0..100 {
        let Some(deadline) = engine.next_deadline() else { return };
        engine.handle(deadline, Event::Tick).map(drop).unwrap();
    }
    panic!("the deadlines never run out");
}
