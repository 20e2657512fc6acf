use super::*;

const START: Event = Event::UserStart { ago_ms: 100.0 };

#[test]
fn a_turn_does_not_begin_with_a_dropped_backchannel() {
    let mut host = Host::speaking(|_| {});
    host.sound(2000.0, 2200.0);
    host.say(2400.0, 1, "Mm-hm.");
    assert_eq!(host.send(4000.0, Event::Tick), [Forget { transcript: 1 }, ForgetAudio]);
    assert_eq!(host.send(5000.0, START), [StartTurn { start_ms: 4900.0 }]);
}

#[test]
fn nor_with_one_that_is_dropped_while_the_caller_talks() {
    let mut host = Host::speaking(|_| {});
    host.sound(2000.0, 2200.0);
    host.say(2400.0, 1, "Mm-hm.");
    assert_eq!(host.send(3150.0, START), []);
    host.send(3500.0, Event::Voice { voiced: false });
    let commands = host.send(4250.0, Event::Tick);
    assert_eq!(commands, [Forget { transcript: 1 }, StartTurn { start_ms: 3050.0 }]);
}

#[test]
fn nor_with_a_false_interruption() {
    let mut host = Host::speaking(|_| {});
    host.sound(2000.0, 3300.0);
    assert!(host.send(8000.0, Event::Tick).contains(&ResumeOutput));
    assert_eq!(host.send(9000.0, START), [StartTurn { start_ms: 8900.0 }]);
}

#[test]
fn a_turn_in_two_parts_keeps_its_start() {
    let mut host = Host::of(Session::new(Settings::default()));
    host.sound(2000.0, 2600.0);
    host.say(2700.0, 1, "I would like");
    assert_eq!(host.send(3000.0, START), []);
}

#[test]
fn with_no_stt_only_a_backchannel_is_refused() {
    // With no answer from the model, the sound's length decides.
    for (probability, end, is_refused) in [(Some(0.1), 2120.0, true), (None, 4000.0, false)] {
        let mut host = super::link::with_model(|settings| settings.has_stt = false);
        let request = host.audio(2000, 2100)[0];
        host.send(2110.0, super::link::result(request, probability));
        host.audio(2120, end as u32);
        host.send(end, Event::UserEnd { ago_ms: 0.0 });
        host.send(end, Event::TurnPending);
        let commands = host.send(end + 480.0, SessionEvent::TurnOffer);
        assert_eq!(commands == [RefuseTurn, ForgetAudio], is_refused);
    }
}

#[test]
fn with_no_stt_a_turn_ends_when_the_caller_stays_quiet() {
    let mut host = Host::of(Session::new(settings(|settings| settings.has_stt = false)));
    host.sound(1000.0, 2000.0);
    host.sound(2300.0, 3000.0);
    assert_eq!(host.session.next_deadline(), Some(3500.0));
    assert_eq!(host.send(3500.0, Event::Tick), [EndTurn]);

    host.play(4000.0, REPLY, true);
    host.sound(6000.0, 6100.0);
    assert_eq!(host.send(7500.0, Event::Tick), []);
}

#[test]
fn with_no_stt_long_talk_cuts_the_speech_as_it_ends() {
    let mut host = Host::speaking(|settings| settings.has_stt = false);
    host.sound(2000.0, 4000.0);
    assert_eq!(host.session.next_deadline(), Some(4500.0));
    let cut = Cut { speech: REPLY, by_turn: true, opens_turn: true };
    assert_eq!(host.send(4500.0, Event::Tick), [cut, EndTurn]);
    assert_eq!(host.send(4520.0, Event::SpeechEnd { speech: REPLY }), [ResumeOutput]);
    assert_eq!(host.session.next_deadline(), None);
}

#[test]
fn talk_that_the_host_is_weighing_or_has_declined_is_left_to_it() {
    for event in [Event::Tick, Event::TurnDecline] {
        let mut host = Host::speaking(|settings| settings.has_stt = false);
        host.sound(2000.0, 4000.0);
        host.send(4000.0, Event::TurnPending);
        host.send(4100.0, event);
        assert_eq!(host.send(5000.0, Event::Tick), []);
        assert!(host.session.output.is_paused());
    }
}

#[test]
fn a_sound_that_cut_the_speech_is_a_turn_whatever_is_heard_in_it_later() {
    let mut host = Host::speaking(|settings| {
        (settings.has_stt, settings.can_pause, settings.ears) = (false, false, true);
    });
    host.send(2000.0, START);
    assert!(matches!(host.send(4000.0, Event::Tick)[0], Cut { .. }));
    host.send(4000.0, Event::StepEnd { speech: REPLY });
    host.send(4010.0, Event::UserEnd { ago_ms: 0.0 });
    host.send(4020.0, Event::Sound { words: 0.0, no_speech: 1.0, ago_ms: 0.0 });
    assert_eq!(host.send(4510.0, Event::Tick), [EndTurn]);
}

#[test]
fn a_turn_that_is_reported_after_its_reply_has_begun_does_not_cut_it() {
    let mut host = Host::of(Session::new(settings(|settings| settings.has_stt = false)));
    host.describe(0.0, |setup| (setup.commits_late, setup.turns_need_voice) = (true, true));
    host.sound(1000.0, 2000.0);
    host.play(2300.0, REPLY, true);
    assert_eq!(host.send(2310.0, Event::TurnCommit), []);
    assert_eq!(host.out.actions().map(|action| action.kind.name()).collect::<Vec<_>>(), ["turn"]);
    assert_eq!(host.send(4000.0, Event::Tick), []);
}

#[test]
fn a_host_whose_turns_need_a_voice_is_paused_only_with_an_stt() {
    let cut = Cut { speech: REPLY, by_turn: false, opens_turn: true };
    for (has_stt, first) in [(true, PauseOutput), (false, cut)] {
        let mut host = Host::speaking(|_| {});
        host.describe(0.0, |setup| setup.turns_need_voice = true);
        host.send(0.0, Event::Configure(&settings(|settings| settings.has_stt = has_stt)));
        host.send(2000.0, Event::UserStart { ago_ms: 0.0 });
        assert_eq!(host.send(3000.0, Event::Tick)[0], first);
    }
}

#[test]
fn a_late_backchannel_leaves_the_next_utterances_audio_alone() {
    let mut host = Host::speaking(|_| {});
    host.sound(2000.0, 2300.0);
    host.sound(3000.0, 3400.0);
    let late = Transcript { end_ms: Some(2300.0), ..Transcript::new(1, "Mm-hm.", true) };
    let commands = host.send(4400.0, Event::Transcript(late));
    assert_eq!(commands, [Forget { transcript: 1 }, StartTurn { start_ms: 3000.0 }]);
}
