//! Planted faults, and what is reported of them.

use std::time::{Duration, Instant};

use ecs_core::prelude::*;
use ecs_ggrs::Error;
use ecs_ggrs::ggrs::DesyncDetection;

use crate::support::*;

#[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
struct Stowaway;

/// In frame 42, which `Time` calls 43.
#[system]
fn stray(entity: Entity, walker: &mut Walker, time: Res<Time>, mut commands: Commands) {
    if time.frame() == 43 && walker.player == 1 {
        walker.path ^= 1;
        commands.insert(entity, Stowaway);
    }
}

fn faulty_pair(delay: u32, settings: impl Fn(Builder) -> Builder) -> Pair {
    Pair::new([Game::new(), Game::with(|schedule| schedule.with::<stray>())], delay, settings)
}

/// Runs until GGRS tells player 0, and gives the frame. The limit is in real time, since that is what GGRS goes by to send
/// its inputs again when both peers are waiting.
fn run_until_reported(pair: &mut Pair) -> i32 {
    let started = Instant::now();
    loop {
        pair.run(1);
        if let Some(frame) = pair.peers[0].desyncs().into_iter().min() {
            return frame;
        }
        assert!(started.elapsed() < Duration::from_secs(60), "no desync was reported");
    }
}

#[test]
fn a_desync_gives_its_frame_its_types_and_saves_that_differ_in_its_fields() {
    let mut pair = faulty_pair(7, |builder| builder);
    assert_eq!(run_until_reported(&mut pair), 50);
    assert!(pair.peers[0].session.current_frame() > 50 + 9, "no rollback could reach the frame any more");

    let [ours, theirs] = pair.peers.each_ref().map(|peer| &peer.game.rollback);
    let desync = ours.find_desync(&theirs.checksums().unwrap()).unwrap().unwrap();
    assert_eq!(desync.to_string(), "the peers differ at the start of frame 50, in `Stowaway`, `Walker`");
    assert_eq!(theirs.find_desync(&ours.checksums().unwrap()).unwrap(), Some(desync));

    let [left, right] = [ours, theirs].map(|rollback| {
        let (mut save, mut loaded) = (Vec::new(), World::new());
        rollback.world_at(50).unwrap().save(&mut save, Format::Binary).unwrap();
        loaded.load(&save[..], Format::Binary).unwrap();
        loaded
    });
    assert_eq!(left.diff(&played_alone(50).0).unwrap(), []);
    let differences = left.diff(&right).unwrap();
    let places: Vec<_> =
        differences.iter().map(|found| format!("{} {}", found.entity().unwrap(), found.path())).collect();
    assert_eq!(places, ["1v1 Walker.path", "1v1 Stowaway"]);
}

#[test]
fn the_reported_frame_is_kept_under_any_settings() {
    for (window, input_delay) in [(2, 0), (8, 8), (16, 4)] {
        for (interval, delay) in [(1, 1), (1, 20), (3, 9), (60, 12)] {
            let mut pair = faulty_pair(delay, |builder| {
                let builder = builder.with_max_prediction_window(window).with_input_delay(input_delay);
                builder.with_desync_detection_mode(DesyncDetection::On { interval })
            });
            let frame = run_until_reported(&mut pair);
            assert_eq!(frame as u32, 43_u32.next_multiple_of(interval));
            for peer in &pair.peers {
                assert!(peer.game.rollback.world_at(frame).is_ok(), "{window} {input_delay} {interval} {delay}");
            }
        }
    }
}

#[test]
fn peers_that_stop_at_different_frames_agree_on_the_first() {
    let mut pair = faulty_pair(2, |builder| builder);
    pair.run(80);
    let early = pair.peers[0].game.rollback.checksums().unwrap();
    pair.run(25);
    assert_eq!(pair.peers[1].game.rollback.find_desync(&early).unwrap().unwrap().frame, 50);
}

#[test]
fn wrong_predictions_are_no_desync() {
    let mut pair = Pair::plain(6);
    pair.run(54);
    let [ours, theirs] = pair.peers.each_ref().map(|peer| &peer.game);
    assert_ne!(ours.world.checksum(), theirs.world.checksum());
    assert_eq!(ours.rollback.find_desync(&theirs.rollback.checksums().unwrap()).unwrap(), None);
}

#[test]
fn a_frame_that_is_old_or_not_confirmed_is_refused() {
    let mut pair = Pair::plain(6);
    pair.run(200);
    let rollback = &pair.peers[0].game.rollback;
    assert!(rollback.world_at(rollback.confirmed_frames()).is_ok());
    for frame in [i32::MIN, -1, 10, 171, rollback.confirmed_frames() + 1, i32::MAX] {
        assert!(matches!(rollback.world_at(frame), Err(Error::NotKept { frame: its, .. }) if its == frame));
    }
}

#[system]
fn count_in_a_local(walker: &mut Walker, time: Res<Time>, mut plays: Local<u32>) {
    if time.frame() == 21 && walker.player == 0 {
        *plays += 1;
        walker.path = *plays;
    }
}

#[test]
fn a_sync_test_names_the_field_that_a_replay_changes() {
    let mut game = Game::with(|schedule| schedule.with::<count_in_a_local>());
    let mut session = Builder::new().start_synctest_session().unwrap();
    let error = (0..30).find_map(|_| {
        (0..2).for_each(|player| session.add_local_input(player, 0).unwrap());
        game.advance(&mut session).err()
    });
    assert_eq!(
        error.unwrap().to_string(),
        "the world differed at the start of frame 21 when it was played again: \
         entity 0v1, `Walker.path`: 2 against 3; `Schedule::verify` names the system"
    );
}
