use ecs_core::prelude::*;

#[derive(State, Clone, PartialEq)]
struct Scene<'a>(&'a str);

fn main() {}
