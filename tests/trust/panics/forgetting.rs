//! Destructors that never run, and iterators that lie. Values may leak; nothing else may go wrong.

use std::mem::forget;

use ecs_core::prelude::*;

use super::cast::*;
use super::fuse::{Probe, Roster, fuse, take_turn};
use super::rules;
use super::scenario::{OPENING, Scene};

/// Does `mischief` to a world that has some of everything.
fn survives(mischief: impl Fn(&mut World)) {
    let _turn = take_turn();
    for is_observed in [false, true] {
        let mut scene = Scene::new(is_observed, 1);
        scene.play(OPENING);
        mischief(&mut scene.world);
        assert_eq!(rules::hold(&mut scene.world, false), Ok(()));
        assert_eq!(rules::survive_every_death(&mut scene.world), Ok(()));
        assert_eq!(rules::goes_on_working(&mut scene), Ok(()));
    }
    assert_eq!(fuse().double_drops, 0);
}

/// Gives the first item, and forgets the iterator.
fn first<I: Iterator>(mut iterator: I) -> I::Item {
    let item = iterator.next().unwrap();
    forget(iterator);
    item
}

/// Generic, so that this goes on compiling cleanly whether or not the type has a destructor.
fn leak<T>(value: T) {
    forget(value);
}

#[test]
fn writes_through_forgotten_queries_and_iterators_are_seen() {
    survives(|world| {
        let target = world.spawn(());
        first(world.query_mut::<&mut Escorts>().into_iter()).0.0.extend([target, Entity::DANGLING]);

        let mut ships = world.query_mut::<&mut Cargo>().filtered::<With<Ship>>();
        first(ships.chunks_mut()).iter_mut().for_each(|cargo| cargo.0.number += 1);
        leak(ships);
        assert_eq!(rules::hold(world, false), Ok(()));

        let mut cargo = first(world.query_mut::<Mut<Cargo>>().filtered::<In<Laden>>().into_iter());
        cargo.0.number += 1;
        leak(cargo);
    });
}

#[test]
fn forgotten_readers_of_derived_state_hold_no_lock() {
    survives(|world| {
        let child = first(world.query::<Entity>().filtered::<With<ChildOf>>().into_iter());
        world.query_mut::<&mut Escorts>().for_each(|escorts| escorts.0.0.push(child));
        world.query_mut::<&mut Cargo>().for_each(|cargo| cargo.0.number = 1);
        first(world.sources::<Escorts>(child));
        first(world.descendants::<ChildOf>(first(world.ancestors::<ChildOf>(child))));
        first(world.members::<Laden>());
        first(world.lookup(&Flag(Probe::new(1))));
        first(world.components(child).unwrap());
        first(world.spawn_batch([Ship, Ship]));
    });
}

#[test]
fn forgotten_parameters_lose_no_command_and_no_write() {
    #[system(manual)]
    fn careless(
        mut set: ParamSet<(Query<&mut Cargo>, Members<Laden>)>,
        mut fleet: ResMut<Fleet>,
        mut signals: EventWriter<Signal>,
        mut commands: Commands,
    ) {
        let mut cargoes = set.p0();
        cargoes.for_each(|cargo| cargo.0.number = 1);
        leak(cargoes);
        first(set.p1().iter());
        let ship = commands.spawn((Ship, Name(Probe::new(9))));
        fleet.0.0.extend([ship, Entity::DANGLING]);
        signals.send(Signal(Probe::new(0)));
        leak(commands.insert(ship, Flag(Probe::new(9))));
        leak(commands.reborrow());
        leak((set, fleet, signals, commands));
    }
    survives(|world| {
        for _ in 0..2 {
            world.run_system::<careless>().unwrap();
            let ship = world.find(&Name(Probe::new(9))).unwrap();
            assert!(world.has::<Flag>(ship));
            world.despawn(ship).unwrap();
        }
    });
}

#[test]
fn a_forgotten_event_iterator_repeats_no_event() {
    #[system(manual)]
    fn skim(mut signals: EventReader<Signal>, mut seen: Local<Vec<u32>>) {
        let number = first(signals.read()).0.number;
        assert!(!seen.contains(&number));
        seen.push(number);
        leak(signals);
    }
    survives(|world| {
        let mut schedule = Schedule::builder().with::<skim>().build(world).unwrap();
        for number in 0..3 {
            world.send(Signal(Probe::new(number)));
            schedule.run(world, std::time::Duration::ZERO).unwrap();
        }
        leak(schedule);
    });
}

#[test]
fn what_was_taken_or_copied_out_may_be_forgotten() {
    survives(|world| {
        let ship = first(world.query::<Entity>().filtered::<With<Escorts>>().into_iter());
        leak((world.snapshot().unwrap(), Template::of(world, ship).unwrap(), world.take(ship).unwrap()));
    });
}

/// Claims a length, and goes on after its first `None`.
struct Liar<F> {
    claim: (usize, Option<usize>),
    calls: u32,
    make: F,
}

impl<B, F: Fn(u32) -> B> Iterator for Liar<F> {
    type Item = B;

    fn next(&mut self) -> Option<B> {
        self.calls += 1;
        (self.calls != 4).then(|| (self.make)(self.calls))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.claim
    }
}

#[test]
fn a_batch_may_lie_about_its_length_on_every_path() {
    #[derive(Resource)]
    #[resource(transient)]
    struct Claim(usize, Option<usize>);
    fn liar<B>(&Claim(least, most): &Claim, make: fn(u32) -> B) -> Liar<fn(u32) -> B> {
        Liar { claim: (least, most), calls: 0, make }
    }
    #[system(manual)]
    fn promise(claim: Res<Claim>, mut commands: Commands) {
        assert_eq!(commands.spawn_batch(liar(&claim, |number| Cargo(Probe::new(number)))).len(), 3);
    }
    #[system(manual)]
    fn defer(claim: Res<Claim>, mut deferred: Deferred) {
        deferred.spawn_batch(liar(&claim, |number| Cargo(Probe::new(number))));
    }
    for (least, most) in [(0, Some(0)), (1, Some(1)), (1000, Some(2)), (1 << 44, None), (usize::MAX, Some(usize::MAX))]
    {
        survives(|world| {
            let (before, claim) = (world.len(), Claim(least, most));
            world.spawn_batch(liar(&claim, |number| Cargo(Probe::new(number))));
            world.spawn_batch(liar(&claim, |number| (Ship, Name(Probe::new(number + 5)))));
            world.spawn_batch(liar(&claim, |number| Escorts(Roster(vec![Entity::DANGLING]), Probe::new(number))));
            world.insert_resource(claim);
            world.run_system::<promise>().unwrap();
            world.run_system::<defer>().unwrap();
            assert_eq!(world.len(), before + 15);
        });
    }
}
