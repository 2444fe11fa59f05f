//! A system's loop that writes a component is noticed if it changes a link there.

use LinkChange::{Changed, Established, Killed};
use ecs_core::prelude::*;

use crate::support::*;

#[derive(Component)]
struct Sentry {
    #[entity_link]
    target: Option<Entity>,
    timer: u32,
}

#[derive(Resource)]
struct Intruder(#[entity_link] Option<Entity>);

impl Sentry {
    fn tick(&mut self, intruder: &Intruder) {
        self.timer = self.timer.checked_sub(1).expect("run down");
        if self.timer == 0 {
            self.target = intruder.0;
        }
    }
}

#[system]
fn keep_watch(sentry: &mut Sentry, intruder: Res<Intruder>) {
    sentry.tick(&intruder);
}

#[system(parallel)]
fn keep_watch_in_parallel(sentry: Option<&mut Sentry>, intruder: Res<Intruder>) {
    if let Some(sentry) = sentry {
        sentry.tick(&intruder);
    }
}

/// A world with an old target, a new one, and a sentry on the old for each timer.
fn guarded(timers: impl IntoIterator<Item = u32>) -> (World, [Entity; 2], Vec<Entity>) {
    let mut world = World::new();
    let [old, new] = [(); 2].map(|()| world.spawn(()));
    world.insert_resource(Intruder(Some(new)));
    let sentries = timers.into_iter().map(|timer| world.spawn(Sentry { target: Some(old), timer })).collect();
    (world, [old, new], sentries)
}

#[test]
fn a_link_that_changes_beside_a_timer_is_noticed() {
    for run in [World::run_system::<keep_watch>, World::run_system::<keep_watch_in_parallel>] {
        let (mut world, [old, new], sentries) = guarded((0..200).map(|n| if n == 70 || n == 199 { 2 } else { 9 }));
        world.disable::<Sentry>(sentries[69]).unwrap();
        let events = Recorder::new(&mut world, |event: &OnLink<Sentry>, _| (event.source, event.change));
        run(&mut world).unwrap();
        assert_eq!(events.take(), []);
        run(&mut world).unwrap();
        let turned = [sentries[70], sentries[199]];
        assert_eq!(events.take(), turned.map(|sentry| (sentry, Changed { old, new })));
        assert_eq!(world.sources::<Sentry>(new).collect::<Vec<_>>(), turned);
        assert_eq!(world.sources::<Sentry>(old).count(), 198);
    }
}

#[test]
fn a_family_sees_the_timer_while_the_link_stays() {
    let (mut world, _, sentries) = guarded([5, 3, 5]);
    let nearly = world.add_family(Matcher::new().filter(|sentry: &Sentry| sentry.timer == 2));
    world.run_system::<keep_watch>().unwrap();
    assert_eq!(world.members_of(nearly).collect::<Vec<_>>(), [sentries[1]]);
}

#[test]
fn a_link_that_changed_before_a_panic_is_noticed() {
    let (mut world, [old, new], sentries) = guarded([5, 1, 0, 1]);
    assert_eq!(panic_of(|| world.run_system::<keep_watch>()), "run down");
    assert_eq!(world.sources::<Sentry>(new).collect::<Vec<_>>(), [sentries[1]]);
    world.despawn(new).unwrap();
    let targets: Vec<_> = world.query::<&Sentry>().iter().map(|sentry| sentry.target).collect();
    assert_eq!(targets, [Some(old), None, Some(old), Some(old)]);
}

#[test]
fn a_link_that_changed_in_the_call_that_panicked_is_noticed() {
    #[system]
    fn desert(sentry: &mut Sentry) {
        sentry.target = None;
        panic!("deserted");
    }
    let (mut world, [old, _], sentries) = guarded([1, 1]);
    let events = Recorder::new(&mut world, |event: &OnLink<Sentry>, _| (event.source, event.change));
    assert_eq!(panic_of(|| world.run_system::<desert>()), "deserted");
    assert_eq!(events.take(), [(sentries[0], Killed { target: old })]);
}

/// It claims to name at most one entity.
struct Understated(Vec<Entity>);

impl EntityLinks for Understated {
    const SINGLE: bool = true;

    fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
        self.0.for_each_link(visit);
    }

    fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        self.0.update_links(update)
    }
}

#[derive(Component)]
struct Suitors(#[entity_link] Understated);

#[test]
fn a_single_field_that_comes_to_name_two_is_noticed() {
    #[system]
    fn add_self(entity: Entity, suitors: &mut Suitors) {
        suitors.0.0.push(entity);
    }
    // Each of several as the old target, since the first entity of a world has the plainest bits.
    for old in (0..3).rev() {
        let mut world = World::new();
        let old = [(); 3].map(|()| world.spawn(()))[old];
        let holder = world.spawn(Suitors(Understated(vec![old])));
        let events = Recorder::new(&mut world, |event: &OnLink<Suitors>, _| event.change);
        world.run_system::<add_self>().unwrap();
        assert_eq!(events.take(), [Established { target: holder }], "beside {old}");
    }
}

#[test]
fn a_single_field_that_named_two_and_is_emptied_is_noticed() {
    #[system]
    fn dismiss(suitors: &mut Suitors) {
        suitors.0.0.clear();
    }
    let mut world = World::new();
    let [a, b] = [(); 2].map(|()| world.spawn(()));
    world.spawn(Suitors(Understated(vec![a, b])));
    world.run_system::<dismiss>().unwrap();
    assert_eq!([a, b].map(|target| world.sources::<Suitors>(target).count()), [0, 0]);
}

#[test]
fn a_behaviour_with_a_link_that_takes_what_it_does_not_require_panics_once() {
    #[derive(Component)]
    #[required(Slot<u8>)]
    struct Homing(#[entity_link] Option<Entity>);

    #[behaviour]
    impl Homing {
        fn on_update(&mut self, _: &Slot<u16>) {}
    }
    let mut world = World::new();
    world.try_spawn((Homing(None), Slot(0_u8))).unwrap();
    let mut frames = schedule::<Homing>(&mut world);
    assert!(panic_of(|| frames.run(&mut world, FRAME)).contains("add it to `#[required]`"));
}
