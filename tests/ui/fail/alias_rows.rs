use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[system]
fn follow(own: &mut Position, again: &Position) {
    let _ = (own, again);
}

fn main() {}
