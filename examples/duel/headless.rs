//! Matches between bots, which run as fast as they can.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use ecs_core::prelude::*;
use ecs_ggrs::ggrs::SessionBuilder;
use ecs_ggrs::{Config, Desync, Effects, Rollback, Socket};

use crate::game::{self, FRAME, Input, Score, Wrecked, bot};
use crate::options::Options;
use crate::peer::{Ending, INPUT_DELAY, Peer};
use crate::{Failure, desync};

pub fn play(peer: &mut Peer) -> Result<Ending, Failure> {
    loop {
        let frame = peer.session.current_frame();
        if let Some(ending) = peer.tick(bot(peer.player, frame))? {
            return Ok(ending);
        }
        if peer.session.current_frame() == frame {
            thread::sleep(Duration::from_millis(1));
        } else if frame == 0 {
            println!("Player {} has begun.", peer.player);
        }
    }
}

pub fn statistics(peer: &Peer) -> String {
    let Peer { player, rollbacks, deepest, packets, .. } = peer;
    let (threads, cpu_path) = (peer.threads(), CpuPath::current());
    let [sent, dropped, reordered] = [&packets.sent, &packets.dropped, &packets.reordered].map(|n| n.load(Relaxed));
    format!(
        "Player {player}: {rollbacks} rollbacks of up to {deepest} frames; \
         {sent} packets, {dropped} dropped, {reordered} reordered; threads: {threads}; CPU path: {cpu_path}"
    )
}

/// What is the same for both players.
pub fn print_outcome(rollback: &Rollback, frames: i32, wrecks: Vec<Wrecked>) -> Result<(), Failure> {
    for Wrecked { player, frame } in wrecks.into_iter().filter(|wreck| wreck.frame < frames as u64) {
        println!("Frame {frame}: player {player} is wrecked.");
    }
    let world = rollback.world_at(frames)?;
    let [left, right] = world.resource::<Score>().ok_or("the game has no score")?.points;
    println!("After {frames} frames the score is {left} to {right}; checksum {:016x}", world.checksum()?);
    Ok(())
}

/// Runs each peer on a thread, with a socket of its own.
pub fn both_peers(options: &Options) -> Result<(), Failure> {
    let sockets = [Socket::bind((Ipv4Addr::LOCALHOST, 0))?, Socket::bind((Ipv4Addr::LOCALHOST, 0))?];
    let options = Options { loss: options.loss.or(Some(10)), delay: options.delay.or(Some(4)), ..options.clone() };
    // A session cannot leave its thread, so this gives back what is needed of it.
    let play_side = |side: usize, options: &Options| -> Result<_, Failure> {
        let mut peer = Peer::meet(sockets[side].clone(), sockets[1 - side].address(), options)?;
        let desync = match play(&mut peer)? {
            Ending::Desync(found) => Some((desync::save(&peer, &found)?, found)),
            Ending::Agreed | Ending::Quit => None,
        };
        Ok(Side {
            player: peer.player,
            statistics: statistics(&peer),
            desync,
            rollback: peer.rollback,
            wrecks: peer.wrecks,
        })
    };
    let mut sides = thread::scope(|scope| -> Result<_, Failure> {
        let other = scope.spawn(|| play_side(1, &Options { fault: None, ..options.clone() }));
        Ok([play_side(0, &options)?, other.join().map_err(|_| "the other peer has panicked")??])
    })?;
    sides.sort_by_key(|side| side.player);

    let [left, right] = &mut sides;
    if let (Some((left_save, found)), Some((right_save, _))) = (&left.desync, &right.desync) {
        desync::print_differences(left_save, right_save)?;
        return Err(found.to_string().into());
    }
    println!("{}\n{}", left.statistics, right.statistics);
    print_outcome(&left.rollback, options.frames, left.wrecks.take())
}

struct Side {
    player: usize,
    statistics: String,
    /// With the path of its save.
    desync: Option<(PathBuf, Desync)>,
    rollback: Rollback,
    wrecks: Effects<Wrecked>,
}

pub fn sync_test(options: &Options) -> Result<(), Failure> {
    let (mut world, mut schedule) = game::new(options)?;
    let mut session = SessionBuilder::<Config<Input>>::new()
        .with_input_delay(INPUT_DELAY)
        .with_check_distance(7)
        .start_synctest_session()?;
    let mut rollback = Rollback::new(FRAME);
    let mut wrecks = rollback.confirmed_effects(&mut world);
    let mut replayed = 0;
    // It takes three more frames for the last to be played again, and for GGRS to compare that.
    for frame in 0..options.frames + 3 {
        for player in 0..2 {
            session.add_local_input(player, bot(player, frame))?;
        }
        replayed += rollback.advance(&mut session, &mut schedule, &mut world)?.replayed;
    }
    println!("The sync test has replayed {replayed} frames, and found no difference.");
    print_outcome(&rollback, options.frames, wrecks.take())
}
