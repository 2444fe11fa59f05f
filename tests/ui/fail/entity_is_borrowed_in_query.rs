use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[system]
fn report(all: Query<(&Entity, &Position)>) {
    for (entity, position) in &all {
        println!("{entity:?} {}", position.0);
    }
}

fn main() {}
