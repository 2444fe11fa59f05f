use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

#[derive(QueryData)]
#[query_data(mutable)]
struct Body<'a> {
    position: &'a mut Position,
}

fn main() {}
