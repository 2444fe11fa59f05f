//! Writes that have moved an entity into or out of a family, and that no sync has announced yet.

use super::*;

#[derive(Family)]
#[family(filter = |a: &A| a.0 <= 0)]
struct Dying;

mod other {
    use super::*;

    #[derive(Family)]
    #[family(filter = |a: &A| a.0 > 100)]
    pub struct Dying;
}

#[observer(manual)]
fn bury(event: &OnEnter<Dying>, mut commands: Commands) {
    commands.despawn(event.entity);
}

#[observer(manual)]
fn cheer(event: &OnExit<Dying>, mut log: ResMut<Log>) {
    log.add(event.entity);
}

/// One entity has entered `Dying`, one has left it, and one was in it all along.
fn written() -> (World, [Entity; 3]) {
    let mut world = logging_world();
    let entities = [5, 0, 0].map(|points| world.spawn(A(points)));
    world.track_family::<Dying>();
    world.get_mut::<A>(entities[0]).unwrap().0 = 0;
    world.get_mut::<A>(entities[1]).unwrap().0 = 5;
    (world, entities)
}

#[test]
fn an_observer_that_is_built_after_the_load_is_told() {
    for way in WAYS {
        let (world, entities) = written();
        let mut between = Kept::of(&world, way).relaunch();
        between.track_family::<other::Dying>();
        between.update().unwrap();
        let mut world = Kept::of(&between, way).relaunch();
        world.track_family::<other::Dying>();
        assert_eq!(log_of_frame::<(bury, cheer)>(&mut world), "1v1 0v1");
        assert_eq!(entities.map(|entity| world.is_alive(entity)), [false, true, true]);
    }
}

#[test]
fn a_write_that_is_undone_before_the_family_is_tracked_is_not_announced() {
    for way in WAYS {
        let (world, entities) = written();
        let mut world = Kept::of(&world, way).relaunch();
        world.get_mut::<A>(entities[0]).unwrap().0 = 5;
        assert_eq!(log_of_frame::<(bury, cheer)>(&mut world), "1v1");
        assert_eq!(world.len(), 3);
    }
}

#[test]
fn a_run_time_family_is_known_by_what_it_asks_for() {
    let is_dying = |a: &A| a.0 <= 0;
    for way in WAYS {
        let mut world = World::new();
        let entity = world.spawn((A(5), B(0), Marker));
        world.add_family(Matcher::new().all::<(B, Marker)>().filter(is_dying));
        world.get_mut::<A>(entity).unwrap().0 = 0;
        assert!(json(&world).contains(r#""entered": {"all(B, Marker) filter(A)": ["0v1"]}"#));

        let mut world = Kept::of(&world, way).relaunch();
        world.add_family(Matcher::new().filter(is_dying));
        let family = world.add_family(Matcher::new().filter(is_dying).all::<Marker>().all::<B>());
        world.on_enter(family, |event, _, commands| commands.despawn(event.entity)).unwrap();
        world.update().unwrap();
        assert!(world.is_empty());
    }
}
