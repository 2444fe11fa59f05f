//! What the world refuses of generic systems and queries, which the compiler cannot see.

use ecs_core::{ReadOnlyData, SingleLink};

use super::*;

#[derive(Component)]
struct Crew(#[entity_link] Vec<Entity>);

#[system]
fn own_and_target<T: Mutable, U: Component, F: QueryFilter>(_own: &mut T, _: &Marker, _target: Via<AimsAt, &U, F>) {}

#[system]
fn two_targets<T: Mutable>(_first: Via<AimsAt, &mut T>, _second: Via<MountedOn, &A>) {}

#[system(parallel)]
fn from_threads<T: Mutable>(_target: Via<AimsAt, &mut T>) {}

#[system]
fn in_a_query<T: Mutable>(_all: Query<Via<AimsAt, &mut T>>) {}

#[system]
fn rewrites<T: Mutable>(_own: &mut T, _all: Query<Via<AimsAt, &A>>) {}

#[system(down = L)]
fn going_down<L: SingleLink, M: SingleLink, F: QueryFilter>(_own: &mut Health, _parent: Via<M, &Health, F>) {}

#[system(down = ChildOf)]
fn two_hops<T: Mutable>(_own: &mut T, _far: Via<ChildOf, Via<ChildOf, &A>>) {}

#[test]
fn a_via_conflicts_as_a_second_query_would() {
    let mut world = World::new();
    world.run_system::<own_and_target<A, B, ()>>().unwrap();
    world.run_system::<own_and_target<A, A, Without<Marker>>>().unwrap();
    world.run_system::<own_and_target<Turret, A, ()>>().unwrap();
    assert_error(
        world.run_system::<own_and_target<A, A, ()>>(),
        "`_own` writes `A` while `_target` also borrows it through a link",
    );
    assert_error(world.run_system::<own_and_target<Health, A, In<Dying>>>(), "`_own` writes `Health` while `_target`");
    assert_error(world.run_system::<two_targets<A>>(), "`_first` writes `A` through a link while `_second`");
    assert_error(world.run_system::<rewrites<Turret>>(), "`_own` writes `Turret` while `_all`");
}

#[test]
fn only_a_plain_loop_writes_through_a_link() {
    let mut world = World::new();
    assert_error(world.run_system::<from_threads<A>>(), "which a `parallel` loop cannot do");
    assert_error(world.run_system::<in_a_query<A>>(), "which a query cannot do");
}

#[test]
fn going_down_excuses_only_one_hop_along_that_link() {
    let mut world = World::new();
    world.run_system::<going_down<ChildOf, ChildOf, ()>>().unwrap();
    assert_error(world.run_system::<going_down<ChildOf, AimsAt, ()>>(), "`_own` writes `Health`");
    assert_error(world.run_system::<going_down<ChildOf, ChildOf, In<Dying>>>(), "a family reads it on every entity");
    assert_error(
        world.run_system::<going_down<AimsAt, AimsAt, ()>>(),
        "`down` follows `Turret`, whose link may form a loop",
    );
    assert_error(world.run_system::<two_hops<A>>(), "`_own` writes `A` while `_far`");
}

#[test]
fn a_query_outside_a_system_panics() {
    let mut world = World::new();
    assert!(panic_of(|| world.query_mut::<(&mut A, Via<ChildOf, &A>)>().count()).contains("writes `A` while"));
    assert!(
        panic_of(|| world.query_mut::<(&mut Turret, Via<ChildOf, Via<AimsAt, &A>>)>().count())
            .contains("writes `Turret`")
    );
    assert!(panic_of(|| world.query::<Via<Crew, &A>>().count()).contains("can name several entities"));
    assert!(panic_of(|| world.query::<Nearest<AimsAt, &A>>().count()).contains("may form a loop"));
}

#[test]
fn a_condition_follows_only_the_links_that_a_system_may() {
    fn build<D: ReadOnlyData + 'static>(condition: fn(Query<D>) -> bool) -> Result<Schedule, Error> {
        let builder = Schedule::builder().with_fn("idle", || {});
        builder.configure_named("idle", |config| config.run_if(condition)).build(&mut World::new())
    }
    build::<Nearest<ChildOf, &A>>(|found| found.is_empty()).unwrap();
    assert_error(
        build::<Nearest<AimsAt, &A>>(|found| found.is_empty()),
        "system `idle`: in its condition, `parameter 1` follows `Turret`, whose link may form a loop",
    );
    assert_error(build::<Via<Crew, &A>>(|found| found.is_empty()), "can name several entities");
}
