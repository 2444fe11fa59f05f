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

#[test]
fn a_read_between_a_write_and_an_insert_changes_no_order_of_events() {
    #[derive(Component)]
    struct Follows(#[entity_link] Option<Entity>);
    #[derive(Resource)]
    struct Heard(#[entity_link] Vec<Entity>);

    #[observer]
    fn all_follow(event: &OnLink<Follows>, mut all: Query<&mut Follows>, mut heard: ResMut<Heard>) {
        heard.0.push(event.source);
        all.for_each(|follows| follows.0 = Some(heard.0[0]));
    }

    for is_read in [false, true] {
        let mut world = World::new();
        let [first, second, third] = [(); 3].map(|()| world.spawn(Follows(None)));
        world.insert_resource(Heard(Vec::new()));
        world.observe::<all_follow>();

        world.get_mut::<Follows>(third).unwrap().0 = None;
        if is_read {
            assert_eq!(world.sources::<Follows>(first).count(), 0);
        }
        world.insert(third, Follows(None)).unwrap();
        world.get_mut::<Follows>(first).unwrap().0 = Some(first);
        world.update().unwrap();
        assert_eq!(world.resource::<Heard>().unwrap().0, [first, second, third]);
    }
}
