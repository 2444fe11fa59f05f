//! Components, observers and systems in which everything can panic.

use std::time::Duration;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::fuse::{Code, Probe, Roster, fuse, trip};

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Cargo(pub Probe);

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Hull(pub Probe);

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Cargo = default, Hull = default)]
#[excludes(Wreck)]
pub struct Ship;

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Wreck;

#[derive(Component, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(index)]
pub struct Flag(pub Probe);

#[derive(Component, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(unique)]
pub struct Name(pub Probe);

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Escorts(#[entity_link] pub Roster, pub Probe);

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Berth(#[entity_link(exclusive)] pub Entity, pub Probe);

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Engine(pub Probe);

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Logbook {
    entry: Probe,
    #[serde(skip)]
    cover: Probe,
}

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Fleet(#[entity_link] pub Roster, pub Probe);

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[resource(default)]
pub struct Harbour(pub Probe);

#[derive(State, Clone, PartialEq, Serialize, Deserialize)]
pub struct Voyage(pub Probe);

#[derive(Event, Clone, Serialize, Deserialize)]
#[event(bubbles = ChildOf)]
pub struct Signal(pub Probe);

#[derive(Family)]
#[family(all(Ship), filter = |cargo: &Cargo| {
    trip(Code::Filter);
    cargo.0.number % 2 == 1
})]
pub struct Laden;

#[behaviour(manual)]
impl Engine {
    fn on_added(&mut self, entity: Entity, mut commands: Commands) {
        commands.insert(entity, Hull(Probe::new(1)));
        trip(Code::Hook);
    }

    fn on_insert(&mut self) {
        trip(Code::Hook);
    }

    fn on_discard(&mut self) {
        trip(Code::Hook);
    }

    #[observer]
    fn relay(&mut self, signal: &Targeted<Signal>, mut commands: Commands) {
        commands.spawn(Hull(signal.0.clone()));
        trip(Code::Hook);
    }

    fn on_removed(&mut self, mut commands: Commands, _: Res<Harbour>) {
        commands.spawn(Hull(Probe::new(2)));
        trip(Code::Hook);
    }
}

#[observer(manual)]
pub fn watch<E: Event>(_: &E, mut commands: Commands, _: Res<Harbour>) {
    let held = Probe::new(3);
    commands.queue(move |_| {
        trip(Code::Command);
        assert!(held.is_alive());
    });
    trip(Code::Observer);
}

/// Takes long enough to be given a thread, but only while that is being tested.
fn work() {
    if fuse().armed.is_some_and(|armed| armed.0 == Code::System) {
        std::thread::sleep(Duration::from_micros(500));
    }
    trip(Code::System);
}

#[system(manual, parallel)]
pub fn load(entity: Entity, cargo: &mut Cargo, mut deferred: Deferred) {
    cargo.0.number += 1;
    if cargo.0.number == 2 {
        deferred.insert(entity, Flag(Probe::new(1)));
    }
    work();
}

#[system(manual)]
pub fn launch(mut escorts: Query<&mut Escorts>, mut commands: Commands) {
    let ship = commands.spawn((Ship, Flag(Probe::new(2))));
    escorts.iter_mut().take(1).for_each(|escorts| escorts.0.0.push(ship));
    work();
    commands.spawn((ChildOf(ship), Hull(Probe::new(4))));
}

#[system(manual)]
pub fn signal(mut signals: EventWriter<Signal>, _: Res<Harbour>) {
    signals.send(Signal(Probe::new(5)));
    work();
}

/// Reads derived state, which catches up under a lock.
#[system(manual)]
pub fn survey(laden: Members<Laden>, escorts: Links<Escorts>, flags: Lookup<Flag>, mut signals: EventReader<Signal>) {
    assert!(signals.read().all(|signal| signal.0.is_alive()));
    let flagged = flags.lookup(&Flag(Probe::new(1)));
    laden.iter().chain(flagged).for_each(|ship| _ = escorts.sources(ship).count());
    work();
}

pub fn is_calm(_: Res<Harbour>) -> bool {
    trip(Code::System);
    true
}

#[derive(Stage)]
#[stage(rate = 200, run_if = is_calm)]
pub struct Tide;

#[system(manual, stage = Tide, down = ChildOf)]
pub fn tow(mut tug: Via<ChildOf, &mut Cargo>, signals: Inbox<Signal>, mut commands: Commands) {
    assert!(signals.iter().all(|signal| signal.0.is_alive()));
    tug.0.number += 1;
    commands.spawn(Hull(Probe::new(7)));
    work();
}
