use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use ecs_core::Systems;
use ecs_core::prelude::*;

use crate::support::*;

const LONG: Duration = Duration::from_millis(3);

/// Lets systems see each other without the schedule knowing.
#[derive(Resource, Default)]
struct Spy {
    arrived: AtomicUsize,
    inside: AtomicUsize,
    threads: Mutex<Vec<ThreadId>>,
}

impl Spy {
    fn note_thread(&self) {
        self.threads.lock().unwrap().push(thread::current().id());
    }

    /// Waits until another system is here too, and then stays long enough to be worth a thread.
    fn meet(&self) -> Result<(), &'static str> {
        let (goal, started) = (self.arrived.fetch_add(1, SeqCst) / 2 * 2 + 2, Instant::now());
        while self.arrived.load(SeqCst) < goal {
            if started.elapsed() > Duration::from_secs(20) {
                return Err("nobody came");
            }
            thread::yield_now();
        }
        thread::sleep(LONG);
        Ok(())
    }

    fn stay_alone(&self) -> Result<(), &'static str> {
        let others = self.inside.fetch_add(1, SeqCst);
        thread::sleep(LONG);
        self.inside.fetch_sub(1, SeqCst);
        if others == 0 { Ok(()) } else { Err("overlapped") }
    }
}

fn spied<S: Systems>(threads: usize) -> (World, Schedule) {
    let mut world = logging_world();
    world.insert_resource(Spy::default());
    let schedule = Schedule::builder().with::<S>().threads(threads).build(&mut world).unwrap();
    (world, schedule)
}

fn run(frames: usize, (world, schedule): &mut (World, Schedule)) -> Result<(), Error> {
    (0..frames).try_for_each(|_| schedule.run(world, FRAME))
}

fn threads_seen(world: &World) -> Vec<ThreadId> {
    world.resource::<Spy>().unwrap().threads.lock().unwrap().clone()
}

#[system]
fn meet<F: QueryFilter>(_: Query<&mut A, F>, _: Deferred, spy: Res<Spy>) -> Result<(), &'static str> {
    spy.meet()
}

#[test]
fn systems_that_do_not_conflict_run_side_by_side() {
    assert_eq!(run(5, &mut spied::<(meet<With<B>>, meet<Without<B>>)>(2)), Ok(()));
}

#[test]
fn systems_that_conflict_never_overlap() {
    #[system]
    fn with<P: QueryFilter>(_: Query<&mut A, P>, spy: Res<Spy>) -> Result<(), &'static str> {
        spy.stay_alone()
    }
    fn any_a(_: Query<&A>) -> bool {
        true
    }
    #[system(run_if = any_a)]
    fn conditional(spy: Res<Spy>) -> Result<(), &'static str> {
        spy.stay_alone()
    }
    #[system]
    fn ids<const N: u8>(_: Commands, spy: Res<Spy>) -> Result<(), &'static str> {
        spy.stay_alone()
    }
    #[system(after = with<()>)]
    fn ordered(spy: Res<Spy>) -> Result<(), &'static str> {
        spy.stay_alone()
    }
    #[system]
    fn whole(world: &World) -> Result<(), &'static str> {
        world.resource::<Spy>().unwrap().stay_alone()
    }
    #[system]
    fn bystander() {
        thread::sleep(LONG);
    }
    let pairs = [
        spied::<(with<With<B>>, with<With<Marker>>, bystander)>,
        spied::<(with<Or<(With<B>, With<Marker>)>>, with<Without<B>>, bystander)>,
        spied::<(with<()>, conditional, bystander)>,
        spied::<(with<()>, ordered, bystander)>,
        spied::<(with<()>, whole, bystander)>,
        spied::<(ids<0>, ids<1>, bystander)>,
    ];
    for pair in pairs {
        assert_eq!(run(5, &mut pair(4)), Ok(()));
    }
}

#[test]
fn systems_that_grow_long_come_to_overlap() {
    #[system]
    fn grow<const N: u8>(time: Res<Time>, spy: Res<Spy>) {
        if time.frame() > 5 {
            spy.note_thread();
            thread::sleep(LONG);
        }
    }
    let mut game = spied::<(grow<0>, grow<1>)>(2);
    run(40, &mut game).unwrap();
    assert!(threads_seen(&game.0).iter().any(|&id| id != thread::current().id()));
}

#[test]
fn small_work_stays_on_the_calling_thread() {
    #[system]
    fn tiny<const N: u8>(spy: Res<Spy>) {
        spy.note_thread();
    }
    #[system(parallel)]
    fn tiny_loop(_: &A, spy: Res<Spy>) {
        spy.note_thread();
    }
    let mut game = spied::<(tiny<0>, tiny<1>, tiny<2>, tiny_loop)>(2);
    game.0.spawn_batch((0..8).map(A));
    run(500, &mut game).unwrap();
    // A busy machine can make a few frames look long.
    let seen = threads_seen(&game.0);
    assert!(seen.iter().filter(|&&id| id != thread::current().id()).count() < seen.len() / 20);
}

#[test]
fn a_main_thread_system_runs_on_the_caller_beside_others() {
    #[system(main_thread)]
    fn pinned(spy: Res<Spy>) -> Result<(), &'static str> {
        spy.note_thread();
        spy.meet()
    }
    let mut game = spied::<(meet<()>, pinned)>(2);
    run(5, &mut game).unwrap();
    assert_eq!(threads_seen(&game.0), [thread::current().id(); 5]);
}

#[test]
fn a_parallel_loop_runs_on_as_many_threads_at_once_as_the_schedule_has() {
    static INSIDE: AtomicUsize = AtomicUsize::new(0);
    static MOST: AtomicUsize = AtomicUsize::new(0);
    #[system(parallel)]
    fn slow(_: &A, spy: Res<Spy>) {
        spy.note_thread();
        MOST.fetch_max(INSIDE.fetch_add(1, SeqCst) + 1, SeqCst);
        thread::sleep(LONG);
        INSIDE.fetch_sub(1, SeqCst);
    }
    for threads in [1, 2] {
        let mut game = spied::<slow>(threads);
        game.0.spawn_batch((0..60).map(A));
        run(1, &mut game).unwrap();
        let seen = threads_seen(&game.0);
        assert_eq!((seen.len(), MOST.swap(0, SeqCst)), (60, threads));
        assert_eq!(seen.iter().all(|&id| id == thread::current().id()), threads == 1);
    }
}

#[test]
fn a_panic_on_any_thread_reaches_the_caller_and_the_schedule_survives() {
    #[system]
    fn crash<const N: u8>(spy: Res<Spy>, time: Res<Time>) {
        spy.meet().unwrap();
        assert!(time.frame() != 2, "crash");
    }
    #[system(parallel, stage = Last)]
    fn crash_in_loop(a: &A, time: Res<Time>) {
        thread::sleep(LONG / 10);
        assert!(time.frame() != 3 || a.0 < 20, "crash in loop");
    }
    let mut game = spied::<(crash<0>, crash<1>, crash_in_loop)>(2);
    game.0.spawn_batch((0..40).map(A));
    run(1, &mut game).unwrap();
    assert_eq!(panic_of(|| run(1, &mut game)), "crash");
    assert_eq!(panic_of(|| run(1, &mut game)), "crash in loop");
    assert_eq!(run(1, &mut game), Ok(()));
}

#[test]
fn ids_order_and_failures_are_the_same_on_any_number_of_threads() {
    #[system(parallel)]
    fn churn(entity: Entity, a: &mut A, mut deferred: Deferred) -> Result<(), i32> {
        a.0 = (0..20).fold(a.0, |n, _| n.wrapping_mul(1_103_515_245).wrapping_add(12_345));
        match (a.0 >> 8) & 255 {
            0..8 => deferred.despawn(entity),
            8..16 => _ = deferred.spawn(A(a.0 ^ 1)),
            16..20 => _ = deferred.insert(entity, B(a.0)),
            20 => deferred.insert(entity, Lift).on_error(move |_, world| _ = world.insert(entity, Marker)),
            21 => return Err(a.0),
            _ => {}
        }
        Ok(())
    }
    #[system(rate = 250)]
    fn bud(entity: Entity, b: &mut B, mut commands: Commands) {
        b.0 = b.0.wrapping_add(entity.slot() as i32);
        if b.0 % 16 == 0 {
            let child = commands.spawn(A(b.0));
            commands.insert(entity, Slot(child.to_bits()));
        }
    }
    let history = |threads| {
        let (mut world, mut schedule) = spied::<(churn, bud)>(threads);
        world.spawn_batch((0..8_000).map(A));
        let failures: Vec<_> = (0..12).map(|_| schedule.run(&mut world, FRAME).unwrap_err()).collect();
        let rows: Vec<_> = world.query::<(Entity, &A, Option<&B>, Option<&Slot<u64>>, Has<Marker>)>().iter().collect();
        format!("{failures:?} {rows:?}")
    };
    let alone = history(1);
    assert!(alone.contains("Slot(") && alone.contains("true"));
    assert!(history(2) == alone && history(8) == alone);
}

#[test]
fn a_panic_in_a_parallel_loop_keeps_the_commands_before_it() {
    #[system(parallel)]
    fn breed(a: &A, mut deferred: Deferred) {
        assert!(a.0 != 5, "five");
        deferred.spawn(Marker);
    }
    let mut game = spied::<breed>(1);
    game.0.spawn_batch((0..10).map(A));
    assert_eq!((panic_of(|| run(1, &mut game)), game.0.len()), ("five".into(), 15));
}

#[test]
fn a_thread_that_waits_for_its_loop_starts_no_other_system() {
    thread_local!(static INSIDE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    #[system]
    fn looping<const N: u8>(mut all: Query<&A>) {
        assert!(!INSIDE.replace(true), "one system ran on top of another");
        all.par_for_each(|_| thread::sleep(LONG / 60));
        INSIDE.set(false);
    }
    #[system(after = looping<N>)]
    fn later<const N: u8, const K: u8>(all: Query<&A>) {
        looping::<N>(all);
    }
    let mut game =
        spied::<(looping<0>, looping<1>, later<0, 0>, later<0, 1>, later<1, 0>, later<1, 1>, later<1, 2>)>(4);
    game.0.spawn_batch((0..12).map(A));
    assert_eq!(run(200, &mut game), Ok(()));
}
