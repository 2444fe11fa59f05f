use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

#[derive(Component)]
struct Position;

type Label = Name;

fn label() -> Label {
    Name
}

fn main() {
    let mut world = World::new();
    world.spawn((Name, (Position, label())));
}
