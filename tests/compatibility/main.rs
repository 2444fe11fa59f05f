//! A program that uses the whole public API, as a user's crate would. It guards the first promise of
//! `docs/compatibility.md`.
//!
//! **A later release may add to these files, but never edit or remove what is here.** If this stops compiling or
//! passing, so has somebody's program: mend the library.
//!
//! The types of results are written out, so that a changed signature does not compile. What is added must not depend on
//! anything that the promise leaves out, such as the wording of an error.
#![forbid(unsafe_code)]
// A lint that comes later must not ask for an edit.
#![allow(deprecated, unused, clippy::all)]

#[macro_use]
mod names;

mod along_links;
mod commands;
mod components;
mod errors;
mod events;
mod everyday;
mod families;
mod later_names;
mod links;
mod methods;
mod parameters;
mod queries;
mod rearranging;
mod running;
mod saves;
mod schedules;
mod stages;
mod systems;
mod targeted;
mod template_arguments;
mod templates;
mod tools;
mod world;

use std::fmt::Debug;
use std::time::Duration;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

type Outcome<T = ()> = Result<T, Error>;

const SECOND: Duration = Duration::from_secs(1);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(tracked)]
struct Health(i32);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Position {
    x: i32,
    y: i32,
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Frozen;

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Score(i32);

#[derive(Event, Clone, Debug, PartialEq)]
struct Ping(i32);

#[derive(State, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Mode {
    Menu,
    Playing,
    Paused,
}

#[derive(Family)]
#[family(filter = |health: &Health| health.0 <= 0)]
struct Dying;

/// What has run, in order.
#[derive(Resource, Default)]
#[resource(transient)]
struct Log(Vec<String>);

impl Log {
    fn add(&mut self, entry: impl ToString) {
        self.0.push(entry.to_string());
    }
}

fn logging_world() -> World {
    let mut world = World::new();
    world.insert_resource(Log::default());
    world
}

/// Empties the log, and gives it as one line.
fn logged(world: &mut World) -> String {
    std::mem::take(&mut world.resource_mut::<Log>().unwrap().0).join(" ")
}

/// Logs from a closure that observes.
fn note(commands: &mut Commands, entry: impl ToString) {
    let entry = entry.to_string();
    commands.queue(|world| world.resource_mut::<Log>().unwrap().add(entry));
}

/// Asserts on a value and on its type. `Exactly` keeps the value from being coerced.
#[track_caller]
fn is<T: Debug + PartialEq>(actual: impl Exactly<T>, expected: T) {
    assert_eq!(actual.itself(), expected);
}

/// Asserts on an iterator's items and on their type.
#[track_caller]
fn gives<T: Debug + PartialEq>(actual: impl Iterator<Item = T>, expected: &[T]) {
    assert_eq!(actual.collect::<Vec<T>>(), expected);
}

trait Exactly<T> {
    fn itself(self) -> T;
}

impl<T> Exactly<T> for T {
    fn itself(self) -> T {
        self
    }
}
