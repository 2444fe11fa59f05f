use ecs_core::prelude::*;

fn to_another_thread(_: impl Send) {}

#[system]
fn share(commands: Deferred) {
    to_another_thread(commands);
}

fn main() {}
