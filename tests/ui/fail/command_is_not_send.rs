use ecs_core::prelude::*;

#[system]
fn share(mut commands: Commands) {
    let count = std::rc::Rc::new(0_u32);
    commands.queue(move |_| drop(count));
}

fn main() {}
