use ecs_core::prelude::*;

#[derive(Component)]
struct Player;

type Marks = (Entity, Has<Player>);

#[derive(QueryData)]
struct Marked {
    marks: Marks,
}

fn main() {}
