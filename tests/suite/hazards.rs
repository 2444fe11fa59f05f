//! Components and iterators that misbehave, or that storage could mishandle.

use std::cell::RefCell;

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Component, Resource, Default)]
#[repr(align(512))]
struct Wide(u8);

impl Drop for Wide {
    fn drop(&mut self) {
        assert!(is_aligned(self));
    }
}

#[derive(Component)]
#[repr(align(256))]
struct WideAndEmpty;

#[derive(Component)]
#[required(Wide = default)]
struct NeedsWide;

fn is_aligned<T>(value: &T) -> bool {
    std::hint::black_box(std::ptr::from_ref(value)).is_aligned()
}

#[test]
fn over_aligned_components_are_aligned_everywhere() {
    #[system(manual)]
    fn queue_some(mut commands: Commands) {
        commands.spawn(Slot(1_u8));
        commands.spawn((Wide(1), WideAndEmpty));
        let wide = Wide(2);
        commands.queue(move |_| assert!(is_aligned(&wide)));
    }
    let mut world = World::new();
    world.spawn_batch((0..9).map(|n| (Wide(n), WideAndEmpty)));
    world.spawn((NeedsWide, WideAndEmpty));
    world.run_system::<queue_some>().unwrap();
    let builder = EntityBuilder::new().with((Wide(3), WideAndEmpty));
    assert!(is_aligned(builder.get::<Wide>().unwrap()) && is_aligned(builder.get::<WideAndEmpty>().unwrap()));
    world.spawn_built(builder).unwrap();

    let query = world.query::<(&Wide, &WideAndEmpty)>();
    assert_eq!(query.iter().filter(|(wide, empty)| is_aligned(*wide) && is_aligned(*empty)).count(), 12);
    assert_eq!(query.iter().map(|(wide, _)| wide.0).sum::<u8>(), 40);
}

thread_local! {
    static DROPS: RefCell<Drops> = RefCell::default();
}

#[test]
fn a_zero_sized_component_is_dropped_once() {
    #[derive(Component)]
    struct Empty;
    impl Drop for Empty {
        fn drop(&mut self) {
            DROPS.with_borrow(Drops::value::<0>);
        }
    }
    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..5).map(|_| Empty)).collect();
    world.insert(all[0], A(1)).unwrap();
    world.despawn(all[1]).unwrap();
    assert_eq!(DROPS.with_borrow(Drops::count), 1);
    drop(world);
    assert_eq!(DROPS.with_borrow(Drops::count), 5);
}

#[test]
fn every_way_out_drops_a_value_once() {
    let drops = Drops::default();
    let mut world = World::new();
    let all = [(); 6].map(|()| world.spawn(drops.value::<0>()));
    world.insert(all[0], drops.value::<0>()).unwrap();
    world.insert(all[1], (drops.value::<0>(), A(1))).unwrap();
    world.remove::<Counted<0>>(all[2]).unwrap();
    world.remove_later::<Counted<0>>(all[3]);
    world.despawn_later(all[4]);
    world.update().unwrap();
    assert!(world.insert(all[5], (drops.value::<0>(), Lift)).is_err());
    assert_eq!(drops.count(), 6);
    drop(world);
    assert_eq!(drops.count(), 9);
}

#[test]
fn a_despawn_finishes_though_two_drops_panic() {
    let drops = Drops::default();
    let mut world = World::new();
    let doomed = world.spawn((drops.bomb::<0>(), drops.bomb::<1>(), drops.value::<2>(), A(1)));
    let other = world.spawn((drops.value::<0>(), drops.value::<1>(), drops.value::<2>(), A(2)));
    assert_eq!(panic_of(|| world.despawn(doomed)), "bomb");
    assert_eq!((drops.count(), world.is_alive(doomed), world.get(other)), (3, false, Some(&A(2))));
    drop(world);
    assert_eq!(drops.count(), 6);
}

#[test]
fn a_replacement_finishes_though_the_old_value_panics() {
    let drops = Drops::default();
    let mut world = World::new();
    let [stays, moves] = [(); 2].map(|()| world.spawn(drops.bomb::<0>()));
    panic_of(|| world.insert(stays, drops.value::<0>()));
    panic_of(|| world.insert(moves, (drops.value::<0>(), Lift, Position(3))));
    assert_eq!((drops.count(), world.get(moves)), (2, Some(&Position(3))));
    drop(world);
    assert_eq!(drops.count(), 4);
}

#[test]
fn clear_update_and_drop_finish_though_drops_panic() {
    let endings: [fn(World); 3] = [
        |mut world| world.clear(),
        |mut world| {
            let all: Vec<_> = world.query::<Entity>().iter().collect();
            all.into_iter().for_each(|entity| world.remove_later::<Counted<0>>(entity));
            _ = world.update();
        },
        drop,
    ];
    for ending in endings {
        let drops = Drops::default();
        let mut world = World::new();
        world.spawn_batch([drops.bomb::<0>(), drops.value(), drops.bomb()]);
        world.spawn((drops.bomb::<0>(), A(1)));
        world.insert_resource(drops.bomb::<0>());
        assert_eq!(panic_of(|| ending(world)), "bomb");
        assert_eq!(drops.count(), 5);
    }
}

#[test]
fn a_panicking_drop_in_a_queued_insert_drops_nothing_twice() {
    #[system(manual)]
    fn replace(entity: Entity, _: &Counted<0>, mut commands: Commands) {
        commands.insert(entity, DROPS.with_borrow(Drops::value::<0>));
    }
    let mut world = World::new();
    world.spawn_batch([(); 3].map(|()| DROPS.with_borrow(Drops::bomb::<0>)));
    panic_of(|| world.run_system::<replace>());
    assert_eq!(DROPS.with_borrow(Drops::count), 3);
    drop(world);
    assert_eq!(DROPS.with_borrow(Drops::count), 6);
}

fn no_default() -> B {
    panic!("no default")
}

#[derive(Component)]
#[required(Counted<0> = DROPS.with_borrow(Drops::value), B = no_default())]
struct Fussy;

#[test]
fn a_panicking_default_changes_nothing() {
    let mut world = World::new();
    let entity = world.spawn(A(1));
    assert_eq!(panic_of(|| world.spawn(Fussy)), "no default");
    panic_of(|| world.spawn_batch([Fussy, Fussy]));
    panic_of(|| world.spawn_built(EntityBuilder::new().with(Fussy)));
    panic_of(|| world.exchange::<A>(entity, Fussy));
    assert_eq!((world.len(), names(&world, entity), DROPS.with_borrow(Drops::count)), (1, vec!["A"], 4));
}

#[test]
fn a_batch_whose_iterator_panics_keeps_those_before() {
    let mut world = World::new();
    panic_of(|| world.spawn_batch((0..9).map(|n| if n < 3 { A(n) } else { panic!("dry") })));
    assert_eq!((all_a(&world), world.len()), (vec![0, 1, 2], 3));
}

#[test]
fn a_batch_may_lie_about_its_length() {
    struct Liar(std::ops::Range<i32>, usize);
    impl Iterator for Liar {
        type Item = A;
        fn next(&mut self) -> Option<A> {
            self.0.next().map(A)
        }
        fn size_hint(&self) -> (usize, Option<usize>) {
            (self.1, Some(self.1))
        }
    }
    for claimed in [0, 3, 1000, usize::MAX] {
        let mut world = World::new();
        assert_eq!(world.spawn_batch(Liar(0..40, claimed)).len(), 40);
        assert!(all_a(&world).into_iter().eq(0..40));
    }
}

#[test]
fn a_system_that_swaps_the_world_ends_the_frame() {
    #[system(manual)]
    fn swap(world: &mut World) {
        *world = World::new();
        world.spawn(B(1));
    }
    #[system(manual)]
    fn swap_later(mut commands: Commands) {
        commands.queue(swap);
        commands.spawn(A(1));
    }
    #[system(manual, stage = Last)]
    fn touch(a: &mut A) {
        a.0 += 1;
    }
    for build in [schedule::<(swap, touch)>, schedule::<(swap_later, touch)>] {
        let mut world = World::new();
        world.spawn(A(0));
        assert_error(build(&mut world).run(&mut world, FRAME), "built for another world");
        assert_eq!((world.len(), all_a(&world)), (1, vec![]));
    }
}
