//! `snapshot` and `restore`, and what a load has in common with them.

use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::time::Duration;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;
use crate::templates::Fragile;

/// Keeps a world in one of the ways that there are, and gives the way to bring it back.
pub fn keep(world: &World, way: usize) -> Box<dyn Fn(&mut World)> {
    let Some(&format) = [Format::Json, Format::Ron, Format::Binary].get(way % 4) else {
        let snapshot = world.snapshot().unwrap();
        return Box::new(move |world| world.restore(&snapshot).unwrap());
    };
    let mut bytes = Vec::new();
    world.save(&mut bytes, format).unwrap();
    Box::new(move |world| world.load(&bytes[..], format).unwrap())
}

const WAYS: std::ops::Range<usize> = 0..4;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(tracked)]
struct Heat(i32);

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Chosen(#[entity_link] Option<Entity>);

#[derive(Event, Clone)]
struct Ping(u32);

#[derive(State, Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Phase {
    Calm,
    Storm,
}

#[derive(Component, Debug, Default, PartialEq)]
#[component(transient)]
struct Sprite(u32);

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Sprite = default)]
struct Drawn;

#[derive(Component, Debug, PartialEq)]
#[component(transient)]
#[required(B)]
struct Halo(#[entity_link(on_dead = despawn)] Entity);

#[test]
fn tables_that_came_later_are_forgotten_and_queries_follow() {
    #[system(manual)]
    fn list(a: &A, mut log: ResMut<Log>) {
        log.add(a.0);
    }
    for way in WAYS {
        let mut world = logging_world();
        let mut schedule = schedule::<list>(&mut world);
        let emptied = world.spawn((A(0), Heat(0)));
        world.despawn(emptied).unwrap();
        let back = keep(&world, way);
        world.spawn((A(0), B(0)));
        world.spawn((A(0), Marker));
        schedule.run(&mut world, FRAME).unwrap();
        back(&mut world);
        let spawned = [world.spawn((A(2), Marker)), world.spawn((A(3), B(0))), world.spawn((A(1), Heat(0)))];
        take_log(&mut world);
        schedule.run(&mut world, FRAME).unwrap();
        assert_eq!(
            (take_log(&mut world), all_a(&world), spawned[0].to_string()),
            ("1 2 3".into(), vec![1, 2, 3], "0v2".into())
        );
    }
}

#[test]
fn resources_removals_and_the_next_state_come_back() {
    for way in WAYS {
        let mut world = World::new();
        let [doomed, stripped] = [world.spawn(A(1)), world.spawn((A(2), B(2), DespawnOnExit(Phase::Storm)))];
        world.insert_resource(Chosen(Some(doomed)));
        world.insert_resource(Phase::Calm);
        world.set_state(Phase::Storm);
        world.despawn_later(doomed);
        world.remove_later::<B>(stripped);
        let back = keep(&world, way);
        world.update().unwrap();
        world.set_state(Phase::Calm);
        world.remove_resource::<Chosen>();

        for world in [&mut world, &mut World::new()] {
            back(world);
            assert_eq!((world.resource(), world.resource()), (Some(&Chosen(Some(doomed))), Some(&Phase::Calm)));
            world.update().unwrap();
            assert_eq!((world.resource(), world.resource()), (Some(&Chosen(None)), Some(&Phase::Storm)));
            assert_eq!((world.len(), world.has::<B>(stripped)), (1, false));
        }
        keep(&World::new(), way)(&mut world);
        assert!(world.is_empty() && world.resource::<Chosen>().is_none());
    }
}

#[system(manual, stage = Startup)]
fn begin(mut log: ResMut<Log>) {
    log.add("begin");
}

#[system(manual, rate = 40)]
fn notice(changed: Query<&Heat, Changed<Heat>>, time: Res<Time>, mut log: ResMut<Log>) {
    log.add(format!("{}:{:?}", time.frame(), changed.iter().map(|heat| heat.0).collect::<Vec<_>>()));
}

#[test]
fn clocks_and_change_marks_come_back_whenever_the_schedule_is_built() {
    let frames = |world: &mut World, schedule: &mut Schedule, count| {
        (0..count).for_each(|_| schedule.run(world, FRAME).unwrap());
        take_log(world)
    };
    for way in WAYS {
        let mut world = logging_world();
        let mut own = schedule::<(begin, notice)>(&mut world);
        let heated = [world.spawn(Heat(1)), world.spawn(Heat(2))][1];
        let start = keep(&world, way);
        assert_eq!(frames(&mut world, &mut own, 4), "begin 1:[1, 2]");
        world.get_mut::<Heat>(heated).unwrap().0 = 3;
        let back = keep(&world, way);
        assert_eq!(frames(&mut world, &mut own, 4), "2:[3] 3:[]");

        back(&mut world);
        assert_eq!(
            (world.resource::<Time>().unwrap().elapsed(), frames(&mut world, &mut own, 4)),
            (Duration::from_millis(40), "2:[3] 3:[]".into())
        );
        let mut other = logging_world();
        back(&mut other);
        let mut late = schedule::<(begin, notice)>(&mut other);
        assert_eq!(frames(&mut other, &mut late, 4), "2:[3] 3:[]");
        start(&mut world);
        assert_eq!(frames(&mut world, &mut own, 4), "begin 1:[1, 2]");
    }
}

#[test]
fn a_snapshot_holds_unread_events_and_a_save_does_not() {
    #[system(manual, rate = 50)]
    fn hear(mut pings: EventReader<Ping>, mut log: ResMut<Log>) {
        pings.read().for_each(|ping| log.add(ping.0));
    }
    for (way, read, observed) in [(3, "1 2 4", vec![2, 4]), (0, "4", vec![4])] {
        let mut world = logging_world();
        let (mut schedule, pings) = (schedule::<hear>(&mut world), Recorder::new(&mut world, |ping: &Ping, _| ping.0));
        world.send(Ping(1));
        schedule.run(&mut world, FRAME).unwrap();
        world.send(Ping(2));
        let back = keep(&world, way);
        schedule.run(&mut world, FRAME).unwrap();
        world.send(Ping(3));
        back(&mut world);
        take_log(&mut world);
        pings.take();
        world.send(Ping(4));
        schedule.run(&mut world, FRAME).unwrap();
        assert_eq!((&*take_log(&mut world), pings.take()), (read, observed));
    }
}

#[test]
fn only_on_restore_is_fired_and_derived_state_is_there_by_then() {
    for way in WAYS {
        let mut world = World::new();
        let parent = world.spawn(StableId(7));
        let children =
            [world.spawn((ChildOf(parent), A(1))), world.spawn(ChildOf(parent)), world.spawn((ChildOf(parent), A(2)))];
        let (family, back) = (world.add_family(Matcher::new().filter(|a: &A| a.0 > 1)), keep(&world, way));
        world.clear();
        let events = Recorder::new(&mut world, move |_: &OnRestore, world| {
            assert!(world.sources::<ChildOf>(parent).eq(children) && world.members_of(family).eq([children[2]]));
            world.find(&StableId(7))
        });
        events.add(&mut world, |_: &OnAnyAdd, _| None);
        events.add(&mut world, |_: &OnLink<ChildOf>, _| None);
        back(&mut world);
        world.update().unwrap();
        assert_eq!(events.take(), [Some(parent)]);
    }
}

#[test]
fn a_transient_component_stays_where_it_can_and_is_refilled_where_it_must() {
    let mut world = World::new();
    let [stays, dies, bare, gains] = [(); 4].map(|()| world.spawn(A(0)));
    [stays, dies].into_iter().for_each(|entity| world.insert(entity, (Drawn, Sprite(1), Heat(0))).unwrap());
    world.insert(bare, Sprite(1)).unwrap();
    let (snapshot, saved, sum) = (world.snapshot().unwrap(), keep(&world, 2), world.checksum().unwrap());
    world.insert(stays, Sprite(2)).unwrap();
    world.disable::<Sprite>(stays).unwrap();
    world.insert(gains, Sprite(3)).unwrap();
    [dies, bare].into_iter().for_each(|entity| world.despawn(entity).unwrap());

    let sprites =
        |world: &World| [stays, dies, bare, gains].map(|entity| world.get::<Sprite>(entity).map(|sprite| sprite.0));
    world.restore(&snapshot).unwrap();
    assert_eq!(
        (sprites(&world), world.is_enabled::<Sprite>(stays), world.checksum()),
        ([Some(2), Some(0), None, Some(3)], false, Ok(sum))
    );
    saved(&mut world);
    assert_eq!((sprites(&world), world.checksum()), ([Some(0), Some(0), None, None], Ok(sum)));
}

#[test]
fn a_transient_component_goes_if_it_would_break_a_rule_or_dangle() {
    let mut world = World::new();
    let [whole, lacking, dangling] = [world.spawn(B(0)), world.spawn(()), world.spawn(B(0))];
    let snapshot = world.snapshot().unwrap();
    let later = world.spawn(());
    for (entity, target) in [(whole, lacking), (lacking, whole), (dangling, later)] {
        world.insert(entity, (Halo(target), B(1))).unwrap();
    }
    world.restore(&snapshot).unwrap();
    assert_eq!([whole, lacking, dangling].map(|entity| names(&world, entity)), [vec!["B", "Halo"], vec![], vec!["B"]]);
    assert!(world.sources::<Halo>(lacking).eq([whole]));
}

#[test]
fn a_transient_component_goes_if_it_cannot_be_indexed_again() {
    static BROKEN: AtomicIsize = AtomicIsize::new(0);

    #[derive(Component, Clone, PartialEq, Eq)]
    #[component(transient, unique)]
    struct Socket(isize);

    impl std::hash::Hash for Socket {
        fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
            assert!(self.0 != BROKEN.load(Relaxed), "no hash");
            state.write_isize(self.0);
        }
    }

    let mut world = World::new();
    let [first, second] = [1, 2].map(|number| world.spawn((A(0), Socket(number))));
    let snapshot = world.snapshot().unwrap();
    BROKEN.store(1, Relaxed);
    assert_eq!(panic_of(|| world.restore(&snapshot)), "no hash");
    BROKEN.store(0, Relaxed);
    assert_eq!([first, second].map(|entity| names(&world, entity)), [vec!["A"], vec!["A", "Socket"]]);
    assert_eq!([1, 2].map(|number| world.find(&Socket(number))), [None, Some(second)]);
}

#[test]
fn a_transient_component_that_is_required_needs_a_default() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[required(Sprite)]
    struct Painted;
    let mut world = World::new();
    let painted = world.spawn((Painted, Sprite(1)));
    let snapshot = world.snapshot().unwrap();
    world.restore(&snapshot).unwrap();
    assert_error(world.save(Vec::new(), Format::Json), "`#[required(Sprite = default)]`");
    world.despawn(painted).unwrap();
    assert_error(world.restore(&snapshot), "`Painted` requires `Sprite`, which is transient");
    assert!(world.is_empty());
}

#[test]
fn a_transient_handler_is_told_of_the_swap_and_another_is_restored() {
    #[derive(Resource, Default)]
    #[resource(transient)]
    struct Mirror(Vec<String>);
    #[handler(listens(A), manual)]
    impl Mirror {
        fn register(&mut self, event: &OnAnyAdd, values: Query<&A>) {
            self.0.push(format!("+{}", values.get(event.entity).unwrap().0));
        }
        fn unregister(&mut self, event: &OnAnyRemove, values: Query<&A>, mut commands: Commands) {
            self.0.push(format!("-{}", values.get(event.entity).unwrap().0));
            commands.spawn(B(0));
        }
    }
    #[derive(Resource, Clone, Serialize, Deserialize)]
    struct Census(u32);
    #[handler(listens(A), manual)]
    impl Census {
        fn register(&mut self, _: &OnAnyAdd) {
            self.0 += 1;
        }
    }
    for way in WAYS {
        let mut world = World::new();
        world.insert_resource(Mirror::default());
        world.insert_resource(Census(0));
        schedule::<(Mirror, Census)>(&mut world);
        world.spawn(A(1));
        let back = keep(&world, way);
        world.spawn(A(2));
        back(&mut world);
        assert_eq!(world.resource::<Mirror>().unwrap().0.join(" "), "+1 +2 -1 -2 +1");
        assert_eq!((world.resource::<Census>().unwrap().0, world.len()), (1, 1));
    }
}

#[test]
fn what_cannot_be_copied_is_named_and_the_old_snapshot_stays() {
    #[derive(Resource)]
    struct Socket;
    #[derive(Event)]
    struct Noise;
    #[derive(Event)]
    #[event(transient)]
    struct Click;
    #[derive(Resource, Event, Clone)]
    struct Generic<T>(T);
    let cases: [(fn(&mut World), _); 5] = [
        (|world| _ = world.spawn(Position(0)), "`Position` needs `#[derive(Clone)]`"),
        (|world| world.insert_resource(Socket), "`Socket` needs `#[derive(Clone)]`"),
        (|world| world.send(Noise), "`Noise` needs `#[derive(Clone)]`"),
        (|world| world.insert_resource(Generic(0_u8)), "register_resource!(Generic<u8>)"),
        (|world| world.send(Generic(0_u8)), "register_event!(Generic<u8>)"),
    ];
    for (spoil, text) in cases {
        let mut world = World::new();
        let gone = world.spawn(Position(0));
        world.remove::<Position>(gone).unwrap();
        world.send(Noise);
        world.update().unwrap();
        world.send(Click);
        let mut snapshot = world.snapshot().unwrap();
        spoil(&mut world);
        assert_error(world.snapshot_into(&mut snapshot), text);
        world.restore(&snapshot).unwrap();
        assert_eq!(world.len(), 1);
    }
}

#[test]
fn a_clone_that_panics_changes_nothing_and_leaks_nothing() {
    for limit in 7..=18 {
        let (living, mut world) = (Arc::new(AtomicIsize::new(6)), World::new());
        let pair = || (Fragile::<0>(living.clone(), limit), Fragile::<1>(living.clone(), limit));
        world.spawn_batch([pair(), pair()]);
        world.spawn((pair(), A(0)));
        let mut snapshot = Snapshot::new();
        if limit <= 12 {
            assert_eq!(panic_of(|| world.snapshot_into(&mut snapshot)), "fragile");
            assert_error(world.restore(&snapshot), "half filled");
        } else {
            world.snapshot_into(&mut snapshot).unwrap();
            world.spawn(());
            assert_eq!(panic_of(|| world.restore(&snapshot)), "fragile");
            assert_eq!(world.len(), 4);
        }
        drop((world, snapshot));
        assert_eq!(living.load(Relaxed), 0);
    }
}

#[test]
fn an_entity_that_was_only_promised_is_dead_afterwards() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Awaits(#[entity_link] Option<Entity>);
    #[system(manual)]
    fn promise(mut awaiting: Query<&mut Awaits>, mut commands: Commands) {
        commands.queue(|world| {
            for way in WAYS {
                let mut other = World::new();
                keep(world, way)(&mut other);
                other.update().unwrap();
                assert_eq!(
                    (other.query::<&Awaits>().single().unwrap().0, other.spawn(()).to_string()),
                    (None, "1v2".into())
                );
            }
        });
        awaiting.single_mut().unwrap().0 = Some(commands.spawn(()));
    }
    let mut world = World::new();
    world.spawn(Awaits(None));
    world.run_system::<promise>().unwrap();
    assert_eq!(world.len(), 2);
}

#[test]
fn a_system_can_restore_in_the_middle_of_a_frame() {
    #[derive(Resource)]
    #[resource(transient)]
    struct Checkpoint(Snapshot);
    #[system(manual)]
    fn rewind(mut commands: Commands) {
        commands.queue(|world| {
            world.resource_scope(|world, kept: &mut Checkpoint| world.restore(&kept.0)).unwrap().unwrap()
        });
    }
    #[system(manual, after = rewind)]
    fn count(a: &mut A) {
        a.0 += 1;
    }
    let mut world = World::new();
    world.spawn((A(0), B(0)));
    let mut schedule = schedule::<(rewind, count)>(&mut world);
    world.insert_resource(Checkpoint(world.snapshot().unwrap()));
    for _ in 0..3 {
        world.spawn(A(7));
        schedule.run(&mut world, FRAME).unwrap();
        assert_eq!(all_a(&world), [1]);
    }
}

#[test]
fn a_restore_during_update_ends_the_old_worlds_removals() {
    let mut world = World::new();
    let doomed = [world.spawn(A(1)), world.spawn(A(2))];
    let snapshot = Arc::new(world.snapshot().unwrap());
    world.on(move |event: &OnDespawn, _, commands| {
        let snapshot = snapshot.clone();
        if event.entity == doomed[0] {
            commands.queue(move |world| world.restore(&snapshot).unwrap());
        }
    });
    doomed.into_iter().for_each(|entity| world.despawn_later(entity));
    world.update().unwrap();
    assert_eq!(all_a(&world), [1, 2]);
}
