//! Any text is refused at a column that it has, or gives a matcher on which a scan, a family and single tests agree.

#![no_main]

mod kinds;

use ecs_core::prelude::*;

use self::kinds::{Life, Site, Turret};

const SEEDS: [&str; 3] =
    ["Life, Site | Turret, !Wreck", "!(Car | Hp), (Site | Life), Turret | Site,", "Slot<(u8, fn() -> u8)>"];

fn check(text: &str) {
    let matcher = match Matcher::parse(text) {
        Ok(matcher) => matcher,
        Err(Error::InvalidMatcher { column, .. }) => return assert!((1..=text.chars().count() + 1).contains(&column)),
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    let mut world = World::new();
    let family = world.add_family(matcher.clone());
    let all = [
        world.spawn(()),
        world.spawn(Life(1)),
        world.spawn((Life(1), Site::default())),
        world.spawn((Life(1), Site::default(), Turret::default())),
    ];
    world.disable::<Site>(all[3]).unwrap();
    let expected = all.into_iter().filter(|&entity| matcher.matches(&world, entity));
    assert!(matcher.entities(&world).eq(expected.clone()) && world.members_of(family).eq(expected));
}

libfuzzer_sys::fuzz_target!(init: kinds::sow("matchers", SEEDS.map(Vec::from)), |bytes: &[u8]| {
    check(&String::from_utf8_lossy(bytes));
});
