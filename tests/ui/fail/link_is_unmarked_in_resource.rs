use ecs_core::prelude::*;

#[derive(Resource)]
struct Names(std::collections::HashMap<String, Entity>);

fn main() {}
