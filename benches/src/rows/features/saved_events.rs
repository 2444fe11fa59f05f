//! Saves and loads a world in which an event for each entity is waiting, and then counts them.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::shrinking::saved;
use crate::data::mover;
use crate::race::Library::*;
use crate::race::{Entrant, Library};
use crate::rows::resources::{Total, our_total};

#[derive(Event, Serialize, Deserialize)]
struct Hit {
    damage: u64,
}

#[derive(Resource, Default, Serialize, Deserialize)]
struct WaitingHits(Vec<Hit>);

#[system]
fn count_events(mut hits: EventReader<Hit>, mut total: ResMut<Total>) {
    total.0 += hits.read().map(|hit| hit.damage).sum::<u64>();
}

#[system]
fn count_listed(mut hits: ResMut<WaitingHits>, mut total: ResMut<Total>) {
    total.0 += hits.0.drain(..).map(|hit| hit.damage).sum::<u64>();
}

fn relaunching<Count: System>(library: Library, api: &'static str, count: usize, send: fn(&mut World, Hit)) -> Entrant {
    let mut world = World::new();
    world.spawn_batch((0..count).map(mover));
    world.insert_resource(WaitingHits::default());
    let step = move |(world, total): &mut (World, u64)| {
        (0..count as u64).for_each(|damage| send(world, Hit { damage }));
        let bytes = saved(world);
        world.load(&bytes[..], Format::Binary).unwrap();
        world.insert_resource(Total(0));
        world.run_system::<Count>().and_then(|()| world.update()).unwrap();
        *total += our_total(world);
        world.remove_resource::<Total>();
    };
    library.enter(api, (world, 0), step, |(_, total)| *total)
}

pub fn entrants(count: usize) -> Vec<Entrant> {
    vec![
        relaunching::<count_events>(Ours, "events", count, World::send),
        relaunching::<count_listed>(Plain, "a list in a resource", count, |world, hit| {
            world.resource_mut::<WaitingHits>().unwrap().0.push(hit);
        }),
    ]
}
