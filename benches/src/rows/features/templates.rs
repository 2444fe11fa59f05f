//! A system fills a new world with ships, each at a place of its own and with three children.

use ecs_core::Systems;
use ecs_core::prelude::*;

use crate::data::{Health, Position, Velocity, mover, our_positions};
use crate::race::Library::*;
use crate::race::{Entrant, Library};
use crate::rows::{one_thread, run_frame};

const HULL: (Velocity, Health) = (Velocity([0.0, 0.0, 1.0]), Health(100.0));
const PARTS: [(&str, (Position, Health)); 3] = [
    ("left gun", (Position([-1.0, 0.0, 0.0]), Health(10.0))),
    ("right gun", (Position([1.0, 0.0, 0.0]), Health(10.0))),
    ("engine", (Position([0.0, 0.0, -2.0]), Health(30.0))),
];

#[derive(Resource)]
struct Fleet {
    ships: usize,
    template: Template,
}

impl Fleet {
    fn new(entities: usize) -> Self {
        let mut template = Template::new().with((Position([0.0; 3]), HULL));
        for (name, part) in PARTS {
            template = template.child(name, &Template::new().with(part));
        }
        Self { ships: entities / (1 + PARTS.len()), template }
    }

    fn places(&self) -> impl Iterator<Item = Position> {
        (0..self.ships).map(|index| mover(index).0)
    }
}

#[system]
fn launch(fleet: Res<Fleet>, mut commands: Commands) {
    for place in fleet.places() {
        commands.spawn_template(&fleet.template, place);
    }
}

#[system]
fn launch_plain(fleet: Res<Fleet>, mut commands: Commands) {
    for place in fleet.places() {
        let ship = commands.spawn((place, HULL));
        for (_, part) in PARTS {
            commands.spawn((part, ChildOf(ship)));
        }
    }
}

fn launching<S: Systems>(library: Library, api: &'static str, count: usize) -> Entrant {
    let fresh = move || {
        let mut world = World::new();
        world.insert_resource(Fleet::new(count));
        one_thread::scheduled::<S>(world)
    };
    library.enter_afresh(api, fresh, run_frame, |(world, _)| {
        our_positions(world) + world.query::<&ChildOf>().count() as u64
    })
}

pub fn entrants(count: usize) -> Vec<Entrant> {
    vec![
        launching::<launch>(Ours, "spawn_template", count),
        launching::<launch_plain>(Plain, "a spawn for each part", count),
    ]
}
