use ecs_core::prelude::*;

#[system]
#[deprecated = "use `fall`"]
fn sink() {}

fn main() {
    World::new().run_system::<sink>().unwrap();
}
