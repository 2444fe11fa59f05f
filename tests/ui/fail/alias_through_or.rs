use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Ally;

#[system]
fn follow(
    _movers: Query<&mut Position, Or<(With<Player>, With<Ally>)>>,
    _others: Query<&Position, Without<Player>>,
) {
}

fn main() {}
