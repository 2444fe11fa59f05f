//! `#[resource(tracked)]`.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[resource(tracked, default)]
struct Focus {
    zoom: u32,
    #[entity_link]
    on: Option<Entity>,
}

#[system(manual)]
fn watch(focus: Res<Focus>, mut log: ResMut<Log>) {
    log.add(focus.is_changed());
}

fn has_changed(game: &mut Schedule, world: &mut World) -> bool {
    game.run(world, FRAME).unwrap();
    take_log(world).parse().unwrap()
}

#[test]
fn each_way_to_write_it_is_seen_once() {
    #[system(manual)]
    fn zoom(mut focus: ResMut<Focus>) {
        focus.zoom += 1;
    }
    #[system(manual)]
    fn only_look(focus: ResMut<Focus>) {
        assert!(focus.zoom < 100);
    }
    let ways: [(fn(&mut World), _); 7] = [
        (|world| world.run_system::<zoom>().unwrap(), true),
        (|world| world.run_system::<only_look>().unwrap(), false),
        (|world| world.insert_resource(Focus::default()), true),
        (|world| _ = world.resource_mut::<Focus>(), true),
        (|world| _ = world.resource::<Focus>(), false),
        (|world| _ = world.remove_resource::<Focus>(), true),
        (World::clear, true),
    ];
    for (index, (way, is_change)) in ways.into_iter().enumerate() {
        let mut world = logging_world();
        let target = world.spawn(());
        world.insert_resource(Focus { zoom: 0, on: Some(target) });
        let mut game = schedule::<watch>(&mut world);
        assert_eq!([(); 2].map(|()| has_changed(&mut game, &mut world)), [true, false]);
        way(&mut world);
        assert_eq!([(); 2].map(|()| has_changed(&mut game, &mut world)), [is_change, false], "{index}");
    }
}

#[test]
fn the_death_of_a_former_target_is_no_change() {
    let mut world = logging_world();
    let target = world.spawn(());
    world.insert_resource(Focus { zoom: 0, on: Some(target) });
    world.resource_mut::<Focus>().unwrap().on = None;
    let mut game = schedule::<watch>(&mut world);
    assert!(has_changed(&mut game, &mut world));
    world.despawn(target).unwrap();
    assert!(!has_changed(&mut game, &mut world));
}

#[test]
fn a_system_does_not_see_its_own_writes_and_a_condition_can_ask() {
    fn focus_changed(focus: Res<Focus>) -> bool {
        focus.is_changed()
    }
    #[system(manual)]
    fn settle(mut focus: ResMut<Focus>, mut log: ResMut<Log>, time: Res<Time>) {
        if focus.is_changed() || time.frame() == 3 {
            focus.zoom += 1;
            log.add("settle");
        }
    }
    #[system(manual, run_if = focus_changed)]
    fn redraw(time: Res<Time>, mut log: ResMut<Log>) {
        log.add(time.frame());
    }
    let mut world = logging_world();
    let mut game = schedule::<(settle, redraw)>(&mut world);
    (0..5).for_each(|_| game.run(&mut world, FRAME).unwrap());
    assert_eq!(take_log(&mut world), "settle 1 settle 3");
}

#[test]
fn a_snapshot_and_a_save_hold_whether_it_is_news() {
    for is_written in [true, false] {
        let (mut world, mut save) = (logging_world(), Vec::new());
        let mut game = schedule::<watch>(&mut world);
        has_changed(&mut game, &mut world);
        if is_written {
            world.resource_mut::<Focus>().unwrap().zoom = 2;
        }
        let snapshot = world.snapshot().unwrap();
        world.save(&mut save, Format::Ron).unwrap();
        world.insert_resource(Focus::default());
        world.restore(&snapshot).unwrap();
        assert_eq!(has_changed(&mut game, &mut world), is_written);

        let mut world = logging_world();
        world.load(&save[..], Format::Ron).unwrap();
        assert_eq!(has_changed(&mut schedule::<watch>(&mut world), &mut world), is_written);
    }
}

#[test]
fn an_untracked_resource_keeps_a_method_of_that_name() {
    #[derive(Resource)]
    struct Document;
    impl Document {
        fn is_changed(&self) -> &str {
            "its own"
        }
    }
    #[system(manual)]
    fn ask(document: Res<Document>, mut log: ResMut<Log>) {
        log.add(document.is_changed());
    }
    let mut world = logging_world();
    world.insert_resource(Document);
    assert_eq!(log_of_frame::<ask>(&mut world), "its own");
}
