use std::time::Duration;

use ecs_core::prelude::*;

use crate::support::*;

fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn note(name: &str, time: &Time, log: &mut Log) {
    log.add(format!("{name}{}:{}+{}", time.frame(), time.elapsed().as_millis(), time.delta().as_millis()));
}

#[system]
fn each_frame(time: Res<Time>, mut log: ResMut<Log>) {
    note("f", &time, &mut log);
}

#[system(rate = 10)]
fn tenths(time: Res<Time>, mut log: ResMut<Log>) {
    note("t", &time, &mut log);
}

#[system(rate = 4)]
fn quarters(world: &mut World) {
    let time = *world.resource::<Time>().unwrap();
    note("q", &time, world.resource_mut().unwrap());
}

#[test]
fn pass_k_runs_every_system_that_is_due_k_times() {
    let mut world = logging_world();
    let mut schedule = schedule::<(quarters, each_frame, tenths)>(&mut world);
    schedule.run(&mut world, millis(90)).unwrap();
    assert_eq!(take_log(&mut world), "f1:90+90");
    schedule.run(&mut world, millis(420)).unwrap();
    let expected = "q1:250+250 f2:510+420 t1:100+100 q2:500+250 t2:200+100 t3:300+100 t4:400+100 t5:500+100";
    assert_eq!(take_log(&mut world), expected);
    assert_eq!(world.resource::<Time>().unwrap().delta(), millis(420));
}

#[test]
fn a_rate_never_drifts() {
    const SIXTY: u32 = 60;
    #[system(rate = SIXTY)]
    fn fast(a: &mut A) {
        a.0 += 1;
    }
    #[system(rate = 1.0 / 3.0)]
    fn slow(b: &mut B) {
        b.0 += 1;
    }
    let mut world = World::new();
    let counter = world.spawn((A(0), B(0)));
    let mut schedule = schedule::<(fast, slow)>(&mut world);
    for frame in 1..=9_000 {
        schedule.run(&mut world, millis(7)).unwrap();
        assert_eq!(world.query::<(&A, &B)>().get(counter), Ok((&A(frame * 7 * 60 / 1000), &B(frame * 7 / 3000))));
    }
}

#[test]
fn runs_past_max_catch_up_are_not_made_up() {
    let mut world = logging_world();
    let mut limited = Schedule::builder().with::<tenths>().max_catch_up(2).build(&mut world).unwrap();
    limited.run(&mut world, millis(1000)).unwrap();
    limited.run(&mut world, millis(100)).unwrap();
    assert_eq!(take_log(&mut world), "t9:900+100 t10:1000+100 t11:1100+100");

    schedule::<tenths>(&mut world).run(&mut world, Duration::MAX).unwrap();
    assert_eq!(world.resource::<Log>().unwrap().0.len(), 240);
}

#[test]
fn runs_that_a_condition_held_off_are_not_made_up() {
    fn has_a(all: Query<&A>) -> bool {
        !all.is_empty()
    }
    #[system(rate = 10, run_if = has_a)]
    fn gated(time: Res<Time>, log: ResMut<Log>) {
        tenths(time, log);
    }
    let mut world = logging_world();
    let mut schedule = schedule::<gated>(&mut world);
    schedule.run(&mut world, millis(500)).unwrap();
    world.spawn(A(0));
    schedule.run(&mut world, millis(100)).unwrap();
    assert_eq!(take_log(&mut world), "t6:600+100");
}

#[test]
fn commands_apply_between_passes() {
    #[system(rate = 10)]
    fn double(_: &A, mut deferred: Deferred) {
        deferred.spawn(A(0));
    }
    let mut world = World::new();
    world.spawn(A(0));
    schedule::<double>(&mut world).run(&mut world, millis(400)).unwrap();
    assert_eq!(world.len(), 16);
}

#[test]
fn a_system_that_reads_the_world_sees_its_fixed_step_there() {
    #[system(rate = 10)]
    fn look(world: &World, time: Res<Time>) -> Result<(), String> {
        Err(format!("{:?} {}", time.delta(), world.resource::<Time>() == Some(&*time)))
    }
    let mut world = World::new();
    assert_error(schedule::<look>(&mut world).run(&mut world, millis(150)), "100ms true");
}

#[test]
fn overstep_is_the_way_to_the_next_run() {
    let mut world = World::new();
    schedule::<()>(&mut world).run(&mut world, millis(125)).unwrap();
    let time = world.resource::<Time>().unwrap();
    assert_eq!((time.overstep(10), time.overstep(8), time.overstep(0.5)), (0.25, 0.0, 0.0625));
}

#[test]
fn each_schedule_has_its_own_clock() {
    let mut world = logging_world();
    let [mut one, mut other] = [(); 2].map(|()| schedule::<each_frame>(&mut world));
    one.run(&mut world, millis(5)).unwrap();
    other.run(&mut world, millis(70)).unwrap();
    one.run(&mut world, millis(5)).unwrap();
    drop(other);
    assert_eq!(log_of_frame::<each_frame>(&mut world), "f1:5+5 f1:70+70 f2:10+5 f1:10+10");
}
