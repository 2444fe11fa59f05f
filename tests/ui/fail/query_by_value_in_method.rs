use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Player;

#[behaviour]
impl Player {
    fn on_update(&self, all: Query<Position>) {
        for position in &all {
            println!("{}", position.0);
        }
    }
}

fn main() {}
