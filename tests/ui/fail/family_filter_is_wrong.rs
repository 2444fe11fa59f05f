use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[derive(Family)]
#[family(filter = |health: &mut Health| health.0 <= 0)]
struct Dying;

fn main() {}
