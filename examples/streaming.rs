//! A player walks across a map that is never all in memory: `cargo run --example streaming`.
//!
//! Chunks behind the player are saved and despawned, and those ahead are merged in. On the way back each guard still has
//! its sword and watches its own chest, under new ids. At the end the player takes a sword down into another world.

use std::collections::{BTreeMap, BTreeSet};

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

const CHUNK_WIDTH: i32 = 10;

/// The chunk that an entity belongs to. It is indexed, so that finding a chunk's entities is no scan.
#[derive(Component, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(index)]
struct InChunk(i32);

#[derive(Component, Serialize, Deserialize)]
struct Name(String);

#[derive(Component, Serialize, Deserialize)]
struct Chest {
    coins: u32,
}

#[derive(Component, Serialize, Deserialize)]
struct Guard {
    #[entity_link]
    watches: Entity,
    /// The player is in no chunk, so this link is emptied when the guard comes back.
    #[entity_link]
    chases: Option<Entity>,
}

/// It is never saved, and so needs no serde.
#[derive(Component)]
struct Player {
    x: i32,
    coins: u32,
}

#[derive(Default)]
struct Map {
    present: BTreeSet<i32>,
    /// The chunks that have been left behind. A real game would keep these in files.
    stored: BTreeMap<i32, Vec<u8>>,
}

impl Map {
    /// Makes the world hold just this chunk and its two neighbours.
    fn centre_on(&mut self, centre: i32, world: &mut World) -> Result<(), Error> {
        let wanted = BTreeSet::from([centre - 1, centre, centre + 1]);
        for &chunk in self.present.difference(&wanted) {
            self.stored.insert(chunk, put_away(chunk, world)?);
        }
        for &chunk in wanted.difference(&self.present) {
            match self.stored.remove(&chunk) {
                Some(bytes) => _ = world.merge(&bytes[..], Format::Binary)?,
                None => generate(chunk, world),
            }
        }
        self.present = wanted;
        Ok(())
    }
}

fn generate(chunk: i32, world: &mut World) {
    let named = |what: &str| (InChunk(chunk), Name(format!("{what} {chunk}")));
    let chest = world.spawn((named("chest"), Chest { coins: 5 }));
    let guard = world.spawn((named("guard"), Guard { watches: chest, chases: None }));
    world.spawn((named("sword"), ChildOf(guard)));
}

fn put_away(chunk: i32, world: &mut World) -> Result<Vec<u8>, Error> {
    let (entities, mut bytes) = (Vec::from_iter(world.lookup(&InChunk(chunk))), Vec::new());
    world.save_entities(entities.iter().copied(), &mut bytes, Format::Binary)?;
    for entity in entities {
        // A sword has died with its guard.
        if world.is_alive(entity) {
            world.despawn(entity)?;
        }
    }
    Ok(bytes)
}

fn name(world: &World, entity: Entity) -> &str {
    world.get::<Name>(entity).map_or("nobody", |name| &name.0)
}

fn guard_of(chunk: i32, world: &World) -> Entity {
    world.lookup(&InChunk(chunk)).find(|&entity| world.has::<Guard>(entity)).expect("each chunk has one")
}

/// Tells what the player finds in a chunk, and robs its chest of two coins.
fn visit(chunk: i32, player: Entity, world: &mut World) {
    let guard = guard_of(chunk, world);
    let &Guard { watches, chases } = world.get(guard).unwrap();
    let sword = world.sources::<ChildOf>(guard).next().expect("each guard has one");
    println!(
        "{} ({guard}) holds {}, watches {} with {} coins, and chases {}; {} entities are in memory",
        name(world, guard),
        name(world, sword),
        name(world, watches),
        world.get::<Chest>(watches).unwrap().coins,
        chases.map_or("nobody", |entity| name(world, entity)),
        world.len(),
    );
    world.get_mut::<Chest>(watches).unwrap().coins -= 2;
    world.get_mut::<Player>(player).unwrap().coins += 2;
    world.get_mut::<Guard>(guard).unwrap().chases = Some(player);
}

fn main() -> Result<(), Error> {
    let (mut world, mut map) = (World::new(), Map::default());
    let player = world.spawn((Player { x: 0, coins: 0 }, Name("the player".into())));
    let mut last_chunk = None;
    for stride in [[5; 8], [-5; 8]].concat() {
        let x = &mut world.get_mut::<Player>(player).unwrap().x;
        *x += stride;
        let chunk = x.div_euclid(CHUNK_WIDTH);
        if last_chunk.replace(chunk) != Some(chunk) {
            map.centre_on(chunk, &mut world)?;
            visit(chunk, player, &mut world);
        }
    }

    let sword = world.sources::<ChildOf>(guard_of(0, &world)).next().expect("each guard has one");
    world.exchange::<InChunk>(sword, ChildOf(player))?;
    let mut dungeon = World::new();
    let player = world.move_to(&mut dungeon, [player, sword])?[&player];
    let held: Vec<_> = dungeon.sources::<ChildOf>(player).map(|item| name(&dungeon, item)).collect();
    println!(
        "The player enters the dungeon with {} coins and {}.",
        dungeon.get::<Player>(player).unwrap().coins,
        held.join(", ")
    );
    Ok(())
}
