//! The built-in word lists, which live in `core/lists`. Its README says what each one holds.

use std::ops::Index;
use std::sync::LazyLock;

use super::phrases::Phrases;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum List {
    Hums,
    Acknowledgements,
    GoOn,
    Agreements,
    Courtesies,
    Acceptances,
    Refusals,
    Farewells,
    Titles,
    Exceptions,
    Questions,
    StopWords,
    LeadIns,
    Objections,
    TellingWords,
    Characters,
    Inventions,
    Requests,
    Openers,
    Inversions,
    Closers,
    Alternatives,
    Excuses,
}

/// In the order of [`List`].
const HEADINGS: [&str; 23] = [
    "hums",
    "acknowledgements",
    "go on",
    "agreements",
    "courtesies",
    "acceptances",
    "refusals",
    "farewells",
    "titles",
    "exceptions",
    "questions",
    "stop words",
    "lead-ins",
    "objections",
    "telling words",
    "characters",
    "inventions",
    "requests",
    "openers",
    "inversions",
    "closers",
    "alternatives",
    "excuses",
];

/// One language's lists.
#[derive(Debug)]
pub(super) struct Language([Phrases; HEADINGS.len()]);

/// What applies in every language.
pub(super) static COMMON: LazyLock<Language> =
    LazyLock::new(|| Language::parse(include_str!("../../../lists/common.txt")));

/// Each file under its ISO 639 codes and its English name, all of which STTs report. A file is read
/// on its first use, once for all calls.
macro_rules! languages {
    ($($code:literal $(| $alias:literal)*),+ $(,)?) => {
        static LANGUAGES: [(&[&str], LazyLock<Language>); [$($code),+].len()] = [$((
            &[$code $(, $alias)*],
            LazyLock::new(|| Language::parse(include_str!(concat!("../../../lists/", $code, ".txt")))),
        )),+];
    };
}

languages![
    "ar" | "ara" | "arabic",
    "de" | "deu" | "german",
    "en" | "eng" | "english",
    "es" | "spa" | "spanish",
    "fr" | "fra" | "french",
    "hi" | "hin" | "hindi",
    "id" | "ind" | "indonesian",
    "it" | "ita" | "italian",
    "ja" | "jpn" | "japanese",
    "ko" | "kor" | "korean",
    "nl" | "nld" | "dutch",
    "pl" | "pol" | "polish",
    "pt" | "por" | "portuguese",
    "ru" | "rus" | "russian",
    "tr" | "tur" | "turkish",
    "vi" | "vie" | "vietnamese",
    "zh" | "zho" | "cmn" | "chinese",
];

impl Language {
    /// The lists for a tag such as `en`, `pt-BR` or `zh_Hans`.
    pub fn find(tag: &str) -> Option<&'static Self> {
        let primary = tag.trim().split(['-', '_']).next()?;
        let is_named = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(primary));
        LANGUAGES.iter().find(|(names, _)| is_named(names)).map(|(_, language)| &**language)
    }

    fn parse(file: &str) -> Self {
        let sections = || file.split('[').filter_map(|section| section.split_once(']'));
        debug_assert!(sections().all(|(heading, _)| HEADINGS.contains(&heading)));
        Self(HEADINGS.map(|wanted| {
            let list = sections().filter(|(heading, _)| *heading == wanted);
            Phrases::new(list.flat_map(|(_, list)| entries(list)))
        }))
    }
}

impl Index<List> for Language {
    type Output = Phrases;

    fn index(&self, list: List) -> &Phrases {
        &self.0[list as usize]
    }
}

/// The entries of a list, which commas or line ends divide.
fn entries(list: &str) -> impl Iterator<Item = String> {
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    let written = lines.flat_map(|line| line.split(',')).map(str::trim_ascii);
    written.filter(|entry| !entry.is_empty()).flat_map(spell_out)
}

/// Each phrase that an entry such as `no {rush|hurry}` stands for.
fn spell_out(entry: &str) -> Vec<String> {
    let braces = entry.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
    let Some((head, (choices, tail))) = braces else { return vec![entry.into()] };
    choices.split('|').flat_map(|choice| spell_out(&format!("{head}{choice}{tail}"))).collect()
}

#[cfg(test)]
mod tests {
    use super::super::text::normalize;
    use super::*;

    #[test]
    fn every_list_is_there_and_written_in_normal_form() {
        let optional = "hums acceptances refusals exceptions questions inventions openers inversions closers excuses";
        for code in LANGUAGES.iter().map(|(names, _)| names[0]).chain(["common"]) {
            let path = format!("{}/lists/{code}.txt", env!("CARGO_MANIFEST_DIR"));
            let file = std::fs::read_to_string(path).unwrap();
            for entry in entries(&file).filter(|entry| !entry.starts_with('[')) {
                assert_eq!(normalize(&entry), entry, "{code}");
            }
            for heading in
                HEADINGS.iter().filter(|heading| !optional.split(' ').any(|o| o == **heading))
            {
                assert!(
                    code == "common" || file.contains(&format!("[{heading}]")),
                    "{code} {heading}"
                );
            }
        }
    }
}
