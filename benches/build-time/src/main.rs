//! Times builds on ecs-core and on bevy_ecs, in scratch projects under the target folder.
//!
//! `cargo run -p build-time` measures everything. Arguments pick the parts `clean`, `check` and `release`, and a
//! number sets how many components, spawn sites and systems the generated game has.

mod project;
mod source;

use std::io;
use std::process::ExitCode;

use project::Project;
use source::Library;

const DEFAULT_SIZE: usize = 300;
const CHECKS: usize = 5;

struct Part {
    name: &'static str,
    /// The most that our time may be of bevy_ecs's.
    limit: f64,
    /// Takes the size of the game, and gives seconds.
    measure: fn(Library, usize) -> io::Result<f64>,
}

const PARTS: [Part; 3] = [
    Part { name: "clean", limit: 0.4, measure: clean },
    Part { name: "check", limit: 2.0, measure: check },
    Part { name: "release", limit: 1.0, measure: release },
];

/// A debug build of a trivial program, with all its dependencies.
fn clean(library: Library, _size: usize) -> io::Result<f64> {
    let project = Project::new("trivial", library, &source::trivial(library))?;
    project.cargo(&["clean"])?;
    project.cargo(&["build"])
}

/// The median `cargo check` of the game after an edit to the body of one system.
fn check(library: Library, size: usize) -> io::Result<f64> {
    let project = Project::new("game", library, &source::game(library, size, 0))?;
    project.cargo(&["check"])?;
    let mut times = Vec::new();
    for edit in 1..=CHECKS {
        project.write_main(&source::game(library, size, edit))?;
        times.push(project.cargo(&["check"])?);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[CHECKS / 2])
}

/// A release build of the game's own crate.
fn release(library: Library, size: usize) -> io::Result<f64> {
    let project = Project::new("game", library, &source::trivial(library))?;
    project.cargo(&["build", "--release"])?;
    project.write_main(&source::game(library, size, 0))?;
    let seconds = project.cargo(&["build", "--release"])?;
    // A game that builds but cannot start would prove nothing.
    project.cargo(&["run", "--release"])?;
    Ok(seconds)
}

fn run() -> io::Result<()> {
    let (mut parts, mut size) = (Vec::new(), DEFAULT_SIZE);
    for word in std::env::args().skip(1) {
        match (PARTS.iter().find(|part| part.name == word), word.parse()) {
            (Some(part), _) => parts.push(part),
            (_, Ok(number @ source::SMALLEST_GAME..)) => size = number,
            _ => {
                let least = source::SMALLEST_GAME;
                let advice = format!("use clean, check, release, or a size of {least} or more");
                return Err(io::Error::other(format!("unknown argument `{word}`; {advice}")));
            }
        }
    }
    if parts.is_empty() {
        parts.extend(&PARTS);
    }
    println!("A game of size {size}. The ratio is our time over bevy_ecs's, so lower is better.\n");
    println!("| Build | ecs-core, s | bevy_ecs, s | Ratio | Target | Result |\n|---|--:|--:|--:|---|---|");
    for &Part { name, limit, measure } in parts {
        let (ours, bevy) = (measure(Library::Ours, size)?, measure(Library::Bevy, size)?);
        let result = if ours / bevy <= limit { "met" } else { "**missed**" };
        println!("| `{name}` | {ours:.2} | {bevy:.2} | {:.2} | at most {limit} | {result} |", ours / bevy);
    }
    Ok(())
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
