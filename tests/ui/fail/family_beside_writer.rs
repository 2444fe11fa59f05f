use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[derive(Family)]
#[family(filter = |health: &Health| health.0 <= 0)]
struct Dying;

#[system]
fn heal(_all: Query<&mut Health>, _dying: Members<Dying>) {}

fn main() {}
