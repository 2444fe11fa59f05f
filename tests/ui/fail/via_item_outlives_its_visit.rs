use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[system]
fn keep(parent: Via<ChildOf, &mut Health>, mut kept: Local<Vec<&'static mut Health>>) {
    kept.push(parent.into_inner());
}

fn main() {}
