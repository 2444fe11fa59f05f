use ecs_core::prelude::*;

#[derive(Component)]
struct Body(f32);

fn main() {
    Schedule::builder().with_fn("push", |_body: Body| {});
}
