use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

#[derive(Bundle)]
enum Kit {
    Named(Name),
}

fn main() {}
