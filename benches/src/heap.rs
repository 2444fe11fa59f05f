//! Counts the heap that a world uses beyond its components.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::data::{Position, Velocity, mover};

pub const NAME: &str = "heap";
const ENTITIES: usize = 1_000_000;

thread_local! {
    static IN_USE: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(added: usize, freed: usize) {
    IN_USE.set(IN_USE.get().wrapping_add(added).wrapping_sub(freed));
}

// SAFETY: every call goes on to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        // SAFETY: the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size, layout.size());
        // SAFETY: the same contract.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(0, layout.size());
        // SAFETY: the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Stops glibc from returning memory to the kernel, or the spawn rows would time page faults.
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn mallopt(parameter: i32, value: i32) -> i32;
        }
        const TRIM_THRESHOLD: i32 = -1;
        const MMAP_MAX: i32 = -4;
        mallopt(TRIM_THRESHOLD, i32::MAX);
        mallopt(MMAP_MAX, 0);
    }
}

fn overhead<W: Default>(fill: impl FnOnce(&mut W)) -> f64 {
    let before = IN_USE.get();
    let mut world = W::default();
    fill(&mut world);
    IN_USE.get().wrapping_sub(before) as f64 / ENTITIES as f64 - size_of::<(Position, Velocity)>() as f64
}

pub fn print() {
    let movers = || (0..ENTITIES).map(mover);
    let batched = [
        overhead(|world: &mut ecs_core::World| _ = world.spawn_batch(movers())),
        overhead(|world: &mut hecs::World| _ = world.spawn_batch(movers())),
        overhead(|world: &mut bevy_ecs::world::World| _ = world.spawn_batch(movers())),
    ];
    let singly = [
        overhead(|world: &mut ecs_core::World| movers().for_each(|bundle| _ = world.spawn(bundle))),
        overhead(|world: &mut hecs::World| movers().for_each(|bundle| _ = world.spawn(bundle))),
        overhead(|world: &mut bevy_ecs::world::World| movers().for_each(|bundle| _ = world.spawn(bundle))),
    ];
    for (name, [ours, hecs, bevy]) in [("heap_batch", batched), ("heap_one", singly)] {
        let ratios = format!("{:.2}× | {:.2}×", hecs.min(bevy) / ours, bevy / ours);
        println!("| `{name}` | bytes an entity | {ours:.1} | 0 | {hecs:.1} | {bevy:.1} |  |  | {ratios} |");
    }
}
