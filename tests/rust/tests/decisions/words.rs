//! What the built-in classifier and the echo guard make of text, seen through the engine.

use bargein::{ActionKind, Engine, Event, Reason, Settings, Transcript};

fn with(changes: &str) -> Settings {
    let header = format!(r#"{{"bargein": 1, "config": {{{changes}}}}}"#);
    bargein::log::Header::parse(header.as_bytes()).unwrap().settings
}

/// Why this text, said over the agent, stops it or is dropped. `None` if it is held.
fn fate(settings: &Settings, agent: &[&str], text: &str, is_final: bool) -> Option<Reason> {
    fate_at(2000.0, settings, agent, text, is_final)
}

fn fate_at(
    t: f64,
    settings: &Settings,
    agent: &[&str],
    text: &str,
    is_final: bool,
) -> Option<Reason> {
    let mut engine = Engine::new(settings.clone()).unwrap();
    let mut events = vec![Event::PlayoutStart { speech: 1, interruptible: None }];
    events.extend(agent.iter().map(|text| Event::AgentText { speech: 1, text }));
    for event in events {
        assert!(engine.handle(0.0, event).unwrap().is_empty());
    }
    let mut actions =
        engine.handle(t, Event::Transcript(Transcript::new(1, text, is_final))).unwrap();
    actions
        .find(|action| !matches!(action.kind, ActionKind::Release { .. }))
        .map(|action| action.reason)
}

#[track_caller]
fn expect(settings: &Settings, is_final: bool, reason: Option<Reason>, texts: &str) {
    for text in texts.split('|') {
        assert_eq!(fate(settings, &[], text, is_final), reason, "{text:?}");
    }
}

#[test]
fn english_acknowledgements_pass() {
    let texts = "Mm-hmm.|mhm|Mhmm|mm hmm|MM-HM|hmmmm|Mmm...|uh-huh|Uh huh!|uhhuh|um-hum|ah-ha|Aha|mhmhm|Ohh|ooh\
        |yeah yeah yeah|Yeaaah|okaaay|O.K.|ＯＫ|Right, right.|I see.|Oh, I see what you mean|got it|Got it, thanks!\
        |that’s right|thats right|All right then|yeah [cough]|(laughs) sure|okay...makes sense";
    expect(&with(""), true, None, texts);
}

#[test]
fn courtesies_pass_but_refusals_in_their_words_do_not() {
    let texts = "No trouble at all.|Okay, I'll be waiting.|Thanks for your help today, dear.|You as well!\
        |That's fine by me.|I completely understand.|No need to be sorry.|Sure, whenever you're ready.";
    expect(&with(""), true, None, texts);
    let texts = "No thanks.|No, I'm good.|That's not fine.|I won't hold.|That's a problem.|No need.|Thanks, but no.";
    expect(&with(""), true, Some(Reason::Words), texts);
}

/// Whether a word that follows this sentence is delivered, though the agent talks on.
fn is_answer(sentence: &str, word: &str) -> bool {
    let text = format!("{sentence} After that the paperwork goes out to your home by post.");
    let (mut engine, t) = (Engine::new(with("")).unwrap(), 70.0 * sentence.len() as f64);
    for (t, event) in [
        (0.0, Event::PlayoutStart { speech: 1, interruptible: None }),
        (0.0, Event::AgentText { speech: 1, text: &text }),
        (t + 500.0, Event::Transcript(Transcript::new(1, word, true))),
    ] {
        assert!(engine.handle(t, event).unwrap().is_empty());
    }
    let mut actions = engine.handle(t + 4000.0, Event::SpeechEnd { speech: 1 }).unwrap();
    actions.any(|action| matches!(action.kind, ActionKind::Release { .. }))
}

#[test]
fn the_agent_can_ask_with_no_question_mark() {
    let asking = "Okay, so is Monday any good.|Can your husband collect it.|That is Friday at ten, correct.\
        |Mind if I put you on hold.|I need you to agree to the terms.|Just to check, you want the large one.";
    for sentence in asking.split('|') {
        assert!(is_answer(sentence, "Yes."), "{sentence}");
    }
    let telling = "I can confirm your booking.|Let me just confirm the details.|Your order, which left today, is late.\
        |Right, that is booked.|The total is correct.|When he comes he will test it.";
    for sentence in telling.split('|') {
        assert!(!is_answer(sentence, "Yes."), "{sentence}");
    }
    assert!(is_answer("There are three grades: good, great and perfect.", "Um, great."));
}

#[test]
fn anything_else_interrupts() {
    let texts = "no|No.|Yeah, but|okay so|right now|I saw|see|got|I, see|uh-uh|mm-mm|yeah 5|(555)|a [never closed|yesterday|mum|what?|好";
    expect(&with(""), true, Some(Reason::Words), texts);
}

#[test]
fn an_interim_may_end_in_the_start_of_a_phrase() {
    expect(&with(""), false, None, "I|oh I|got|yeah, that's|I see what you|I see what you mean");
    expect(&with(""), false, Some(Reason::Words), "no|I want|I. Yeah|see|I see what you did|but I");
}

#[test]
fn tags_and_punctuation_are_no_words() {
    expect(
        &with(""),
        true,
        Some(Reason::NoWords),
        "|…|?!|[cough]|<unk>|(clears throat)|*sighs*|♪ ♪|{breath}|[inaudible 00:12]|【笑】",
    );
    let sounds = "[BLANK_AUDIO]|(dog barking)|[soft music]|(laughing nervously)|[risas]|[음악]|(door opens)|(phone vibrating)|[NO_SPEECH]|[um]";
    expect(&with(""), true, Some(Reason::NoWords), sounds);
}

#[test]
fn hidden_and_bracketed_words_are_words() {
    let texts = "[CREDIT_CARD_1]|[SSN]|<PERSON>|{redacted}|####|***|••••|f***|XXX-XX-1234|(the second one)\
        |*** a refund ***|*no*|[the blue one]|(my phone)|(the alarm)|(no dial tone)|(billing)|[bleep]|××××|○○|yeah [PHONE_NUMBER]";
    expect(&with(""), true, Some(Reason::Words), texts);
}

#[test]
fn each_digit_counts_towards_the_minimum() {
    let settings = with(r#""min_words": 3"#);
    expect(&settings, true, Some(Reason::Words), "415|4 15|A12 B|###|[CARD_1]");
    expect(&settings, true, None, "41|blue one");
}

#[test]
fn a_negative_hum_objects_however_it_is_spaced() {
    expect(&with(""), true, Some(Reason::Words), "Uh uh.|uh-uh|Uh, uh.|mm mm|Mm-mm.|nuh-uh|Uh oh");
    expect(&with(""), true, None, "Uh huh.|uh, huh|mm hm|mm mm hm");
}

#[test]
fn only_some_questions_ask_for_a_repeat() {
    expect(&with(""), true, Some(Reason::Words), "Huh?|Hmm?|Eh?|Sorry?|I'm sorry?|Oh. Huh?");
    expect(&with(""), true, None, "Huh.|Hmm.|Really?|Oh?|Oh, yeah?|Right?");
    expect(&with(r#""language": "ko""#), true, Some(Reason::Words), "네?|예?");
    expect(&with(r#""language": "ja""#), true, Some(Reason::Words), "はい？|え？");
}

#[test]
fn courtesy_and_a_request_to_go_on_do_not_interrupt() {
    let texts = "Yes, sir.|Okay, ma'am|Thank you, doctor.|Please continue.|Go on, please|Sorry, go ahead.|No, go ahead.|No no, please continue.";
    expect(&with(""), true, None, texts);
    expect(
        &with(""),
        true,
        Some(Reason::Words),
        "Sir!|Yes, please.|Please|Continue to checkout|No, yeah|No go ahead",
    );
}

#[test]
fn what_whisper_writes_for_a_noise_does_not_interrupt() {
    let texts = "You|I|Bye.|I'm sorry.|I think so.|Ha ha ha ha ha|Hahahah|Fufufufuf|Ugh.|Pfft.|Thanks for watching!";
    expect(&with(""), true, None, texts);
    expect(
        &with(""),
        true,
        Some(Reason::Words),
        "I'm sorry, that's wrong|You said Monday|Bye for now|Thank you, bye.",
    );
    // Such phrases come from an STT that is handed a whole sound and must write something.
    expect(&with(r#""has_interims": true"#), true, Some(Reason::Words), "Bye.|I'm sorry.");
}

#[test]
fn hums_pass_in_any_script_and_language() {
    for language in ["en", "cy", "zh"] {
        let settings = with(&format!(r#""language": "{language}""#));
        expect(&settings, true, None, "Mhmm.|Угу.|Ммм|اممم|हम्म|うん|嗯|음|อืม|ㅋㅋㅋ");
    }
}

#[test]
fn a_word_that_objects_in_one_language_of_the_call_objects() {
    expect(&with(r#""language": "pl""#), true, None, "No tak.");
    expect(&with(r#""language": "pl", "languages": ["en"]"#), true, Some(Reason::Words), "No.");
}

#[test]
fn every_language_has_its_lists() {
    for (language, acknowledgements, objections, stops) in [
        ("ar", "نعم|طيب|تمام|نعم يا سيدي|تفضل", "لا|نعم لكن", "انتظر"),
        (
            "ru-RU",
            "Да, да.|Понятно|Хорошо, спасибо|Продолжайте, пожалуйста",
            "Нет|да, но",
            "Подождите",
        ),
        ("tr", "Tamam.|Evet efendim|ANLADIM|Lütfen devam edin", "Hayır|evet ama", "Bir dakika"),
        (
            "pl",
            "Tak, tak|Rozumiem.|Dobrze, proszę pana|Proszę kontynuować",
            "Nie|tak, ale",
            "Chwileczkę",
        ),
        ("id", "Iya|Baik, Pak.|Oke, Bu|Silakan lanjutkan", "Tidak|iya tapi", "Tunggu"),
        ("vi", "Vâng ạ.|Dạ|Được rồi|Xin tiếp tục", "Không|vâng nhưng", "Khoan đã"),
        (
            "es",
            "Sí, señor|Continúe, por favor|Sí, sí.|Ajá|de acuerdo|mm-hm",
            "No|sí, pero|uh-uh",
            "No, espera",
        ),
        ("fr-CA", "Ouais|D’accord.|Tout à fait !", "Non|oui mais", "Attendez !"),
        ("DE", "Ja, genau.|Ach so|Alles klar", "Nein|ja aber", "Moment mal"),
        ("pt_BR", "Uhum|Tá bom.|entendi", "Não|sim, mas", "Espera"),
        ("ita", "Sì, sì|Va bene.|Ho capito", "No|sì ma", "Scusi, un attimo"),
        ("dutch", "Ja ja|Oké.|Dat klopt", "Nee|ja maar", "Wacht even"),
        ("hi", "हाँ जी।|अच्छा|ठीक है|haan ji", "नहीं|हाँ लेकिन", "एक मिनट"),
        (
            "ja",
            "はい。|うんうん|なるほど、そうですね|へえー|ええ",
            "いいえ|ううん|はい、でも",
            "ちょっと待って",
        ),
        ("ko", "네네.|아, 그렇군요|맞아요", "아니요|네 근데", "잠깐만요"),
        ("zh-Hant", "嗯嗯|對對對|好的，明白了。|OK", "不对|好贵|对吗", "请等一下"),
    ] {
        let settings = with(&format!(r#""language": "{language}""#));
        expect(&settings, true, None, acknowledgements);
        expect(&settings, true, Some(Reason::Words), objections);
        expect(&settings, true, Some(Reason::StopWord), stops);
    }
}

#[test]
fn built_in_stop_words_must_open_a_clause() {
    let settings = with(r#""min_words": 20"#);
    let stops = "Stop!|wait a moment|no no, please stop|okay hold on|That's wrong. Stop.|could you just wait|stooop";
    expect(&settings, false, Some(Reason::StopWord), stops);
    expect(&settings, true, None, "I can't wait|the next stop|waiting|hold|hold, on|nonstop");
}

#[test]
fn the_users_stop_words_count_anywhere() {
    let settings = with(r#""min_words": 20, "stop_words": ["Real person!", "wait", "911", ""]"#);
    expect(
        &settings,
        true,
        Some(Reason::StopWord),
        "get me a real person now|I can't wait|call 911",
    );
    expect(&settings, true, None, "stop|a real deal|9111");
    let extended = with(r#""min_words": 20, "extra_stop_words": ["cancel"]"#);
    expect(&extended, true, Some(Reason::StopWord), "stop|I'd like to cancel");
}

#[test]
fn the_users_acknowledgements_replace_or_extend() {
    let replaced = with(r#""acknowledgements": ["Ten-four", "uh-uh", "..."]"#);
    expect(&replaced, true, None, "ten four|Uh-uh");
    expect(&replaced, true, Some(Reason::Words), "yeah|mm-hm|ten");
    expect(&with(r#""acknowledgements": []"#), true, Some(Reason::Words), "yeah");
    for (list, interim) in
        [("acknowledgements", Some(Reason::Words)), ("extra_acknowledgements", None)]
    {
        let finnish = with(&format!(r#""language": "fi", "{list}": ["joo"]"#));
        expect(&finnish, true, None, "Joo joo");
        expect(&finnish, true, Some(Reason::Words), "ei");
        expect(&finnish, true, interim, "mm-hm");
        expect(&finnish, false, interim, "ei");
    }
}

const AGENT: &str =
    "Good news, your order ships on Monday and arrives two days later. Would you like to pay now?";

#[test]
fn echo_is_recognised_through_ordinary_errors() {
    let settings = with(r#""echo_guard": true"#);
    for text in [
        "Your order ships on Monday.",
        "you're order chips on monday",
        "your order on Monday and arrives",
        "your order ships on a Monday",
        "good news your odor chips on Sunday and a rives too days late would you lie to pay",
        "ships on Sunday and a rives",
        "and arrives 2 days later",
        "arrives today's later would",
        "good news your odor ships Monday and arrive to days later",
    ] {
        assert_eq!(fate(&settings, &[AGENT], text, true), Some(Reason::Echo), "{text:?}");
    }
    assert_eq!(
        fate(&settings, &["您的订单将在星期一发货。"], "订单将在星期一发火", true),
        Some(Reason::Echo)
    );
}

#[test]
fn the_caller_is_not_taken_for_echo() {
    let settings = with(r#""echo_guard": true"#);
    for text in [
        "Monday?",
        "two days?",
        "not on Monday",
        "no, your order ships on Monday?",
        "I'd like to pay now",
        "can it ship on Tuesday instead",
        "pay later then",
        "the parcel ships on Friday and arrives three weeks after",
        "tell me the good news",
    ] {
        assert_eq!(fate(&settings, &[AGENT], text, true), Some(Reason::Words), "{text:?}");
    }
    // These are inside "now" and "news".
    for interim in ["no", "ews"] {
        assert_eq!(fate(&settings, &[AGENT], interim, false), Some(Reason::Words), "{interim:?}");
    }
    assert_eq!(fate(&with(""), &[AGENT], "your order ships", true), Some(Reason::Words));
}

#[test]
fn a_correction_is_not_echo() {
    let settings = with(r#""echo_guard": true"#);
    for (agent, text) in [
        ("I will transfer 500 dollars to your savings.", "transfer 900 dollars to your savings"),
        ("That is the 15th of March.", "the 16th of March"),
        ("I have Tuesday at three.", "Thursday at three"),
        ("A table by the window for four people.", "a table by the window for five people"),
        ("Your flight to Boston is booked.", "flight to Austin"),
        ("About your order of 2 lamps.", "cancel your order of 2 lamps"),
        ("I will not charge you. It ships on Monday morning.", "not on Monday morning"),
        ("星期一可以吗？", "星期一可"),
    ] {
        assert_eq!(fate(&settings, &[agent], text, true), Some(Reason::Words), "{text:?}");
    }
}

#[test]
fn echo_is_recognised_however_it_is_written() {
    let settings = with(r#""echo_guard": true"#);
    for (agent, text) in [
        ("It comes to $42.50 today.", "to forty two fifty today"),
        ("It ends in 4417.", "ends in four four one seven"),
        ("We open at 9:30 AM.", "at nine thirty a.m."),
        ("Room three hundred five.", "room 3 0 5"),
        ("Due in two thousand twenty six.", "due in 2026"),
        ("You have twenty-five days.", "have 25 days"),
        ("Go to the desk, please.", "go 2 the desk please"),
        ("Bring it (with the receipt) *in person*.", "with the receipt in person"),
        ("星期一可以吗？", "星期一可以"),
    ] {
        assert_eq!(fate(&settings, &[agent], text, true), Some(Reason::Echo), "{text:?}");
    }
}

#[test]
fn text_that_cannot_have_played_is_not_echo() {
    let settings = with(r#""echo_guard": true"#);
    // Two seconds in, 110 characters can have played.
    for (before, reason) in [(93, Reason::Echo), (100, Reason::Words)] {
        let greeting = format!("{} speak to someone", "x".repeat(before));
        assert_eq!(fate(&settings, &[&greeting], "speak to someone", true), Some(reason));
    }
    assert_eq!(fate(&settings, &[&AGENT.repeat(3)], "your order ships", true), Some(Reason::Echo));
}

#[test]
fn long_echo_may_have_a_quarter_of_its_letters_wrong() {
    let (settings, agent) = (with(r#""echo_guard": true"#), "abcd ".repeat(20));
    for (last, reason) in [("azcd", Reason::Echo), ("azzd", Reason::Words)] {
        let text = "azcd ".repeat(19) + last;
        assert_eq!(fate(&settings, &[&agent], &text, true), Some(reason));
    }
}

#[test]
fn a_telling_word_that_the_agent_said_is_still_echo() {
    let settings = with(r#""echo_guard": true"#);
    let agent = ["I can", "not find", " that order"];
    assert_eq!(
        fate(&settings, &["No, I can find that order"], "no I can fine that order", true),
        Some(Reason::Echo)
    );
    assert_eq!(fate(&settings, &agent, "I can not find", true), Some(Reason::Echo));
}

#[test]
fn the_echo_guard_forgets_the_oldest_text_and_passes_very_long_text() {
    let settings = with(r#""echo_guard": true"#);
    let fate = |agent: &[&str], text: &str| fate_at(600_000.0, &settings, agent, text, true);
    let filler = "lörem ipsum ".repeat(320);
    assert_eq!(
        fate_at(2000.0, &settings, &[AGENT, &filler], "your order ships", true),
        Some(Reason::Echo)
    );
    for agent in [&[AGENT, &filler, &filler][..], &[&format!("{AGENT}{filler}{filler}")]] {
        assert_eq!(fate(agent, "your order ships"), Some(Reason::Words));
        assert_eq!(fate(agent, "lörem ipsum lörem"), Some(Reason::Echo));
    }
    let (longest, longer) = ("abcd ".repeat(128), "abcd ".repeat(129));
    assert_eq!(fate_at(35_000.0, &settings, &[&longer], &longest, true), Some(Reason::Echo));
    assert_eq!(fate_at(35_000.0, &settings, &[&longer], &longer, true), Some(Reason::Words));
}
