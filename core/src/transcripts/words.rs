//! From a transcript as an STT writes it to the words in it.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Stands where punctuation divided two words in normalised text.
pub(crate) const BREAK: char = '\n';
/// The most characters in a tag such as `[clears throat]`.
const MAX_TAG_CHARS: usize = 40;

/// Lower-case NFKC text with no tags, in which only spaces and [`BREAK`]s divide words.
///
/// A space or break at either end is kept, so that streamed pieces can be joined.
pub(crate) fn normalize(text: &str) -> String {
    let chars: Vec<char> = text.nfkc().flat_map(char::to_lowercase).collect();
    let mut normal = String::with_capacity(text.len());
    let mut rest = chars.as_slice();
    while let Some((&c, after)) = rest.split_first() {
        let before = normal.chars().next_back().filter(|c| !c.is_whitespace());
        let between = |test: fn(char) -> bool| {
            before.is_some() && after.first().is_some_and(|&next| test(next))
        };
        rest = after;
        match c {
            _ if c.is_alphanumeric() || (is_combining_mark(c) && before.is_some()) => {
                normal.push(c)
            }
            _ if c.is_whitespace() => normal.push(' '),
            '\'' | '’' if between(char::is_alphanumeric) => normal.push('\''),
            '-' | '‐' | '_' if between(char::is_alphanumeric) => normal.push('-'),
            // Inside a number, as in "3.50" or "10:30".
            '.' | ',' | ':'
                if between(char::is_numeric) && before.is_some_and(char::is_numeric) => {}
            // Between initials, as in "O.K."
            '.' if between(char::is_alphabetic) && ends_with_initial(&normal) => {}
            // Invisible marks, which can stand inside a word.
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}' => {}
            _ => {
                rest = skip_tag(c, after).unwrap_or(after);
                normal.push(BREAK);
            }
        }
    }
    normal
}

fn ends_with_initial(normal: &str) -> bool {
    normal.chars().nth_back(1).is_none_or(char::is_whitespace)
}

/// What follows the tag that `open` begins, if it does. A digit first marks real text, as in "(555)".
fn skip_tag(open: char, after: &[char]) -> Option<&[char]> {
    let close = match open {
        '[' => ']',
        '(' => ')',
        '<' => '>',
        '{' => '}',
        '【' => '】',
        '*' => '*',
        _ => return None,
    };
    let len = after.iter().take(MAX_TAG_CHARS + 1).position(|&c| c == close)?;
    (!after[0].is_numeric()).then(|| &after[len + 1..])
}

/// The words of normalised text. In scripts that use no spaces, each character is one.
pub(crate) fn words(normal: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = normal;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', BREAK, '-', '\'']);
        let first = rest.chars().next()?;
        let end = if stands_alone(first) {
            first.len_utf8()
        } else {
            rest.find(|c| c == ' ' || c == BREAK || stands_alone(c)).unwrap_or(rest.len())
        };
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    })
}

/// The words, split at hyphens too, so that "mm-hmm" and "mm hmm" are the same phrase.
pub(crate) fn parts(normal: &str) -> impl Iterator<Item = &str> + Clone {
    words(normal).flat_map(|word| word.split_terminator('-'))
}

/// Thai, kana and Han characters.
pub(crate) fn stands_alone(c: char) -> bool {
    matches!(c,
        '\u{0e00}'..='\u{0e7f}'
        | '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{4dbf}'
        | '\u{4e00}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}'
        | '\u{20000}'..='\u{323af}'
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_words() {
        for (text, expected) in [
            ("", ""),
            (" ... ?! — 👍\u{fe0f}", ""),
            ("Mm-hmm.", "mm-hmm"),
            ("um ...", "um"),
            ("That’s 'right'", "that's|right"),
            ("ＯＫ！", "ok"),
            ("well--no", "well|no"),
            ("O.K. so.then 5 p.m.", "ok|so|then|5|pm"),
            ("pay 3.50 at 10:30,please", "pay|350|at|1030|please"),
            ("[cough] <noise> (laughs) *sighs* 【笑】", ""),
            ("(555) 123", "555|123"),
            ("*sighs* no *coughs*", "no"),
            ("no' -yes- 1,a b,2 a.5", "no|yes|1|a|b|2|a|5"),
            ("a [never closed", "a|never|closed"),
            ("请等一下 OK吗", "请|等|一|下|ok|吗"),
            ("ﾊｲ", "ハ|イ"),
            ("ครับ", "ค|ร|ั|บ"),
            ("네 맞아요", "네|맞아요"),
            ("अच्छा।", "अच्छा"),
            ("si\u{301}", "sí"),
            ("\u{feff}o\u{200b}k", "ok"),
        ] {
            let normal = normalize(text);
            assert_eq!(words(&normal).collect::<Vec<_>>().join("|"), expected, "{text:?}");
        }
    }
}
