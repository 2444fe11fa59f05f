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

#[test]
fn an_empty_table_with_a_transient_component_changes_no_order_in_a_save() {
    use super::cast::{Glow, Mass, Piece, Wide};
    use super::terms::{Kind, Value};

    let mut world = World::new();
    let gone = world.spawn((Mass(0), Glow::make(&Value::plain(Kind::Glow, 0))));
    world.despawn(gone).unwrap();
    let order = [world.spawn(Wide::default()), world.spawn(Mass(1))];
    for format in [Format::Json, Format::Ron, Format::Binary] {
        let (mut bytes, mut loaded) = (Vec::new(), World::new());
        world.save(&mut bytes, format).unwrap();
        loaded.load(&bytes[..], format).unwrap();
        assert_eq!(loaded.query::<Entity>().iter().collect::<Vec<_>>(), order);
    }
}

#[test]
fn a_restore_changes_no_order_of_events_that_observers_cause_by_writes() {
    #[derive(Component, Clone)]
    struct Follows(#[entity_link] Option<Entity>, #[entity_link(policy = check_source)] Option<Entity>);
    #[derive(Resource, Clone)]
    struct Heard(#[entity_link] Vec<Entity>);

    #[observer]
    fn all_follow(event: &OnLink<Follows>, mut all: Query<&mut Follows>, mut heard: ResMut<Heard>) {
        heard.0.push(event.source);
        all.for_each(|follows| follows.0 = Some(heard.0[0]));
    }

    // The last has a `check_source` link that was never announced, or is handed out and left as it is.
    for (last, is_handed_out) in [(Some(Entity::DANGLING), false), (None, true)] {
        let [plain, restored] = [false, true].map(|is_restored| {
            let mut world = World::new();
            let [first, _, third] = [None, None, last].map(|last| world.spawn(Follows(None, last)));
            world.insert_resource(Heard(Vec::new()));
            world.observe::<all_follow>();
            if is_handed_out {
                world.get_mut::<Follows>(third).unwrap().0 = None;
            }
            if is_restored {
                world.restore(&world.snapshot().unwrap()).unwrap();
            }
            world.get_mut::<Follows>(first).unwrap().0 = Some(first);
            world.update().unwrap();
            world.remove_resource::<Heard>().unwrap().0
        });
        assert_eq!(plain, restored, "{last:?}");
    }
}
