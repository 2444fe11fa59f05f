use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[system]
fn build(mut deferred: Deferred) {
    deferred.spawn(Lift);
}

fn main() {}
