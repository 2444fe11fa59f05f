use std::sync::{Arc, Mutex};
use std::time::Duration;

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Event)]
struct Ping(u64);

#[derive(Event)]
struct Pong(u64);

#[derive(Event)]
struct Parcel(#[expect(dead_code, reason = "only dropped")] Counted<0>);

#[system]
fn send(mut pings: EventWriter<Ping>, time: Res<Time>) {
    pings.send(Ping(time.frame()));
}

#[system]
fn read<const N: u8>(mut pings: EventReader<Ping>, mut log: ResMut<Log>) {
    pings.read().for_each(|ping| log.add(format!("{N}:{}", ping.0)));
}

#[test]
fn readers_before_and_after_the_writer_each_see_an_event_once() {
    let mut world = logging_world();
    world.send(Ping(7));
    let mut schedule = schedule::<(read<0>, send, read<1>)>(&mut world);
    world.trigger(Ping(8));
    world.send(Ping(9));
    (0..2).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert_eq!(take_log(&mut world), "0:9 1:9 1:1 0:1 1:2");
}

#[test]
fn observers_hear_at_the_next_update_in_the_order_sent() {
    #[observer(manual)]
    fn reply(ping: &Ping, mut pongs: EventWriter<Pong>) {
        pongs.send(Pong(ping.0 * 10));
    }
    let mut world = World::new();
    let heard = Recorder::new(&mut world, |ping: &Ping, _| ping.0);
    heard.add(&mut world, |pong: &Pong, _| pong.0);
    world.observe::<reply>();
    world.send(Ping(1));
    world.send(Pong(2));
    world.send(Ping(3));
    world.trigger(Pong(4));
    assert_eq!(heard.take(), [4]);
    world.update().unwrap();
    assert_eq!(heard.take(), [1, 2, 3]);
    world.update().unwrap();
    assert_eq!(heard.take(), [10, 30]);
}

#[test]
fn a_reader_that_is_held_off_skips_and_one_that_stops_early_does_not() {
    #[system(run_if = is_odd_frame)]
    fn sometimes(pings: EventReader<Ping>, log: ResMut<Log>) {
        read::<0>(pings, log);
    }
    fn is_odd_frame(time: Res<Time>) -> bool {
        time.frame() % 2 == 1
    }
    #[system(rate = 50)]
    fn nibble(mut pings: EventReader<Ping>, mut log: ResMut<Log>) {
        log.add(format!("first:{}", pings.read().next().unwrap().0));
    }
    let mut world = logging_world();
    let mut schedule = schedule::<(send, sometimes, nibble)>(&mut world);
    (0..4).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    assert_eq!(take_log(&mut world), "0:1 first:1 0:3 first:2");
}

#[test]
fn an_event_is_freed_once_nobody_waits() {
    #[system(stage = Startup)]
    fn once(_: EventReader<Parcel>) {}
    #[system]
    fn never_reads(_: EventReader<Parcel>) {}
    let (mut world, drops) = (World::new(), Drops::default());
    let (mut starting, waiting) = (schedule::<once>(&mut world), schedule::<never_reads>(&mut world));
    world.send(Parcel(drops.value()));
    starting.run(&mut world, FRAME).unwrap();
    world.update().unwrap();
    assert_eq!(drops.count(), 0);
    drop(waiting);
    world.update().unwrap();
    assert_eq!(drops.count(), 1);
}

#[test]
fn a_mediator_keeps_order_and_replies_wait_for_the_next_tick() {
    let (mut mediator, heard) = (Mediator::new(), Arc::new(Mutex::new(Vec::new())));
    let (mut handle, log) = (mediator.clone(), heard.clone());
    let replier = mediator.subscribe(move |ping: &Ping| handle.queue(Pong(ping.0 * 10)));
    mediator.subscribe(move |pong: &Pong| log.lock().unwrap().push(pong.0));
    let take = || std::mem::take(&mut *heard.lock().unwrap());

    mediator.queue(Ping(1));
    mediator.queue(Pong(2));
    mediator.tick();
    mediator.trigger(Ping(3));
    assert_eq!((take(), mediator.len()), (vec![2], 2));
    mediator.tick_for(Duration::ZERO);
    assert_eq!(take(), [10]);

    mediator.unsubscribe(replier).unwrap();
    assert_error(mediator.unsubscribe(replier), "removed already");
    mediator.queue(Ping(4));
    let mut world = World::new();
    let observed = Recorder::new(&mut world, |pong: &Pong, _| pong.0);
    mediator.tick_into(&mut world);
    assert_eq!((take(), observed.take(), mediator.is_empty()), (vec![30], vec![30], true));
}

#[test]
fn a_subscriber_that_triggers_itself_is_told_to_queue() {
    let mut mediator = Mediator::new();
    let mut handle = mediator.clone();
    let looping = mediator.subscribe(move |_: &Ping| handle.trigger(Ping(0)));
    assert!(panic_of(|| mediator.trigger(Ping(0))).contains("use `queue`"));
    mediator.unsubscribe(looping).unwrap();
}

#[test]
fn an_endless_chain_of_triggers_is_cut() {
    let mut world = World::new();
    world.set_max_cascade(50);
    world.on(|_: &Ping, _, commands| commands.trigger(Ping(0)));
    world.trigger(Ping(0));
    assert_error(world.update(), "cut after 50 generations, at `on<Ping>`");
}

#[test]
fn a_reader_of_a_built_in_event_is_refused_where_the_compiler_cannot_see_it() {
    #[system]
    fn listen<E: Event>(_events: EventReader<E>) {}
    fn any_restored(mut events: EventReader<OnRestore>) -> bool {
        events.read().next().is_some()
    }
    #[system(run_if = any_restored)]
    fn rebuild() {}

    let mut world = World::new();
    assert_error(world.run_system::<listen<OnSpawn>>(), "`_events` reads a built-in event");
    assert_error(Schedule::builder().with::<rebuild>().build(&mut world), "its condition reads a built-in event");
}
