use ecs_core::prelude::*;

#[derive(Component)]
struct Name;

#[system]
fn rename(_set: ParamSet<(Query<&mut Name>, Query<&Name>)>, _names: Query<&Name>) {}

fn main() {}
