use ecs_core::prelude::*;

#[system]
fn input() {}

struct Draw;

fn main() {
    let mut world = World::new();
    Schedule::builder().with::<(input, Draw)>().build(&mut world).unwrap();
}
