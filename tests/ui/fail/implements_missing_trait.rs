use ecs_core::prelude::*;

trait Tooltip {}

#[derive(Component)]
#[component(implements(Tooltip))]
struct Price(u32);

fn main() {}
