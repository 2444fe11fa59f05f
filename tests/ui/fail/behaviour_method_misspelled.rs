use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[behaviour]
impl Lift {
    fn on_updat(&mut self) {}
}

fn main() {
    let mut world = World::new();
    Schedule::builder().with::<Lift>().build(&mut world).unwrap();
}
