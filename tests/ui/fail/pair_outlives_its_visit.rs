use ecs_core::prelude::*;

#[derive(Component)]
struct Body(f32);

fn main() {
    let (mut world, mut kept) = (World::new(), Vec::new());
    world.query_mut::<&mut Body>().for_each_pair(|a, _| kept.push(a));
}
