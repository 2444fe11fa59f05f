use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

fn main() {
    for position in World::new().query::<Position>() {
        println!("{}", position.0);
    }
}
