//! `Schedule::verify` names the system that breaks a replay, and no other.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Instant, SystemTime};

use ecs_core::prelude::*;
use ecs_core::{Divergence, Systems};
use serde::Serialize;

use crate::support::{A, B, FRAME, Marker, Position, assert_error};

#[derive(Component, Clone, Default, Serialize)]
#[component(tracked)]
struct Abacus {
    value: u64,
}

#[derive(Resource, Clone, Default, Serialize)]
struct Residue(u64);

#[derive(Event, Clone, Serialize)]
struct Gong {
    pitch: u64,
}

#[derive(Event, Clone)]
struct Rap;

/// Has commands that are applied in the same step as the suspect's.
#[system(manual)]
fn innocent_before(a: &mut A, entity: Entity, mut commands: Commands) {
    a.0 += 1;
    commands.insert(entity, B(a.0));
}

/// Stores an id, which depends on how many entities the suspect has asked for.
#[system(manual)]
fn innocent_beside(mut digest: ResMut<Residue>, mut commands: Commands) {
    digest.0 ^= commands.spawn(()).to_bits();
}

/// Passes on whatever has strayed: a value, an event, the order of rows or links, or a change mark.
#[system(manual, stage = Last)]
fn innocent_after(
    all: Query<(Entity, &Abacus)>,
    changed: Query<Entity, Changed<Abacus>>,
    children: Links<ChildOf>,
    mut chimes: EventReader<Gong>,
    mut digest: ResMut<Residue>,
) {
    let mut add = |number: u64| digest.0 = digest.0.wrapping_mul(31).wrapping_add(number);
    for (entity, tally) in &all {
        add(entity.to_bits() ^ tally.value);
        children.sources(entity).for_each(|child| add(child.to_bits()));
    }
    changed.iter().for_each(|entity| add(entity.to_bits()));
    chimes.read().for_each(|chime| add(chime.pitch));
}

fn game(add_suspect: impl FnOnce(ScheduleBuilder) -> ScheduleBuilder) -> (World, Schedule) {
    let mut world = World::new();
    world.insert_resource(Residue::default());
    world.spawn_batch((0..40).map(|number| (A(number), Abacus::default())));
    let builder =
        add_suspect(Schedule::builder().with::<innocent_before>()).with::<(innocent_beside, innocent_after)>();
    let schedule = builder.build(&mut world).unwrap();
    (world, schedule)
}

#[track_caller]
fn divergence_with(add_suspect: impl FnOnce(ScheduleBuilder) -> ScheduleBuilder) -> Divergence {
    let (mut world, mut schedule) = game(add_suspect);
    let Err(Error::Diverged { divergence, .. }) = schedule.verify(&mut world, FRAME, 5) else {
        panic!("none is found")
    };
    assert!(schedule.resume().is_none() && world.__check_invariants().is_ok());
    *divergence
}

/// The system, the slot of the entity, and the path.
#[track_caller]
fn blame<S: Systems>() -> String {
    let Divergence { system, entity, path, .. } = divergence_with(|builder| builder.with::<S>());
    format!("{} {:?} {path}", system.unwrap(), entity.map(Entity::slot))
}

fn shuffled(all: &Query<Entity, With<A>>) -> impl Iterator<Item = Entity> + use<> {
    all.iter().map(|entity| (entity, ())).collect::<HashMap<_, _>>().into_keys()
}

#[test]
fn a_sound_game_passes_and_ends_as_if_it_had_run() {
    #[system(manual, rate = 150)]
    fn sound(tally: &mut Abacus, mut chimes: EventWriter<Gong>, mut scratch: Local<Vec<u64>>) {
        *scratch = vec![tally.value, 1];
        tally.value = scratch.iter().sum();
        chimes.send(Gong { pitch: tally.value });
    }
    let [(mut verified, mut verifier), (mut world, mut schedule)] = [(); 2].map(|()| game(|it| it.with::<sound>()));
    verifier.verify(&mut verified, FRAME, 7).unwrap();
    (0..7).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert_eq!(verified.diff(&world), Ok(Vec::new()));
}

#[test]
fn state_in_a_local_is_found_with_its_frame_entity_and_field() {
    #[system(manual)]
    fn once(a: &A, tally: &mut Abacus, time: Res<Time>, mut is_done: Local<bool>) {
        if time.elapsed() == 3 * FRAME && a.0 == 10 && !std::mem::replace(&mut *is_done, true) {
            tally.value = 9;
        }
    }
    let message = divergence_with(|builder| builder.with::<once>()).to_string();
    let start =
        "system `once` gave another result when frame 3 was played again: entity 7v1, `Abacus.value`: 9 against 0;";
    assert!(message.starts_with(start), "{message}");
}

#[test]
fn state_in_a_static_is_found() {
    #[system(manual)]
    fn counts(tally: &mut Abacus) {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        tally.value = NEXT.fetch_add(1, Ordering::Relaxed);
    }
    assert_eq!(blame::<counts>(), "counts Some(0) Abacus.value");
}

#[test]
fn state_in_a_closure_is_found() {
    let mut calls = 0;
    let found = divergence_with(|builder| {
        builder.with_fn("captures", move |mut digest: ResMut<Residue>| {
            calls += 1;
            digest.0 = calls;
        })
    });
    assert_eq!((found.system, found.entity, &*found.path), (Some("captures"), None, "Residue.0"));
}

#[test]
fn real_time_is_found() {
    #[system(manual)]
    fn reads_the_clock(tally: &mut Abacus) {
        // A coarse clock must have moved on by the second play.
        let start = Instant::now();
        while start.elapsed().is_zero() {}
        tally.value = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64;
    }
    assert_eq!(blame::<reads_the_clock>(), "reads_the_clock Some(0) Abacus.value");
}

#[test]
fn the_order_of_a_hash_map_is_found_wherever_it_ends_up() {
    #[system(manual)]
    fn in_values(all: Query<Entity, With<A>>, mut tallies: Query<&mut Abacus>) {
        shuffled(&all).zip(0..).for_each(|(entity, rank)| tallies.get_mut(entity).unwrap().value = rank);
    }
    #[system(manual)]
    fn in_commands(all: Query<Entity, With<A>>, mut commands: Commands) {
        shuffled(&all).zip(0..).for_each(|(entity, value)| _ = commands.insert(entity, Abacus { value }));
    }
    #[system(manual)]
    fn in_events(all: Query<Entity, With<A>>, mut chimes: EventWriter<Gong>) {
        shuffled(&all).for_each(|entity| chimes.send(Gong { pitch: entity.to_bits() }));
    }
    #[system(manual)]
    fn in_rows(all: Query<Entity, With<A>>, mut commands: Commands) {
        shuffled(&all).for_each(|entity| _ = commands.insert(entity, Marker));
    }
    #[system(manual)]
    fn in_links(all: Query<Entity, With<A>>, mut commands: Commands) {
        let [first, second] = [(); 2].map(|()| commands.spawn(()));
        all.iter().for_each(|entity| _ = commands.insert(entity, ChildOf(first)));
        shuffled(&all).for_each(|entity| _ = commands.insert(entity, ChildOf(second)));
    }
    for (found, system, path) in [
        (blame::<in_values>(), "in_values Some(", "Abacus.value"),
        (blame::<in_commands>(), "in_commands Some(", "Abacus.value"),
        (blame::<in_events>(), "in_events None (event ", "Gong.pitch"),
        (blame::<in_rows>(), "in_rows None", "(order of iteration)"),
        (blame::<in_links>(), "in_links None", "(order of links)"),
    ] {
        assert!(found.starts_with(system) && found.ends_with(path), "{found}");
    }
}

#[test]
fn a_spawn_in_one_play_is_blamed_on_its_system_and_not_on_one_that_gets_the_next_id() {
    #[system(manual)]
    fn spawns_once(mut commands: Commands, mut is_done: Local<bool>) {
        if !std::mem::replace(&mut *is_done, true) {
            commands.spawn(Marker);
        }
    }
    assert!(blame::<spawns_once>().starts_with("spawns_once Some(40)"));
}

#[test]
fn events_that_cannot_be_serialised_are_counted() {
    #[system(manual)]
    fn knocks(mut knocks: EventWriter<Rap>, mut count: Local<usize>) {
        *count += 1;
        (0..*count).for_each(|_| knocks.send(Rap));
    }
    assert_eq!(blame::<knocks>(), "knocks None (number of Rap events)");
}

#[test]
fn a_write_of_the_same_value_in_one_play_is_found() {
    #[system(manual)]
    fn touches(mut tally: Mut<Abacus>, time: Res<Time>, mut is_done: Local<bool>) {
        if time.elapsed() > FRAME && !std::mem::replace(&mut *is_done, true) {
            tally.value = 0;
        }
    }
    assert_eq!(blame::<touches>(), "touches None (marks for `Changed`)");
}

#[test]
fn a_condition_with_state_of_its_own_is_found() {
    fn every_other(mut is_on: Local<bool>) -> bool {
        *is_on = !*is_on;
        *is_on
    }
    #[system(manual, run_if = every_other)]
    fn flickers(tally: &mut Abacus) {
        tally.value += 1;
    }
    assert_eq!(blame::<flickers>(), "flickers None (has run)");
}

#[test]
fn an_observer_with_state_of_its_own_is_named() {
    #[system(manual)]
    fn rings(mut chimes: EventWriter<Gong>) {
        chimes.send(Gong { pitch: 1 });
    }
    #[observer(manual)]
    fn hears(_: &Gong, mut digest: ResMut<Residue>, mut heard: Local<u64>) {
        *heard += 1;
        digest.0 = *heard;
    }
    let found = divergence_with(|builder| builder.with::<(rings, hears)>());
    assert_eq!((found.frame, found.system, found.observer), (2, None, Some("hears")));
}

#[test]
fn a_transient_component_that_outlives_the_restore_is_no_fault() {
    #[derive(Component)]
    #[component(transient)]
    struct Glint;
    #[system(manual)]
    fn glints(entity: Entity, a: &A, mut commands: Commands) {
        if a.0 % 7 == 0 {
            commands.insert(entity, Glint);
        }
    }
    let mut world = World::new();
    world.spawn_batch((0..20).map(A));
    let mut schedule = Schedule::builder().with::<glints>().build(&mut world).unwrap();
    assert_eq!(schedule.verify(&mut world, FRAME, 3), Ok(()));
}

#[test]
fn a_world_that_cannot_be_compared_is_refused_before_any_frame() {
    let (mut world, mut schedule) = game(|builder| builder);
    world.spawn(Position(0));
    assert_error(schedule.verify(&mut world, FRAME, 1), "`Position` needs");
    assert_error(schedule.verify(&mut World::new(), FRAME, 1), "built for another world");
    assert_eq!(world.len(), 41);
}

#[test]
fn a_system_that_fails_is_reported_as_run_does() {
    #[system(manual)]
    fn fails() -> Result<(), String> {
        Err("no luck".into())
    }
    let (mut world, mut schedule) = game(|builder| builder.with::<fails>());
    assert_eq!(schedule.verify(&mut world, FRAME, 3).unwrap_err().to_string(), "system `fails` failed: no luck");
}
