//! Uses every public item, with the types of its results written out. A release may add to this file, but never changes
//! what is here.

use std::fmt::Debug;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use ecs_core::prelude::*;
use ecs_ggrs::ggrs::{
    self, Frame, GgrsError, InputStatus, NonBlockingSocket, P2PSession, SessionBuilder, SpectatorSession,
    SyncTestSession,
};
use ecs_ggrs::{Advance, Checksums, Config, Desync, Effects, Error, Inputs, Rollback, Session, Socket};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Event, Clone, Debug, PartialEq)]
struct Beep(u8);

#[system]
fn beep(inputs: Res<Inputs<u8>>, mut commands: Commands) {
    commands.trigger(Beep(inputs[0]));
}

/// A game's own, with a state and addresses that this crate knows nothing of.
struct OwnConfig;

impl ggrs::Config for OwnConfig {
    type Input = u8;
    type InputPredictor = ggrs::PredictDefault;
    type State = String;
    type Address = u64;
}

#[test]
fn a_rollback_plays_a_session() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let mut world = World::new();
    let mut schedule = Schedule::builder().with::<beep>().build(&mut world)?;
    let mut session = SessionBuilder::<OwnConfig>::new().with_num_players(1)?.start_synctest_session()?;
    let mut rollback: Rollback = Rollback::new(Duration::from_millis(20));
    let mut effects: [Effects<Beep>; 2] = [rollback.effects(&mut world), rollback.confirmed_effects(&mut world)];

    session.add_local_input(0, 7)?;
    let advance: Result<Advance, Error> = rollback.advance(&mut session, &mut schedule, &mut world);
    let Advance { played, replayed, .. } = advance?;
    assert_eq!([played, replayed], [1_usize, 0]);
    assert_eq!(world.resource::<Time>().unwrap().delta(), Duration::from_millis(20));
    let taken: [Vec<Beep>; 2] = effects.each_mut().map(Effects::take);
    assert_eq!(taken, [[Beep(7)], [Beep(7)]]);

    let confirmed: Frame = rollback.confirmed_frames();
    let start: Result<World, Error> = rollback.world_at(0);
    assert_eq!((confirmed, start?.len()), (1, 0));
    let checksums: Result<Checksums, Error> = rollback.checksums();
    let desync: Result<Option<Desync>, Error> = rollback.find_desync(&checksums?);
    assert_eq!(desync?.map(|Desync { frame, types, .. }| -> (Frame, Vec<String>) { (frame, types) }), None);

    match rollback.world_at(9).unwrap_err() {
        Error::NotKept { frame, .. } => assert_eq!(frame, 9),
        Error::Session(error) => panic!("{:?}", error as GgrsError),
        Error::World(error) => panic!("{:?}", Error::from(error as ecs_core::Error)),
        Error::Systems { failures, .. } => panic!("{:?}", failures as Vec<(Frame, ecs_core::Error)>),
        Error::Mismatch { frame, differences, .. } => panic!("{:?}", (frame as Frame, differences as Vec<Difference>)),
        error @ Error::OutOfStep { .. } => panic!("{error}"),
        _ => panic!(),
    }
    Ok(())
}

#[test]
fn inputs_are_made_and_read() {
    let inputs: Inputs<char> = "ab".chars().collect();
    let (input, status): (char, InputStatus) = (inputs[1], inputs.status(1));
    assert_eq!((input, status, inputs.iter().len()), ('b', InputStatus::Confirmed, 2));
    assert!(inputs.clone().iter().eq(&['a', 'b']));
}

#[test]
fn a_socket_is_bound_and_shared() -> io::Result<()> {
    let socket: Socket = Socket::bind((Ipv4Addr::LOCALHOST, 0))?;
    let received: Vec<(SocketAddr, ())> = socket.receive();
    let address: SocketAddr = socket.clone().address();
    assert!(received.is_empty() && address.port() != 0);
    socket.send(&(), address)
}

/// It only has to compile.
#[expect(dead_code)]
fn the_types_have_their_traits() {
    fn session<S: Session>() {}
    session::<P2PSession<Config<u8>>>();
    session::<SpectatorSession<Config<u8, String>>>();
    session::<SyncTestSession<OwnConfig>>();

    fn config<C: ggrs::Config<Input = u8, Address = SocketAddr, State = ()> + Copy + Debug + Eq>() {}
    config::<Config<u8>>();

    fn shared<T: Debug + Send + Sync>() {}
    shared::<(Rollback, Effects<Beep>, Inputs<u8>, Socket<Checksums>, Error)>();

    fn value<T: Clone + Debug + Eq + Send + Sync>() {}
    value::<(Advance, Checksums, Desync)>();

    fn each<A: Copy + Default, C: Serialize + DeserializeOwned, D: ToString, S: NonBlockingSocket<SocketAddr>>() {}
    each::<Advance, Checksums, Desync, Socket<Checksums>>();
}
