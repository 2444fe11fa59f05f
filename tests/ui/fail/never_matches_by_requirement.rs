use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[system(filter = Without<Position>)]
fn rise(_lift: &Lift) {}

fn main() {}
