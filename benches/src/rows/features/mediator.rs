//! Each frame the wounded tenth of the fighters queue a cry, and then two subscribers hear every one.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ecs_core::prelude::*;

use crate::data::{Bounty, Health, fighters};
use crate::race::Entrant;
use crate::rows::filled;
use crate::rows::one_thread::{by_hand, ours};

#[derive(Event)]
struct Cry(u32);

/// What each subscriber has heard. They run outside the world, so they share it through a handle.
#[derive(Resource, Default)]
struct Heard([Arc<AtomicU64>; 2]);

fn subscriber(heard: &Arc<AtomicU64>) -> impl FnMut(&Cry) + Send + Sync + use<> {
    let heard = Arc::clone(heard);
    // It is the only writer. A locked addition would cost more than the delivery that is being timed.
    move |cry| heard.store(heard.load(Relaxed) + u64::from(cry.0), Relaxed)
}

fn is_wounded(health: &Health) -> bool {
    health.0 < 10.0
}

#[system]
fn cry(health: &Health, bounty: &Bounty, mut mediator: ResMut<Mediator>) {
    if is_wounded(health) {
        mediator.queue(Cry(bounty.0));
    }
}

#[system(after = cry)]
fn deliver(mut mediator: ResMut<Mediator>) {
    mediator.tick();
}

type Subscriber = Box<dyn FnMut(&Cry) + Send + Sync>;

#[derive(Resource, Default)]
struct PlainMediator {
    queue: Vec<Cry>,
    subscribers: Vec<Subscriber>,
}

#[system]
fn cry_plain(health: &Health, bounty: &Bounty, mut mediator: ResMut<PlainMediator>) {
    if is_wounded(health) {
        mediator.queue.push(Cry(bounty.0));
    }
}

#[system(after = cry_plain)]
fn deliver_plain(mut mediator: ResMut<PlainMediator>) {
    let PlainMediator { queue, subscribers } = &mut *mediator;
    for event in queue.drain(..) {
        for subscriber in subscribers.iter_mut() {
            subscriber(&event);
        }
    }
}

fn world<M: Resource + Default>(count: usize, subscribe: fn(&mut M, &Arc<AtomicU64>)) -> World {
    let mut world = filled(|world: &mut World| world.spawn_batch(fighters(count)));
    let (mut mediator, heard) = (M::default(), Heard::default());
    for sum in &heard.0 {
        subscribe(&mut mediator, sum);
    }
    world.insert_resource(mediator);
    world.insert_resource(heard);
    world
}

fn checksum(world: &mut World) -> u64 {
    world.resource::<Heard>().unwrap().0.iter().map(|sum| sum.load(Relaxed)).sum()
}

pub fn entrants(count: usize) -> Vec<Entrant> {
    let mediated = world(count, |mediator: &mut Mediator, sum| _ = mediator.subscribe(subscriber(sum)));
    let plain = world(count, |mediator: &mut PlainMediator, sum| mediator.subscribers.push(Box::new(subscriber(sum))));
    vec![
        ours::<(cry, deliver)>("queue, tick", mediated, checksum),
        by_hand::<(cry_plain, deliver_plain)>("a Vec of events, and one of closures", plain, checksum),
    ]
}
