use bargein::Classifier;
use bargein_tests::sim;

#[test]
fn seeded_calls_keep_the_invariants() {
    if let Err(failure) = sim::simulate(0..3000) {
        panic!("{failure}");
    }
}

#[test]
fn every_short_order_of_events_keeps_the_invariants() {
    for &classifier in Classifier::ALL {
        if let Err(failure) = sim::enumerate(classifier, 3) {
            panic!("{failure}");
        }
    }
}
