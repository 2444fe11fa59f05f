use ecs_core::prelude::*;

#[system]
fn reap(entity: Entity, commands: &mut Commands) {
    commands.despawn(entity);
}

fn main() {}
