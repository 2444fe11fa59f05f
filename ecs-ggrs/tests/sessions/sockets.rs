//! The UDP socket, on loopback.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::thread::sleep;
use std::time::{Duration, Instant};

use ecs_ggrs::Socket;
use ecs_ggrs::ggrs::{Message, NonBlockingSocket, SessionState};

use crate::support::*;

fn socket() -> Socket<String> {
    Socket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap()
}

fn peer(player: usize, socket: impl NonBlockingSocket<SocketAddr> + 'static, other: SocketAddr) -> Peer {
    Peer::new(player, Game::new(), builder(player, other).start_p2p_session(socket).unwrap())
}

fn repeat_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60));
        sleep(Duration::from_millis(1));
    }
}

fn play_until(peers: &mut [Peer; 2], frames: i32, mut meanwhile: impl FnMut()) {
    repeat_until(|| {
        meanwhile();
        peers.iter_mut().for_each(|peer| _ = peer.step().unwrap());
        peers.iter().all(|peer| peer.game.rollback.confirmed_frames() >= frames)
    });
    peers.iter().for_each(Peer::assert_is_as_if_played_alone);
}

#[test]
fn the_games_messages_pass_beside_the_sessions() {
    let (left, right) = (socket(), socket());
    let mut peers = [peer(0, left.clone(), right.address()), peer(1, right.clone(), left.address())];
    left.send(&"good luck".to_owned(), right.address()).unwrap();
    play_until(&mut peers, 30, || {});
    assert_eq!((right.receive(), left.receive()), (vec![(left.address(), "good luck".to_owned())], vec![]));
}

/// Does as GGRS's own socket does, which cannot be kept to loopback. It leaves a copy of each packet.
struct Plain(UdpSocket, std::sync::mpsc::Sender<Vec<u8>>);

impl NonBlockingSocket<SocketAddr> for Plain {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        let packet = bincode::serialize(message).unwrap();
        self.0.send_to(&packet, to).unwrap();
        self.1.send(packet).unwrap();
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let mut buffer = [0; 4096];
        let receive = || {
            let (len, from) = self.0.recv_from(&mut buffer).ok()?;
            Some((from, bincode::deserialize(&buffer[..len]).unwrap()))
        };
        std::iter::from_fn(receive).collect()
    }
}

#[test]
fn garbage_and_the_packets_of_strangers_change_nothing() {
    let [theirs, stranger] = [(); 2].map(|()| UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    theirs.set_nonblocking(true).unwrap();
    let (ours, (copies, copied)) = (socket(), std::sync::mpsc::channel());
    let to = ours.address();
    let mut peers =
        [peer(0, ours.clone(), theirs.local_addr().unwrap()), peer(1, Plain(theirs.try_clone().unwrap(), copies), to)];
    let huge_text = [b"\0\0game".as_slice(), &[0xff; 8]].concat();
    play_until(&mut peers, 60, || {
        for garbage in [&[][..], b"GET / HTTP/1.1", &[0xff; 5_000], &huge_text] {
            for sender in [&theirs, &stranger] {
                sender.send_to(garbage, to).unwrap();
            }
        }
        for mut packet in copied.try_iter() {
            theirs.send_to(&packet[..packet.len() / 2], to).unwrap();
            // Still well formed, and if it has inputs, they are others.
            *packet.last_mut().unwrap() ^= 1;
            stranger.send_to(&packet, to).unwrap();
        }
    });
    assert_eq!(ours.receive(), []);
}

#[test]
fn a_restarted_game_ignores_the_match_that_it_has_left() {
    let (left, right) = (socket(), socket());
    let mut peers = [peer(0, left.clone(), right.address()), peer(1, right.clone(), left.address())];
    play_until(&mut peers, 200, || {});

    peers[1] = peer(1, right.clone(), left.address());
    for _ in 0..20 {
        peers.iter_mut().for_each(|peer| _ = peer.step().unwrap());
        sleep(Duration::from_millis(1));
    }
    assert_eq!(peers[1].session.current_state(), SessionState::Synchronizing);

    peers[0] = peer(0, left, right.address());
    play_until(&mut peers, 30, || {});
}

#[test]
fn a_port_in_use_is_named() {
    let first = socket();
    let error = Socket::<()>::bind(first.address()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AddrInUse);
    assert!(error.to_string().starts_with(&format!("cannot listen on UDP {}: ", first.address())));
}

#[test]
fn a_message_too_large_for_a_packet_is_refused() {
    let socket = socket();
    let error = socket.send(&"a".repeat(70_000), socket.address()).unwrap_err();
    assert_eq!(error.to_string(), "a message of 70014 bytes does not fit a UDP packet of 65507");
}

#[test]
fn messages_that_nobody_takes_do_not_pile_up() {
    let mut socket = socket();
    for _ in 0..1_000 {
        socket.send(&String::new(), socket.address()).unwrap();
        socket.receive_all_messages();
    }
    assert_eq!(socket.receive().len(), 256);
}
