use ecs_core::prelude::*;

#[derive(Component)]
struct Wreck;

#[derive(Family)]
#[family(not(Wreck))]
struct Whole;

fn main() {}
