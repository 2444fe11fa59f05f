//! Sizes and alignments at the edges of what storage handles.

use super::*;

#[derive(Component, Clone)]
#[repr(align(4096))]
struct Page(u8);

#[derive(Component, Clone)]
#[component(tracked)]
#[repr(align(4096))]
struct Nothing;

#[derive(Component, Debug, PartialEq)]
struct Bytes<const N: usize>([u8; N]);

fn is_aligned<T>(value: &T) -> bool {
    std::hint::black_box(std::ptr::from_ref(value)).is_aligned()
}

#[test]
fn over_aligned_values_are_aligned_after_copying_and_restoring() {
    let mut world = World::new();
    let mut copies = Template::new().with((Page(1), Nothing)).spawn_batch(&mut world, 5).unwrap();
    world.clone_entity(copies.next().unwrap()).unwrap();
    world.restore(&world.snapshot().unwrap()).unwrap();
    let query = world.query::<(&Page, &Nothing)>();
    let aligned = query.iter().filter(|(page, nothing)| is_aligned(*page) && is_aligned(*nothing));
    assert_eq!(aligned.map(|(page, _)| page.0).sum::<u8>(), 6);
}

#[test]
fn a_tracked_zero_sized_component_has_a_stamp_for_each_row() {
    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..130).map(|_| Nothing)).collect();
    world.update().unwrap();
    world.query_mut::<Mut<Nothing>>().get_mut(all[129]).unwrap().into_inner();
    assert!(world.query::<Entity>().filtered::<Changed<Nothing>>().iter().eq([all[129]]));
}

#[test]
fn a_value_of_any_size_moves_without_touching_its_neighbours() {
    fn moves<const N: usize>() {
        let value = |row: usize| Bytes::<N>(std::array::from_fn(|byte| (row * 70 + byte) as u8));
        let mut world = World::new();
        let all: Vec<_> = (0..3).map(|row| world.try_spawn(value(row)).unwrap()).collect();
        world.insert(all[0], Number(0)).unwrap();
        assert!((0..3).all(|row| world.get(all[row]) == Some(&value(row))), "{N} bytes");
    }
    macro_rules! sizes {
        ($($size:literal)*) => { $(moves::<$size>();)* };
    }
    sizes!(0 1 3 4 7 8 9 16 17 32 33 64 65);
}

#[test]
fn a_batch_of_more_than_sixteen_columns_fills_each() {
    macro_rules! wide {
        ($($size:literal)*) => { ($(Bytes([$size; $size]),)*) };
    }
    let wide = || (wide!(1 2 3 4 5 6 7 8 9), wide!(10 11 12 13 14 15 16 17), text("last"));
    let mut world = World::new();
    let last = world.try_spawn_batch((0..9).map(|_| wide())).unwrap().next_back().unwrap();
    assert_eq!(world.remove_bundle(last), Ok(wide()));
}

#[test]
fn a_count_that_would_overflow_a_table_is_refused() {
    let (template, mut world) = (Template::new().with(text("copy")), World::new());
    template.spawn(&mut world).unwrap();
    for count in [usize::MAX, usize::MAX - 1, usize::MAX / 2 + 1, u32::MAX as usize] {
        assert_refused(template.spawn_batch(&mut world, count), "no room");
    }
}
