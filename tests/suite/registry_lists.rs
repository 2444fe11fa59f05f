//! The registry's lists for tools, with doc comments.

use ecs_core::prelude::*;
use ecs_core::{ComponentInfo, RegistryEntry};

/// How hot it is.
///
/// In "degrees".
#[derive(Component)]
struct Ember;

#[doc = concat!("Made ", "by a macro.")]
/// And a line.
#[derive(Component)]
struct Cinder<T>(T);

#[derive(Component, Resource, Event)]
struct Ash;

/// The fuel that is left.
#[derive(Resource)]
struct Woodpile;

/// Whether it burns.
#[derive(State, Clone, PartialEq)]
struct Hearth;

/// A log has split.
#[derive(Event)]
struct Crackle;

/// All that glows.
#[derive(Family)]
#[family(all(Ember))]
struct Glowing;

#[derive(Family)]
#[family(all(Ash))]
struct Burnt;

/// Adds a log.
#[system]
fn stoke() {}

#[observer]
fn flinch(_: &Crackle) {}

#[behaviour]
impl Ember {
    /// Cools down.
    fn on_update(&mut self) {}
}

fn here(entries: impl Iterator<Item = RegistryEntry>) -> Vec<(&'static str, &'static str)> {
    entries.filter(|entry| entry.module() == module_path!()).map(|entry| (entry.name(), entry.doc())).collect()
}

#[test]
fn a_component_has_its_doc_comment() {
    let ember = Registry::global().components().find(|entry| entry.info() == ComponentInfo::of::<Ember>()).unwrap();
    assert_eq!(ember.doc(), "How hot it is.\n\nIn \"degrees\".");
    assert_eq!(ComponentInfo::of::<Cinder<u8>>().doc(), "Made by a macro.\nAnd a line.");
    assert_eq!(ComponentInfo::of::<Ash>().doc(), "");
}

#[test]
fn resources_states_and_events_are_listed_by_name() {
    let (registry, hearth) = (Registry::global(), ("Hearth", "Whether it burns."));
    assert_eq!(here(registry.resources()), [("Ash", ""), hearth, ("Woodpile", "The fuel that is left.")]);
    assert_eq!(here(registry.states()), [hearth]);
    assert_eq!(here(registry.events()), [("Ash", ""), ("Crackle", "A log has split.")]);
}

#[test]
fn a_family_is_listed_if_it_has_a_comment_or_is_in_use() {
    World::new().track_family::<Burnt>();
    assert_eq!(here(Registry::global().families()), [("Burnt", ""), ("Glowing", "All that glows.")]);
}

#[test]
fn systems_observers_and_methods_are_listed() {
    assert_eq!(
        here(Registry::global().systems()),
        [("Ember::on_update", "Cools down."), ("flinch", ""), ("stoke", "Adds a log.")]
    );
}

#[test]
fn a_world_lists_its_own_resources() {
    let mut world = World::new();
    world.insert_resource(Woodpile);
    assert_eq!(Vec::from_iter(world.resource_entries().map(|entry| entry.label())), ["Woodpile"]);
}
