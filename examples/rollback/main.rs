//! Two peers exchange late inputs, roll back, and end with equal checksums: one on one thread, and one on two.

mod game;
mod peer;

use std::collections::VecDeque;

use ecs_core::prelude::*;

use crate::game::{Input, Ship};
use crate::peer::{Peer, WINDOW};

const FRAMES: usize = 300;

/// Stands in for the players and the network, the same in every run.
fn noise(frame: usize, salt: usize) -> usize {
    (((frame * 7 + salt) as u64)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .rotate_left(23)
        .wrapping_mul(0xbf58_476d_1ce4_e5b9)
        >> 40) as usize
}

fn input(player: usize, frame: usize) -> Input {
    Input { thrust: (noise(frame / 12, player) % 3) as i8 - 1, fire: noise(frame, 2 + player).is_multiple_of(15) }
}

fn main() -> Result<(), Error> {
    let mut peers = [Peer::new(0, 1)?, Peer::new(1, 2)?];
    // For each peer, the inputs on their way to it, each with the frame in which it arrives.
    let mut wires = [VecDeque::new(), VecDeque::new()];
    for frame in 0..FRAMES + WINDOW {
        for (player, peer) in peers.iter_mut().enumerate().filter(|_| frame < FRAMES) {
            peer.advance(input(player, frame))?;
            wires[1 - player].push_back((frame + noise(frame, 4 + player) % WINDOW, input(player, frame)));
        }
        for (peer, wire) in peers.iter_mut().zip(&mut wires) {
            while let Some((_, input)) = wire.pop_front_if(|(arrival, _)| *arrival <= frame) {
                peer.receive(input)?;
            }
        }
    }
    for (player, Peer { world, rollbacks, deepest, .. }) in peers.iter().enumerate() {
        let hits: Vec<_> = world.query::<&Ship>().iter().map(|ship| ship.hits_taken).collect();
        println!(
            "Peer {player}: {rollbacks} rollbacks of up to {deepest} frames; hits {hits:?}; checksum {:016x}",
            world.checksum()?
        );
    }

    // A save carries the same world to a late joiner, who has no history.
    let (mut save, mut joiner) = (Vec::new(), World::new());
    peers[0].world.save(&mut save, Format::Binary)?;
    joiner.load(&save[..], Format::Binary)?;
    println!("A late joiner loads {} entities; checksum {:016x}", joiner.len(), joiner.checksum()?);
    Ok(())
}
