//! Any text is refused or read. A set that is read can be spawned, and means the same once it is written out.

#![no_main]

mod kinds;

use ecs_core::prelude::*;

const FORMATS: [Format; 2] = [Format::Json, Format::Ron];
const SEEDS: [&str; 2] = [include_str!("../seeds/units.json"), include_str!("../seeds/units.ron")];

/// For each template, the checksum of a world that has one instance, if it can be spawned.
fn instances(set: &Templates) -> Vec<(&str, Option<u64>)> {
    let spawn = |name| {
        let mut world = World::new();
        let sum = set.spawn(name, &mut world).ok().map(|_| world.checksum().unwrap());
        world.clear();
        (name, sum)
    };
    set.names().map(spawn).collect()
}

fn check(text: &str, format: Format) -> Result<(), Error> {
    let set = Templates::parse(text, format)?;
    let expected = instances(&set);
    for format in FORMATS {
        let written = set.to_text(format).unwrap();
        let again = Templates::parse(&written, format).unwrap_or_else(|error| panic!("{error}\n{written}"));
        assert_eq!(instances(&again), expected, "{written}");
    }
    Ok(())
}

fn start() {
    SEEDS.into_iter().zip(FORMATS).for_each(|(seed, format)| check(seed, format).unwrap());
    kinds::sow("templates", SEEDS.map(Vec::from));
}

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| {
    for format in FORMATS {
        _ = check(&String::from_utf8_lossy(bytes), format).map_err(|error| error.to_string());
    }
});
