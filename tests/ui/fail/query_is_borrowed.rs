use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[system]
fn count(all: &mut Query<&Position>) {
    println!("{}", all.count());
}

fn main() {}
