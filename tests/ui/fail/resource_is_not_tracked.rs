use ecs_core::prelude::*;

#[derive(Resource)]
struct Volume(u8);

#[system]
fn mix(volume: Res<Volume>) {
    _ = volume.is_changed();
}

fn main() {}
