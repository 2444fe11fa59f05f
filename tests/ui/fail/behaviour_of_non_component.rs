use ecs_core::prelude::*;

struct Lift;

#[behaviour]
impl Lift {
    fn on_update(&mut self) {}
}

fn main() {}
