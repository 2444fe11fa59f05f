//! The game on bevy_ecs: its links, its world and its schedule.

mod systems;

use bevy_ecs::message::{MessageRegistry, message_update_system};
use bevy_ecs::prelude::*;

use self::systems::*;
use super::components::*;
use super::recruit::*;

#[derive(Component)]
#[relationship(relationship_target = TargetedBy)]
struct Target(Entity);

#[derive(Component)]
#[relationship_target(relationship = Target)]
struct TargetedBy(Vec<Entity>);

#[derive(Component)]
#[relationship(relationship_target = Incoming)]
struct Homing(Entity);

#[derive(Component)]
#[relationship_target(relationship = Homing, linked_spawn)]
struct Incoming(Vec<Entity>);

#[derive(Resource)]
struct Roster(Vec<Entity>);

#[derive(Message)]
struct Hit {
    target: Entity,
    at: Position,
    damage: Damage,
}

fn enlist(commands: &mut Commands, slot: usize, frame: &Frame) -> Entity {
    let Recruit { unit, gear, talents } = recruit(slot, frame);
    let mut unit = commands.spawn(unit);
    for_each_talent!(talents, |part| unit.insert(part));
    if let Some(gear) = gear {
        unit.with_child(gear);
    }
    unit.id()
}

pub fn start(mut schedule: Schedule) -> (World, Schedule) {
    let mut world = World::new();
    world.init_resource::<Frame>();
    world.init_resource::<Wind>();
    world.init_resource::<Camera>();
    world.init_resource::<Losses>();
    world.init_resource::<Strength>();
    MessageRegistry::register_message::<Hit>(&mut world);
    MessageRegistry::register_message::<Died>(&mut world);
    let roster = (0..UNITS).map(|slot| enlist(&mut world.commands(), slot, &Frame(0))).collect();
    world.insert_resource(Roster(roster));
    world.flush();

    // Only the orders that change the outcome, and commands apply three times a frame, as in ours.
    let first = (
        (tick, (blow, pan, choose_target, wander)).chain(),
        (regenerate, starve, burn).chain_ignore_deferred(),
        (reload, meditate, rest, recharge, recover),
    );
    let forces = (chase, steer, home, fall, drift, slow).chain();
    let hits = (strike, (wound, ignite, throw_sparks)).chain_ignore_deferred();
    let update = ((forces, (turn, tire, (advance, confine, carry, (fire, hits)).chain())).chain(), cast);
    let last = (
        (reap, (reinforce, mourn)).chain_ignore_deferred(),
        (expire, fade).chain_ignore_deferred(),
        (enclose, cull).chain(),
        (animate, show_health, survey),
    );
    schedule.add_systems((message_update_system, first, update, last).chain());
    (world, schedule)
}

pub fn run_frame((world, schedule): &mut (World, Schedule)) {
    schedule.run(world);
    world.clear_trackers();
}

pub fn checksum(world: &mut World) -> u64 {
    digest([(bevy_digest(world), (world.resource::<Losses>(), world.resource::<Strength>()))])
}
