use ecs_core::prelude::*;

#[derive(Component)]
struct Health;

#[derive(Component, Clone)]
struct Alien;

fn main() {
    let _ = Template::new().with((Alien, Health));
}
