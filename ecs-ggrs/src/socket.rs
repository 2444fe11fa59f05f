//! A UDP socket that a session shares with the game.
//!
//! A GGRS packet is what GGRS's own socket sends: a [`Header`] and a body, in bincode. A packet of the game's starts with
//! [`GAME_PREFIX`] in place of the header.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, mem};

use ggrs::{Message, NonBlockingSocket};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// GGRS never picks a `magic` of 0.
const GAME_PREFIX: &[u8] = b"\0\0game";

/// The most that a UDP packet holds.
const PACKET_BYTES: usize = 65_507;

/// The most packets that one call reads, and that wait in each queue, so that a flood cannot hold up a frame or fill memory.
const MAX_PACKETS: usize = 256;

/// How each GGRS message starts.
#[derive(Clone, Copy, Deserialize)]
struct Header {
    /// A number that the sender's session has picked at random.
    magic: u16,
    kind: u32,
}

/// The kinds of message that make up the handshake.
const SYNC_REQUEST: u32 = 0;
const SYNC_REPLY: u32 = 1;

/// A UDP socket for a GGRS session, which also carries the game's own messages of type `M`, such as
/// [`Checksums`](crate::Checksums). Give each session a clone: it is another handle to the same socket.
///
/// It never blocks, and drops what it cannot read. It does not authenticate or encrypt.
pub struct Socket<M = ()> {
    shared: Arc<Mutex<Shared<M>>>,
    /// For each address that this handle's session sends to, the `magic` of the session that has answered its handshake.
    answered_by: HashMap<SocketAddr, Option<u16>>,
}

struct Shared<M> {
    udp: UdpSocket,
    address: SocketAddr,
    buffer: Vec<u8>,
    for_session: Vec<(SocketAddr, Header, Message)>,
    for_game: Vec<(SocketAddr, M)>,
}

impl<M: Serialize + DeserializeOwned> Socket<M> {
    /// Opens one at this address, such as `([0, 0, 0, 0], 7000)` for every IPv4 network. Port 0 is any that is free.
    ///
    /// # Errors
    /// If the system refuses, as it does for a port that is in use. The message names the address.
    pub fn bind(address: impl Into<SocketAddr>) -> io::Result<Self> {
        let address = address.into();
        let udp = UdpSocket::bind(address)
            .map_err(|error| io::Error::new(error.kind(), format!("cannot listen on UDP {address}: {error}")))?;
        udp.set_nonblocking(true)?;
        let shared = Shared {
            address: udp.local_addr()?,
            udp,
            buffer: vec![0; PACKET_BYTES],
            for_session: Vec::new(),
            for_game: Vec::new(),
        };
        Ok(Self { shared: Arc::new(Mutex::new(shared)), answered_by: HashMap::new() })
    }

    /// Sends a message of the game's, once, in one packet. It may be lost or overtaken. It is written with bincode, so it
    /// can have no `flatten`, and no enum that is untagged or has a `tag`.
    ///
    /// # Errors
    /// If it cannot be written, is too large for a packet, or the system refuses.
    pub fn send(&self, message: &M, to: SocketAddr) -> io::Result<()> {
        let mut packet = GAME_PREFIX.to_vec();
        bincode::serialize_into(&mut packet, message)
            .map_err(|error| io::Error::new(ErrorKind::InvalidInput, error))?;
        if packet.len() > PACKET_BYTES {
            let reason = format!("a message of {} bytes does not fit a UDP packet of {PACKET_BYTES}", packet.len());
            return Err(io::Error::new(ErrorKind::InvalidInput, reason));
        }
        self.lock().udp.send_to(&packet, to).map(drop)
    }

    /// Takes the game's messages that have come, each with its sender, who may be a stranger. At most 256 wait.
    pub fn receive(&self) -> Vec<(SocketAddr, M)> {
        let mut shared = self.lock();
        shared.read_packets();
        mem::take(&mut shared.for_game)
    }
}

impl<M> Socket<M> {
    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.lock().address
    }

    /// A `Deserialize` that has panicked loses only its packet.
    fn lock(&self) -> MutexGuard<'_, Shared<M>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Until its handshake ends, GGRS takes packets from any session at the peer's address. So a game that is restarted
    /// would take the inputs of the match that it has left, and panic at their frame numbers.
    fn admits(&mut self, from: SocketAddr, Header { magic, kind }: Header) -> bool {
        if kind == SYNC_REPLY
            && let Some(answered_by) = self.answered_by.get_mut(&from)
        {
            *answered_by = Some(magic);
        }
        kind == SYNC_REQUEST || self.answered_by.get(&from) == Some(&Some(magic))
    }
}

impl<M: DeserializeOwned> Shared<M> {
    fn read_packets(&mut self) {
        for _ in 0..MAX_PACKETS {
            let (len, from) = match self.udp.recv_from(&mut self.buffer) {
                Ok(received) => received,
                // Windows reports here that an earlier packet has found no listener.
                Err(error) if error.kind() == ErrorKind::ConnectionReset => continue,
                Err(_) => return,
            };
            let packet = &self.buffer[..len];
            if let Some(body) = packet.strip_prefix(GAME_PREFIX) {
                if self.for_game.len() < MAX_PACKETS
                    && let Ok(message) = bincode::deserialize(body)
                {
                    self.for_game.push((from, message));
                }
            } else if self.for_session.len() < MAX_PACKETS
                && let (Ok(header), Ok(message)) = (bincode::deserialize(packet), bincode::deserialize(packet))
            {
                self.for_session.push((from, header, message));
            }
        }
    }
}

impl<M: DeserializeOwned + Send> NonBlockingSocket<SocketAddr> for Socket<M> {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        self.answered_by.entry(*to).or_default();
        let packet = bincode::serialize(message).expect("a GGRS message is plain data");
        // To GGRS, a packet that cannot be sent is one more that is lost.
        _ = self.lock().udp.send_to(&packet, to);
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let waiting = {
            let mut shared = self.lock();
            shared.read_packets();
            mem::take(&mut shared.for_session)
        };
        let admitted = waiting.into_iter().filter(|&(from, header, _)| self.admits(from, header));
        admitted.map(|(from, _, message)| (from, message)).collect()
    }
}

impl<M> Clone for Socket<M> {
    fn clone(&self) -> Self {
        Self { shared: Arc::clone(&self.shared), answered_by: HashMap::new() }
    }
}

impl<M> fmt::Debug for Socket<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Socket").field("address", &self.address()).finish_non_exhaustive()
    }
}
