//! `save_file` needs little memory beside the size of its file. A binary of its own, for its allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// Counts the bytes in use. A block that is resized counts once.
struct Counting;

fn count(freed: usize, allocated: usize) {
    IN_USE.fetch_sub(freed, Relaxed);
    PEAK.fetch_max(IN_USE.fetch_add(allocated, Relaxed) + allocated, Relaxed);
}

// SAFETY: every call goes on to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: the caller gives a layout whose size is not zero.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        // SAFETY: the block came from `System` with this layout, and the caller gives a valid size.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        // SAFETY: the block came from `System` with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[derive(Component, Serialize, Deserialize)]
#[component(tracked)]
struct Health(u32);

#[derive(Serialize, Deserialize)]
#[serde(tag = "type")]
enum Item {
    Coins { count: u32 },
}

#[derive(Resource, Serialize, Deserialize)]
enum Level {
    Loaded(Option<Tiles>, Vec<Item>),
}

#[derive(Serialize, Deserialize)]
struct Tiles(Vec<u16>);

/// How much memory `save_file` needs at most, over the size of the file, in JSON, RON and binary.
fn peaks(world: &World) -> [f64; 3] {
    let folder = tempfile::tempdir().unwrap();
    ["a.json", "a.ron", "a.sav"].map(|name| {
        let before = IN_USE.load(Relaxed);
        PEAK.store(before, Relaxed);
        world.save_file(folder.path().join(name)).unwrap();
        let peak = PEAK.load(Relaxed) - before;
        peak as f64 / std::fs::metadata(folder.path().join(name)).unwrap().len() as f64
    })
}

/// One test, since the counts are those of the whole process.
#[test]
fn a_save_peaks_under_three_times_its_size_and_text_is_streamed() {
    let mut world = World::new();
    world.update().unwrap();
    let root = world.spawn(());
    world.spawn_batch((0..10_000).map(|points| (Health(points), ChildOf(root))));
    for entity in world.spawn_batch((0..10_000).map(Health)) {
        world.despawn(entity).unwrap();
    }
    let with_long_ledger = peaks(&world);

    let mut world = World::new();
    let items = (0..10_000).map(|count| Item::Coins { count }).collect();
    world.insert_resource(Level::Loaded(Some(Tiles((0..50_000).collect())), items));
    let with_one_long_value = peaks(&world);

    let mut world = World::new();
    world.spawn_batch((0..50_000).map(Health));
    let [json, ron, binary] = peaks(&world);
    let all = [with_long_ledger, with_one_long_value, [json, ron, binary]];
    assert!(all.as_flattened().iter().all(|&peak| peak <= 3.0) && json.max(ron) < 0.25, "{all:.2?}");
}
