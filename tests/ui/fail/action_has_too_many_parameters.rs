use ecs_core::prelude::*;

#[derive(Component)]
struct Player;

#[behaviour]
impl Player {
    #[action]
    #[rustfmt::skip]
    fn jump(
        &self,
        _: Entity, _: Entity, _: Entity, _: Entity, _: Entity, _: Entity, _: Entity, _: Entity,
        _: Entity, _: Entity, _: Entity, _: Entity, _: Entity, _: Entity, _: Entity, _: Entity,
    ) {}
}

fn main() {}
