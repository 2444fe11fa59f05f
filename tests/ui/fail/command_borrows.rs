use ecs_core::prelude::*;

#[derive(Component)]
struct Health(u32);

#[system]
fn report(health: &Health, mut commands: Commands) {
    commands.queue(move |_| println!("{}", health.0));
}

fn main() {}
