use ecs_core::prelude::*;

use crate::support::*;

#[derive(Component, Debug, PartialEq)]
struct Mass(u32);

#[derive(Component, Default)]
#[required(Mass = Mass(1))]
struct Wheels;

#[derive(Component)]
#[required(Wheels = default)]
struct Cart;

#[derive(Component)]
#[required(Wheels = default, Mass = Mass(900))]
struct Car;

#[derive(Component)]
#[required(Mass = Mass(5))]
struct Cargo;

#[derive(Component)]
#[required(Pong)]
struct Ping;

#[derive(Component)]
#[required(Ping)]
struct Pong;

fn mass_of(bundle: impl Spawnable) -> u32 {
    let mut world = World::new();
    let entity = world.spawn(bundle);
    world.get::<Mass>(entity).unwrap().0
}

#[test]
fn defaults_are_filled_in_transitively() {
    assert_eq!(mass_of(Cart), 1);
}

#[test]
fn a_given_value_wins_then_the_nearest_requirer_then_the_first() {
    assert_eq!(mass_of((Car, Mass(7))), 7);
    assert_eq!(mass_of(Car), 900);
    assert_eq!(mass_of((Cart, Cargo)), 5);
    assert_eq!((mass_of((Car, Cargo)), mass_of((Cargo, Car))), (900, 5));
}

#[test]
fn insert_fills_in_only_what_is_absent() {
    let mut world = World::new();
    let entity = world.spawn(Mass(7));
    world.insert(entity, Car).unwrap();
    assert_eq!((names(&world, entity), world.get(entity)), (vec!["Car", "Mass", "Wheels"], Some(&Mass(7))));
}

#[test]
fn each_entity_of_a_batch_gets_a_default() {
    let mut world = World::new();
    world.spawn_batch((0..100).map(|_| Cargo));
    assert_eq!(world.query::<&Mass>().iter().map(|mass| mass.0).sum::<u32>(), 500);
}

#[test]
fn a_missing_requirement_is_refused_and_nothing_changes() {
    let mut world = World::new();
    assert_error(world.try_spawn(Lift), "`Lift` requires `Position`, which the new entity lacks");
    assert_error(world.try_spawn_batch([Lift]), "`Lift` requires `Position`");
    let entity = world.spawn(A(1));
    assert_error(world.insert(entity, (A(2), Lift)), "`Lift` requires `Position`, which entity 0v1 lacks");
    assert_eq!((names(&world, entity), world.get(entity), world.len()), (vec!["A"], Some(&A(1)), 1));
}

#[test]
fn what_is_required_cannot_be_removed_even_if_it_has_a_default() {
    let mut world = World::new();
    let entity = world.spawn((Lift, Position(0), Cargo));
    let text = "cannot remove `Position` from entity 0v1: `Lift` requires `Position`";
    assert_error(world.remove::<Position>(entity), text);
    assert_error(world.remove_by_name(entity, "suite::support::Position"), text);
    assert_error(world.remove::<Mass>(entity), "`Cargo` requires `Mass`");
    assert_eq!(world.remove_bundle::<(Position, Lift)>(entity), Ok((Position(0), Lift)));
}

#[test]
fn exclusion_holds_in_either_order() {
    let mut world = World::new();
    let (lift, wreck) = (world.spawn((Lift, Position(0))), world.spawn((Wreck, Position(0))));
    assert_error(world.insert(lift, Wreck), "`Lift` excludes `Wreck`, and entity 0v1 would have both");
    assert_error(world.insert(wreck, Lift), "`Lift` excludes `Wreck`");
}

#[test]
fn a_default_that_is_excluded_is_refused() {
    #[derive(Component)]
    #[excludes(Mass)]
    struct Ghost;
    let mut world = World::new();
    let ghost = world.spawn(Ghost);
    assert_error(world.insert(ghost, Cart), "`Ghost` excludes `Mass`");
}

#[test]
fn exchange_checks_only_the_result() {
    let mut world = World::new();
    let entity = world.spawn((Lift, Position(0)));
    assert_error(world.exchange::<Position>(entity, A(1)), "`Lift` requires `Position`");
    world.exchange::<Lift>(entity, Wreck).unwrap();
    assert_eq!(names(&world, entity), ["Position", "Wreck"]);
}

#[test]
fn exchange_makes_a_new_default_for_what_it_removed() {
    let mut world = World::new();
    let entity = world.spawn((Cargo, Mass(70)));
    assert_eq!(world.exchange::<Mass>(entity, Cargo), Ok(Mass(70)));
    assert_eq!(world.get(entity), Some(&Mass(5)));
}

#[test]
fn mutual_requirements_come_and_go_together() {
    let mut world = World::new();
    let entity = world.spawn(());
    assert_error(world.insert(entity, Ping), "`Ping` requires `Pong`");
    world.insert(entity, (Ping, Pong)).unwrap();
    assert_error(world.remove::<Pong>(entity), "`Ping` requires `Pong`");
    world.remove_bundle::<(Ping, Pong)>(entity).unwrap();
    assert!(names(&world, entity).is_empty());
}

#[test]
fn a_repeated_type_is_refused_through_nesting_and_generics() {
    let mut world = World::new();
    assert_error(world.try_spawn((A(1), (B(1), A(2)))), "`A` appears twice");
    assert!(panic_of(|| world.spawn((Slot(1_u8), Slot(2_u8)))).contains("`Slot<u8>` appears twice"));
    let entity = world.spawn((Slot(1_u8), Slot(2_i8)));
    assert_error(world.insert(entity, (B(1), B(2))), "`B` appears twice in the bundle for entity 0v1");
    assert_eq!(world.len(), 1);
}

#[test]
fn rules_tell_the_instances_of_a_generic_type_apart() {
    #[derive(Component)]
    #[required(Slot<T>)]
    struct Reader<T: Send + Sync + 'static>(T);
    let mut world = World::new();
    world.spawn((Reader(1_u8), Slot(1_u8)));
    assert!(panic_of(|| world.spawn((Reader(1_u8), Slot(1_i8)))).contains("`Reader<u8>` requires `Slot<u8>`"));
}
