//! The command line.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use clap::{Parser, value_parser};

/// Two ships shoot it out for a minute. With no `--peer`, two bots play on loopback.
#[derive(Parser, Clone)]
#[command(name = "duel")]
pub struct Options {
    /// The UDP port to listen on
    #[arg(long, value_name = "PORT", requires = "peer", value_parser = value_parser!(u16).range(1..))]
    pub local_port: Option<u16>,
    /// Where the other player listens
    #[arg(long, value_name = "HOST:PORT", requires = "local_port", value_parser = address)]
    pub peer: Option<SocketAddr>,
    /// Let a bot play, with no screen, as fast as the other player allows
    #[arg(long)]
    pub headless: bool,
    /// The length of the match, at 60 frames a second. Both players must give the same
    #[arg(long, value_name = "N", default_value_t = 3600, value_parser = value_parser!(i32).range(1..=100_000_000))]
    pub frames: i32,
    /// How long to wait for the other player to start
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = value_parser!(u16).range(1..))]
    pub wait: u16,
    /// How long the other player may then be silent
    #[arg(long, value_name = "SECONDS", default_value_t = 5, value_parser = value_parser!(u16).range(1..))]
    pub timeout: u16,

    /// Drop this share of the packets that GGRS sends [default: 0, or 10 with no --peer]
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u8).range(..=50), help_heading = TESTING)]
    pub loss: Option<u8>,
    /// Hold each of them back for up to this long, which reorders them [default: 0, or 4 with no --peer]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u16).range(..=1000), help_heading = TESTING)]
    pub delay: Option<u16>,
    /// How many threads run the systems [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..), help_heading = TESTING)]
    pub threads: Option<u8>,
    /// How many stars drift by. Many give the threads work. Both players must give the same
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = value_parser!(u32).range(1..=100_000), help_heading = TESTING)]
    pub stars: u32,
    /// Take the CPU path that every processor has
    #[arg(long, help_heading = TESTING)]
    pub baseline: bool,
    /// Run GGRS's SyncTestSession, which rolls back in every frame and needs no network
    #[arg(long, conflicts_with_all = ["peer", "local_port", "loss", "delay"], help_heading = TESTING)]
    pub sync_test: bool,
    /// Plant a fault in this frame, on this peer only, to see a desync
    #[arg(long, value_name = "FRAME", value_parser = value_parser!(i32).range(0..), help_heading = TESTING)]
    pub fault: Option<i32>,
    /// List the differences between the saves that two peers wrote at a desync
    #[arg(long, num_args = 2, value_name = "SAVE", exclusive = true, action = clap::ArgAction::Set, help_heading = TESTING)]
    pub diff: Vec<PathBuf>,
}

const TESTING: &str = "Testing";

/// Prefers IPv4, so that `localhost` at one end finds `127.0.0.1` at the other.
fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().map_err(|error| format!("{error}; write it as in 127.0.0.1:7001"))?;
    let address = found.min_by_key(SocketAddr::is_ipv6).ok_or("that host has no address")?;
    if address.port() == 0 || address.ip().is_unspecified() {
        return Err("nobody can be reached there; write it as in 127.0.0.1:7001".into());
    }
    Ok(address)
}
