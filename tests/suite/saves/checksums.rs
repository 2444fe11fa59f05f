//! What a checksum sees, and what it does not.

use super::*;

#[derive(Component, Clone, Serialize)]
struct Gauge(f32, Option<f64>);

fn pair() -> (World, [Entity; 2]) {
    let mut world = World::new();
    world.insert_resource(Tally(0));
    let entities = [world.spawn((A(1), B(0))), world.spawn((A(2), B(0)))];
    (world, entities)
}

#[test]
fn each_difference_shows_under_its_type() {
    type Change = fn(&mut World, [Entity; 2]);
    let changes: [(Change, &str); 7] = [
        (|world, [first, _]| world.get_mut::<A>(first).unwrap().0 = 3, "A"),
        (|world, _| world.query_mut::<&mut A>().for_each(|a| a.0 = 3 - a.0), "A"),
        (|world, [first, _]| world.disable::<B>(first).unwrap(), "B"),
        (|world, [first, _]| _ = world.remove::<B>(first), "B"),
        (|world, _| world.insert_resource(Tally(1)), "Tally"),
        (|world, [first, _]| world.despawn_later(first), "(entities)"),
        (|world, _| world.spawn_batch([()]).for_each(|entity| world.despawn(entity).unwrap()), "(entities)"),
    ];
    let (before, _) = pair();
    for (change, name) in changes {
        let (mut world, entities) = pair();
        change(&mut world, entities);
        let sums = world.checksum_by_type().unwrap();
        let differing: Vec<_> = before
            .checksum_by_type()
            .unwrap()
            .into_iter()
            .filter(|(name, sum)| sums[name] != *sum)
            .map(|(name, _)| name)
            .collect();
        assert!(differing == [name] && world.checksum() != before.checksum(), "{name}: {differing:?}");
    }
}

#[test]
fn the_way_to_a_world_does_not_show() {
    let (mut world, [first, _]) = pair();
    world.remove::<B>(first).and_then(|b| world.insert(first, b)).unwrap();
    world.insert_resource(Log::default());
    assert_eq!(world.checksum(), pair().0.checksum());
}

#[test]
fn all_nans_are_alike_and_the_zeros_are_not() {
    let sum = |value: f32| {
        let mut world = World::new();
        world.spawn(Gauge(value, Some(value.into())));
        world.checksum().unwrap()
    };
    assert_eq!(sum(f32::NAN), sum(f32::from_bits(0xffc0_1234)));
    assert_ne!(sum(0.0), sum(-0.0));
}

#[test]
fn what_cannot_be_summed_is_named() {
    let mut world = World::new();
    world.spawn(Position(0));
    assert_error(world.checksum(), "`Position` needs `#[derive(Serialize)]`");
}

#[test]
fn a_long_column_sums_to_the_hashes_of_its_rows() {
    #[derive(Component, Serialize)]
    struct Inscription(String);
    const STRING_TAG: u8 = 17;

    let (mut world, mut expected) = (World::new(), 0_u64);
    for row in 0..500 {
        let text = "x".repeat(if row % 170 == 0 { 20_000 } else { row });
        let entity = world.spawn(Inscription(text.clone()));
        let is_disabled = row % 7 == 3;
        if is_disabled {
            world.disable::<Inscription>(entity).unwrap();
        }
        let len = (text.len() as u32).to_le_bytes();
        let bytes = [&entity.to_bits().to_le_bytes()[..], &[STRING_TAG], &len, text.as_bytes()].concat();
        expected = expected.wrapping_add(xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, is_disabled.into()));
    }
    assert_eq!(world.checksum_by_type().unwrap()["Inscription"], expected);
}

#[test]
fn each_row_of_a_long_column_counts_with_its_entity() {
    let mut world = World::new();
    let entities: Vec<_> = world.spawn_batch((0..300).map(|row| Gauge(row as f32, None))).collect();
    let mut seen = std::collections::HashSet::from([world.checksum().unwrap()]);
    for pair in entities.windows(2) {
        let [first, second] = [pair[0], pair[1]].map(|entity| world.get::<Gauge>(entity).unwrap().0);
        world.get_mut::<Gauge>(pair[0]).unwrap().0 = second;
        world.get_mut::<Gauge>(pair[1]).unwrap().0 = first;
        assert!(seen.insert(world.checksum().unwrap()), "two entities have swapped their values");
        world.disable::<Gauge>(pair[0]).unwrap();
        assert!(seen.insert(world.checksum().unwrap()), "one more is disabled");
    }
}
