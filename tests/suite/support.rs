//! What several test modules use.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ecs_core::Systems;
use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

pub const FRAME: Duration = Duration::from_millis(10);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct A(pub i32);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct B(pub i32);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marker;

#[derive(Component, Debug, Default, PartialEq)]
pub struct Position(pub i32);

#[derive(Component, Debug, PartialEq)]
#[required(Position)]
#[excludes(Wreck)]
pub struct Lift;

#[derive(Component, Debug, PartialEq)]
pub struct Wreck;

#[derive(Component, Debug, PartialEq)]
pub struct Slot<T>(pub T);

/// What systems did, in order.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct Log(pub Vec<String>);

impl Log {
    pub fn add(&mut self, line: impl ToString) {
        self.0.push(line.to_string());
    }
}

/// A world with a [`Log`].
pub fn logging_world() -> World {
    let mut world = World::new();
    world.insert_resource(Log::default());
    world
}

/// Empties the log, and gives its lines with a space between.
pub fn take_log(world: &mut World) -> String {
    std::mem::take(&mut world.resource_mut::<Log>().unwrap().0).join(" ")
}

pub fn schedule<S: Systems>(world: &mut World) -> Schedule {
    Schedule::builder().with::<S>().build(world).unwrap()
}

/// Runs one frame of `S`, and gives the log.
pub fn log_of_frame<S: Systems>(world: &mut World) -> String {
    schedule::<S>(world).run(world, FRAME).unwrap();
    take_log(world)
}

pub fn names(world: &World, entity: Entity) -> Vec<&'static str> {
    let mut names: Vec<_> = world.components(entity).unwrap().map(|info| info.name()).collect();
    names.sort_unstable();
    names
}

pub fn all_a(world: &World) -> Vec<i32> {
    world.query::<&A>().iter().map(|a| a.0).collect()
}

#[track_caller]
pub fn assert_error<T>(result: Result<T, Error>, text: &str) {
    let error = result.err().expect("it should have been refused").to_string();
    assert!(error.contains(text), "`{error}` does not say `{text}`");
}

/// The message with which `code` panics.
#[track_caller]
pub fn panic_of<T>(code: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(code)).err().expect("it should have panicked");
    payload.downcast_ref::<&str>().map(|text| text.to_string()).or(payload.downcast_ref().cloned()).unwrap()
}

/// Counts the drops of the values that it makes.
#[derive(Clone, Default)]
pub struct Drops(Arc<AtomicUsize>);

impl Drops {
    pub fn count(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    pub fn value<const KIND: u8>(&self) -> Counted<KIND> {
        Counted { drops: self.clone(), panics: false }
    }

    /// A value whose drop counts and then panics.
    pub fn bomb<const KIND: u8>(&self) -> Counted<KIND> {
        Counted { drops: self.clone(), panics: true }
    }
}

#[derive(Component, Resource)]
pub struct Counted<const KIND: u8> {
    drops: Drops,
    panics: bool,
}

impl<const KIND: u8> Drop for Counted<KIND> {
    fn drop(&mut self) {
        self.drops.0.fetch_add(1, Ordering::Relaxed);
        assert!(!self.panics, "bomb");
    }
}

/// Keeps something of each event that it observes.
pub struct Recorder<T>(Arc<Mutex<Vec<T>>>);

impl<T: Send + 'static> Recorder<T> {
    pub fn new<E: Event>(world: &mut World, describe: impl Fn(&E, &World) -> T + Send + 'static) -> Self {
        let recorder = Self(Arc::default());
        recorder.add(world, describe);
        recorder
    }

    pub fn add<E: Event>(&self, world: &mut World, describe: impl Fn(&E, &World) -> T + Send + 'static) {
        let kept = self.0.clone();
        world.on(move |event, world, _| kept.lock().unwrap().push(describe(event, world)));
    }

    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}
