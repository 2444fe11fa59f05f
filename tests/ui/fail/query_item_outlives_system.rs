use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

#[system]
fn keep(name: &Name, mut kept: Local<Vec<&'static Name>>) {
    kept.push(name);
}

fn main() {}
