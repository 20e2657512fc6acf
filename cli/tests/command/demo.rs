use crate::Folder;

#[test]
fn the_demo_needs_no_file_and_bargein_stops_only_for_the_objection() {
    let folder = Folder::new();
    let run = folder.run(&["demo"]).clean().prints(&[
        "A backchannel",
        "A stock rule stops the agent",
        "bargein lets the agent talk on.",
        "A television",
        "A stock rule stops the agent",
        "bargein lets the agent talk on. Someone other than the caller",
        "An objection",
        "A stock rule stops the agent after 0.6",
        "bargein stops the agent after 0.",
    ]);
    assert!(run.out.ends_with("demo.html\n") && folder.path("demo.html").is_file());
}

#[test]
fn it_is_the_engine_that_decides_in_the_demo() {
    let run = Folder::new().run(&["demo", "--ears=false", "--stop-words", "yeah"]);
    run.prints(&["A backchannel", "bargein stops the agent", "A television"]);
}
