//! `#[derive(Stage)]`, its options, and a schedule's warnings.

use crate::*;

#[derive(Stage)]
#[stage(after = First, before = Update, rate = 60)]
struct Physics;

#[derive(Stage)]
#[stage(after = (Physics, Update), before = Last, run_if = is_scoring, in_state = (Mode::Playing, Mode::Paused))]
struct Scoring;

#[derive(Stage)]
struct Input;

fn is_scoring(score: Option<Res<Score>>) -> bool {
    score.is_some()
}

#[system(stage = Physics)]
fn integrate(position: &mut Position, time: Res<Time>) {
    assert!(time.delta().abs_diff(SECOND / 60).as_nanos() <= 1);
    position.x += 1;
}

#[system(stage = Physics, rate = 20)]
fn steer(position: &mut Position) {
    position.y += position.x;
}

#[test]
fn a_span_of_time_has_one_result_however_it_is_cut() -> Outcome {
    for frames in [1, 8, 250] {
        let (mut world, amount) = (World::new(), 2);
        let body = world.spawn((Position::default(), Health(0)));
        let mut schedule = Schedule::builder()
            .name("game")
            .with::<(integrate, steer)>()
            .with_fn("regenerate", move |mut all: Query<&mut Health>| all.for_each(|health| health.0 += amount))
            .configure_named("regenerate", |c| c.custom_stage::<Physics>().after::<integrate>())
            .build(&mut world)?;
        for _ in 0..frames {
            schedule.run(&mut world, SECOND / frames)?;
        }
        assert_eq!((world.get(body), world.get(body)), (Some(&Position { x: 60, y: 630 }), Some(&Health(120))));
        is::<Vec<String>>(schedule.warnings(), vec![]);
    }
    Ok(())
}

#[test]
fn a_stage_has_a_place_and_conditions() -> Outcome {
    fn log_in<S: CustomStage>(builder: ScheduleBuilder, name: &'static str) -> ScheduleBuilder {
        builder
            .with_fn(name, move |mut log: ResMut<Log>| log.add(name))
            .configure_named(name, |c| c.custom_stage::<S>())
    }
    let mut world = logging_world();
    let builder = log_in::<Scoring>(log_in::<Input>(Schedule::builder(), "read"), "score");
    let mut schedule = builder.with::<integrate>().with_fn("idle", || {}).build(&mut world)?;
    gives::<&'static str>(schedule.stages(), &["Input", "Physics", "Update", "Scoring"]);
    world.insert_resource(Mode::Paused);
    schedule.run(&mut world, SECOND)?;
    world.insert_resource(Score(0));
    schedule.run(&mut world, SECOND)?;
    world.insert_resource(Mode::Menu);
    schedule.run(&mut world, SECOND)?;
    assert_eq!(logged(&mut world), "read read score read");
    Ok(())
}

#[test]
fn two_rates_in_a_built_in_stage_are_warned_of() -> Outcome {
    let builder = Schedule::builder()
        .with::<(integrate, steer)>()
        .configure::<integrate>(|c| c.stage(Stage::Update).rate(60))
        .configure::<steer>(|c| c.stage(Stage::Update));
    assert_eq!(builder.build(&mut World::new())?.warnings().len(), 1);
    Ok(())
}

#[test]
fn a_system_runs_in_any_of_several_states() -> Outcome {
    let mut world = logging_world();
    let builder = || Schedule::builder().with_fn("play", |mut log: ResMut<Log>| log.add("play"));
    let never = builder().configure_named("play", |c| c.in_state(Mode::Playing).in_state(Mode::Paused));
    assert_eq!(never.build(&mut world)?.warnings().len(), 1);

    let mut schedule = builder()
        .configure_named("play", |c| c.in_any_state([Mode::Playing, Mode::Paused]))
        .configure_named("play", |c| c.in_any_state(vec![Mode::Menu, Mode::Playing, Mode::Paused]))
        .build(&mut world)?;
    for mode in [Mode::Menu, Mode::Playing, Mode::Paused] {
        world.set_state(mode);
        schedule.run(&mut world, SECOND)?;
    }
    assert_eq!(logged(&mut world), "play play");
    Ok(())
}
