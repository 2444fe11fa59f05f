//! A panic at the n-th call of each kind of user code, for every n.

mod cast;
mod forgetting;
mod fuse;
mod rules;
mod scenario;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use self::fuse::{Code, Fuse, Injected, fuse, take_turn};
use self::scenario::{ACTS, OPENING, Scene, Step};

/// One run takes milliseconds.
const DEADLOCK: Duration = Duration::from_secs(120);

/// Plays the steps up to the panic. Gives the step that it came in, unless there are too few calls.
fn play_until_panic(scene: &mut Scene, steps: &[Step]) -> Result<Option<&'static str>, String> {
    for (name, step) in steps {
        let outcome = catch_unwind(AssertUnwindSafe(|| step(scene)));
        let has_blown = fuse().has_blown;
        match (outcome.map_err(|payload| payload.is::<Injected>()), has_blown) {
            (Ok(()), false) => {
                // The check runs user code too, which must not count towards the n-th call.
                let armed = fuse().armed.take();
                let checked = scene.world.__check_invariants();
                fuse().armed = armed;
                checked.map_err(|flaw| format!("{name}: {flaw}"))?;
            }
            (Err(true), true) => return Ok(Some(name)),
            (Ok(()), true) => return Err(format!("{name}: the panic never reaches the caller")),
            (Err(_), _) => return Err(format!("{name}: something else panics")),
        }
    }
    Ok(None)
}

/// Tells whether there was an n-th call.
fn run(code: Code, n: usize, is_observed: bool, (before, steps): (&[Step], &[Step])) -> Result<bool, String> {
    *fuse() = Fuse::NEW;
    let mut scene = Scene::new(is_observed, if code == Code::System { 3 } else { 1 });
    scene.play(before);
    fuse().armed = Some((code, n));
    let step = play_until_panic(&mut scene, steps);
    fuse().armed = None;
    let step = step?;

    let aftermath = |mut scene: Scene| {
        rules::hold(&mut scene.world, code == Code::Filter)?;
        if matches!(code, Code::ReadLinks | Code::UpdateLinks) {
            rules::survive_every_death(&mut scene.world)?;
        }
        rules::hold(&mut scene.other, code == Code::Filter)?;
        rules::goes_on_working(&mut scene)?;
        drop(scene);
        match &*fuse() {
            fuse if fuse.double_drops > 0 => Err("a value is dropped twice"),
            fuse if !fuse.living.is_empty() => Err("a value is never dropped"),
            _ => Ok(step.is_some()),
        }
    };
    let finding = catch_unwind(AssertUnwindSafe(|| aftermath(scene))).unwrap_or(Err("a later call panics"));
    finding.map_err(|finding| format!("{}: {finding}", step.unwrap_or("with no panic")))
}

/// Tells whether any of the panics was on a worker thread.
fn sweep(code: Code) -> bool {
    let _turn = take_turn();
    let (sender, runs) = mpsc::channel();
    // On a thread of its own, so that a deadlock fails the test instead of hanging it.
    let runner = std::thread::spawn(move || {
        let parts = ACTS.iter().map(|&act| (OPENING, act)).chain([(&[][..], OPENING)]);
        for (part, is_observed) in parts.flat_map(|part| [(part, false), (part, true)]) {
            for n in 0.. {
                let outcome = run(code, n, is_observed, part);
                sender.send((outcome, fuse().blew_on_worker)).unwrap();
                if !fuse().has_blown {
                    break;
                }
            }
        }
    });
    let (mut findings, mut panics, mut on_worker) = (BTreeSet::new(), 0, false);
    loop {
        match runs.recv_timeout(DEADLOCK) {
            Ok((outcome, was_on_worker)) => {
                panics += usize::from(outcome != Ok(false));
                on_worker |= was_on_worker;
                findings.extend(outcome.err());
            }
            Err(RecvTimeoutError::Timeout) => panic!("a deadlock, after {panics} panics in {code:?}"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    runner.join().unwrap();
    println!("{panics} panics in {code:?}");
    assert!(findings.is_empty(), "after a panic in {code:?}: {findings:#?}");
    assert!(panics >= 6, "the scenario hardly calls {code:?}");
    on_worker
}

macro_rules! sweeps {
    ($($test:ident: $code:ident,)*) => {$(
        #[test]
        fn $test() {
            sweep(Code::$code);
        }
    )*};
}

sweeps! {
    the_world_survives_a_panic_in_drop: Drop,
    the_world_survives_a_panic_in_clone: Clone,
    the_world_survives_a_panic_in_default: Default,
    the_world_survives_a_panic_in_hash: Hash,
    the_world_survives_a_panic_in_eq: Eq,
    the_world_survives_a_panic_in_a_batchs_iterator: Iterator,
    the_world_survives_a_panic_in_a_filter: Filter,
    the_world_survives_a_panic_in_an_observer: Observer,
    the_world_survives_a_panic_in_a_hook: Hook,
    the_world_survives_a_panic_in_a_command: Command,
    the_world_survives_a_panic_in_serialize: Serialize,
    the_world_survives_a_panic_in_deserialize: Deserialize,
    the_world_survives_a_panic_in_reading_links: ReadLinks,
    the_world_survives_a_panic_in_updating_links: UpdateLinks,
}

#[test]
fn the_world_survives_a_panic_in_a_system_on_a_worker_thread() {
    // Timing decides which thread meets the n-th call.
    assert!((0..10).any(|_| sweep(Code::System)), "no system ran on a worker");
}
