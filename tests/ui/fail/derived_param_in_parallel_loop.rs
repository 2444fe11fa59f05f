use ecs_core::prelude::*;

#[derive(Component)]
struct Body(f32);

#[derive(SystemParam)]
struct Tools<'w> {
    commands: Commands<'w>,
}

#[system(parallel)]
fn steer(_own: &Body, _tools: Tools) {}

fn main() {}
