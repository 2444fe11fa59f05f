use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[system]
fn report(entity: &Entity, position: &Position) {
    println!("{entity:?} {}", position.0);
}

fn main() {}
