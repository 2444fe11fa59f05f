//! Any text is refused or read. A set that is read can be spawned, and means the same once it is written out.

#![no_main]

mod kinds;

use ecs_core::prelude::*;

const FORMATS: [Format; 2] = [Format::Json, Format::Ron];
const SEEDS: [&str; 2] = [include_str!("../seeds/units.json"), include_str!("../seeds/units.ron")];
const MODDED: &str = concat!(
    r#"{a: (components: {Stock: {x: 1}, Order: (type: Trade, prices: {1: 2}), Tree: (v: 1, by_name: {b: ()})})}"#,
    "\x0c",
    r#"{a: (components: {Stock: [], Order: (type: Wait), Tree: (value: 2, by_name: {c: ()})}), b: (parent: a)}"#,
);

/// For each template, the checksum of a world that has one instance, if it can be spawned.
fn instances(set: &Templates) -> Vec<(&str, Option<u64>)> {
    let spawn = |name| {
        _ = set.meta::<kinds::Tree>(name).map_err(|error| error.to_string());
        let mut world = World::new();
        let sum = set.spawn(name, &mut world).ok().map(|_| world.checksum().unwrap());
        world.clear();
        (name, sum)
    };
    set.names().map(spawn).collect()
}

/// A form feed starts a mod.
fn check(text: &str, format: Format) -> Result<(), Error> {
    let mut set = Templates::new();
    text.split('\x0c').take(3).try_for_each(|source| set.overlay_text(source, format))?;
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
    check(MODDED, Format::Ron).unwrap();
    kinds::sow("templates", SEEDS.map(Vec::from).into_iter().chain([SEEDS.join("\x0c").into(), MODDED.into()]));
}

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| {
    for format in FORMATS {
        _ = check(&String::from_utf8_lossy(bytes), format).map_err(|error| error.to_string());
    }
});
