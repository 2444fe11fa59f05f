//! `#[derive(Archetype)]`.

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Component, Clone, Debug, PartialEq)]
struct Name(&'static str);

#[derive(Component, Clone, Debug, PartialEq)]
#[required(A)]
struct Health(usize);

#[derive(Archetype)]
struct Unit {
    #[archetype(argument)]
    name: Name,
    #[archetype(default = Health(name.0.len()))]
    health: Health,
    a: A,
}

#[derive(Archetype)]
struct Alien {
    #[archetype(default = Unit::new(Name("alien")).with_health(Health(100)))]
    unit: Unit,
    r#type: Marker,
}

#[derive(Archetype)]
struct Hive {
    queen: Alien,
    b: B,
}

#[derive(Archetype)]
struct Holder<T> {
    #[archetype(argument)]
    held: T,
    marker: Marker,
}

#[test]
fn new_takes_the_arguments_and_fills_in_the_rest() {
    let mut world = World::new();
    let ada = world.spawn(Unit::new(Name("Ada")).with_a(A(4)));
    assert_eq!((world.get(ada), world.get(ada), world.get(ada)), (Some(&Name("Ada")), Some(&Health(3)), Some(&A(4))));
}

#[test]
fn a_parent_keeps_its_defaults_at_any_depth() {
    let mut world = World::new();
    let hive = world.spawn(Hive::default().with_queen(Alien::new().with_type(Marker)));
    assert_eq!(names(&world, hive), ["A", "B", "Health", "Marker", "Name"]);
    assert_eq!(world.get(hive), Some(&Health(100)));
}

#[test]
fn the_matcher_takes_in_those_that_extend_it() {
    let mut world = World::new();
    let (unit, alien) = (world.spawn(Unit::new(Name("Ada"))), world.spawn(Alien::new()));
    assert_eq!([unit, alien].map(|entity| Unit::matcher().matches(&world, entity)), [true, true]);
    assert_eq!([unit, alien].map(|entity| Alien::matcher().matches(&world, entity)), [false, true]);
}

#[test]
fn a_generic_archetype_is_checked_where_it_is_spawned() {
    let mut world = World::new();
    let holder = world.spawn(Holder::new(A(1)).with_held(A(2)).with_marker(Marker));
    assert!(Holder::<A>::matcher().matches(&world, holder));
    assert_error(world.try_spawn(Holder::new(Lift)), "`Lift` requires `Position`");
}

#[test]
fn an_archetype_can_start_a_template() {
    let mut world = World::new();
    let alien = Template::new().with(Alien::new()).with(A(7)).spawn(&mut world).unwrap();
    assert_eq!((world.get(alien), world.get(alien)), (Some(&Health(100)), Some(&A(7))));
}
