use ecs_core::prelude::*;

fn fall() {}

fn main() {
    Schedule::builder().with::<fall>();
}
