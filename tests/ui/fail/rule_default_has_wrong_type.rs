use ecs_core::prelude::*;

#[derive(Component)]
struct Mass(f32);

#[derive(Component)]
#[required(Mass = 1.0)]
struct Car;

fn main() {}
