use ecs_core::prelude::*;

#[derive(QueryData)]
struct Named<'a> {
    entity: &'a Entity,
}

fn main() {}
