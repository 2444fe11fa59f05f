//! One side of a match: meeting the other player, playing in a GGRS session, and agreeing on how it has ended.
//!
//! GGRS carries the inputs. What it leaves to a game goes over the same socket as a [`Note`], which is repeated until it
//! has had its effect.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use ecs_core::prelude::*;
use ecs_ggrs::ggrs::{DesyncDetection, GgrsEvent, P2PSession, PlayerType, SessionBuilder, SessionState};
use ecs_ggrs::{Checksums, Config, Desync, Effects, Rollback, Socket};
use serde::{Deserialize, Serialize};

use crate::Failure;
use crate::game::{self, FRAME, Input, Wrecked};
use crate::lossy::{Lossy, Tally};
use crate::options::Options;

/// A key acts this many frames late, which saves as many of each rollback.
pub const INPUT_DELAY: usize = 2;
const REPEAT_EVERY: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
pub enum Note {
    /// The peer with the lower `rank` is player 0. It is the port, and a random number in case the ports are equal.
    Hello {
        rank: (u16, u64),
        frames: i32,
        stars: u32,
    },
    /// The sender has played its last frame, or else has heard of a desync.
    Stopped {
        has_finished: bool,
        checksums: Checksums,
    },
    Quit,
}

pub enum Ending {
    /// Both peers have played every frame, with one result.
    Agreed,
    Desync(Desync),
    Quit,
}

pub struct Peer {
    pub player: usize,
    pub frames: i32,
    pub world: World,
    schedule: Schedule,
    pub session: P2PSession<Config<Input>>,
    pub rollback: Rollback,
    pub wrecks: Effects<Wrecked>,
    pub rollbacks: usize,
    pub deepest: usize,
    pub packets: Arc<Tally>,
    pub is_interrupted: bool,

    socket: Socket<Note>,
    address: SocketAddr,
    timeout: Duration,
    /// GGRS waits for its handshake for ever, so that needs a limit of ours.
    met_at: Instant,
    /// `Hello` until the session runs, and `Stopped` once this peer has.
    note: Option<Note>,
    note_sent_at: Instant,
    /// Those of the other peer, once it has stopped.
    their_checksums: Option<Checksums>,
}

/// Listens on loopback alone if that is where the peer is.
pub fn listen(port: u16, peer: SocketAddr) -> Result<Socket<Note>, Failure> {
    let ip: IpAddr = match peer.ip() {
        IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(ip) if ip.is_loopback() => Ipv6Addr::LOCALHOST.into(),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    Socket::bind((ip, port)).map_err(|error| format!("{error}; choose another `--local-port`").into())
}

/// Waits for the other's `Hello`. Gives this peer's player, and its own `Hello`, which the other may not have heard yet.
fn greet(socket: &Socket<Note>, address: SocketAddr, options: &Options) -> Result<(usize, Note), Failure> {
    let own_rank = (socket.address().port(), fastrand::u64(..));
    let hello = Note::Hello { rank: own_rank, frames: options.frames, stars: options.stars };
    let deadline = Instant::now() + Duration::from_secs(options.wait.into());
    while Instant::now() < deadline {
        sleep(REPEAT_EVERY);
        // Read first, so that the other peer is sent a `Hello` after it has begun to listen, even if this one then gives up.
        let notes = socket.receive();
        socket.send(&hello, address).map_err(|error| format!("cannot send to {address}: {error}"))?;
        for (_, note) in notes.into_iter().filter(|(from, _)| *from == address) {
            let Note::Hello { rank, frames, stars } = note else { continue };
            if rank == own_rank {
                return Err(format!("`--peer {address}` is this program's own address").into());
            }
            if (frames, stars) != (options.frames, options.stars) {
                return Err(format!("the peer has `--frames {frames} --stars {stars}`; give both the same").into());
            }
            return Ok((usize::from(own_rank > rank), hello));
        }
    }
    let (wait, port) = (options.wait, own_rank.0);
    Err(format!("nobody has answered from {address} in {wait} s; its `--peer` must be this machine's port {port}")
        .into())
}

impl Peer {
    pub fn meet(socket: Socket<Note>, address: SocketAddr, options: &Options) -> Result<Self, Failure> {
        let (mut world, schedule) = game::new(options)?;
        let (player, hello) = greet(&socket, address, options)?;

        let delay = Duration::from_millis(options.delay.unwrap_or(0).into());
        let lossy = Lossy::new(socket.clone(), options.loss.unwrap_or(0), delay);
        let packets = Arc::clone(&lossy.tally);
        let timeout = Duration::from_secs(options.timeout.into());
        let session = SessionBuilder::new()
            .with_input_delay(INPUT_DELAY)
            .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
            .with_disconnect_timeout(timeout)
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(address), 1 - player)?
            .start_p2p_session(lossy)?;

        let mut rollback = Rollback::new(FRAME);
        Ok(Self {
            player,
            frames: options.frames,
            wrecks: rollback.confirmed_effects(&mut world),
            world,
            schedule,
            session,
            rollback,
            rollbacks: 0,
            deepest: 0,
            packets,
            is_interrupted: false,
            socket,
            address,
            timeout,
            met_at: Instant::now(),
            note: Some(hello),
            note_sent_at: Instant::now(),
            their_checksums: None,
        })
    }

    /// Plays a frame, unless it has to wait for the other peer. Gives the ending once both peers have stopped.
    pub fn tick(&mut self, input: Input) -> Result<Option<Ending>, Failure> {
        self.session.poll_remote_clients();
        self.read_notes()?;
        self.read_events()?;

        if !self.has_stopped() {
            self.session.add_local_input(self.player, input)?;
            let advance = self.rollback.advance(&mut self.session, &mut self.schedule, &mut self.world)?;
            self.rollbacks += usize::from(advance.replayed > 0);
            self.deepest = self.deepest.max(advance.replayed);
            if self.has_finished() {
                self.stop()?;
            }
        }

        if self.has_stopped()
            && let Some(theirs) = self.their_checksums.take()
        {
            self.say_last_note();
            return match self.rollback.find_desync(&theirs)? {
                Some(desync) => Ok(Some(Ending::Desync(desync))),
                None if self.has_finished() => Ok(Some(Ending::Agreed)),
                None => Err("the peers differ, but have kept no frame in common".into()),
            };
        }
        if self.note_sent_at.elapsed() >= REPEAT_EVERY {
            self.say_note();
        }
        Ok(None)
    }

    pub fn quit(&mut self) -> Ending {
        self.note = Some(Note::Quit);
        self.say_last_note();
        Ending::Quit
    }

    pub fn threads(&self) -> usize {
        self.schedule.threads()
    }

    fn read_notes(&mut self) -> Result<(), Failure> {
        let address = self.address;
        for (_, note) in self.socket.receive().into_iter().filter(|(from, _)| *from == address) {
            match note {
                Note::Stopped { has_finished, checksums } => {
                    // GGRS's own report of the desync may have been lost on its way here.
                    if !has_finished {
                        self.stop()?;
                    }
                    self.their_checksums = Some(checksums);
                }
                Note::Quit => return Err(format!("the peer at {address} has left the match").into()),
                Note::Hello { .. } => {}
            }
        }
        Ok(())
    }

    fn read_events(&mut self) -> Result<(), Failure> {
        let mut is_gone =
            self.session.current_state() == SessionState::Synchronizing && self.met_at.elapsed() > self.timeout;
        for event in self.session.events().collect::<Vec<_>>() {
            match event {
                GgrsEvent::Synchronized { .. } => self.note = None,
                GgrsEvent::NetworkInterrupted { .. } => self.is_interrupted = true,
                GgrsEvent::NetworkResumed { .. } => self.is_interrupted = false,
                GgrsEvent::Disconnected { .. } => is_gone = true,
                GgrsEvent::DesyncDetected { .. } => self.stop()?,
                GgrsEvent::Synchronizing { .. } | GgrsEvent::WaitRecommendation { .. } => {}
            }
        }
        if is_gone {
            let (address, seconds, frames) = (self.address, self.timeout.as_secs(), self.rollback.confirmed_frames());
            return Err(format!("the peer at {address} has not answered for {seconds} s, after {frames} frames").into());
        }
        Ok(())
    }

    /// The match ends at the start of frame `frames`, of which there is a snapshot once that frame has been played.
    fn has_finished(&self) -> bool {
        self.rollback.confirmed_frames() > self.frames
    }

    fn has_stopped(&self) -> bool {
        matches!(self.note, Some(Note::Stopped { .. }))
    }

    /// No frame is played after this, so both peers compare the same frames.
    fn stop(&mut self) -> Result<(), Failure> {
        if !self.has_stopped() {
            self.note =
                Some(Note::Stopped { has_finished: self.has_finished(), checksums: self.rollback.checksums()? });
        }
        Ok(())
    }

    fn say_note(&mut self) {
        if let Some(note) = &self.note {
            // If the network is down, the session times out.
            _ = self.socket.send(note, self.address);
        }
        self.note_sent_at = Instant::now();
    }

    /// Nothing will answer the last note, so it goes several times over.
    fn say_last_note(&mut self) {
        for _ in 0..5 {
            self.say_note();
            sleep(REPEAT_EVERY);
        }
    }
}
