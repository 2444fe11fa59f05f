//! Events that must leave the world once.

use ecs_core::prelude::*;
use ecs_ggrs::{Effects, Inputs};

use crate::support::*;

/// Both kinds, for player 0's peer.
fn listen<E: Event + Clone + PartialEq>(pair: &mut Pair) -> (Effects<E>, Effects<E>) {
    let Game { rollback, world, .. } = &mut pair.peers[0].game;
    (rollback.effects(world), rollback.confirmed_effects(world))
}

#[test]
fn each_event_is_given_once_however_often_its_frame_is_played() {
    for (delay, is_sparse) in [(1, false), (6, false), (20, false), (3, true)] {
        let mut pair =
            Pair::new([Game::new(), Game::new()], delay, |builder| builder.with_sparse_saving_mode(is_sparse));
        let (mut at_once, mut confirmed) = listen::<Pressed>(&mut pair);
        pair.run(200);
        let peer = &pair.peers[0];
        let expected = played_alone(peer.game.rollback.confirmed_frames()).1;
        assert!(peer.replayed > 10 && expected.len() > 20);
        assert_eq!(confirmed.take(), expected);

        // Only this peer's own presses are known in the frames that are not confirmed.
        let own_later = played_alone(peer.session.current_frame()).1.split_off(expected.len());
        let mut expected = [expected, own_later.into_iter().filter(|event| event.player == 0).collect()].concat();
        let mut heard = at_once.take();
        heard.sort();
        expected.sort();
        assert_eq!(heard, expected);
        assert_eq!((at_once.take(), confirmed.take()), (vec![], vec![]));
    }
}

#[derive(Event, Clone, Debug, PartialEq)]
struct Bang;

/// Burns while player 1 presses nothing.
#[derive(Resource, Clone, Default, serde::Serialize)]
#[resource(default)]
struct Fuse(u32);

#[system]
fn burn(mut fuse: ResMut<Fuse>, inputs: Res<Inputs<u8>>, mut commands: Commands) {
    if inputs[1] == 0 {
        fuse.0 += 1;
        if fuse.0 == 10 {
            commands.trigger(Bang);
            commands.trigger(Bang);
        }
    }
}

/// The ticks at which player 0 is given a `Bang`, at once and when confirmed, if player 1 presses in these frames.
fn bangs(pressing: std::ops::Range<i32>) -> [Vec<i32>; 2] {
    let games = [(); 2].map(|()| Game::with(|schedule| schedule.with::<burn>()));
    let mut pair = Pair::new(games, 5, |builder| builder);
    let (mut at_once, mut confirmed) = listen::<Bang>(&mut pair);
    let mut ticks = [Vec::new(), Vec::new()];
    for tick in 0..50 {
        pair.network.tick();
        pair.peers[0].press(0).unwrap();
        pair.peers[1].press(pressing.contains(&tick).into()).unwrap();
        ticks[0].extend(at_once.take().iter().map(|_| tick));
        ticks[1].extend(confirmed.take().iter().map(|_| tick));
    }
    ticks
}

#[test]
fn equal_events_in_one_frame_are_each_given() {
    assert_eq!(bangs(0..0), [[9, 9], [14, 14]]);
}

#[test]
fn an_event_that_a_rollback_moves_is_not_given_again() {
    assert_eq!(bangs(7..9), [[9, 9], [16, 16]]);
}

#[test]
fn an_event_that_never_really_happens_is_not_confirmed() {
    assert_eq!(bangs(7..50), [vec![9, 9], vec![]]);
}

#[test]
fn an_event_that_was_taken_back_does_not_silence_one_long_after() {
    assert_eq!(bangs(7..30), [vec![9, 9, 35, 35], vec![37, 37]]);
}

#[test]
fn a_sync_test_gives_each_event_once() {
    let (mut game, mut session) =
        (Game::new(), Builder::new().with_check_distance(5).start_synctest_session().unwrap());
    let mut at_once = game.rollback.effects::<Pressed>(&mut game.world);
    let mut confirmed = game.rollback.confirmed_effects::<Pressed>(&mut game.world);
    drop(game.rollback.effects::<Pressed>(&mut game.world));
    for frame in 0..50 {
        (0..2).for_each(|player| session.add_local_input(player, key(player, frame)).unwrap());
        game.advance(&mut session).unwrap();
    }
    assert_eq!([at_once.take(), confirmed.take()], [played_alone(50).1, played_alone(50).1]);
}
