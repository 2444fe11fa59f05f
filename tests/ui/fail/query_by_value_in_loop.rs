use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[system]
fn report(all: Query<Position>) {
    for position in &all {
        println!("{}", position.0);
    }
    all.iter().count();
}

fn main() {}
