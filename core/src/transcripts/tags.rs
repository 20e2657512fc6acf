//! What an STT puts in brackets: a sound, a stand-in for words that it hid, or the words themselves.

/// The most characters in a tag such as `[clears throat]`.
const MAX_CHARS: usize = 40;
const SOUNDS: &str = include_str!("../../lists/tags/sounds.txt");
/// What may stand beside a sound, as in `(dog barking)`.
const DETAILS: &str = include_str!("../../lists/tags/details.txt");
const ENDINGS: [&str; 6] = ["", "e", "s", "es", "ed", "ing"];

pub(super) enum Bracketed {
    Sound,
    /// Such as `[CREDIT_CARD_1]`.
    Placeholder,
}

/// What the brackets that `open` begins hold, and its length. `None` if that is ordinary text.
pub(super) fn read(open: char, after: &[char]) -> Option<(Bracketed, usize)> {
    let close = match open {
        '[' => ']',
        '(' => ')',
        '<' => '>',
        '{' => '}',
        '【' => '】',
        '*' => '*',
        _ => return None,
    };
    let len = after.iter().take(MAX_CHARS + 1).position(|&c| c == close)?;
    let inside: String = after[..len].iter().collect();
    let mut words = inside.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_known = |word| is_listed(SOUNDS, word) || is_listed(DETAILS, word);
    if words.clone().all(is_known) && words.any(|word| is_listed(SOUNDS, word)) {
        return Some((Bracketed::Sound, len));
    }
    let is_one_name = len > 0 && inside.chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_one_name && !matches!(open, '(' | '*')).then_some((Bracketed::Placeholder, len))
}

fn is_listed(stems: &str, word: &str) -> bool {
    let mut endings = stems.split_whitespace().filter_map(|stem| word.strip_prefix(stem));
    endings.any(|ending| ENDINGS.contains(&ending))
}
