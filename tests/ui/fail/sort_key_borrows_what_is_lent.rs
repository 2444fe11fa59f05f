use ecs_core::prelude::*;

#[derive(Component)]
struct Name(String);

fn main() {
    World::new().query_mut::<&mut Name>().iter_sorted_by_key_mut(|name| &name.0).count();
}
