use ecs_core::prelude::*;

#[derive(Component)]
struct Body(f32);

#[derive(SystemParam)]
struct Spatial<'w> {
    bodies: Query<'w, &'static Body>,
}

#[system]
fn steer(_own: &mut Body, _spatial: Spatial) {}

fn main() {}
