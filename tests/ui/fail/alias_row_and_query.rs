use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

type Everyone<'w> = Query<'w, &'w Position>;

#[system]
fn follow(own: &mut Position, others: Everyone) {
    let _ = (own, others);
}

fn main() {}
