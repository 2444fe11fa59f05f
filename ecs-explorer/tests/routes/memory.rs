//! Holds the history's estimate of its size to what the allocator has really given out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use ecs_core::prelude::{ChildOf, StableId, World};

use crate::game::*;
use crate::support::*;

thread_local! {
    /// What this thread has allocated, less what it has freed.
    static HELD: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: both calls go to `System` as they are, and counting does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get() + layout.size() as isize);
        // SAFETY: the caller gives a layout whose size is not zero.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: the caller had it from `alloc` with this layout, and so from `System`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const CAP: usize = 2 << 20;

#[track_caller]
fn assert_within_cap(fill: impl FnOnce(&mut World)) {
    let mut game = Session::with(builder().paused(false).history_bytes(CAP));
    fill(&mut game.world);
    (0..300).for_each(|_| game.run());
    let history = &game.get("status").ok()["history"];
    assert!(history["first"].as_u64().unwrap() > 1, "{history}");
    let with_history = HELD.get();
    drop(game.explorer);
    let held = (with_history - HELD.get()) as usize;
    assert!((CAP / 3..=CAP + CAP / 20).contains(&held), "the history holds {held} bytes: {history}");
}

#[test]
fn the_cap_holds_for_a_tiny_world() {
    assert_within_cap(|_| {});
}

#[test]
fn the_cap_holds_for_many_linked_entities() {
    assert_within_cap(|world| _ = world.spawn_batch((0..1000).map(|_| (Health::default(), ChildOf(hero())))));
}

#[test]
fn the_cap_holds_for_indexed_entities() {
    assert_within_cap(|world| _ = world.spawn_batch((0..1000).map(StableId)));
}

#[test]
fn the_cap_holds_for_values_on_the_heap() {
    assert_within_cap(|world| _ = world.spawn_batch((0..20).map(|_| Cargo(vec![1; 1000]))));
}

#[test]
fn the_cap_holds_after_a_burst_of_entities() {
    assert_within_cap(|world| {
        for entity in world.spawn_batch((0..5000).map(|_| ChildOf(hero()))) {
            world.despawn(entity).unwrap();
        }
    });
}

#[test]
fn a_world_too_large_for_the_cap_says_so() {
    let fills: [fn(&mut World); 2] = [
        |world| _ = world.spawn_batch((0..50_000).map(|_| Health::default())),
        |world| _ = world.spawn(Cargo(vec![1; 300_000])),
    ];
    for fill in fills {
        let mut game = Session::with(builder().history_bytes(CAP));
        fill(&mut game.world);
        assert!(game.step("frame", 2)["history"]["error"].as_str().unwrap().contains("raise `history_bytes`"));
        game.world.clear();
        game.world.shrink_to_fit();
        assert!(game.step("frame", 33)["history"]["error"].is_null());
    }
}
