use ecs_core::prelude::*;

struct Position(f32);

#[system]
fn fall(mut all: Query<&mut Position>) {
    for position in &mut all {
        position.0 -= 1.0;
    }
}

fn main() {}
