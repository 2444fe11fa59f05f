use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Resource)]
struct Score;

#[system(parallel)]
fn count(_position: &Position, _score: ResMut<Score>) {}

fn main() {}
