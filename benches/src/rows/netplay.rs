//! The bookkeeping of a frame in which a late input rolls back eight frames: a restore, then nine snapshots and checksums.
//!
//! A frame of systems runs before each snapshot, off the clock, so each one has new values, links and members to copy.

use std::hint::black_box;
use std::time::{Duration, Instant};

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::{one_thread, run_frame};
use crate::data::{Position, Velocity, checksum, mover, our_positions};
use crate::race::Entrant;
use crate::race::Library::*;

const FIGHTERS: usize = 10_000;
const FRAMES: usize = 9;

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
struct Hull {
    now: u32,
    most: u32,
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
struct Quarry {
    #[entity_link]
    target: Option<Entity>,
}

#[derive(Family)]
#[family(filter = |hull: &Hull| hull.now < 10)]
struct Crippled;

/// Everybody moves and wears down, so 1% join the family, and 1% leave it and take another's target.
#[system]
fn fight(mut fighters: Query<(&mut Position, &Velocity, &mut Hull, &mut Quarry)>) {
    let mut last_target = None;
    fighters.for_each(|(position, velocity, hull, quarry)| {
        position.0 = [0, 1, 2].map(|axis| position.0[axis] + velocity.0[axis]);
        if hull.now == 0 {
            hull.now = hull.most;
            quarry.target = last_target;
        }
        hull.now -= 1;
        last_target = quarry.target;
    });
}

fn game() -> (World, Schedule) {
    let mut world = World::new();
    world.track_family::<Crippled>();
    let fighters: Vec<_> =
        (0..FIGHTERS).map(|index| world.spawn((mover(index), Hull { now: index as u32 % 100, most: 100 }))).collect();
    for (index, &fighter) in fighters.iter().enumerate() {
        world.insert(fighter, Quarry { target: Some(fighters[index * 7_919 % FIGHTERS]) }).unwrap();
    }
    one_thread::scheduled::<fight>(world)
}

fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

fn ours() -> Entrant {
    let game = game();
    let confirmed = game.0.snapshot().unwrap();
    let mut snapshots: [Snapshot; FRAMES] = Default::default();
    let step = move |game: &mut (World, Schedule)| {
        let mut took = timed(|| game.0.restore(&confirmed).unwrap());
        for snapshot in &mut snapshots {
            run_frame(game);
            took += timed(|| {
                game.0.snapshot_into(snapshot).unwrap();
                black_box(game.0.checksum().unwrap());
            });
        }
        took
    };
    Ours.enter_timing_itself("snapshots and checksums", game, step, |(world, _)| our_positions(world))
}

#[derive(Default)]
struct Columns {
    positions: Vec<Position>,
    velocities: Vec<Velocity>,
    hulls: Vec<Hull>,
    quarries: Vec<Quarry>,
}

/// Nine copies of the components, each into buffers of its own, with no restore and no checksum.
fn copies() -> Entrant {
    let mut game = game();
    for _ in 0..FRAMES {
        run_frame(&mut game);
    }
    let mut columns = Columns::default();
    for (position, velocity, hull, quarry) in game.0.query::<(&Position, &Velocity, &Hull, &Quarry)>().iter() {
        columns.positions.push(*position);
        columns.velocities.push(*velocity);
        columns.hulls.push(*hull);
        columns.quarries.push(*quarry);
    }
    let step = move |copies: &mut [Columns; FRAMES]| {
        for copy in copies {
            copy.positions.clone_from(&columns.positions);
            copy.velocities.clone_from(&columns.velocities);
            copy.hulls.clone_from(&columns.hulls);
            copy.quarries.clone_from(&columns.quarries);
        }
    };
    Plain.enter("nine copies", Default::default(), step, |[.., last]| {
        checksum(last.positions.iter().flat_map(|at| at.0))
    })
}

pub fn entrants() -> Vec<Entrant> {
    vec![ours(), copies()]
}
