//! `#[derive(SystemParam)]`, and tuples of parameters.

use ecs_core::prelude::*;

use crate::support::*;

#[derive(Event, Clone)]
struct Ping(i32);

mod engine {
    use super::*;

    /// Private, as is each field below.
    #[derive(Resource, Default)]
    #[resource(default)]
    struct Scale(i32);

    #[derive(SystemParam)]
    pub struct Totals<'w> {
        scale: Res<'w, Scale>,
        all: Query<'w, &'static A>,
        calls: Local<'w, i32>,
    }

    impl Totals<'_> {
        pub fn next(&mut self) -> i32 {
            *self.calls += 1;
            self.scale.0 + *self.calls * self.all.iter().map(|a| a.0).sum::<i32>()
        }
    }
}
use engine::Totals;

#[derive(SystemParam)]
struct Every<'w, T: Mutable>(Query<'w, &'static mut T>);

#[derive(SystemParam)]
struct Tools<'w> {
    totals: Totals<'w>,
    bs: Every<'w, B>,
    log: ResMut<'w, Log>,
    pings: Inbox<'w, Ping>,
    commands: Commands<'w>,
}

#[test]
fn it_nests_is_generic_and_keeps_its_state() {
    #[system(manual)]
    fn work(mut tools: Tools) {
        tools.bs.0.for_each(|b| b.0 += 1);
        tools.log.add(format!("{}+{}", tools.totals.next(), tools.pings.iter().map(|ping| ping.0).sum::<i32>()));
        tools.commands.spawn(A(1));
    }
    let mut world = logging_world();
    let entity = world.spawn((A(10), B(0)));
    let mut game = schedule::<work>(&mut world);
    world.send(Ping(7));
    (0..2).for_each(|_| game.run(&mut world, FRAME).unwrap());
    assert_eq!((&*take_log(&mut world), world.get(entity)), ("10+7 22+0", Some(&B(2))));
}

#[test]
fn it_may_have_per_entity_data_and_so_may_a_tuple() {
    #[derive(SystemParam)]
    struct Mover<'w> {
        a: &'w mut A,
        b: Option<&'w B>,
        time: Res<'w, Time>,
    }
    #[system(manual, parallel, filter = Without<Marker>)]
    fn by_struct(mover: Mover) {
        mover.a.0 += mover.b.map_or(1, |b| b.0) * mover.time.frame() as i32;
    }
    #[system(manual)]
    fn by_tuple((a, (entity, mut log)): (&A, (Entity, ResMut<Log>)), _: ()) {
        log.add(format!("{entity}={}", a.0));
    }
    let mut world = logging_world();
    world.spawn(A(0));
    world.spawn((A(0), B(5)));
    world.spawn((A(0), Marker));
    assert_eq!(log_of_frame::<(by_struct, by_tuple)>(&mut world), "0v1=1 1v1=5 2v1=0");
}

#[test]
fn it_works_wherever_its_fields_would() {
    #[derive(Resource)]
    struct Absent;
    #[derive(SystemParam)]
    struct Needy<'w>(#[expect(dead_code, reason = "only its absence matters")] Res<'w, Absent>);
    fn has_any(mut totals: Totals) -> bool {
        totals.next() > 0
    }
    #[system(manual, run_if = has_any)]
    fn in_a_set(mut set: ParamSet<(Totals, Every<A>)>, needy: Option<Needy>, mut log: ResMut<Log>) {
        set.p1().0.for_each(|a| a.0 *= 2);
        log.add(format!("set{} {}", set.p0().next(), needy.is_some()));
    }
    #[observer(manual)]
    fn on_a(_: &OnAdd<A>, mut totals: Totals, mut log: ResMut<Log>) {
        log.add(format!("observer{}", totals.next()));
    }
    #[derive(Component)]
    struct Bell;
    #[behaviour(manual)]
    impl Bell {
        fn on_added(&self, mut totals: Totals, mut log: ResMut<Log>) {
            log.add(format!("hook{}", totals.next()));
        }
    }
    let mut world = logging_world();
    assert_eq!(log_of_frame::<(in_a_set, on_a)>(&mut world), "");
    world.spawn((A(3), Bell));
    assert_eq!(log_of_frame::<in_a_set>(&mut world), "hook3 observer3 set6 false");
}

#[test]
fn the_world_names_the_field_in_a_conflict_that_the_compiler_cannot_see() {
    #[derive(SystemParam)]
    struct Two<'w, T: Mutable, U: Mutable> {
        _first: Every<'w, T>,
        _second: Every<'w, U>,
    }
    #[system]
    fn within<T: Mutable, U: Mutable>(_two: Two<T, U>) {}
    #[system]
    fn beside<T: Mutable>(_own: &mut T, _tools: Tools) {}
    #[system]
    fn in_a_set<T: Mutable>(_set: ParamSet<(Two<T, T>,)>) {}
    #[system(parallel)]
    fn shared<T: Mutable>(_own: &mut T, _totals: Totals) {}

    let mut world = logging_world();
    world.run_system::<within<A, B>>().unwrap();
    assert_error(
        world.run_system::<within<A, A>>(),
        "`_two._first.0` writes `A` while `_two._second.0` also borrows it",
    );
    assert_error(world.run_system::<beside<A>>(), "`_own` writes `A` while `_tools.totals.all` also borrows it");
    assert_error(
        world.run_system::<in_a_set<A>>(),
        "`_set._first.0` writes `A` while `_set._second.0` also borrows it",
    );
    assert_error(world.run_system::<shared<B>>(), "`_totals.calls` cannot be shared");
}
