//! A wrapper that makes a good network a bad one, to try a game at home.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use ecs_ggrs::ggrs::{Message, NonBlockingSocket};

/// What has become of the packets.
#[derive(Default)]
pub struct Tally {
    pub sent: AtomicU32,
    pub dropped: AtomicU32,
    /// Those that left before an earlier one.
    pub reordered: AtomicU32,
}

pub struct Lossy<S> {
    socket: S,
    loss_percent: u8,
    max_delay: Duration,
    /// Each with the time at which it leaves, in the order in which they were sent.
    held: Vec<(Instant, Message, SocketAddr)>,
    pub tally: Arc<Tally>,
}

impl<S: NonBlockingSocket<SocketAddr>> Lossy<S> {
    pub fn new(socket: S, loss_percent: u8, max_delay: Duration) -> Self {
        Self { socket, loss_percent, max_delay, held: Vec::new(), tally: Arc::default() }
    }

    fn release_those_due(&mut self) {
        let (now, mut has_passed_one) = (Instant::now(), false);
        self.held.retain(|(due, message, to)| {
            if *due > now {
                has_passed_one = true;
                return true;
            }
            self.socket.send_to(message, to);
            self.tally.reordered.fetch_add(has_passed_one.into(), Relaxed);
            false
        });
    }
}

impl<S: NonBlockingSocket<SocketAddr>> NonBlockingSocket<SocketAddr> for Lossy<S> {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        self.tally.sent.fetch_add(1, Relaxed);
        if fastrand::u8(..100) < self.loss_percent {
            self.tally.dropped.fetch_add(1, Relaxed);
        } else {
            self.held.push((Instant::now() + self.max_delay.mul_f32(fastrand::f32()), message.clone(), *to));
        }
        self.release_those_due();
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        self.release_those_due();
        self.socket.receive_all_messages()
    }
}
