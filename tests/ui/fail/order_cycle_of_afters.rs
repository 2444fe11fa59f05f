use ecs_core::prelude::*;

#[system(after = draw)]
fn input() {}

#[system(after = input)]
fn movement() {}

#[system(after = movement)]
fn draw() {}

fn main() {}
