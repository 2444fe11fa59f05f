//! Every scout has a timer that is written each frame, beside a list of four others. Five scouts die a frame.

use ecs_core::prelude::*;

use crate::data::shuffled;
use crate::race::Entrant;
use crate::rows::one_thread::{by_hand, ours};
use crate::rows::resources::Roster;

const SEEN: usize = 4;
const DEATHS_A_FRAME: usize = 5;

#[derive(Component)]
struct Scout {
    timer: u32,
    #[entity_link]
    seen: Vec<Entity>,
}

#[derive(Component)]
struct PlainScout {
    timer: u32,
    #[entity_link(skip)]
    seen: Vec<Entity>,
}

/// Despawns the next few on the roster, and gives their ids.
fn kill_some<'a>(roster: &'a mut Roster<Entity>, commands: &mut Commands) -> &'a [Entity] {
    let dying = roster.pick(DEATHS_A_FRAME);
    for &entity in dying.iter() {
        commands.despawn(entity);
    }
    dying
}

#[system]
fn tick(scout: &mut Scout) {
    scout.timer += 1;
}

#[system]
fn kill(mut roster: ResMut<Roster<Entity>>, mut commands: Commands) {
    kill_some(&mut roster, &mut commands);
}

#[system]
fn tick_plain(scout: &mut PlainScout) {
    scout.timer += 1;
}

#[system]
fn kill_and_forget(mut roster: ResMut<Roster<Entity>>, mut scouts: Query<&mut PlainScout>, mut commands: Commands) {
    let dying = kill_some(&mut roster, &mut commands);
    scouts.for_each(|scout| scout.seen.retain(|other| !dying.contains(other)));
}

fn world<C: Component>(count: usize, scout: fn(Vec<Entity>) -> C) -> World {
    let mut world = World::new();
    let scouts: Vec<_> = world.spawn_batch((0..count).map(|_| ())).collect();
    let others = shuffled(scouts.clone());
    for (index, &entity) in scouts.iter().enumerate() {
        let seen = (0..SEEN).map(|nth| others[(index + nth * count / SEEN) % count]).collect();
        world.insert(entity, scout(seen)).unwrap();
    }
    world.insert_resource(Roster::new(scouts));
    world
}

/// What one scout adds to the checksum.
fn score(timer: u32, seen: &[Entity]) -> u64 {
    u64::from(timer) + seen.iter().map(|entity| entity.to_bits()).fold(0, u64::wrapping_add) % 1_000_003
}

pub fn entrants(count: usize) -> Vec<Entrant> {
    let linked = world(count, |seen| Scout { timer: 0, seen });
    let plain = world(count, |seen| PlainScout { timer: 0, seen });
    vec![
        ours::<(tick, kill)>("#[entity_link]", linked, |world| {
            world.query::<&Scout>().iter().map(|scout| score(scout.timer, &scout.seen)).sum()
        }),
        by_hand::<(tick_plain, kill_and_forget)>("a scan for the frame's dead", plain, |world| {
            world.query::<&PlainScout>().iter().map(|scout| score(scout.timer, &scout.seen)).sum()
        }),
    ]
}
