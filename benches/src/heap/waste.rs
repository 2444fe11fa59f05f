//! Work that could take many times the memory that its data needs.

use ecs_core::prelude::*;

use super::{in_use, peak_of};
use crate::race::Library::Ours;
use crate::rows::features::shrinking;
use crate::rows::saves::our_world;
use crate::table::{Figure, Results};
use crate::target::{Method, Target};

pub const MARKERS: &str = "heap_markers";
pub const JSON_SAVE: &str = "heap_json_save";
pub const SHRUNK: &str = "heap_shrunk";

const ENTITIES: usize = 100_000;

#[derive(Component)]
struct Cargo(#[expect(dead_code, reason = "only its size matters")] [u8; 128]);

#[derive(Component)]
struct Marker<const N: usize>;

/// A row that holds `used` to three times `needed`.
fn row(name: &'static str, unit: &'static str, used: usize, needed: usize) -> Results {
    let figure = Figure { library: Ours, api: name, method: Method::Usual, cost: used as f64 / needed as f64 };
    Results { name, unit, target: Some(Target::AtMost(3.0)), figures: vec![figure] }
}

/// All the entities gain one marker, and then all the next, so they leave sixteen empty tables behind them.
pub fn markers() -> Results {
    let before = in_use(Ours);
    let mut world = World::new();
    let entities = world.spawn_batch((0..ENTITIES).map(|_| Cargo([0; 128])));
    macro_rules! gain {
        ($($marker:literal)*) => {$(
            for entity in &entities {
                world.insert(entity, Marker::<$marker>).unwrap();
            }
            world.update().unwrap();
        )*};
    }
    gain!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    row(MARKERS, "times the components", in_use(Ours).wrapping_sub(before), ENTITIES * size_of::<Cargo>())
}

pub fn json_save() -> Results {
    let world = our_world(ENTITIES);
    let path = std::env::temp_dir().join(format!("ecs-benches-{}.json", std::process::id()));
    let peak = peak_of(|| world.save_file(&path).unwrap());
    let file_size = std::fs::metadata(&path).unwrap().len();
    std::fs::remove_file(&path).unwrap();
    row(JSON_SAVE, "times the file", peak, file_size as usize)
}

pub fn shrunk() -> Vec<Results> {
    let sizes = |make: fn() -> World| {
        let before = in_use(Ours);
        let world = make();
        [in_use(Ours).wrapping_sub(before), shrinking::saved(&world).len()]
    };
    // What the library keeps once for the process does not count.
    sizes(shrinking::fresh);
    let (fresh, shrunk) = (sizes(shrinking::fresh), sizes(shrinking::shrunk));
    vec![
        row(SHRUNK, "times a fresh world", shrunk[0], fresh[0]),
        row("heap_shrunk_save", "times a fresh world's save", shrunk[1], fresh[1]),
    ]
}
