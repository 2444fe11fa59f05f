use ecs_core::prelude::*;

fn main() {
    let count = std::cell::Cell::new(0_u32);
    World::new().query::<Entity>().par_for_each(|_| count.set(count.get() + 1));
}
