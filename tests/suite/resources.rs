use ecs_core::prelude::*;

use crate::support::*;

#[derive(Resource, Debug, PartialEq)]
struct Stock<T>(T);

#[test]
fn a_resource_is_inserted_replaced_written_and_removed() {
    let mut world = World::new();
    world.insert_resource(Stock(1_u8));
    world.insert_resource(Stock("other"));
    world.insert_resource(Stock(2_u8));
    world.resource_mut::<Stock<u8>>().unwrap().0 += 1;
    assert_eq!((world.remove_resource(), world.resource::<Stock<u8>>()), (Some(Stock(3_u8)), None));
    assert_eq!(world.resource(), Some(&Stock("other")));
}

#[test]
fn resource_scope_lends_both() {
    let mut world = World::new();
    assert_error(world.resource_scope(|_, _: &mut Stock<i32>| ()), "no resource `Stock<i32>`");
    world.insert_resource(Stock(5));
    let entity = world.resource_scope(|world, stock: &mut Stock<i32>| world.spawn(A(std::mem::take(&mut stock.0))));
    assert_eq!((world.get(entity.unwrap()), world.resource()), (Some(&A(5)), Some(&Stock(0))));
}

#[test]
fn resource_scope_puts_the_resource_back_after_a_panic() {
    let mut world = World::new();
    world.insert_resource(Stock(5));
    panic_of(|| world.resource_scope(|_, _: &mut Stock<i32>| panic!("inside")));
    assert_eq!(world.resource(), Some(&Stock(5)));
}
