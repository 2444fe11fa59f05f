use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[system]
fn build(mut commands: Commands) {
    commands.spawn(Lift);
}

fn main() {}
