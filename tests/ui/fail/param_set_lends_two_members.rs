use ecs_core::prelude::*;

#[derive(Component)]
struct Health(u32);

#[system]
fn heal(mut both: ParamSet<(Query<&Health>, Query<&mut Health>)>) {
    let first = both.p0().iter().next().unwrap();
    both.p1().for_each(|health| health.0 += first.0);
}

fn main() {}
