use ecs_core::prelude::*;

#[derive(Component)]
struct Name(String);

#[behaviour]
impl Name {
    #[action]
    fn text(&'static self) -> &'static str {
        &self.0
    }
}

fn main() {}
