use ecs_core::prelude::*;

struct Everyone;

impl QueryData for Everyone {
    type Fetch = Entity;
}

fn main() {}
