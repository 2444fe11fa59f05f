//! What only long runs of the model come upon, cut down to a few calls.

use ecs_core::prelude::*;

use super::cast::Chosen;

#[test]
fn a_despawn_by_a_link_that_is_born_dead_empties_links_that_were_just_written() {
    #[derive(Component)]
    struct Follows(#[entity_link] Option<Entity>);

    let mut world = World::new();
    let [doomed, follower] = [world.spawn(()), world.spawn(Follows(None))];
    world.insert_resource(Chosen(Vec::new()));
    world.resource_mut::<Chosen>().unwrap().0.push(doomed);
    world.get_mut::<Follows>(follower).unwrap().0 = Some(doomed);

    world.insert(doomed, ChildOf(Entity::DANGLING)).unwrap();
    assert!(!world.is_alive(doomed));
    assert_eq!(world.resource::<Chosen>().unwrap().0, []);
    assert_eq!(world.get::<Follows>(follower).unwrap().0, None);
}
