//! Running a frame a step at a time.

use std::time::Duration;

use ecs_core::prelude::*;
use ecs_core::{Frame, Step};

use crate::support::*;

#[derive(Stage)]
#[stage(rate = 2)]
struct Fixed;

#[system(manual, stage = Fixed)]
fn tick() {}

#[system(manual)]
fn hatch(mut commands: Commands) {
    commands.spawn(A(1));
}

#[system(manual, after = hatch)]
fn count(all: Query<&A>, mut log: ResMut<Log>) {
    log.add(all.count());
}

#[system(manual, run_if = never)]
fn held_off() {}

fn never() -> bool {
    false
}

#[system(manual)]
fn fail() -> Result<(), &'static str> {
    Err("no")
}

fn take_steps(frame: &mut Frame, world: &mut World, count: usize) {
    (0..count).for_each(|_| _ = frame.step(world).unwrap().unwrap());
}

#[test]
fn each_step_says_what_it_did() {
    let mut world = logging_world();
    let mut game = schedule::<(tick, hatch, held_off, count)>(&mut world);
    let (mut frame, mut steps) = (game.begin(&mut world, Duration::from_secs(1)).unwrap(), Vec::new());
    assert_eq!(frame.time().unwrap().frame(), 1);
    while let Some(step) = frame.step(&mut world).unwrap() {
        steps.push((frame.stage().unwrap(), step));
    }
    let (fixed, update) = (|step| ("Fixed", step), |step| ("Update", step));
    let step = [fixed(Step::System("tick")), fixed(Step::Commands)];
    let rest = [Step::System("hatch"), Step::Commands, Step::System("count"), Step::Commands].map(update);
    assert_eq!(steps, [&step[..], &step, &rest].concat());
    assert_eq!((frame.step(&mut world), frame.stage()), (Ok(None), None));
    assert!(game.resume().is_none());
}

#[test]
fn failures_come_from_the_last_step_whatever_happens_between() {
    let mut world = logging_world();
    let mut game = schedule::<(fail, hatch, count)>(&mut world);
    let mut frame = game.begin(&mut world, FRAME).unwrap();
    take_steps(&mut frame, &mut world, 3);
    world.update().unwrap();
    take_steps(&mut frame, &mut world, 2);
    assert_error(frame.step(&mut world), "system `fail` failed: no");
    assert_eq!(frame.step(&mut world), Ok(None));
}

#[test]
fn a_change_between_steps_applies_no_commands() {
    let mut world = logging_world();
    let mut game = schedule::<(hatch, count)>(&mut world);
    take_steps(&mut game.begin(&mut world, FRAME).unwrap(), &mut world, 1);
    world.spawn(A(2));
    assert_eq!(all_a(&world), [2]);
    game.resume().unwrap().finish(&mut world).unwrap();
    assert_eq!((all_a(&world), &*take_log(&mut world)), (vec![2, 1], "2"));
}

#[test]
fn a_paused_frame_is_finished_before_the_next() {
    for begins in [true, false] {
        let mut world = logging_world();
        let mut game = schedule::<(fail, hatch, count)>(&mut world);
        take_steps(&mut game.begin(&mut world, FRAME).unwrap(), &mut world, 3);
        let outcome = if begins {
            game.begin(&mut world, FRAME).unwrap().finish(&mut world)
        } else {
            game.run(&mut world, FRAME)
        };
        assert_eq!((outcome.unwrap_err().iter().count(), &*take_log(&mut world)), (2, "1 2"));
    }
}

#[test]
fn another_world_takes_no_step() {
    let (mut world, mut other) = (logging_world(), World::new());
    let mut game = schedule::<(hatch, count)>(&mut world);
    assert_error(game.begin(&mut other, FRAME), "another world");
    assert_error(game.begin(&mut world, FRAME).unwrap().step(&mut other), "another world");
    assert_error(game.run(&mut other, FRAME), "another world");
    assert_eq!(game.resume().unwrap().step(&mut world), Ok(Some(Step::System("hatch"))));
}

#[test]
fn the_commands_of_a_schedule_that_is_dropped_halfway_are_applied_at_the_next_update() {
    let mut world = logging_world();
    let mut game = schedule::<(hatch, count)>(&mut world);
    take_steps(&mut game.begin(&mut world, FRAME).unwrap(), &mut world, 1);
    drop(game);
    world.update().unwrap();
    assert_eq!((all_a(&world), world.__check_invariants()), (vec![1], Ok(())));
}

#[test]
fn a_panic_ends_the_frame_and_applies_its_commands() {
    #[system(manual)]
    fn explode() {
        panic!("boom");
    }
    let mut world = World::new();
    let mut game = schedule::<(hatch, explode)>(&mut world);
    let mut frame = game.begin(&mut world, FRAME).unwrap();
    take_steps(&mut frame, &mut world, 1);
    assert_eq!(panic_of(|| frame.step(&mut world)), "boom");
    assert!(game.resume().is_none() && world.len() == 1);
}
