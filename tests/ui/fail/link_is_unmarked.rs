use ecs_core::prelude::*;

#[derive(Component)]
struct Turret {
    range: f32,
    target: Option<Entity>,
}

fn main() {
    let mut world = World::new();
    world.spawn(Turret { range: 1.0, target: None });
}
