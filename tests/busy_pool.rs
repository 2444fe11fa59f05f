//! A frame never waits for rayon's global pool. A binary of its own, since it blocks that pool.

use std::sync::{Arc, Barrier, mpsc};
use std::time::Duration;

use ecs_core::prelude::*;

#[derive(Component)]
struct Left(u32);

#[derive(Component)]
struct Right(u32);

/// Long enough that the work is offered to the pool, and that the loop would be handed over to it.
fn labour() {
    std::thread::sleep(Duration::from_micros(200));
}

#[system(parallel)]
fn left(left: &mut Left) {
    labour();
    left.0 += 1;
}

#[system]
fn right(right: &mut Right) {
    labour();
    right.0 += 1;
}

#[test]
fn the_caller_does_the_work_while_every_worker_waits_for_the_frame() {
    const WORKERS: usize = 3;
    rayon_core::ThreadPoolBuilder::new().num_threads(WORKERS).build_global().unwrap();
    let barrier = Arc::new(Barrier::new(WORKERS + 1));
    for _ in 0..WORKERS {
        let barrier = barrier.clone();
        rayon_core::spawn(move || (0..2).for_each(|_| _ = barrier.wait()));
    }
    barrier.wait();

    let (sender, totals) = mpsc::channel();
    std::thread::spawn(move || {
        let mut world = World::new();
        world.spawn_batch((0..40).map(|_| (Left(0), Right(0))));
        let mut schedule = Schedule::discover(&mut world, module_path!()).unwrap();
        // Twice: while the pool is busy, and once it has the helpers of finished frames in its queue.
        for _ in 0..2 {
            (0..4).for_each(|_| schedule.run(&mut world, Duration::ZERO).unwrap());
            world.query_mut::<&mut Right>().par_for_each(|right| {
                labour();
                right.0 += 10;
            });
            sender
                .send(world.query::<(&Left, &Right)>().iter().map(|(left, right)| left.0 + right.0).sum::<u32>())
                .unwrap();
        }
    });
    let next_total = || totals.recv_timeout(Duration::from_secs(60)).expect("a deadlock");
    assert_eq!(next_total(), 40 * 18);
    barrier.wait();
    assert_eq!(next_total(), 80 * 18);
}
