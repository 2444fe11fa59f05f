//! Counts the heap that a world uses beyond its components.

mod waste;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::data::{Position, Velocity, mover, sparsey_world};
use crate::race::Library::{self, *};
use crate::table::{Figure, Results};
use crate::target::{Method, Target};

const ENTITIES: usize = 1_000_000;

/// The name that picks some rows, and what measures them.
type Group = (&'static str, fn() -> Vec<Results>);

const GROUPS: [Group; 4] = [
    ("heap", beside_peers),
    (waste::MARKERS, || vec![waste::markers()]),
    (waste::JSON_SAVE, || vec![waste::json_save()]),
    (waste::SHRUNK, waste::shrunk),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    GROUPS.into_iter().map(|(name, _)| name)
}

pub fn measure(is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Results> {
    GROUPS.into_iter().filter(move |(name, _)| is_wanted(name)).flat_map(|(_, measure)| measure())
}

thread_local! {
    static IN_USE: Cell<usize> = const { Cell::new(0) };
    static PEAK: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(added: usize, freed: usize) {
    IN_USE.set(IN_USE.get().wrapping_add(added).wrapping_sub(freed));
    PEAK.set((PEAK.get() as isize).max(IN_USE.get() as isize) as usize);
}

/// How far `work` raises this thread's heap, at most.
pub fn peak_of(work: impl FnOnce()) -> usize {
    let before = IN_USE.get();
    PEAK.set(before);
    work();
    PEAK.get().wrapping_sub(before)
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

fn figure(library: Library, api: &'static str, bytes: usize) -> Figure {
    let cost = bytes as f64 / ENTITIES as f64 - size_of::<(Position, Velocity)>() as f64;
    Figure { library, api, method: Method::Usual, cost }
}

fn movers() -> impl ExactSizeIterator<Item = (Position, Velocity)> {
    (0..ENTITIES).map(mover)
}

/// The figures for a batch and for single spawns.
fn overheads<W>(
    library: Library,
    new: fn() -> W,
    batch: fn(&mut W),
    one: fn(&mut W, (Position, Velocity)),
) -> [Figure; 2] {
    let measure = |api, fill: &dyn Fn(&mut W)| {
        let before = in_use(library);
        let mut world = new();
        fill(&mut world);
        figure(library, api, in_use(library).wrapping_sub(before))
    };
    [measure("a batch", &batch), measure("a call each", &|world| movers().for_each(|bundle| one(world, bundle)))]
}

fn in_use(library: Library) -> usize {
    match library {
        // flecs calls `malloc` itself, so only the C library can count for it.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        Flecs => {
            #[repr(C)]
            struct MallInfo([usize; 10]);
            unsafe extern "C" {
                safe fn mallinfo2() -> MallInfo;
            }
            let [_, _, _, _, mapped, _, _, allocated, _, _] = mallinfo2().0;
            mapped + allocated
        }
        _ => IN_USE.get(),
    }
}

fn beside_peers() -> Vec<Results> {
    let figures = [
        overheads(
            Ours,
            ecs_core::World::new,
            |world| _ = world.spawn_batch(movers()),
            |world, one| _ = world.spawn(one),
        ),
        [figure(Plain, "two full vectors", ENTITIES * size_of::<(Position, Velocity)>()); 2],
        overheads(Hecs, hecs::World::new, |world| _ = world.spawn_batch(movers()), |world, one| _ = world.spawn(one)),
        overheads(
            Bevy,
            bevy_ecs::world::World::new,
            |world| _ = world.spawn_batch(movers()),
            |world, one| _ = world.spawn(one),
        ),
        #[cfg(all(feature = "flecs", target_os = "linux", target_env = "gnu"))]
        overheads(
            Flecs,
            crate::flecs::World::new,
            |world| _ = crate::flecs::spawn_movers(world, ENTITIES),
            |world, (position, velocity)| _ = world.entity().set(position).set(velocity),
        ),
        overheads(
            Sparsey,
            || sparsey_world!(Position, Velocity),
            |world| _ = world.extend(movers()),
            |world, one| _ = world.create(one),
        ),
        overheads(
            Shipyard,
            shipyard::World::new,
            |world| _ = world.bulk_add_entity(movers()),
            |world, one| _ = world.add_entity(one),
        ),
    ];
    let rows = [("heap_batch", 0), ("heap_one", 1)].map(|(name, way)| Results {
        name,
        unit: "bytes an entity",
        target: Some(Target::AtMost(20.0)),
        figures: figures.iter().map(|pair| pair[way]).collect(),
    });
    rows.into()
}
