use ecs_core::prelude::*;

#[system]
fn input() {}

#[system(after = [input])]
fn tick() {}

fn main() {}
