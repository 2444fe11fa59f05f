use ecs_core::prelude::*;

#[derive(SystemParam)]
enum Tools<'w> {
    Some(Commands<'w>),
}

fn main() {}
