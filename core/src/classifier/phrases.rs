use crate::transcripts::words::{BREAK, normalize, parts};

/// Words and phrases, gathered for one transcript from lists that lie in the binary or the settings.
#[derive(Debug)]
pub(super) struct Phrases<'a>(Vec<&'a str>);

/// Puts a user's entries in the form that [`entries`] reads.
pub(super) fn compile(entries: &[String]) -> String {
    let entries: Vec<_> = entries.iter().map(|e| normalize(e).replace(BREAK, " ")).collect();
    entries.join(",")
}

/// The entries of a list: normalised text, divided by commas or line ends.
pub(super) fn entries(list: &str) -> impl Iterator<Item = &str> {
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(|line| line.split(',')).map(str::trim_ascii).filter(|entry| !entry.is_empty())
}

/// How an entry compares with the start of what was said.
enum Match {
    /// It covers this many parts.
    Whole(usize),
    /// What was said stops in the middle of it.
    Begun,
    None,
}

impl<'a> Phrases<'a> {
    pub fn of(lists: &[&'a str]) -> Self {
        Self(lists.iter().flat_map(|list| entries(list)).collect())
    }

    /// How many parts the longest entry covers at the start of `said`.
    pub fn longest_at_start(&self, said: &[&str]) -> Option<usize> {
        let whole = |found| if let Match::Whole(len) = found { Some(len) } else { None };
        self.matches(said).filter_map(whole).max()
    }

    /// Whether all of `said` is the start of a longer entry.
    pub fn is_begun_by(&self, said: &[&str]) -> bool {
        self.matches(said).any(|found| matches!(found, Match::Begun))
    }

    /// Whether this one word is an entry, exactly as written.
    pub fn has_word(&self, word: &str) -> bool {
        self.0.contains(&word)
    }

    fn matches(&self, said: &[&str]) -> impl Iterator<Item = Match> {
        let initial = said.first().and_then(|part| part.bytes().next());
        let candidates = self.0.iter().filter(move |entry| entry.bytes().next() == initial);
        candidates.map(|entry| compare(entry, said))
    }
}

fn compare(entry: &str, said: &[&str]) -> Match {
    let mut covered = 0;
    for listed in parts(entry) {
        match said.get(covered) {
            Some(part) if is_spelling_of(listed, part) => covered += 1,
            Some(_) => return Match::None,
            None => return Match::Begun,
        }
    }
    Match::Whole(covered)
}

/// Whether `said` is `listed`, perhaps with letters drawn out ("yeaaah") or apostrophes left out.
fn is_spelling_of(listed: &str, said: &str) -> bool {
    let mut listed = listed.chars().peekable();
    let mut previous = None;
    for c in said.chars() {
        listed.next_if(|&next| next == '\'' && c != '\'');
        if listed.next_if_eq(&c).is_none() && (previous != Some(c) || c.is_numeric()) {
            return false;
        }
        previous = Some(c);
    }
    listed.next().is_none()
}
