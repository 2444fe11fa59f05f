//! Two GGRS peers on loopback roll back, and end with equal checksums: one on one thread, and one on two.
//!
//! They take turns, and each runs as far ahead as GGRS lets it, so the other's inputs come as late as they can.

mod game;

use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use ecs_core::prelude::*;
use ecs_ggrs::ggrs::{DesyncDetection, GgrsEvent, P2PSession, PlayerType, SessionBuilder};
use ecs_ggrs::{Config, Rollback, Socket};

use crate::game::{Input, Ship};

type Failure = Box<dyn std::error::Error>;

const FRAME: Duration = Duration::from_micros(16_667);
const FRAMES: i32 = 300;
/// GGRS's window counts the last confirmed frame too, so this allows a rollback of eight.
const WINDOW: usize = 9;

/// Stands in for a player, the same in every run.
fn input(player: usize, frame: i32) -> Input {
    let dice = |seed: i32| fastrand::Rng::with_seed(seed as u64 * 2 + player as u64);
    Input { thrust: dice(frame / 12).i8(-1..=1), fire: dice(frame).u8(..15) == 0 }
}

struct Peer {
    player: usize,
    world: World,
    schedule: Schedule,
    session: P2PSession<Config<Input>>,
    rollback: Rollback,
    rollbacks: usize,
    deepest: usize,
}

impl Peer {
    fn new(player: usize, threads: usize, socket: Socket, other: SocketAddr) -> Result<Self, Failure> {
        let mut world = World::new();
        let schedule = Schedule::builder().discover("rollback::game").threads(threads).build(&mut world)?;
        debug_assert_eq!(schedule.warnings(), Vec::<String>::new());
        let session = SessionBuilder::new()
            .with_max_prediction_window(WINDOW)
            .with_input_delay(1)
            .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
            .with_disconnect_timeout(Duration::from_secs(60))
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(other), 1 - player)?
            .start_p2p_session(socket)?;
        Ok(Self { player, world, schedule, session, rollback: Rollback::new(FRAME), rollbacks: 0, deepest: 0 })
    }

    fn has_finished(&self) -> bool {
        self.rollback.confirmed_frames() > FRAMES
    }

    /// Plays until it has to wait for the other peer.
    fn take_turn(&mut self) -> Result<(), Failure> {
        self.session.poll_remote_clients();
        while !self.has_finished() {
            self.session.add_local_input(self.player, input(self.player, self.session.current_frame()))?;
            let advance = self.rollback.advance(&mut self.session, &mut self.schedule, &mut self.world)?;
            self.rollbacks += usize::from(advance.replayed > 0);
            self.deepest = self.deepest.max(advance.replayed);
            if advance.played == 0 {
                break;
            }
        }
        for event in self.session.events() {
            if let GgrsEvent::DesyncDetected { frame, .. } = event {
                return Err(format!("the peers differ in frame {frame}").into());
            }
        }
        Ok(())
    }
}

fn main() -> Result<(), Failure> {
    let (first, second) = (Socket::bind((Ipv4Addr::LOCALHOST, 0))?, Socket::bind((Ipv4Addr::LOCALHOST, 0))?);
    let addresses = [first.address(), second.address()];
    let mut peers = [Peer::new(0, 1, first, addresses[1])?, Peer::new(1, 2, second, addresses[0])?];
    let start = Instant::now();
    while !peers.iter().all(Peer::has_finished) {
        if start.elapsed() > Duration::from_secs(60) {
            return Err("the peers cannot reach each other on loopback".into());
        }
        peers.iter_mut().try_for_each(Peer::take_turn)?;
    }

    // Each world has run on into frames that are not confirmed, so they are compared as they were.
    for Peer { player, rollback, rollbacks, deepest, .. } in &peers {
        let world = rollback.world_at(FRAMES)?;
        let hits: Vec<_> = world.query::<&Ship>().iter().map(|ship| ship.hits_taken).collect();
        println!(
            "Peer {player}: {rollbacks} rollbacks of up to {deepest} frames; hits {hits:?}; checksum {:016x}",
            world.checksum()?
        );
    }

    // A save carries the same world to a late joiner, who has no history.
    let (mut save, mut joiner) = (Vec::new(), World::new());
    peers[0].rollback.world_at(FRAMES)?.save(&mut save, Format::Binary)?;
    joiner.load(&save[..], Format::Binary)?;
    println!("A late joiner loads {} entities; checksum {:016x}", joiner.len(), joiner.checksum()?);
    Ok(())
}
