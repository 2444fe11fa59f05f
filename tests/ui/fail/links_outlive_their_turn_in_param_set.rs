use ecs_core::prelude::*;

#[derive(Component)]
struct Follows(#[entity_link] Option<Entity>);

#[system]
fn scatter(leader: Entity, mut both: ParamSet<(Links<Follows>, Query<&mut Follows>)>) {
    for follower in both.p0().sources(leader) {
        both.p1().get_mut(follower).unwrap().0 = None;
    }
}

fn main() {}
