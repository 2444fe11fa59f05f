use ecs_core::prelude::*;

#[derive(Family)]
struct Named<'a>(&'a str);

fn main() {}
