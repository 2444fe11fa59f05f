use ecs_core::prelude::*;

use crate::support::*;

#[derive(Resource)]
struct Bonus(i32);

#[system]
fn add_b(a: &mut A, b: &B) {
    a.0 += b.0;
}

#[test]
fn a_system_runs_for_each_match_and_stays_a_function() {
    let mut world = World::new();
    world.spawn_batch((0..100).map(|n| (A(1), B(n))));
    world.spawn(A(-1));
    world.run_system::<add_b>().unwrap();
    assert!(all_a(&world).into_iter().eq((1..=100).chain([-1])));

    let mut plain = A(1);
    add_b(&mut plain, &B(2));
    assert_eq!(plain, A(3));
}

#[test]
fn row_parameters_are_recognised_by_trait() {
    type Target<'a> = &'a mut A;
    #[derive(QueryData)]
    struct Extras<'a> {
        b: Option<&'a B>,
    }
    #[system(filter = Without<Wreck>)]
    fn note(entity: Entity, a: Target, extras: Extras, marked: Has<Marker>, mut log: ResMut<Log>) {
        log.add(format!("{entity}:{}:{:?}:{}", a.0, extras.b, *marked));
    }
    let mut world = logging_world();
    world.spawn((A(1), B(2)));
    world.spawn((A(3), Marker));
    world.spawn((A(4), Wreck));
    assert_eq!(log_of_frame::<note>(&mut world), "0v1:1:Some(B(2)):false 1v1:3:None:true");
}

#[test]
fn a_system_without_row_parameters_runs_once() {
    #[system]
    fn census(all: Query<&A>, world: &World, mut runs: Local<u32>, mut commands: Commands) {
        *runs += 1;
        let line = format!("{}/{}#{}", all.count(), world.len(), *runs);
        commands.queue(|world| world.resource_mut::<Log>().unwrap().add(line));
    }
    let mut world = logging_world();
    world.run_system::<census>().unwrap();
    world.spawn_batch([A(1), A(2)]);
    world.spawn(B(1));
    world.run_system::<census>().unwrap();
    assert_eq!(take_log(&mut world), "0/0#1 2/3#2");
    assert_eq!(log_of_frame::<census>(&mut world), "2/3#1");
}

#[test]
fn disjoint_queries_write_one_type() {
    #[system(filter = With<Lift>)]
    fn pull(own: &mut A, mut others: Query<&mut A, Without<Position>>) {
        others.for_each(|other| own.0 += std::mem::take(&mut other.0));
    }
    let mut world = World::new();
    world.spawn((A(1), Lift, Position(0)));
    world.spawn_batch([A(2), A(3)]);
    world.run_system::<pull>().unwrap();
    assert_eq!(all_a(&world), [6, 0, 0]);
}

#[test]
fn components_that_exclude_each_other_keep_queries_apart() {
    #[system(filter = With<Wreck>)]
    fn salvage(own: &mut A, lifts: Query<&A, With<Lift>>) {
        own.0 += lifts.iter().map(|a| a.0).sum::<i32>();
    }
    let mut world = World::new();
    world.spawn((A(1), Wreck));
    world.spawn((A(2), Lift, Position(0)));
    world.run_system::<salvage>().unwrap();
    assert_eq!(all_a(&world), [3, 2]);
}

#[test]
fn a_param_set_lends_conflicting_parameters_in_turn() {
    #[system]
    fn spread(mut set: ParamSet<(Query<&A>, Query<&mut A>, ResMut<Bonus>, Res<Bonus>)>) {
        let sum: i32 = set.p0().iter().map(|a| a.0).sum();
        set.p2().0 += sum;
        let bonus = set.p3().0;
        set.p1().for_each(|a| a.0 = bonus);
    }
    let mut world = World::new();
    world.spawn_batch([A(1), A(2)]);
    assert_error(world.run_system::<spread>(), "no resource `Bonus`");
    world.insert_resource(Bonus(10));
    world.run_system::<spread>().unwrap();
    assert_eq!(all_a(&world), [13, 13]);
}

#[test]
fn a_missing_resource_skips_its_system_and_the_frame_goes_on() {
    #[system]
    fn needy(a: &mut A, bonus: Res<Bonus>) {
        a.0 += bonus.0;
    }
    #[system]
    fn content(bonus: Option<ResMut<Bonus>>, mut log: ResMut<Log>) {
        log.add(bonus.is_some());
    }
    let mut world = logging_world();
    world.spawn_batch([A(1), A(2)]);
    let mut schedule = schedule::<(needy, content)>(&mut world);
    let error = schedule.run(&mut world, FRAME).unwrap_err().to_string();
    assert_eq!(error, "in system `needy`: the world has no resource `Bonus`; add it with `insert_resource`");
    world.insert_resource(Bonus(10));
    schedule.run(&mut world, FRAME).unwrap();
    assert_eq!((take_log(&mut world), all_a(&world)), ("false true".into(), vec![11, 12]));
}

#[test]
fn every_failure_is_reported_after_the_frame() {
    #[system]
    fn halve(a: &mut A) -> Result<(), String> {
        if a.0 % 2 == 1 {
            return Err(format!("{} is odd", a.0));
        }
        a.0 /= 2;
        Ok(())
    }
    #[system]
    fn parse() -> Result<(), Box<dyn std::error::Error>> {
        "".parse::<u8>()?;
        Ok(())
    }
    let mut world = World::new();
    world.spawn_batch([A(1), A(4), A(5)]);
    let error = schedule::<(halve, parse)>(&mut world).run(&mut world, FRAME).unwrap_err();
    let expected = "3 failures:
- system `halve` failed on entity 0v1: 1 is odd
- system `halve` failed on entity 2v1: 5 is odd
- system `parse` failed: cannot parse integer from empty string";
    assert_eq!((error.to_string().as_str(), error.iter().len()), (expected, 3));
    assert_eq!(all_a(&world), [1, 2, 5]);
}

#[test]
fn every_condition_must_pass_and_sees_earlier_systems() {
    fn rich(bonus: Res<Bonus>) -> bool {
        bonus.0 >= 2
    }
    fn every_other(mut calls: Local<u32>, all: Query<&A>) -> bool {
        *calls += 1;
        *calls % 2 == 1 && !all.is_empty()
    }
    #[system]
    fn earn(mut bonus: ResMut<Bonus>) {
        bonus.0 += 1;
    }
    #[system(run_if = (rich, every_other))]
    fn spend(bonus: ResMut<Bonus>, mut log: ResMut<Log>) {
        log.add(bonus.0);
    }
    let mut world = logging_world();
    world.spawn(A(0));
    assert_error(schedule::<spend>(&mut world).run(&mut world, FRAME), "in system `spend`: the world has no resource");
    world.insert_resource(Bonus(0));
    let mut schedule = schedule::<(earn, spend)>(&mut world);
    (0..5).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert_eq!(take_log(&mut world), "2 4");
}

#[system]
fn copy<From: Component, To: Component>(from: Query<&From>, to: Query<&mut To>, mut log: ResMut<Log>) {
    log.add(format!("{}>{}", from.count(), to.count()));
}

#[test]
fn each_instance_of_a_generic_system_is_a_system() {
    let mut world = logging_world();
    world.spawn(A(1));
    let mut schedule = schedule::<(copy<A, B>, copy<B, A>, copy<A, B>)>(&mut world);
    schedule.run(&mut world, FRAME).unwrap();
    assert_eq!(take_log(&mut world), "1>0 0>1");
    assert!(schedule.systems().eq(["copy<A, B>", "copy<B, A>"]));
}

#[test]
fn the_world_refuses_what_the_compiler_could_not_see() {
    #[system]
    fn slots(_one: &mut Slot<u8>, _other: Option<&Slot<u8>>) {}
    #[system]
    fn falsely_disjoint(_one: Query<&mut A, With<Slot<u8>>>, _other: Query<&A, Without<Slot<i8>>>) {}
    #[system]
    fn either<F: QueryFilter>(_one: Query<&mut A, Or<(With<B>, F)>>, _other: Query<&A, Without<B>>) {}
    #[system(parallel)]
    fn tally<R: Resource>(_entity: Entity, _total: ResMut<R>) {}
    #[system]
    fn greedy<T: Component>(_value: Query<&T>, _world: &mut World) {}

    let mut world = World::new();
    let built = Schedule::builder().with::<copy<A, A>>().build(&mut world);
    assert_error(built, "system `copy<A, A>`: `to` writes `A` while `from` also borrows it");
    assert_error(world.run_system::<slots>(), "`_one` writes `Slot<u8>` while `_other`");
    assert_error(world.run_system::<falsely_disjoint>(), "`_one` writes `A`");
    assert_error(world.run_system::<either<With<Marker>>>(), "`_one` writes `A`");
    assert_eq!(world.run_system::<either<With<B>>>(), Ok(()));
    assert_error(world.run_system::<tally<Bonus>>(), "`_total` cannot be shared");
    assert_error(world.run_system::<greedy<A>>(), "`_world` is `&mut World`, which must be the only parameter");
    assert!(world.resource::<Time>().is_none());
}

#[test]
fn a_schedule_refuses_another_world() {
    let (mut own, mut other) = (World::new(), World::new());
    let doomed = other.spawn((A(1), B(1)));
    other.despawn_later(doomed);
    assert_error(schedule::<add_b>(&mut own).run(&mut other, FRAME), "built for another world");
    assert_eq!(all_a(&other), [1]);
}

#[test]
fn a_frame_starts_with_the_pending_removals() {
    #[system]
    fn count(all: Query<Entity>, mut log: ResMut<Log>) {
        log.add(all.count());
    }
    let mut world = logging_world();
    let doomed = world.spawn(());
    world.despawn_later(doomed);
    assert_eq!(log_of_frame::<count>(&mut world), "0");
}

#[test]
fn a_setting_of_zero_is_refused() {
    assert_error(Schedule::builder().threads(0).build(&mut World::new()), "`threads`: it must be at least 1");
    assert_error(Schedule::builder().max_catch_up(0).build(&mut World::new()), "`max_catch_up`");
}
