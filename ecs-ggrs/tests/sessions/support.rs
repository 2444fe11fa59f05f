//! A small game, and a network whose delays are counted in ticks, so that each run of a test is the same.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ecs_core::prelude::*;
use ecs_ggrs::ggrs::{
    DesyncDetection, GgrsEvent, Message, NonBlockingSocket, P2PSession, PlayerType, SessionBuilder, SessionState,
};
use ecs_ggrs::{Advance, Config, Inputs, Rollback};
use serde::{Deserialize, Serialize};

pub const FRAME: Duration = Duration::from_millis(16);

pub type Builder = SessionBuilder<Config<u8>>;

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Walker {
    pub player: usize,
    /// Depends on each of the player's inputs, and on their order.
    pub path: u32,
}

/// A player has begun to press this.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pressed {
    pub player: usize,
    pub key: u8,
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[resource(default)]
struct Held([u8; 2]);

#[system(stage = Startup)]
fn begin(mut commands: Commands) {
    commands.spawn_batch([0, 1].map(|player| Walker { player, path: 0 }));
}

#[system]
fn walk(walker: &mut Walker, inputs: Res<Inputs<u8>>, mut held: ResMut<Held>, mut commands: Commands) {
    let (player, key) = (walker.player, inputs[walker.player]);
    walker.path = walker.path.wrapping_mul(31).wrapping_add(key.into());
    if std::mem::replace(&mut held.0[player], key) != key {
        commands.trigger(Pressed { player, key });
    }
}

/// Each player changes key every few frames, and never goes back to one within 700 frames.
pub fn key(player: usize, frame: i32) -> u8 {
    (frame / [3, 5][player]) as u8
}

pub struct Game {
    pub world: World,
    pub schedule: Schedule,
    pub rollback: Rollback,
}

impl Game {
    pub fn new() -> Self {
        Self::with(|schedule| schedule)
    }

    pub fn with(more: impl FnOnce(ScheduleBuilder) -> ScheduleBuilder) -> Self {
        let mut world = World::new();
        let schedule = more(Schedule::builder().with::<(begin, walk)>().threads(1)).build(&mut world).unwrap();
        Self { world, schedule, rollback: Rollback::new(FRAME) }
    }

    pub fn advance(&mut self, session: &mut impl ecs_ggrs::Session) -> Result<Advance, ecs_ggrs::Error> {
        self.rollback.advance(session, &mut self.schedule, &mut self.world)
    }
}

/// The world after so many frames with no session, and its events.
pub fn played_alone(frames: i32) -> (World, Vec<Pressed>) {
    let (Game { mut world, mut schedule, .. }, events) = (Game::new(), Arc::new(Mutex::new(Vec::new())));
    let heard = Arc::clone(&events);
    world.on(move |event: &Pressed, _, _| heard.lock().unwrap().push(*event));
    for frame in 0..frames {
        world.insert_resource(Inputs::from_iter([key(0, frame), key(1, frame)]));
        schedule.run(&mut world, FRAME).unwrap();
    }
    (world, events.lock().unwrap().clone())
}

#[derive(Default)]
struct Wires {
    now: u32,
    delay: u32,
    /// Each with its arrival, its sender and its receiver.
    packets: Vec<(u32, SocketAddr, SocketAddr, Message)>,
}

#[derive(Clone, Default)]
pub struct Network(Arc<Mutex<Wires>>);

pub struct Port(Network, SocketAddr);

/// Only a name: nothing is sent to it.
pub fn address(number: usize) -> SocketAddr {
    ([127, 0, 0, 1], number as u16).into()
}

impl Network {
    pub fn port(&self, number: usize) -> Port {
        Port(self.clone(), address(number))
    }

    pub fn set_delay(&self, ticks: u32) {
        self.0.lock().unwrap().delay = ticks;
    }

    pub fn tick(&self) {
        self.0.lock().unwrap().now += 1;
    }
}

impl NonBlockingSocket<SocketAddr> for Port {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        let mut wires = self.0.0.lock().unwrap();
        let arrival = wires.now + wires.delay;
        wires.packets.push((arrival, self.1, *to, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let Wires { now, packets, .. } = &mut *self.0.0.lock().unwrap();
        let arrived = packets.extract_if(.., |(arrival, _, to, _)| arrival <= now && *to == self.1);
        arrived.map(|(_, from, _, message)| (from, message)).collect()
    }
}

/// For one of two players. No load on the machine makes it time out.
pub fn builder(player: usize, other: SocketAddr) -> Builder {
    Builder::new()
        .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
        .with_disconnect_timeout(Duration::from_secs(600))
        .add_player(PlayerType::Local, player)
        .and_then(|builder| builder.add_player(PlayerType::Remote(other), 1 - player))
        .unwrap()
}

pub struct Peer {
    pub player: usize,
    pub game: Game,
    pub session: P2PSession<Config<u8>>,
    pub replayed: usize,
}

impl Peer {
    pub fn new(player: usize, game: Game, session: P2PSession<Config<u8>>) -> Self {
        Self { player, game, session, replayed: 0 }
    }

    pub fn press(&mut self, key: u8) -> Result<Advance, ecs_ggrs::Error> {
        self.session.add_local_input(self.player, key).unwrap();
        self.game.advance(&mut self.session).inspect(|advance| self.replayed += advance.replayed)
    }

    pub fn step(&mut self) -> Result<Advance, ecs_ggrs::Error> {
        self.press(key(self.player, self.session.current_frame()))
    }

    /// The frames for which GGRS has reported a desync since the last call.
    pub fn desyncs(&mut self) -> Vec<i32> {
        let frame = |event| if let GgrsEvent::DesyncDetected { frame, .. } = event { Some(frame) } else { None };
        self.session.events().filter_map(frame).collect()
    }

    /// Checks the newest confirmed frame that it has a snapshot of.
    pub fn assert_is_as_if_played_alone(&self) {
        let (rollback, newest) = (&self.game.rollback, self.game.rollback.confirmed_frames());
        let mut kept = (newest - 8..=newest).filter_map(|frame| Some((frame, rollback.world_at(frame).ok()?)));
        let (frame, world) = kept.next_back().unwrap();
        assert_eq!(world.diff(&played_alone(frame).0).unwrap(), []);
    }
}

pub struct Pair {
    pub network: Network,
    pub peers: [Peer; 2],
}

impl Pair {
    /// Two that have shaken hands, and whose packets take `delay` ticks from then on.
    pub fn new(games: [Game; 2], delay: u32, settings: impl Fn(Builder) -> Builder) -> Self {
        let (network, [first, second]) = (Network::default(), games);
        let mut peers = [(0, first), (1, second)].map(|(player, game)| {
            let session = settings(builder(player, address(1 - player))).start_p2p_session(network.port(player));
            Peer::new(player, game, session.unwrap())
        });
        for _ in 0..20 {
            peers.iter_mut().for_each(|peer| peer.session.poll_remote_clients());
        }
        assert!(peers.iter().all(|peer| peer.session.current_state() == SessionState::Running));
        network.set_delay(delay);
        Self { network, peers }
    }

    pub fn plain(delay: u32) -> Self {
        Self::new([Game::new(), Game::new()], delay, |builder| builder)
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.network.tick();
            self.peers.iter_mut().for_each(|peer| _ = peer.step().unwrap());
        }
    }
}
