use ecs_core::prelude::*;

struct Health;

#[derive(Family)]
#[family(all(Health))]
struct Living;

fn main() {}
