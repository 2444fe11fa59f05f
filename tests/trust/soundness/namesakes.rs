//! Distinct types that have the same name, module and place in the source.

use super::*;

/// Both are a `Holder<{{closure}}>` of this function.
fn two_closures() -> (Holder<impl Fn() -> u64 + Clone>, Holder<impl Fn() -> u64 + Clone>) {
    let (first, second) = (1_u64, 2_u64);
    (Holder(move || first), Holder(move || second * 10))
}

#[test]
fn closures_keep_their_columns_in_whatever_order_they_are_given() {
    let (first, second) = two_closures();
    let mut world = World::new();
    let forwards = world.try_spawn((first.clone(), second.clone())).unwrap();
    let backwards = world.try_spawn((second.clone(), first.clone())).unwrap();
    let in_steps = world.spawn(());
    world.insert(in_steps, second.clone()).unwrap();
    world.insert(in_steps, first.clone()).unwrap();
    let in_other_steps = world.spawn(());
    world.insert(in_other_steps, first.clone()).unwrap();
    world.insert(in_other_steps, second.clone()).unwrap();

    fn call<F: Fn() -> u64 + Send + Sync + 'static>(world: &World, entity: Entity, _: &Holder<F>) -> u64 {
        world.get::<Holder<F>>(entity).unwrap().0()
    }
    for entity in [forwards, backwards, in_steps, in_other_steps] {
        assert_eq!([call(&world, entity, &first), call(&world, entity, &second)], [1, 20]);
    }
}

#[test]
fn types_of_one_macro_call_are_listed_in_one_order_in_any_world() {
    macro_rules! tags {
        ($($value:expr),*) => {
            ($({
                #[derive(Component, Clone, Copy)]
                struct Tag<T>(T);
                Tag($value)
            },)*)
        };
    }
    let (first, second) = tags!(1_u8, 2_u8);
    let (mut forwards, mut backwards) = (World::new(), World::new());
    let entities = [forwards.try_spawn((first, second)).unwrap(), backwards.try_spawn((second, first)).unwrap()];
    assert!(forwards.components(entities[0]).unwrap().eq(backwards.components(entities[1]).unwrap()));
}
