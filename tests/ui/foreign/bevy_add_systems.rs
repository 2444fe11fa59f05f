use ecs_core::prelude::*;

#[system]
fn fall() {}

fn main() {
    Schedule::builder().add_systems(fall);
}
