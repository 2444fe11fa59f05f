use ecs_core::prelude::*;

#[derive(Component)]
struct Wreck;

#[derive(Component)]
#[excludes(Wreck)]
struct Lift;

#[system(filter = With<Wreck>)]
fn rise(_lift: &Lift) {}

fn main() {}
