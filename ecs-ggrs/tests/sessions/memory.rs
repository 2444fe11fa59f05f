//! That snapshots' buffers are reused.
#![allow(clippy::undocumented_unsafe_blocks, reason = "the allocator only passes each call on")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::support::*;

#[derive(ecs_core::Component, Clone, serde::Serialize)]
struct Load(u64);

const LOADS: usize = 2_000;

thread_local! {
    /// How many blocks this thread has asked for that could hold a column of `Load`s.
    static LARGE_BLOCKS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() >= LOADS * size_of::<Load>() {
            LARGE_BLOCKS.set(LARGE_BLOCKS.get() + 1);
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warm_session_allocates_no_column() {
    let mut pair = Pair::plain(6);
    for peer in &mut pair.peers {
        peer.game.world.spawn_batch((0..LOADS as u64).map(Load));
    }
    pair.run(120);
    let (blocks, replayed) = (LARGE_BLOCKS.get(), pair.peers[0].replayed);
    pair.run(100);
    assert!(blocks > 30 && pair.peers[0].replayed > replayed + 50);
    assert_eq!(LARGE_BLOCKS.get(), blocks);
}
