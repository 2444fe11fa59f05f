//! Rolling back a world whose entities form a tree, against the same world with no link. No peer has snapshots.

use ecs_core::prelude::*;

use super::parent_of;
use crate::data::{mover, our_positions};
use crate::race::Library::*;
use crate::race::{Entrant, Library};
use crate::rows::iterate::integrate_system;
use crate::rows::{filled, one_thread, run_frame};

pub const MOVERS: usize = 10_000;

/// A frame runs between the snapshot and the restore, so that the restore has something to undo.
fn rolling_back(library: Library, api: &'static str, world: World) -> Entrant {
    let mut snapshot = Snapshot::new();
    let step = move |game: &mut (World, Schedule)| {
        game.0.snapshot_into(&mut snapshot).unwrap();
        run_frame(game);
        game.0.restore(&snapshot).unwrap();
    };
    library.enter(api, one_thread::scheduled::<integrate_system>(world), step, |(world, _)| our_positions(world))
}

pub fn entrants() -> Vec<Entrant> {
    let mut linked = World::new();
    let mut nodes = vec![linked.spawn(())];
    for index in 0..MOVERS {
        nodes.push(linked.spawn((mover(index), ChildOf(nodes[parent_of(index + 1)]))));
    }
    let unlinked = filled(|world: &mut World| world.spawn_batch((0..MOVERS).map(mover)));
    vec![rolling_back(Ours, "with ChildOf", linked), rolling_back(Plain, "our world with no link", unlinked)]
}
