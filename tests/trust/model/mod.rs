//! Random histories, played in a real world and in a naive one that predicts every result.
//! Every fourth seed also plays a short history that is beyond prediction, in `twins`.
//!
//! `OPERATIONS=10000000 cargo test --release --test trust model` plays more, and `SEED` sets the first history.

mod calendar;
mod cast;
mod compare;
mod consequences;
mod edits;
mod found;
mod frames;
mod journal;
mod keeping;
mod ops;
mod orchard;
mod pair;
mod recipe;
mod reference;
mod returning;
mod shapes;
mod templates;
mod terms;
mod tools;
mod twins;
mod views;
mod writes;

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::panic::{AssertUnwindSafe, catch_unwind};

use self::ops::{Chooser, Op};
use self::pair::{Pair, Watch};
use self::terms::Told;
use crate::dice::{Dice, setting};

const HISTORY: usize = 1000;
const OPERATIONS: u64 = 20_000;

/// How often each kind of operation took effect, and each kind of event was compared.
#[derive(Default)]
struct Tally {
    ops: HashMap<Discriminant<Op>, usize>,
    events: HashMap<Discriminant<Told>, usize>,
}

fn play(seed: u64, history: &mut Vec<Op>, tally: &mut Tally) {
    let mut dice = Dice(seed);
    let watch = dice.pick(&[Watch::Nobody, Watch::Families, Watch::Observers, Watch::Observers]);
    let mut pair = Pair::new(watch, !dice.one_in(3), dice.one_in(2));
    // Few entities meet in every way, and many fill more than one word of a bit set.
    let crowd = if dice.one_in(16) { 150 } else { dice.pick(&[4, 8, 8, 16]) };
    // Reading makes derived state catch up, so most histories leave it alone for a while.
    let odds = if crowd <= 8 && dice.one_in(8) { 1 } else { 16 };
    for step in 1..=HISTORY {
        history.push(Chooser::new(dice.roll(), &pair.reference).op(&pair.reference, crowd));
        let op = &history[step - 1];
        if pair.apply(op).is_some() {
            *tally.ops.entry(discriminant(op)).or_default() += 1;
        }
        pair.real.world.__check_invariants().unwrap();
        for told in pair.compare_events_and_counts() {
            *tally.events.entry(discriminant(&told)).or_default() += 1;
        }
        if dice.one_in(odds.min(4)) || step == HISTORY {
            pair.compare_contents();
        }
        if dice.one_in(odds) || step == HISTORY {
            pair.compare_views(dice.below(1 << 16));
        }
    }
    drop(pair);
    assert_eq!(cast::LIVING.get(), 0, "values outlive the world");
}

#[test]
fn the_world_does_what_a_naive_one_predicts() {
    let (operations, mut tally) = (setting("OPERATIONS").unwrap_or(OPERATIONS), Tally::default());
    for seed in (setting("SEED").unwrap_or(0)..).take((operations as usize).div_ceil(HISTORY)) {
        let mut history = Vec::new();
        if catch_unwind(AssertUnwindSafe(|| play(seed, &mut history, &mut tally))).is_err() {
            let last: Vec<_> = history[history.len().saturating_sub(12)..].iter().map(|op| format!("{op:?}")).collect();
            panic!("SEED={seed} fails at operation {}, the last of these:\n{}", history.len(), last.join("\n"));
        }
        if seed.is_multiple_of(4) {
            assert!(catch_unwind(|| twins::play(seed)).is_ok(), "SEED={seed} fails in the twin worlds");
        }
    }
    if operations >= OPERATIONS {
        assert_eq!((tally.ops.len(), tally.events.len()), (24, 17), "a kind of operation or event never came up");
        assert!(tally.ops.values().chain(tally.events.values()).all(|&count| count >= 5), "{:?}", tally.ops);
    }
}
