use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[derive(Family)]
#[family(filter = |health: &Health| health.0 <= 0)]
struct Dying;

#[system]
fn bury(_dead: Query<Entity, (In<Dying>, Without<Health>)>) {}

fn main() {}
