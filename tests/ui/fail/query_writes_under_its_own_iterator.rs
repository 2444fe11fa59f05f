use ecs_core::prelude::*;

#[derive(Component)]
struct Health(u32);

#[system]
fn heal(mut all: Query<&mut Health>) {
    let first = all.iter().next().unwrap();
    all.for_each(|health| health.0 += first.0);
}

fn main() {}
