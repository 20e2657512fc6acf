use arrayvec::ArrayVec;

use crate::utterance::Utterance;

/// How many utterances a late transcript can reach back over.
pub(crate) const REMEMBERED_UTTERANCES: usize = 8;

/// The caller's recent utterances, in the order that the engine learned of them.
#[derive(Debug, Default)]
pub(crate) struct Caller {
    utterances: ArrayVec<Utterance, REMEMBERED_UTTERANCES>,
    numbered: u64,
}

impl Caller {
    pub fn all(&self) -> &[Utterance] {
        &self.utterances
    }

    pub fn all_mut(&mut self) -> &mut [Utterance] {
        &mut self.utterances
    }

    pub fn get(&self, id: u64) -> Option<&Utterance> {
        self.utterances.iter().find(|utterance| utterance.id == id)
    }

    /// The latest utterance that the VAD found. Only this one can be going, or have an open overlap.
    pub fn latest(&self) -> Option<&Utterance> {
        self.utterances.iter().rfind(|utterance| !utterance.is_missed())
    }

    pub fn latest_mut(&mut self) -> Option<&mut Utterance> {
        self.utterances.iter_mut().rfind(|utterance| !utterance.is_missed())
    }

    pub fn going(&self) -> Option<&Utterance> {
        self.latest().filter(|utterance| utterance.is_going())
    }

    pub fn going_mut(&mut self) -> Option<&mut Utterance> {
        self.latest_mut().filter(|utterance| utterance.is_going())
    }

    /// When the caller was last found to have stopped, unless they are talking.
    pub fn quiet_since(&self) -> Option<f64> {
        let mut ends = self.utterances.iter().map(Utterance::end);
        ends.try_fold(0.0, |latest: f64, end| Some(latest.max(end?.noticed_at)))
    }

    /// Adds the utterance that `make` builds from a new id, and returns its index.
    pub fn add(&mut self, make: impl FnOnce(u64) -> Utterance) -> usize {
        if self.utterances.is_full() {
            let oldest_is_latest = self.latest().map(|u| u.id) == Some(self.utterances[0].id);
            self.utterances.remove(usize::from(oldest_is_latest));
        }
        self.numbered += 1;
        self.utterances.push(make(self.numbered));
        self.utterances.len() - 1
    }

    /// J5: the index of the utterance that a transcript belongs to.
    pub fn owner_of(&self, end_ms: Option<f64>, now: f64) -> Option<usize> {
        let began_before = |utterance: &Utterance| match end_ms {
            // Missed speech has no length, so it begins at its own transcript's end.
            Some(end_ms) if utterance.is_missed() => utterance.onset <= end_ms,
            Some(end_ms) => utterance.onset < end_ms,
            None => true,
        };
        let candidates = self.utterances.iter().enumerate().filter(|(_, u)| began_before(u));
        // Missed speech can be older than an utterance found before it, and a VAD can date an onset
        // before the missed speech that stood in for it. Their last sounds put both in order.
        let (index, owner) = candidates
            .max_by(|(_, a), (_, b)| a.last_voiced(now).total_cmp(&b.last_voiced(now)))?;
        owner.takes_words(now).then_some(index)
    }
}
