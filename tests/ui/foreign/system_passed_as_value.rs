use ecs_core::prelude::*;

#[system]
fn fall() {}

fn main() {
    Schedule::builder().with(fall);
}
