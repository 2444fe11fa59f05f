//! `save_file` needs little more memory than the text that it writes. A binary of its own, for its allocator.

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

#[test]
fn a_text_save_with_many_links_and_free_ids_peaks_under_three_times_its_size() {
    let mut world = World::new();
    world.update().unwrap();
    let root = world.spawn(());
    world.spawn_batch((0..10_000).map(|points| (Health(points), ChildOf(root))));
    for entity in world.spawn_batch((0..10_000).map(Health)) {
        world.despawn(entity).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    for path in ["a.json", "a.ron"].map(|name| folder.path().join(name)) {
        let before = IN_USE.load(Relaxed);
        PEAK.store(before, Relaxed);
        world.save_file(&path).unwrap();
        let peak = PEAK.load(Relaxed) - before;
        let file_size = std::fs::metadata(&path).unwrap().len() as usize;
        assert!(peak <= 3 * file_size, "{peak} bytes for a file of {file_size}");
    }
}
