//! `#[derive(SystemParam)]`, tuples of parameters, and closures as systems.

use ecs_core::SystemFn;

use crate::*;

#[derive(SystemParam)]
pub struct Spatial<'w> {
    score: Res<'w, Score>,
    places: Query<'w, &'static Position>,
}

#[derive(SystemParam)]
struct Nested<'w, T: Component, F: QueryFilter>(Spatial<'w>, Query<'w, &'static T, F>, ResMut<'w, Log>);

#[derive(SystemParam)]
struct Patient<'w> {
    health: &'w mut Health,
    score: Res<'w, Score>,
}

fn scored_world() -> World {
    let mut world = logging_world();
    world.insert_resource(Score(5));
    world.spawn((Health(1), Position::default()));
    world.spawn((Health(2), Frozen));
    world
}

fn total_health(world: &World) -> i32 {
    world.query::<&Health>().iter().map(|health| health.0).sum()
}

#[test]
fn a_derived_parameter_nests_and_is_generic() -> Outcome {
    #[system]
    fn count(Nested(spatial, frozen, mut log): Nested<Health, With<Frozen>>) {
        log.add(format!("{} {} {}", spatial.score.0, spatial.places.count(), frozen.single().unwrap().0));
    }
    #[system]
    fn heal(patient: Patient) {
        patient.health.0 += patient.score.0;
    }
    let mut world = scored_world();
    world.run_system::<count>()?;
    world.run_system::<heal>()?;
    assert_eq!((logged(&mut world).as_str(), total_health(&world)), ("5 1 2", 13));
    Ok(())
}

#[test]
fn a_tuple_of_parameters_is_one() -> Outcome {
    #[system]
    fn count((score, mut log): (Res<Score>, ResMut<Log>), mut set: ParamSet<(Spatial, Query<&mut Position>)>, _: ()) {
        set.p1().for_each(|position| position.x = score.0);
        log.add(set.p0().places.single().unwrap().x);
    }
    let mut world = scored_world();
    world.run_system::<count>()?;
    assert_eq!(logged(&mut world), "5");
    Ok(())
}

#[test]
fn a_closure_or_a_function_is_a_system() -> Outcome {
    fn add<Params, Output>(builder: ScheduleBuilder, system: impl SystemFn<Params, Output>) -> ScheduleBuilder {
        builder.with_fn(String::from("report"), system)
    }
    fn report(spatial: Spatial, mut log: ResMut<Log>) -> Outcome {
        log.add(spatial.places.single()?.x);
        Ok(())
    }
    let (mut world, amount, mut turns) = (scored_world(), 10, 0);
    let mut schedule = add(Schedule::builder(), report)
        .with_fn("regenerate", move |mut all: Query<&mut Health>| all.for_each(|health| health.0 += amount))
        .with_fn("count", move |mut log: ResMut<Log>| {
            turns += 1;
            log.add(turns);
        })
        .with_fn("idle", || {})
        .configure_named("count", |count| count.before_named("report").after_named("regenerate"))
        .build(&mut world)?;
    gives::<&'static str>(schedule.systems(), &["regenerate", "count", "report", "idle"]);
    schedule.run(&mut world, SECOND)?;
    schedule.run(&mut world, SECOND)?;
    assert_eq!((logged(&mut world).as_str(), total_health(&world)), ("1 0 2 0", 43));

    let aliasing = Schedule::builder().with_fn("alias", |_: Query<&mut Position>, _: Spatial| {});
    assert!(matches!(aliasing.build(&mut world), Err(Error::InvalidSystem { system: "alias", .. })));
    Ok(())
}
