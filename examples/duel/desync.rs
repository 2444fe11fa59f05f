//! What is left to look at when two peers differ.

use std::path::{Path, PathBuf};

use ecs_core::prelude::*;
use ecs_ggrs::Desync;

use crate::Failure;
use crate::peer::Peer;

/// Writes this peer's world as it was in the frame that differs.
pub fn save(peer: &Peer, desync: &Desync) -> Result<PathBuf, Failure> {
    let path = PathBuf::from(format!("duel-frame-{}-player-{}.ron", desync.frame, peer.player));
    let saved = peer.rollback.world_at(desync.frame)?.save_file(&path);
    saved.map_err(|error| format!("{desync}, and there is no save of it: {error}"))?;
    println!("Player {} has saved frame {} as {}.", peer.player, desync.frame, path.display());
    Ok(path)
}

pub fn print_differences(left: &Path, right: &Path) -> Result<(), Failure> {
    let (mut left_world, mut right_world) = (World::new(), World::new());
    left_world.load_file(left)?;
    right_world.load_file(right)?;
    let differences = left_world.diff(&right_world)?;
    if differences.is_empty() {
        println!("The two saves do not differ.");
    }
    for difference in differences {
        println!("{difference}");
    }
    Ok(())
}
