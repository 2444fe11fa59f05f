use ecs_core::prelude::*;

#[derive(Component)]
#[component(tracked)]
struct Sprite {
    layer: u8,
    pixels: std::rc::Rc<[u8]>,
}

#[system]
fn lift(sprite: &mut Sprite) {
    sprite.layer += 1;
}

fn main() {
    let mut world = World::new();
    let entity = world.spawn(Sprite { layer: 0, pixels: [].into() });
    world.get_mut::<Sprite>(entity);
}
