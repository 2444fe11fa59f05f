//! Times ecs-core beside its peers and plain `Vec` code, and prints the ratios.
//!
//! `cargo run --release` runs every row. Arguments pick rows by prefix, `--all` shows every API that
//! was tried, `--baseline` keeps ecs-core off AVX2, and `--chart <path>` writes the ratios as an SVG.

mod chart;
mod data;
#[cfg(feature = "flecs")]
mod flecs;
mod growth;
mod heap;
mod race;
mod rows;
mod table;
mod target;

use std::process::ExitCode;

use ecs_core::CpuPath;

#[derive(Default)]
struct Options {
    every_api: bool,
    baseline: bool,
    chart: Option<String>,
    prefixes: Vec<String>,
}

impl Options {
    fn parse(mut words: impl Iterator<Item = String>) -> Result<Self, String> {
        let names: Vec<_> = rows::all().map(|row| row.name).chain(heap::names()).chain(growth::names()).collect();
        let mut options = Self::default();
        while let Some(word) = words.next() {
            match word.as_str() {
                "--all" => options.every_api = true,
                "--baseline" => options.baseline = true,
                "--chart" => {
                    let path = words.next().filter(|path| !path.starts_with("--"));
                    options.chart = Some(path.ok_or("`--chart` needs the path of the SVG file to write")?);
                }
                prefix if names.iter().any(|name| name.starts_with(prefix)) => options.prefixes.push(word),
                _ => {
                    let names = names.join(", ");
                    return Err(format!(
                        "unknown argument `{word}`; use --all, --baseline, --chart <path>, or a row: {names}"
                    ));
                }
            }
        }
        Ok(options)
    }

    fn wants(&self, name: &str) -> bool {
        self.prefixes.is_empty() || self.prefixes.iter().any(|prefix| name.starts_with(prefix))
    }
}

fn run(options: Options) -> Result<(), String> {
    CpuPath::force_baseline(options.baseline);
    heap::keep_freed_memory();
    println!(
        "CPU path: {}. Each library's fastest API; a ratio above 1 means that ecs-core is faster.\n",
        CpuPath::current()
    );
    table::print_heading();
    let timed = rows::all().filter(|row| options.wants(row.name)).map(race::run);
    let weighed = heap::measure(|name| options.wants(name));
    let results: Vec<_> = timed.chain(weighed).inspect(|results| results.print(options.every_api)).collect();
    if let Some(path) = &options.chart {
        std::fs::write(path, chart::draw(&results)).map_err(|error| format!("cannot write `{path}`: {error}"))?;
    }
    growth::print(|name| options.wants(name));
    Ok(())
}

fn main() -> ExitCode {
    match Options::parse(std::env::args().skip(1)).and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}
