//! A saved or rolled-back world goes on as the original, however the program is put together.

mod events;
mod families;
mod kept;
mod names;
mod schedules;
mod whole_world;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

const FORMATS: [Format; 3] = [Format::Json, Format::Ron, Format::Binary];
/// `None` is a snapshot.
const WAYS: [Option<Format>; 4] = [Some(Format::Json), Some(Format::Ron), Some(Format::Binary), None];

enum Kept {
    Save(Format, Vec<u8>),
    Snapshot(Box<Snapshot>),
}

impl Kept {
    fn of(world: &World, way: Option<Format>) -> Self {
        let Some(format) = way else { return Self::Snapshot(Box::new(world.snapshot().unwrap())) };
        let mut bytes = Vec::new();
        world.save(&mut bytes, format).unwrap();
        Self::Save(format, bytes)
    }

    fn put_in(&self, world: &mut World) {
        match self {
            Self::Save(format, bytes) => world.load(&bytes[..], *format).unwrap(),
            Self::Snapshot(snapshot) => world.restore(snapshot).unwrap(),
        }
    }

    fn relaunch(&self) -> World {
        let mut world = logging_world();
        self.put_in(&mut world);
        world
    }
}

fn json(world: &World) -> String {
    let mut bytes = Vec::new();
    world.save(&mut bytes, Format::Json).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn run(schedule: &mut Schedule, world: &mut World, frames: u32) {
    (0..frames).for_each(|_| schedule.run(world, FRAME).unwrap());
}

fn frame(world: &World) -> u64 {
    world.resource::<Time>().unwrap().frame()
}

#[derive(Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Ping(u32);

#[system(manual, stage = Startup)]
fn spawn_hero(mut commands: Commands) {
    commands.spawn(Marker);
}

#[system(manual)]
fn hear(mut pings: EventReader<Ping>, mut log: ResMut<Log>) {
    pings.read().for_each(|ping| log.add(ping.0));
}

#[system(manual)]
fn idle() {}
