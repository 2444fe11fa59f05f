use ecs_core::prelude::*;

#[derive(Event)]
struct Click(std::cell::Cell<bool>);

fn main() {
    World::new().send(Click(false.into()));
}
