//! A thousand distinct systems, which share one loop so that they build quickly.

use ecs_core::prelude::*;

use crate::data::Position;

#[inline(never)]
fn nudge(mut positions: Query<&mut Position>) {
    positions.for_each(|position| position.0[0] += 1.0);
}

#[system]
fn numbered<const HUNDREDS: usize, const TENS: usize, const UNITS: usize>(positions: Query<&mut Position>) {
    nudge(positions);
}

/// An array of `$add`, with `$digit` from 0 to 9.
macro_rules! digits {
    ($digit:ident => $add:expr) => { digits!($digit => $add; 0 1 2 3 4 5 6 7 8 9) };
    ($digit:ident => $add:expr; $($value:literal)*) => {
        [$({
            const $digit: usize = $value;
            $add as fn(ScheduleBuilder) -> ScheduleBuilder
        }),*]
    };
}

fn add_all(builder: ScheduleBuilder, adders: &[fn(ScheduleBuilder) -> ScheduleBuilder]) -> ScheduleBuilder {
    adders.iter().fold(builder, |builder, add| add(builder))
}

fn ten<const HUNDREDS: usize, const TENS: usize>(builder: ScheduleBuilder) -> ScheduleBuilder {
    add_all(builder, &digits!(UNITS => ScheduleBuilder::with::<numbered<HUNDREDS, TENS, UNITS>>))
}

fn hundred<const HUNDREDS: usize>(builder: ScheduleBuilder) -> ScheduleBuilder {
    add_all(builder, &digits!(TENS => ten::<HUNDREDS, TENS>))
}

/// `count` is in whole hundreds.
pub fn tiny(count: usize) -> ScheduleBuilder {
    add_all(Schedule::builder(), &digits!(HUNDREDS => hundred::<HUNDREDS>)[..count / 100])
}
