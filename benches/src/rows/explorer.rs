//! What the explorer costs a game, against `Schedule::run`, and how soon it lists a page of a huge world.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;

use ecs_core::prelude::*;
use ecs_explorer::Explorer;

use super::iterate::integrate_system;
use super::{FRAME, filled, frames, game, one_thread, run_frame};
use crate::data::{mover, our_positions, shuffled};
use crate::race::Library::*;
use crate::race::{Entrant, Row};
use crate::target::Rivals::ByHand;
use crate::target::Target;

pub static ROWS: &[Row] = &[
    frames("explorer_idle_game", 10, || against_plain(game::ours::start, game::ours::checksum, false))
        .aim(0.98, ByHand),
    frames("explorer_idle_10k", 300, || against_plain(moving, our_positions, false)).aim(0.98, ByHand),
    frames("explorer_history_10k", 300, || against_plain(moving, our_positions, true)),
    page("explorer_page_1m", || listing("offset=500000")),
    page("explorer_match_1m", || listing("match=ecs_benches::data::Position&offset=500000")),
];

const fn page(name: &'static str, entrants: fn() -> Vec<Entrant>) -> Row {
    Row { name, unit: "ms a page", per: 1e6, steps: 1, target: Some(Target::AtMost(100.0)), entrants }
}

type Game = (World, Schedule);

fn moving() -> Game {
    one_thread::scheduled::<integrate_system>(filled(|world: &mut World| world.spawn_batch((0..10_000).map(mover))))
}

fn open(has_history: bool) -> Explorer {
    Explorer::builder().port(0).token_file(None).history(has_history).open().unwrap()
}

fn run_explored(((world, schedule), explorer): &mut (Game, Explorer)) {
    explorer.run(schedule, world, FRAME).unwrap();
}

/// No page is open. The two must end with one checksum.
fn against_plain(start: fn() -> Game, checksum: fn(&World) -> u64, has_history: bool) -> Vec<Entrant> {
    vec![
        Ours.enter("Explorer::run", (start(), open(has_history)), run_explored, move |((world, _), _)| checksum(world)),
        Plain.enter("Schedule::run", start(), run_frame, move |(world, _)| checksum(world)),
    ]
}

/// From connecting to the last byte of a page in the middle of the list, while the game moves its million entities.
fn listing(query: &'static str) -> Vec<Entrant> {
    // The ids are in no order, as after a long game.
    let mut world = World::new();
    for entity in shuffled(world.spawn_batch((0..1_000_000).map(mover)).collect()) {
        world.despawn(entity).unwrap();
    }
    world.spawn_batch((0..1_000_000).map(mover));
    let explorer = open(false);
    let (host, path) = explorer.address().trim_start_matches("http://").split_once('/').unwrap();
    let (host, request) =
        (host.to_owned(), format!("GET /{path}api/entities?{query} HTTP/1.1\r\nHost: {host}\r\n\r\n"));
    let step = move |(game, bytes): &mut ((Game, Explorer), u64)| {
        let mut stream = TcpStream::connect(&host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let client = thread::spawn(move || {
            let mut answer = String::new();
            stream.read_to_string(&mut answer).unwrap();
            answer
        });
        while !client.is_finished() {
            run_explored(game);
        }
        let answer = client.join().unwrap();
        assert!(answer.contains("\"total\":1000000") && answer.len() < 16 << 10, "{answer}");
        *bytes += answer.len() as u64;
    };
    let game = (one_thread::scheduled::<integrate_system>(world), explorer);
    vec![Ours.enter("GET entities", (game, 0), step, |(_, bytes)| *bytes)]
}
