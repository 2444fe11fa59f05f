use ecs_core::prelude::*;

#[derive(Component)]
struct Body(f32);

#[derive(SystemParam)]
struct Spatial<'w> {
    bodies: Query<'w, &'static Body>,
}

#[derive(SystemParam)]
struct Tools<'w> {
    spatial: Spatial<'w>,
    movers: Query<'w, &'static mut Body>,
}

#[system]
fn steer(_tools: Tools) {}

fn main() {}
