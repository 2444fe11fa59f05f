//! What an engine is built with: parameters, closures, inboxes and stages, and the hooks that free a handle.

use std::time::Duration;

use ecs_core::prelude::*;

use super::with_roster;
use crate::data::{Position, Velocity, mover, our_positions};
use crate::race::Entrant;
use crate::race::Library::{Ours, Plain};
use crate::rows::one_thread::{by_hand, ours, scheduled};
use crate::rows::resources::{Roster, Total, our_total};
use crate::rows::{FRAME, run_frame};

fn movers(count: usize) -> World {
    let mut world = World::new();
    world.spawn_batch((0..count).map(mover));
    world
}

fn positions(world: &mut World) -> u64 {
    our_positions(world)
}

#[inline(always)]
fn advance(position: &mut Position, velocity: &Velocity, seconds: f32) {
    (0..3).for_each(|axis| position.0[axis] += velocity.0[axis] * seconds);
}

#[system]
fn written_out(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    advance(position, velocity, time.delta_secs());
}

#[derive(SystemParam)]
struct Motion<'w> {
    position: &'w mut Position,
    velocity: &'w Velocity,
    time: Res<'w, Time>,
}

#[system]
fn derived(motion: Motion) {
    advance(motion.position, motion.velocity, motion.time.delta_secs());
}

pub fn own_param(count: usize) -> Vec<Entrant> {
    vec![
        ours::<derived>("SystemParam", movers(count), positions),
        by_hand::<written_out>("its fields", movers(count), positions),
    ]
}

pub fn closure(count: usize) -> Vec<Entrant> {
    let mut world = movers(count);
    let advance_all = |mut all: Query<(&mut Position, &Velocity)>, time: Res<Time>| {
        let seconds = time.delta_secs();
        all.for_each(|(position, velocity)| advance(position, velocity, seconds));
    };
    let schedule = Schedule::builder().with_fn("advance", advance_all).threads(1).build(&mut world).unwrap();
    vec![
        Ours.enter("with_fn", (world, schedule), run_frame, |(world, _)| positions(world)),
        by_hand::<written_out>("#[system]", movers(count), positions),
    ]
}

#[derive(Event)]
struct Gust(f32);

#[system]
fn blow(mut gusts: EventWriter<Gust>) {
    (1..4).for_each(|strength| gusts.send(Gust(strength as f32)));
}

#[system]
fn from_inbox(position: &mut Position, gusts: Inbox<Gust>) {
    gusts.iter().for_each(|gust| position.0[0] += gust.0);
}

#[system]
fn from_a_list(mut all: Query<&mut Position>, mut gusts: EventReader<Gust>) {
    let gusts: Vec<_> = gusts.read().collect();
    all.for_each(|position| gusts.iter().for_each(|gust| position.0[0] += gust.0));
}

pub fn inbox(count: usize) -> Vec<Entrant> {
    vec![
        ours::<(blow, from_inbox)>("Inbox", movers(count), positions),
        by_hand::<(blow, from_a_list)>("a reader and a list", movers(count), positions),
    ]
}

/// Two steps in each frame.
#[derive(Stage)]
#[stage(rate = 128)]
struct Physics;

#[system(stage = Physics)]
fn in_a_stage(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    advance(position, velocity, time.delta_secs());
}

pub fn fixed_stage(count: usize) -> Vec<Entrant> {
    let (step, mut owed) = (FRAME / 2, Duration::ZERO);
    let catch_up = move |(world, physics): &mut (World, Schedule)| {
        owed += FRAME;
        while owed >= step {
            owed -= step;
            physics.run(world, step).unwrap();
        }
    };
    vec![
        ours::<in_a_stage>("a stage with a rate", movers(count), positions),
        Plain.enter("a second schedule", scheduled::<written_out>(movers(count)), catch_up, |(world, _)| {
            positions(world)
        }),
    ]
}

#[derive(Component)]
struct Handle(u64);

#[behaviour]
impl Handle {
    fn on_discard(&self, mut freed: ResMut<Total>) {
        freed.0 += self.0;
    }
}

#[derive(Component)]
struct PlainHandle(u64);

#[system]
fn replace(mut roster: ResMut<Roster<Entity>>, time: Res<Time>, mut commands: Commands) {
    roster.pick_one_percent().iter().for_each(|&entity| _ = commands.insert(entity, Handle(time.frame())));
}

#[system]
fn free_and_replace(
    mut roster: ResMut<Roster<Entity>>,
    handles: Query<&PlainHandle>,
    mut freed: ResMut<Total>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for &mut entity in roster.pick_one_percent() {
        freed.0 += handles.get(entity).unwrap().0;
        commands.insert(entity, PlainHandle(time.frame()));
    }
}

/// Each frame replaces 1% of the handles.
pub fn discard_hook(count: usize) -> Vec<Entrant> {
    vec![
        ours::<replace>("on_discard", with_roster(World::new(), (0..count).map(|_| Handle(1))), our_total),
        by_hand::<free_and_replace>(
            "at each insert",
            with_roster(World::new(), (0..count).map(|_| PlainHandle(1))),
            our_total,
        ),
    ]
}
