use ecs_core::prelude::*;

#[derive(Component, Clone, PartialEq, Eq)]
#[component(index)]
struct Team(u8);

fn main() {}
