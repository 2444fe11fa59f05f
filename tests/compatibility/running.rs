//! A schedule in use: its name, stepping, holding systems off, and timings.

use ecs_core::{Frame, Step};

use crate::*;

#[system(stage = Startup)]
fn begin(mut log: ResMut<Log>) {
    log.add("begin");
}

#[system]
fn tick(time: Res<Time>, mut log: ResMut<Log>) {
    log.add(time.frame());
}

#[system]
fn hatch(mut commands: Commands) {
    commands.spawn(());
}

#[test]
fn a_name_carries_a_schedules_progress() -> Outcome {
    let game = || Schedule::builder().name("game").with::<(begin, tick)>();
    let mut world = logging_world();
    let mut old = game().build(&mut world)?;
    is::<Option<&str>>(old.name(), Some("game"));
    old.run(&mut world, SECOND)?;

    let mut new = game()
        .with_fn("join", |mut log: ResMut<Log>| log.add("join"))
        .configure_named("join", |join| join.stage(Stage::Startup))
        .build(&mut world)?;
    new.run(&mut world, SECOND)?;
    new.run(&mut world, SECOND)?;
    assert_eq!(logged(&mut world), "begin 1 join 2 3");
    let Err(Error::ScheduleReplaced { name, .. }) = old.run(&mut world, SECOND) else { panic!() };
    is::<String>(name, "game".into());

    is::<bool>(world.forget_schedule("game"), true);
    new.run(&mut world, SECOND)?;
    assert_eq!(logged(&mut world), "begin join 1");
    Ok(())
}

#[test]
fn an_unnamed_schedule_that_has_gained_a_system_goes_on_after_a_load() -> Outcome {
    let (mut world, mut save) = (logging_world(), Vec::new());
    let mut schedule = Schedule::builder().with::<(begin, tick)>().build(&mut world)?;
    schedule.run(&mut world, SECOND)?;
    world.save(&mut save, Format::Binary)?;

    let mut world = logging_world();
    let mut schedule = Schedule::builder().with::<(begin, tick, hatch)>().build(&mut world)?;
    world.load(&save[..], Format::Binary)?;
    schedule.run(&mut world, SECOND)?;
    assert_eq!((schedule.name(), logged(&mut world).as_str()), (None, "2"));
    Ok(())
}

#[test]
fn a_frame_runs_a_step_at_a_time() -> Outcome {
    let mut world = logging_world();
    let mut schedule = Schedule::builder().with::<(hatch, tick)>().build(&mut world)?;
    let begun: Outcome<Frame<'_>> = schedule.begin(&mut world, SECOND);
    let mut frame = begun?;
    is::<Outcome<Option<Step>>>(frame.step(&mut world), Ok(Some(Step::System("hatch"))));
    is::<Option<&'static str>>(frame.stage(), Some("Update"));
    is::<Option<Duration>>(frame.time().map(|time: Time| time.delta()), Some(SECOND));

    let resumed: Option<Frame<'_>> = schedule.resume();
    let mut frame = resumed.unwrap();
    is::<Option<&'static str>>(frame.step(&mut world)?.unwrap().system(), Some("tick"));
    assert_eq!((world.len(), frame.step(&mut world)?, world.len()), (0, Some(Step::Commands), 1));
    assert_eq!(frame.step(&mut world)?, None);
    assert!(schedule.resume().is_none());

    is::<Outcome>(schedule.begin(&mut world, SECOND)?.finish(&mut world), Ok(()));
    schedule.begin(&mut world, SECOND)?;
    schedule.run(&mut world, SECOND)?;
    assert_eq!((logged(&mut world).as_str(), world.len()), ("1 2 3 4", 4));
    Ok(())
}

#[test]
fn a_system_is_held_off_and_timed_by_name() -> Outcome {
    let mut world = logging_world();
    let mut schedule = Schedule::builder().with::<(hatch, tick)>().build(&mut world)?;
    is::<Outcome>(schedule.set_enabled("hatch", false), Ok(()));
    is::<Outcome<bool>>(schedule.is_enabled("compatibility::running::hatch"), Ok(false));
    assert!(schedule.set_enabled("nobody", false).is_err());
    schedule.run(&mut world, SECOND)?;
    assert_eq!((logged(&mut world).as_str(), world.len()), ("1", 0));
    let timings: Vec<(&'static str, Duration)> = schedule.timings();
    assert_eq!((timings[0], timings[1].0), (("hatch", Duration::ZERO), "tick"));
    Ok(())
}
