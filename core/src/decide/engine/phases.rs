//! From the current state to actions and the next deadline. Running it twice changes nothing.

use super::Engine;
use crate::decide::judge::Judge;
use crate::decide::speech::Speech;
use crate::evidence::utterance::Utterance;

impl Engine {
    /// Four phases, each of which reads what the ones before it have settled.
    pub(super) fn decide(&mut self) {
        self.end_expired_waits();
        self.weigh_evidence();
        self.steer_audio();
        self.drop_known_nothing();
        self.release_freed_words();
        self.explain_decisions();
        self.schedule();
    }

    /// First, so that nothing is judged by a link, an utterance or a pause that has run out.
    fn end_expired_waits(&mut self) {
        self.overlaps.fire_link_deadline(&self.settings, &mut self.out);
        self.end_endless_utterance();
        self.end_untenable_pause();
        self.follow_sound();
    }

    /// Before the audio, so that the host has a verdict before the pause or cut that it leads to.
    fn weigh_evidence(&mut self) {
        if self.settings.echo_guard {
            self.caller.presume_echo_goes_on(&self.airtime);
        }
        self.open_overlap();
        self.place_sounds();
        self.free_words_in_hold();
        self.settle_overlap();
        self.mark_words_to_keep();
    }

    /// Every reason for silence comes before the resume, which so never lasts for no time at all.
    /// It comes before the text, which expires by how long the agent has been heard.
    fn steer_audio(&mut self) {
        self.stop_for_interruptions();
        self.hold_unheard_step();
        self.resume_if_caller_is_done();
        self.follow_sound();
        self.stop_before_next_question();
        self.duck_under_caller();
    }

    pub(super) fn schedule(&mut self) {
        let going = self.caller.going().filter(|_| self.speech.is_some());
        let rises_at = going.and_then(|going| self.judge().judge(going).rises_at);
        let may_stop_speech = |u: &Utterance| u.is_going() || u.interrupting || u.role.may_answer();
        let waits_out_warmup =
            self.speech.is_some() && self.caller.all().iter().any(may_stop_speech);
        let pause = self.current_pause();
        let own = [
            rises_at,
            self.turn_ends_at().filter(|_| self.speech.is_some()),
            self.overtaken_answer().map(|(_, at)| at),
            self.warmup_end().filter(|_| waits_out_warmup),
            self.utterance_gives_up_at(),
            self.starves_at(),
            pause.and_then(|pause| self.times_out_at(pause)),
            pause.map(|pause| self.gives_up_at(pause)),
        ];
        let parts =
            self.overlaps.deadlines(&self.settings).chain(self.held.deadlines(&self.airtime));
        let verdicts = self.caller.all().iter().map(|u| self.judge().verdict_overdue_at(u));
        self.deadline = self.out.earliest(own.into_iter().chain(verdicts).flatten().chain(parts));
    }

    pub(super) fn judge(&self) -> Judge<'_> {
        Judge { settings: &self.settings, has_speech: self.speech.is_some(), now: self.out.now }
    }

    /// Gives each new decision the score of the utterance that it is about.
    pub(super) fn explain_decisions(&mut self) {
        let judge = Judge { settings: &self.settings, has_speech: true, now: self.out.now };
        for action in self.out.unexplained() {
            if let Some(utterance) = action.utterance.and_then(|id| self.caller.get(id)) {
                judge.explain(utterance, action);
            }
        }
    }

    pub(super) fn is_due(&self, deadline: Option<f64>) -> bool {
        deadline.is_some_and(|deadline| deadline <= self.out.now)
    }

    fn follow_sound(&mut self) {
        let is_audible = self.speech.as_ref().is_some_and(Speech::is_audible);
        self.airtime.set_audible(is_audible, self.out.now);
    }
}
