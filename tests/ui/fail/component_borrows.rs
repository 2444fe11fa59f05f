use ecs_core::prelude::*;

#[derive(Component)]
struct Name<'a>(&'a str);

fn main() {}
