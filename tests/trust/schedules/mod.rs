//! Random schedules have one result on any number of threads and either CPU path. `SCHEDULES` sets how many.

mod pool;
mod relaunch;
mod verifying;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ecs_core::prelude::*;
use ecs_core::{Config, Ordered, Systems};

use self::pool::*;
use crate::dice::{Dice, setting};

const FRAMES: usize = 6;

/// One system of the pool, behind pointers so that dice can choose it.
#[derive(Clone, Copy)]
struct Entry {
    add: fn(ScheduleBuilder, &mut dyn FnMut(Config) -> Config) -> ScheduleBuilder,
    after: fn(Config) -> Config,
    before: fn(Config) -> Config,
}

fn entry<S: Systems + Ordered>() -> Entry {
    Entry {
        add: |builder, changes| builder.with::<S>().configure::<S>(changes),
        after: Config::after::<S>,
        before: Config::before::<S>,
    }
}

macro_rules! entries {
    ($($system:ident)*) => { [$(entry::<$system>()),*] };
}

fn random_schedule(dice: &mut Dice) -> ScheduleBuilder {
    let pool = entries!(
        travel steer weigh mutate warm glow notice breed hunt retarget flinch count shout hear kindle cull audit inherit
        scorch chase nap tend jostle rank blow drift
    );
    // Constraints follow the stage and a secret rank, so they have no cycle, and often go against the order of adding.
    let mut chosen = Vec::new();
    for entry in pool {
        if !dice.one_in(4) {
            let rank = (dice.pick(&[0, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4]), dice.roll());
            chosen.insert(dice.below(chosen.len() + 1), (entry, rank));
        }
    }
    let mut builder = Schedule::builder();
    for &(entry, rank) in &chosen {
        builder = (entry.add)(builder, &mut |config| {
            let mut config = match rank.0 {
                0 => config.stage(Stage::First),
                1 => config,
                2 => config.custom_stage::<Fixed>(),
                3 => config.custom_stage::<Gated>(),
                _ => config.stage(Stage::Last),
            };
            for (other, its_rank) in chosen.iter().filter(|other| other.1 != rank && dice.one_in(20)) {
                config = if *its_rank < rank { (other.after)(config) } else { (other.before)(config) };
            }
            match dice.below(12) {
                0..4 => config.rate(dice.pick(&[20.0, 33.3, 60.0, 144.0])),
                4 => config.run_if(has_heard_evenly),
                5 => config.main_thread(),
                6 => config.in_any_state([Season::Spring, Season::Winter]),
                _ => config,
            }
        });
    }
    let push = dice.below(9) as f32;
    builder.with_fn("push", move |mut all: Query<&mut Position>| all.for_each(|position| position.0 += push))
}

type Observers = (on_link, on_hot, on_spark, on_struck, on_aim, on_lost_aim);

/// What a frame leaves behind.
#[derive(PartialEq)]
struct Frame {
    checksum: u64,
    rows: Vec<Entity>,
    links: Vec<Entity>,
    outcome: Result<(), Error>,
}

impl Frame {
    fn run(schedule: &mut Schedule, world: &mut World, dice: &mut Dice, is_stepped: bool) -> Self {
        let delta = Duration::from_millis(dice.pick(&[3, 16, 17, 30]));
        // These steps are on one thread whatever the schedule has, so the rest of the frame starts from anywhere.
        let steps = dice.below(12) * usize::from(is_stepped);
        schedule.set_enabled("push", !dice.one_in(4)).unwrap();
        let outcome = if steps == 0 {
            schedule.run(world, delta)
        } else {
            schedule.begin(world, delta).and_then(|mut frame| {
                (0..steps).try_for_each(|_| frame.step(world).map(drop))?;
                frame.finish(world)
            })
        };
        let rows: Vec<_> = world.query::<Entity>().iter().collect();
        let links = rows.iter().flat_map(|&target| world.sources::<Aim>(target)).collect();
        Self { checksum: world.checksum().unwrap(), rows, links, outcome }
    }
}

/// With no number of `threads`, it shares the pool that it is called in.
fn play(seed: u64, threads: Option<usize>) -> (Vec<Frame>, Help) {
    let (mut world, mut dice) = (World::new(), Dice(seed));
    populate(&mut world, &mut dice, 1200);
    let mut builder = random_schedule(&mut dice);
    if !dice.one_in(3) {
        builder = builder.with::<Observers>();
    }
    let mut schedule = threads.into_iter().fold(builder, ScheduleBuilder::threads).build(&mut world).unwrap();
    let frames = (0..FRAMES).map(|_| Frame::run(&mut schedule, &mut world, &mut dice, threads == Some(2)));
    (frames.collect(), world.remove_resource().unwrap())
}

// The CPU path is set for the whole process, so no other test here may set it.
#[test]
fn a_random_schedule_has_one_result_on_any_threads_and_cpu_path() {
    let (mut helped_systems, mut helped_loops) = (false, false);
    // On a busy machine the other threads may not get a turn in so few, so it plays some more until they have.
    let schedules = setting("SCHEDULES").unwrap_or(6);
    for seed in 0..schedules + 20 {
        if seed >= schedules && helped_systems && helped_loops {
            break;
        }
        let mut first = None;
        for (threads, is_baseline) in [1, 2, 8].into_iter().flat_map(|threads| [(threads, true), (threads, false)]) {
            CpuPath::force_baseline(is_baseline);
            assert!(!is_baseline || CpuPath::current() == CpuPath::Baseline);
            let (frames, help) = play(seed, Some(threads));
            helped_systems |= help.with_systems.load(Relaxed);
            helped_loops |= help.with_loops.load(Relaxed);
            let Some(first) = &first else {
                first = Some(frames);
                continue;
            };
            let differing = frames.iter().zip(first).position(|(frame, expected)| frame != expected);
            assert_eq!(differing, None, "a frame of schedule {seed}, on {threads} threads and {}", CpuPath::current());
        }
    }
    assert!(helped_systems && helped_loops, "the work never left the calling thread");
}

#[test]
fn a_random_schedule_has_that_result_in_a_pool_whose_other_threads_wait_for_it() {
    const BUSY: usize = 3;
    for seed in 0..setting("SCHEDULES").unwrap_or(2) {
        let pool = rayon_core::ThreadPoolBuilder::new().num_threads(BUSY + 1).build().unwrap();
        let barrier = std::sync::Barrier::new(BUSY + 1);
        let mut results = pool.broadcast(|worker| {
            barrier.wait();
            let frames = (worker.index() == 0).then(|| std::panic::catch_unwind(|| play(seed, None).0));
            barrier.wait();
            frames
        });
        assert!(results.swap_remove(0).unwrap().unwrap() == play(seed, Some(1)).0, "schedule {seed}");
    }
}
