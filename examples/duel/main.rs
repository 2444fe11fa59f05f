//! A game for two, across machines: `cargo run --release --example duel -- --local-port 7000 --peer 192.0.2.1:7000`.
//!
//! With no arguments, two bots play it on loopback. `game.rs` has the rules and knows nothing of the network. `peer.rs`
//! plays them in a GGRS session.

mod desync;
mod game;
mod headless;
mod lossy;
mod options;
mod peer;
mod terminal;

use std::io::{IsTerminal, stdin, stdout};
use std::process::ExitCode;

use clap::Parser;
use ecs_core::CpuPath;

use options::Options;
use peer::{Ending, Peer};

type Failure = Box<dyn std::error::Error + Send + Sync>;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<(), Failure> {
    if options.fault.is_some_and(|frame| frame >= options.frames) {
        return Err(format!("`--fault` is past the last frame, which is {}", options.frames - 1).into());
    }
    CpuPath::force_baseline(options.baseline);
    if let [left, right] = &options.diff[..] {
        return desync::print_differences(left, right);
    }
    if options.sync_test {
        return headless::sync_test(options);
    }
    let (Some(port), Some(address)) = (options.local_port, options.peer) else {
        return headless::both_peers(options);
    };
    let has_terminal = stdin().is_terminal() && stdout().is_terminal();
    if !options.headless && !has_terminal {
        return Err("there is no terminal to play in; add `--headless` to let a bot play".into());
    }

    let socket = peer::listen(port, address)?;
    println!("Listening on {}, and waiting for {address}.", socket.address());
    let mut peer = Peer::meet(socket, address, options)?;
    let ending = if options.headless { headless::play(&mut peer)? } else { terminal::play(&mut peer)? };
    match ending {
        Ending::Agreed => {
            println!("{}", headless::statistics(&peer));
            headless::print_outcome(&peer.rollback, peer.frames, peer.wrecks.take())?;
        }
        Ending::Quit => println!("You have left the match."),
        Ending::Desync(found) => {
            let save = desync::save(&peer, &found)?;
            println!("Fetch the other peer's save, and run `duel --diff {} <that save>`.", save.display());
            return Err(found.to_string().into());
        }
    }
    Ok(())
}
