use ecs_core::prelude::*;

#[derive(Component)]
struct Health;

#[system]
fn swap(mut all: Query<&mut Health>) {
    let first = all.get_mut(Entity::DANGLING).unwrap();
    let second = all.get_mut(Entity::DANGLING).unwrap();
    std::mem::swap(first, second);
}

fn main() {}
