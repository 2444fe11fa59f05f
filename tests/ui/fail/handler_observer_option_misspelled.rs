use ecs_core::prelude::*;

#[derive(Resource)]
struct Audio;

#[handler]
impl Audio {
    #[observer(feld = 0)]
    fn hear(&self, _event: &OnSpawn) {}
}

fn main() {}
