use ecs_core::prelude::*;

struct Window(*mut u8);

#[derive(Resource)]
struct Screen {
    window: Window,
    on_close: Box<dyn Fn()>,
}

#[system]
fn draw(_screen: Res<Screen>) {}

fn main() {}
