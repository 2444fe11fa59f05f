use ecs_core::prelude::*;

#[derive(Resource)]
struct Grid;

#[derive(SystemParam)]
struct Spatial<'w> {
    grid: Res<'w, Grid>,
    radius: f32,
}

#[system]
fn steer(_spatial: Spatial) {}

fn main() {}
