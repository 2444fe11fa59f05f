use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

fn main() {
    World::new().query_mut::<Via<ChildOf, &mut Health>>();
}
