use ecs_core::prelude::*;

#[derive(Resource)]
struct Score;

#[system]
fn count(_old: Res<Score>, _new: ResMut<Score>) {}

fn main() {}
