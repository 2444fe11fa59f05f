use ecs_core::prelude::*;

#[derive(Resource)]
struct Audio;

#[handler]
impl Audio {
    #[observer(manual, type_name = Hear, crate = ecs_core)]
    fn hear(&self, _event: &OnSpawn) {}
}

fn main() {}
