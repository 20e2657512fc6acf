//! What the simulated parties say and set. It is all static, so events can be copied freely.

use std::sync::LazyLock;

use bargein::{Classifier, Event, Frame, OtherSpeakers, Samples, Settings};
use fastrand::Rng;

/// Enough words for any `min_words` below, and not the agent's.
pub const REAL_WORDS: &str = "that is my other account";
pub const STOP_WORD: &str = "cancel";
pub const AGENT_TEXT: &str = "Your order ships on Monday. Is that right? ";
pub const AGENTS_WORDS: &str = "order ships on monday";
/// The texts that say something.
pub const CONTENT: &[&str] = &[REAL_WORDS, STOP_WORD, AGENTS_WORDS, "no", "[CARD_1]"];
pub const TEXTS: &[&str] = &[
    REAL_WORDS,
    REAL_WORDS,
    STOP_WORD,
    "mm-hm",
    "yeah",
    "I",
    "I see",
    "no",
    "...",
    "[cough]",
    "[CARD_1]",
    "Thanks for watching!",
    "ha ha ha",
    AGENTS_WORDS,
];

/// Whether one of [`CONTENT`] has a word that no STT would invent.
pub fn has_telling_word(text: &str) -> bool {
    text != AGENTS_WORDS
}

/// A speech that is never current. An event about it changes nothing, but makes the engine decide.
pub const NUDGE: Event = Event::PlayoutEnd { speech: 1 << 52 };

pub fn frame(ms: usize) -> Event<'static> {
    Event::PushAudio(Frame::new(Samples::Silence(16 * ms), 16_000, 1).unwrap())
}

/// How many mixtures there are without ears, and then with them.
pub const MIXTURES: usize = 128;

/// The defaults, then mixtures of ordinary and extreme values.
pub fn settings(classifier: Classifier) -> &'static [Settings] {
    static POOLS: LazyLock<Vec<Vec<Settings>>> = LazyLock::new(|| {
        let pool =
            |&classifier| (0..2 * MIXTURES as u64).map(|seed| mixture(classifier, seed)).collect();
        Classifier::ALL.iter().map(pool).collect()
    });
    &POOLS[Classifier::ALL.iter().position(|&kind| kind == classifier).unwrap()]
}

fn mixture(classifier: Classifier, seed: u64) -> Settings {
    let mut rng = Rng::with_seed(seed);
    let mut settings = Settings::default();
    settings.classifier = classifier;
    settings.ears = seed >= MIXTURES as u64;
    settings.extra_stop_words = vec![STOP_WORD.into()];
    let mut vary = |name: &str, values: &[f64]| {
        if seed > 0 && rng.u8(..4) == 0 {
            settings.set(name, *rng.choice(values).unwrap()).unwrap();
        }
    };
    vary("sensitivity", &[0.0, 1.0]);
    vary("false_interruption_timeout_ms", &[0.0, 300.5, 10_000.0]);
    vary("max_wait_ms", &[1.0, 900.0, 4000.0]);
    vary("min_duration_ms", &[0.0, 2000.0]);
    vary("min_words", &[1.0, 3.0]);
    vary("boundary_start_ms", &[0.0, 3000.0]);
    vary("boundary_end_ms", &[0.0, 3000.0]);
    vary("echo_warmup_ms", &[700.0, 3000.0]);
    vary("min_confidence", &[0.5]);
    vary("interval_ms", &[10.0, 500.0]);
    vary("inference_timeout_ms", &[50.0, 1500.0]);
    if seed > 0 {
        // The audio is beside the point, and a short window is quicker to keep.
        settings.window_ms = 200.0;
        (settings.has_stt, settings.can_pause) = (rng.u8(..5) > 0, rng.u8(..5) > 0);
        settings.echo_guard = rng.bool();
        settings.has_interims = *rng.choice(&[None, None, Some(false), Some(true)]).unwrap();
        settings.stop_words_only = rng.u8(..12) == 0;
        settings.other_speakers = *rng.choice(OtherSpeakers::ALL).unwrap();
    }
    settings
}
