use ecs_core::prelude::*;

#[derive(QueryData)]
struct Paired<D> {
    entity: Entity,
    data: D,
}

fn main() {}
