//! Saving, loading and advancing, in each kind of session.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use ecs_core::prelude::*;
use ecs_ggrs::ggrs::{DesyncDetection, InputStatus, PlayerType};
use ecs_ggrs::{Advance, Error, Inputs, Rollback};

use crate::support::*;

#[test]
fn peers_that_roll_back_have_the_world_of_a_game_played_alone() {
    for delay in [1, 4, 7, 20] {
        let mut pair = Pair::plain(delay);
        pair.run(150);
        for peer in &mut pair.peers {
            assert!(peer.replayed > 10 && peer.game.rollback.confirmed_frames() > 40);
            assert_eq!(peer.desyncs(), []);
            peer.assert_is_as_if_played_alone();
        }
    }
}

#[test]
fn a_rollback_to_the_first_frame_runs_startup_once() {
    let mut pair = Pair::plain(5);
    for _ in 0..10 {
        pair.network.tick();
        pair.peers.iter_mut().for_each(|peer| _ = peer.press(9).unwrap());
    }
    assert_eq!((pair.peers[0].replayed, pair.peers[0].game.world.len()), (5, 2));
}

#[test]
fn sparse_saving_gives_the_same_world() {
    let mut pair = Pair::new([Game::new(), Game::new()], 3, |builder| builder.with_sparse_saving_mode(true));
    pair.run(150);
    for peer in &mut pair.peers {
        assert!(peer.replayed > 10 && peer.game.rollback.confirmed_frames() > 100);
        assert_eq!(peer.desyncs(), []);
        peer.assert_is_as_if_played_alone();
    }
}

#[test]
fn lockstep_gives_the_same_world() {
    let mut pair = Pair::new([Game::new(), Game::new()], 0, |builder| builder.with_max_prediction_window(0));
    pair.run(150);
    let Peer { game, replayed, .. } = &pair.peers[0];
    assert!(*replayed == 0 && game.rollback.confirmed_frames() > 30);
    assert_eq!(game.world.diff(&played_alone(game.rollback.confirmed_frames()).0).unwrap(), []);
}

#[test]
fn a_spectator_sees_the_same_match() {
    let network = Network::default();
    let host = builder(0, address(1)).add_player(PlayerType::Spectator(address(2)), 2).unwrap();
    let mut peers = [(0, host), (1, builder(1, address(0)))].map(|(player, builder)| {
        Peer::new(player, Game::new(), builder.start_p2p_session(network.port(player)).unwrap())
    });
    let spectator = Builder::new().with_catchup_speed(3).unwrap();
    let (mut session, mut game) = (spectator.start_spectator_session(address(0), network.port(2)), Game::new());
    network.set_delay(2);
    let mut most_at_once = 0;
    for tick in 0..120 {
        network.tick();
        peers.iter_mut().for_each(|peer| _ = peer.step().unwrap());
        if !(50..70).contains(&tick) {
            most_at_once = most_at_once.max(game.advance(&mut session).unwrap().played);
        }
    }
    let frames = game.rollback.confirmed_frames();
    assert!(frames > 60 && most_at_once == 3);
    assert_eq!(game.world.diff(&played_alone(frames).0).unwrap(), []);
}

#[test]
fn waiting_for_a_peer_is_no_error() {
    let session = builder(0, address(1)).start_p2p_session(Network::default().port(0)).unwrap();
    assert_eq!(Peer::new(0, Game::new(), session).step().unwrap(), Advance::default());

    let [mut alone, _silent] = Pair::plain(0).peers;
    let played: Vec<_> = (0..10).map(|_| alone.step().unwrap().played).collect();
    assert_eq!(played, [1, 1, 1, 1, 1, 1, 1, 1, 0, 0]);
    assert_eq!(alone.game.rollback.confirmed_frames(), 0);
}

#[test]
fn systems_see_each_input_with_its_status() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let look = move |inputs: Res<Inputs<u8>>| log.lock().unwrap().push((inputs[1], inputs.status(1)));
    let games = [Game::with(|schedule| schedule.with_fn("look", look)), Game::new()];
    let [mut ours, mut theirs] = Pair::new(games, 0, |builder| builder).peers;

    theirs.press(7).unwrap();
    ours.press(1).unwrap();
    ours.press(1).unwrap();
    ours.session.disconnect_player(1).unwrap();
    ours.press(1).unwrap();
    let gone = (0, InputStatus::Disconnected);
    assert_eq!(*seen.lock().unwrap(), [(7, InputStatus::Confirmed), (7, InputStatus::Predicted), gone, gone]);
    assert_eq!(ours.game.rollback.confirmed_frames(), 3);
}

#[test]
fn a_failed_system_is_reported_with_its_frame_and_the_session_goes_on() {
    let fail = |time: Res<Time>| if time.frame() == 21 { Err("out of cheese") } else { Ok(()) };
    let mut pair =
        Pair::new([Game::with(|schedule| schedule.with_fn("fail", fail)), Game::new()], 4, |builder| builder);
    let mut messages = Vec::new();
    for _ in 0..60 {
        pair.network.tick();
        messages.extend(pair.peers.iter_mut().filter_map(|peer| peer.step().err()).map(|error| error.to_string()));
    }
    // Once as predicted, and once in a replay that had more frames to come.
    assert_eq!(messages, ["frame 20: system `fail` failed: out of cheese"; 2]);
    pair.peers[0].assert_is_as_if_played_alone();
}

#[test]
fn a_missing_input_changes_nothing() {
    let mut pair = Pair::plain(2);
    let Peer { game, session, .. } = &mut pair.peers[0];
    assert!(game.advance(session).unwrap_err().to_string().contains("Missing local input for handle 0"));
    pair.run(30);
    pair.peers[0].assert_is_as_if_played_alone();
}

#[derive(Component, Clone)]
struct NotSerialize;

#[derive(Component, serde::Serialize)]
struct NotClone;

#[test]
fn a_type_that_lacks_a_trait_is_named_and_ends_the_session() {
    let mut pair = Pair::plain(0);
    pair.peers[0].game.world.spawn(NotSerialize);
    pair.peers[1].game.world.spawn(NotClone);
    for (peer, name) in pair.peers.iter_mut().zip(["`NotSerialize`", "`NotClone`"]) {
        assert!(matches!(peer.step(), Err(error @ Error::World(_)) if error.to_string().contains(name)));
        assert!(matches!(peer.step(), Err(Error::OutOfStep { .. })));
    }
}

#[test]
fn with_no_desync_detection_clone_is_enough() {
    let off = |builder: Builder| builder.with_desync_detection_mode(DesyncDetection::Off);
    let mut pair = Pair::new([Game::new(), Game::new()], 3, off);
    pair.peers[0].game.world.spawn(NotSerialize);
    pair.run(30);
    assert!(pair.peers[0].replayed > 0);
}

#[test]
fn a_panic_in_a_system_ends_the_session() {
    let game = Game::with(|schedule| schedule.with_fn("crash", |time: Res<Time>| assert_eq!(time.frame(), 0)));
    let [mut peer, _] = Pair::new([game, Game::new()], 0, |builder| builder).peers;
    assert!(catch_unwind(AssertUnwindSafe(|| peer.step())).is_err());
    assert!(matches!(peer.step(), Err(Error::OutOfStep { .. })));
}

#[test]
fn a_rollback_serves_one_session_from_its_start() {
    let (mut old, mut new) = (Pair::plain(0), Pair::plain(0));
    old.run(3);
    let Peer { game, session, .. } = &mut old.peers[0];
    assert!(matches!(game.advance(&mut new.peers[0].session), Err(Error::OutOfStep { .. })));
    game.rollback = Rollback::new(FRAME);
    assert!(matches!(game.advance(session), Err(Error::OutOfStep { .. })));
}
