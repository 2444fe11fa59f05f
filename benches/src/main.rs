//! Times ecs-core beside its peers and plain `Vec` code, and prints the ratios.
//!
//! `cargo run --release` runs every row. Arguments pick rows by prefix, `--all` shows every API that
//! was tried, and `--baseline` keeps ecs-core off AVX2.

mod data;
mod growth;
mod heap;
mod race;
mod rows;

use std::process::ExitCode;

use ecs_core::CpuPath;

fn main() -> ExitCode {
    let (flags, prefixes): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with("--"));
    let names = || rows::ALL.iter().map(|row| row.name).chain([heap::NAME, growth::NAME]);
    let is_known = |prefix: &&String| names().any(|name| name.starts_with(*prefix));
    let unknown_flag = flags.iter().find(|flag| !["--all", "--baseline"].contains(&flag.as_str()));
    if let Some(word) = unknown_flag.or(prefixes.iter().find(|prefix| !is_known(prefix))) {
        eprintln!(
            "unknown argument `{word}`; use --all, --baseline, or a row: {}",
            names().collect::<Vec<_>>().join(", ")
        );
        return ExitCode::FAILURE;
    }
    let has_flag = |flag: &str| flags.iter().any(|given| given == flag);
    let is_wanted = |name: &str| prefixes.is_empty() || prefixes.iter().any(|prefix| name.starts_with(prefix));

    CpuPath::force_baseline(has_flag("--baseline"));
    heap::keep_freed_memory();
    println!(
        "CPU path: {}. Each library's fastest API; a ratio above 1 means that ecs-core is faster.\n",
        CpuPath::current()
    );
    race::print_heading();
    for row in rows::ALL.iter().filter(|row| is_wanted(row.name)) {
        race::run(row).print(has_flag("--all"));
    }
    if is_wanted(heap::NAME) {
        heap::print();
    }
    if is_wanted(growth::NAME) {
        growth::print();
    }
    ExitCode::SUCCESS
}
