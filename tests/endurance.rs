//! Long runs in flat memory. A program of its own, because it counts every allocation.

#[path = "endurance/burst.rs"]
mod burst;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::time::Duration;

use ecs_core::prelude::*;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static HELD_HERE: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes on to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD_HERE.set(HELD_HERE.get().wrapping_add(layout.size()));
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD_HERE.set(HELD_HERE.get().wrapping_sub(layout.size()));
        // SAFETY: the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[derive(Event, Clone)]
struct Beat(u64);

/// The last beat that each reader has seen.
#[derive(Resource, Clone, Default)]
struct Heard([u64; 3]);

#[system]
fn beat(mut beats: EventWriter<Beat>, time: Res<Time>) {
    beats.send(Beat(time.frame()));
}

#[system(rate = RATE, after = beat)]
fn listen<const READER: usize, const RATE: u32>(mut beats: EventReader<Beat>, mut heard: ResMut<Heard>) {
    for beat in beats.read() {
        heard.0[READER] += 1;
        assert_eq!(beat.0, heard.0[READER]);
    }
}

#[test]
fn a_million_frames_of_events_reach_readers_of_every_rate_in_flat_memory() {
    let mut world = World::new();
    world.insert_resource(Heard::default());
    let readers = Schedule::builder().with::<(beat, listen<0, 1>, listen<1, 7>, listen<2, 150>)>();
    let mut schedule = readers.threads(1).build(&mut world).unwrap();
    let mut heap_after = |frames| {
        (0..frames).for_each(|_| schedule.run(&mut world, Duration::from_millis(10)).unwrap());
        HELD_HERE.get().cast_signed()
    };
    let (warm, last) = (heap_after(1_000), heap_after(999_000));
    assert!(last <= warm + 4096, "the heap grew from {warm} to {last} bytes");
    assert_eq!(world.resource::<Heard>().unwrap().0, [1_000_000; 3]);
}

#[test]
fn observers_of_single_entities_leave_nothing_behind() {
    let mut world = World::new();
    let observe = |world: &mut World| {
        let entity = world.spawn(());
        (entity, world.on_entity(entity, |_: &Targeted<Beat>, _, _| {}).unwrap())
    };
    let heap_after = |world: &mut World, rounds| {
        for _ in 0..rounds {
            let (entity, observer) = observe(world);
            world.unobserve(observer).unwrap();
            world.despawn(entity).unwrap();
        }
        HELD_HERE.get().cast_signed()
    };
    let (warm, last) = (heap_after(&mut world, 10), heap_after(&mut world, 1_000));
    assert!(last <= warm + 4096, "the heap grew from {warm} to {last} bytes");

    for _ in 0..1_000 {
        observe(&mut world);
    }
    world.clear();
    world.shrink_to_fit();
    let shrunk = HELD_HERE.get().cast_signed();
    assert!(shrunk <= warm + 4096, "a burst left the heap at {shrunk} bytes, from {warm}");
}

#[test]
fn rolling_back_plain_data_allocates_nothing_once_it_is_warm() {
    #[derive(Component, Clone)]
    #[component(tracked)]
    struct Height(u32);
    #[derive(Component, Clone)]
    struct Flag;
    #[system(manual, filter = Changed<Height>)]
    fn grow(height: &mut Height) {
        height.0 += 1;
    }
    let (mut world, mut snapshot) = (World::new(), Snapshot::new());
    world.insert_resource(Heard::default());
    world.spawn_batch((0..100).map(Height));
    let flagged = world.spawn((Height(0), Flag));
    world.disable::<Flag>(flagged).unwrap();
    world.add_family(Matcher::new().filter(|height: &Height| height.0 > 50));
    let mut schedule = Schedule::builder().with::<(grow, beat, listen<0, 1>)>().build(&mut world).unwrap();
    (0..5).for_each(|_| schedule.run(&mut world, Duration::from_millis(10)).unwrap());
    let counts = [(); 4].map(|()| {
        let before = ALLOCATIONS.get();
        world.snapshot_into(&mut snapshot).and_then(|()| world.restore(&snapshot)).unwrap();
        ALLOCATIONS.get() - before
    });
    assert!(counts[0] > 0 && counts[2..] == [0, 0], "{counts:?}");
}
