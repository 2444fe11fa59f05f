//! The calls for tools, against what a user would write without them.

use std::collections::HashMap;
use std::hint::black_box;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::data::{Position, Velocity, mover, our_positions};
use crate::race::Entrant;
use crate::race::Library::*;
use crate::rows::iterate::integrate_system;
use crate::rows::{FRAME, one_thread, run_frame};

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Vigour {
    pub now: u32,
    most: u32,
    regain: f32,
}

/// Trees of ten: a root, and nine children.
pub fn squads(count: usize) -> (World, Vec<Entity>) {
    let (mut world, mut entities) = (World::new(), Vec::new());
    for index in 0..count {
        let own = (mover(index), Vigour { now: index as u32, most: 100, regain: 0.5 });
        entities.push(match index % 10 {
            0 => world.spawn(own),
            place => world.spawn((own, ChildOf(entities[index - place]))),
        });
    }
    (world, entities)
}

fn total_vigour(world: &World) -> u64 {
    world.query::<&Vigour>().iter().map(|vigour| u64::from(vigour.now)).sum()
}

/// A console without these calls has an arm for each type, and finds the field in `serde_json`'s tree.
fn tree_by_hand(world: &World, entity: Entity, path: &str) -> (Value, String) {
    let (name, field) = path.split_once('.').unwrap();
    let tree = match name {
        "Vigour" => serde_json::to_value(world.get::<Vigour>(entity)),
        _ => serde_json::to_value(world.get::<Position>(entity)),
    };
    (tree.unwrap(), format!("/{}", field.replace('.', "/")))
}

pub fn reading(count: usize) -> Vec<Entrant> {
    let reader = |library: crate::race::Library, api, read: fn(&World, Entity, &str) -> u64| {
        let step = move |((world, entities), sum): &mut ((World, Vec<Entity>), u64)| {
            *sum += entities.iter().map(|&entity| read(world, entity, black_box("Vigour.now"))).sum::<u64>();
        };
        library.enter(api, (squads(count), 0), step, |(_, sum)| *sum)
    };
    vec![
        reader(Ours, "get_by_name", |world, entity, path| world.get_by_name(entity, path).unwrap()),
        reader(Plain, "serde_json::to_value", |world, entity, path| {
            let (tree, pointer) = tree_by_hand(world, entity, path);
            tree.pointer(&pointer).unwrap().as_u64().unwrap()
        }),
    ]
}

pub fn writing(count: usize) -> Vec<Entrant> {
    let writer = |library: crate::race::Library, api, write: fn(&mut World, Entity, &str, u32)| {
        let step = move |(world, entities): &mut (World, Vec<Entity>)| {
            entities.iter().for_each(|&entity| write(world, entity, black_box("Vigour.now"), entity.slot() % 7));
        };
        library.enter(api, squads(count), step, |(world, _)| total_vigour(world))
    };
    vec![
        writer(Ours, "set_by_name", |world, entity, path, value| world.set_by_name(entity, path, value).unwrap()),
        writer(Plain, "serde_json::from_value", |world, entity, path, value| {
            let (mut tree, pointer) = tree_by_hand(world, entity, path);
            *tree.pointer_mut(&pointer).unwrap() = value.into();
            world.insert(entity, serde_json::from_value::<Vigour>(tree).unwrap()).unwrap();
        }),
    ]
}

pub fn matching(count: usize) -> Vec<Entrant> {
    let lister = |library: crate::race::Library, api, list: fn(&World) -> Vec<Entity>| {
        let step =
            move |(world, sum): &mut (World, u64)| *sum += list(world).iter().map(|it| it.to_bits() >> 32).sum::<u64>();
        library.enter(api, (squads(count).0, 0), step, |(_, sum)| *sum)
    };
    vec![
        lister(Ours, "Matcher::parse", |world| Matcher::parse("Vigour, !ChildOf").unwrap().entities(world).collect()),
        lister(Plain, "the names of each entity's components", |world| {
            let has = |entity, name| world.components(entity).unwrap().any(|info| info.name() == name);
            let all = world.query::<Entity>();
            let mut found: Vec<_> =
                all.iter().filter(|&entity| has(entity, "Vigour") && !has(entity, "ChildOf")).collect();
            found.sort_unstable();
            found
        }),
    ]
}

/// Two worlds in which one entity of a hundred differs.
pub fn drifted(count: usize) -> [World; 2] {
    let [(ours, _), (mut theirs, entities)] = [squads(count), squads(count)];
    entities.iter().step_by(100).for_each(|&entity| theirs.get_mut::<Vigour>(entity).unwrap().now += 1);
    [ours, theirs]
}

pub fn comparing(count: usize) -> Vec<Entrant> {
    let comparer = |library: crate::race::Library, api, compare: fn(&[World; 2]) -> usize| {
        let step = move |(worlds, sum): &mut ([World; 2], u64)| *sum += compare(worlds) as u64;
        library.enter(api, (drifted(count), 0), step, |(_, sum)| *sum)
    };
    vec![
        comparer(Ours, "World::diff", |[ours, theirs]| ours.diff(theirs).unwrap().len()),
        comparer(Plain, "two JSON saves, line by line", |worlds| {
            let [ours, theirs] = worlds.each_ref().map(|world| {
                let mut text = Vec::new();
                world.save(&mut text, Format::Json).unwrap();
                String::from_utf8(text).unwrap()
            });
            ours.lines().zip(theirs.lines()).filter(|(ours, theirs)| ours != theirs).count()
        }),
    ]
}

/// Children go first, or they would die with their parents. Their links are put back afterwards.
fn move_by_hand(from: &mut World, to: &mut World, entities: &[Entity]) {
    let parents: Vec<_> = entities.iter().filter_map(|&child| Some((child, from.get::<ChildOf>(child)?.0))).collect();
    let ids: HashMap<_, _> =
        entities.iter().rev().map(|&old| (old, to.spawn_built(from.take(old).unwrap()).unwrap())).collect();
    parents.iter().for_each(|(child, parent)| to.insert(ids[child], ChildOf(ids[parent])).unwrap());
}

pub fn moving(count: usize) -> Vec<Entrant> {
    let mover = |library: crate::race::Library, api, carry: fn(&mut World, &mut World, &[Entity])| {
        let step = move |((from, entities), to): &mut ((World, Vec<Entity>), World)| carry(from, to, entities);
        let sum = |(_, to): &mut (_, World)| our_positions(to) + to.query::<&ChildOf>().iter().count() as u64;
        library.enter_afresh(api, move || (squads(count), World::new()), step, sum)
    };
    vec![
        mover(Ours, "move_to", |from, to, entities| _ = from.move_to(to, entities.iter().copied()).unwrap()),
        mover(Plain, "take and spawn_built", move_by_hand),
    ]
}

/// Saves a tenth of the world.
pub fn saving_part(count: usize) -> Vec<Entrant> {
    let saver = |library: crate::race::Library, api, save: fn(&World, &[Entity], &mut Vec<u8>)| {
        let step = move |((world, entities), bytes): &mut ((World, Vec<Entity>), Vec<u8>)| {
            bytes.clear();
            save(world, &entities[..count / 10], bytes);
        };
        library.enter(api, (squads(count), Vec::new()), step, |(_, bytes)| {
            let mut merged = World::new();
            merged.merge(&bytes[..], Format::Binary).unwrap();
            our_positions(&merged) + merged.query::<&ChildOf>().iter().count() as u64
        })
    };
    vec![
        saver(Ours, "save_entities", |world, part, bytes| {
            world.save_entities(part.iter().copied(), bytes, Format::Binary).unwrap();
        }),
        saver(Plain, "clones in a scratch world", |world, part, bytes| {
            let (mut scratch, mut ids) = (World::new(), HashMap::new());
            let query = world.query::<(&Position, &Velocity, &Vigour, Option<&ChildOf>)>();
            for &old in part {
                let (position, velocity, vigour, parent) = query.get(old).unwrap();
                let own = (*position, *velocity, vigour.clone());
                let new = match parent {
                    Some(parent) => scratch.spawn((own, ChildOf(ids[&parent.0]))),
                    None => scratch.spawn(own),
                };
                ids.insert(old, new);
            }
            scratch.save(bytes, Format::Binary).unwrap();
        }),
    ]
}

/// The way by hand tells only that a frame has strayed, and not where.
pub fn verifying(count: usize) -> Vec<Entrant> {
    let game = || one_thread::scheduled::<integrate_system>(squads(count).0);
    let (mut snapshot, sum) = (Snapshot::new(), |(world, _): &mut (World, Schedule)| our_positions(world));
    let by_hand = move |game: &mut (World, Schedule)| {
        game.0.snapshot_into(&mut snapshot).unwrap();
        run_frame(game);
        let first = game.0.checksum();
        game.0.restore(&snapshot).unwrap();
        run_frame(game);
        assert_eq!(game.0.checksum(), first);
    };
    vec![
        Ours.enter("Schedule::verify", game(), |(world, schedule)| schedule.verify(world, FRAME, 1).unwrap(), sum),
        Plain.enter("two plays and two checksums", game(), by_hand, sum),
    ]
}
