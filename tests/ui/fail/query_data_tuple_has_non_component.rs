use ecs_core::prelude::*;

struct Player;

#[derive(QueryData)]
struct Marked {
    marks: (Entity, Option<Has<Player>>),
}

fn main() {}
