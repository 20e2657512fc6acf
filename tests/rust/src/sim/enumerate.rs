//! Every order of events, up to a depth.

use bargein::{Answer, Classifier, Event, Transcript};

use super::harness::Harness;
use super::{Call, Checked, Failure, props};

#[derive(Clone, Copy)]
enum Move {
    Send(Event<'static>),
    Say(&'static str, bool),
    WaitForDeadline,
}

fn moves(classifier: Classifier) -> Vec<Move> {
    let mut events = vec![
        Event::StepStart { speech: 1, interruptible: None },
        Event::PlayoutStart { speech: 1, interruptible: Some(true) },
        Event::StepEnd { speech: 1 },
        Event::SpeechEnd { speech: 1 },
        Event::SetInterruptible { speech: 1, interruptible: false },
        Event::PlayoutStart { speech: 2, interruptible: None },
        Event::UserStart { ago_ms: 0.0 },
        Event::UserEnd { ago_ms: 0.0 },
        Event::TurnPending,
        Event::TurnCommit,
    ];
    if classifier == Classifier::External {
        let answers = [true, false].map(|yes| Event::ClassifierResult(Answer::new(1, yes)));
        events.extend([props::frame(100), Event::ClassifierDown].into_iter().chain(answers));
    }
    let others = [
        Move::Say("mm-hm", true),
        Move::Say(props::REAL_WORDS, false),
        Move::Say(props::REAL_WORDS, true),
        Move::WaitForDeadline,
    ];
    events.into_iter().map(Move::Send).chain(others).collect()
}

/// Tries every sequence of `depth` moves, from before the first speech and from an open overlap.
/// Returns how many there were.
pub fn enumerate(classifier: Classifier, depth: u32) -> Result<u64, Failure> {
    let idle = [(0.0, Event::ClassifierUp)];
    let overlapping = [
        (0.0, Event::ClassifierUp),
        (0.0, Event::PlayoutStart { speech: 1, interruptible: None }),
        (2000.0, Event::UserStart { ago_ms: 0.0 }),
    ];
    let moves = moves(classifier);
    let sequences = moves.len().pow(depth);
    for opening in [&idle[..], &overlapping] {
        for number in 0..sequences {
            let chosen =
                (0..depth).map(|place| moves[number / moves.len().pow(place) % moves.len()]);
            let mut call = Call::new(&props::settings(classifier)[0]);
            if let Err(violation) = play(&mut call, opening, chosen) {
                return Err(call.shrink(violation));
            }
        }
    }
    Ok(2 * sequences as u64)
}

fn play(
    call: &mut Call,
    opening: &[(f64, Event<'static>)],
    moves: impl Iterator<Item = Move>,
) -> Checked {
    let mut harness = Harness::new(call.settings);
    opening.iter().try_for_each(|&(t, event)| call.send(&mut harness, t, event).map(drop))?;
    let mut t = 2000.0;
    for (id, chosen) in (1..).zip(moves) {
        t += 100.0;
        let event = match chosen {
            Move::Send(event) => event,
            Move::Say(text, is_final) => Event::Transcript(Transcript::new(id, text, is_final)),
            Move::WaitForDeadline => {
                t = harness.next_deadline().map_or(t, |deadline| deadline.max(t));
                Event::Tick
            }
        };
        call.send(&mut harness, t, event).map(drop)?;
    }
    harness.finish()
}
