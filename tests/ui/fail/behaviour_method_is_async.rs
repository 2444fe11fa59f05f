use ecs_core::prelude::*;

#[derive(Component)]
struct Player;

#[behaviour]
impl Player {
    #[action]
    async fn jump(&self) {}
}

fn main() {}
