//! `Schedule::verify` passes a random schedule of sound systems, and finds the one unsound system that is added to it.

use std::time::Duration;

use ecs_core::prelude::*;

use super::pool::*;
use super::{Observers, random_schedule};
use crate::dice::{Dice, setting};

const FRAME: Duration = Duration::from_millis(25);

fn program(seed: u64, add: impl FnOnce(ScheduleBuilder) -> ScheduleBuilder) -> (World, Schedule) {
    let (mut world, mut dice) = (World::new(), Dice(seed));
    populate(&mut world, &mut dice, 60);
    let schedule = add(random_schedule(&mut dice).with::<Observers>()).build(&mut world).unwrap();
    (world, schedule)
}

#[test]
fn a_verified_frame_of_a_random_schedule_has_the_result_of_a_plain_one() {
    for seed in 0..setting("SCHEDULES").unwrap_or(6) {
        let [(mut plain, mut run), (mut verified, mut verify)] = [(); 2].map(|()| program(seed, |builder| builder));
        for frame in 1..=4 {
            // Some systems of the pool fail on purpose, and both calls must report that alike.
            assert_eq!(verify.verify(&mut verified, FRAME, 1), run.run(&mut plain, FRAME), "schedule {seed}");
            assert_eq!(verified.diff(&plain).unwrap(), [], "frame {frame} of schedule {seed}");
        }
    }
}

#[test]
fn a_system_that_keeps_state_of_its_own_is_named_among_random_ones() {
    #[system(manual)]
    fn hoard(genes: &mut Genes, mut visits: Local<u64>) {
        *visits += 1;
        genes.0 ^= *visits;
    }
    for seed in 0..setting("SCHEDULES").unwrap_or(6) {
        let stage = Dice(seed).pick(&[Stage::First, Stage::Update, Stage::Last]);
        let (mut world, mut schedule) =
            program(seed, |builder| builder.with::<hoard>().configure::<hoard>(|config| config.stage(stage)));
        let Err(Error::Diverged { divergence, .. }) = schedule.verify(&mut world, FRAME, 1) else {
            panic!("schedule {seed} passes");
        };
        assert_eq!((divergence.system, &*divergence.path), (Some("hoard"), "Genes.0"), "schedule {seed}");
    }
}
