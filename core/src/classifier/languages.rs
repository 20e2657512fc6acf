//! The built-in word lists, which live in `core/lists`.

/// One language's lists.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Language {
    /// What a listener says without wanting the turn.
    pub acknowledgements: &'static str,
    /// Words that look like acknowledgements once split at their hyphens, but are not.
    pub exceptions: &'static str,
    pub stop_words: &'static str,
    /// What may come before a stop word: "please stop".
    pub lead_ins: &'static str,
    /// Words that show that text is the caller's and no echo.
    pub telling_words: &'static str,
}

/// Sounds that are the same in every language that has a list.
pub(super) const HUMS: &str = include_str!("../../lists/hums.txt");

macro_rules! lists {
    ($($code:literal $(| $alias:literal)*),+ $(,)?) => {
        &[$((&[$code $(, $alias)*], include_str!(concat!("../../lists/", $code, ".txt")))),+]
    };
}

/// Each file under its ISO 639 codes and its English name, all of which STTs report.
const FILES: &[(&[&str], &str)] = lists![
    "en" | "eng" | "english",
    "es" | "spa" | "spanish",
    "fr" | "fra" | "french",
    "de" | "deu" | "german",
    "pt" | "por" | "portuguese",
    "it" | "ita" | "italian",
    "nl" | "nld" | "dutch",
    "hi" | "hin" | "hindi",
    "ja" | "jpn" | "japanese",
    "ko" | "kor" | "korean",
    "zh" | "zho" | "cmn" | "chinese",
];

impl Language {
    /// The lists for a tag such as `en`, `pt-BR` or `zh_Hans`.
    pub fn find(tag: &str) -> Option<Self> {
        let primary = tag.trim().split(['-', '_']).next()?;
        let is_named = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(primary));
        FILES.iter().find(|(names, _)| is_named(names)).map(|(_, file)| Self::parse(file))
    }

    pub fn parse(file: &'static str) -> Self {
        let mut language = Self::default();
        for (heading, list) in file.split('[').filter_map(|section| section.split_once(']')) {
            match heading {
                "acknowledgements" => language.acknowledgements = list,
                "exceptions" => language.exceptions = list,
                "stop words" => language.stop_words = list,
                "lead-ins" => language.lead_ins = list,
                "telling words" => language.telling_words = list,
                _ => debug_assert!(false, "unknown list [{heading}]"),
            }
        }
        language
    }
}

#[cfg(test)]
mod tests {
    use super::super::phrases::entries;
    use super::*;
    use crate::transcripts::words::normalize;

    #[test]
    fn every_list_is_there_and_written_in_normal_form() {
        for (names, file) in FILES {
            let Language { acknowledgements, exceptions, stop_words, lead_ins, telling_words } =
                Language::parse(file);
            for list in [acknowledgements, stop_words, lead_ins, telling_words] {
                assert!(entries(list).count() >= 3, "{names:?}");
            }
            let hums = Language::parse(HUMS).acknowledgements;
            for list in [hums, acknowledgements, exceptions, stop_words, lead_ins, telling_words] {
                for entry in entries(list) {
                    assert_eq!(normalize(entry), entry, "{names:?}");
                }
            }
        }
    }
}
