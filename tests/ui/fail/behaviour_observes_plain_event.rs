use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[derive(Event)]
struct Damage;

#[behaviour]
impl Health {
    #[observer]
    fn absorb(&mut self, _event: &Damage) {}
}

fn main() {}
