use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[derive(Family)]
#[family(all(Lift), none(Position))]
struct Loose;

fn main() {}
