//! `.ci/package` runs this against the explorer from a git URL and from its package, which must bring the page along.

use std::error::Error;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use ecs_core::prelude::*;
use ecs_explorer::Explorer;

#[derive(Component)]
struct Lamp;

fn get(address: &str, path: &str) -> io::Result<String> {
    let (host, root) = address.trim_start_matches("http://").split_once('/').expect("the address has a token");
    let (mut stream, mut answer) = (TcpStream::connect(host)?, String::new());
    stream.set_read_timeout(Some(Duration::from_secs(60)))?;
    write!(stream, "GET /{root}{path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n")?;
    stream.read_to_string(&mut answer)?;
    Ok(answer)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::new();
    world.spawn(Lamp);
    let mut schedule = Schedule::builder().build(&mut world)?;
    let mut explorer = Explorer::builder().port(0).token_file(None).paused(true).open()?;

    let address = explorer.address().to_owned();
    let browser = thread::spawn(move || ["", "api/entities"].map(|path| get(&address, path)));
    while !browser.is_finished() {
        explorer.run(&mut schedule, &mut world, Duration::ZERO)?;
    }
    let [page, entities] = browser.join().expect("it does not panic");
    assert!(page?.contains("main.js"));
    assert!(entities?.contains("Lamp"));
    Ok(())
}
