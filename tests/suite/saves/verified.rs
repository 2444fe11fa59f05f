//! `save_file` reads a save back before it replaces the old one.

use std::fs;

use super::*;

/// Can be written with any number, and read only with one that is not zero.
#[derive(Component, Resource, Clone, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
struct Divisor(u8);

impl From<Divisor> for u8 {
    fn from(divisor: Divisor) -> Self {
        divisor.0
    }
}

impl TryFrom<u8> for Divisor {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        if number == 0 { Err("a divisor is not zero") } else { Ok(Self(number)) }
    }
}

#[track_caller]
fn assert_refused_in_every_format(world: &World, text: &str) {
    let folder = tempfile::tempdir().unwrap();
    for path in ["a.json", "a.ron", "a.sav"].map(|name| folder.path().join(name)) {
        fs::write(&path, "old").unwrap();
        assert_error(world.save_file(&path), text);
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }
}

#[test]
fn one_unreadable_value_in_the_middle_of_a_later_table_is_found() {
    let mut world = World::new();
    world.spawn((A(0), Divisor(1)));
    world.spawn_batch((0..200).map(|row| (B(row), Divisor(u8::from(row != 150)))));
    world.spawn(Marker);
    assert_refused_in_every_format(&world, "a divisor is not zero");
}

#[test]
fn an_unreadable_resource_is_found() {
    let mut world = World::new();
    world.insert_resource(Divisor(0));
    assert_refused_in_every_format(&world, "a divisor is not zero");
}

#[test]
fn a_name_that_a_load_would_find_ambiguous_is_refused() {
    let mut world = World::new();
    {
        #[derive(Component, Serialize, Deserialize)]
        struct SamePath;
        world.spawn(SamePath);
    }
    {
        #[derive(Component, Serialize, Deserialize)]
        struct SamePath;
        _ = SamePath;
    }
    assert_refused_in_every_format(&world, "several types are named");
    FORMATS.into_iter().for_each(|format| assert_error(world.save(Vec::new(), format), "several types are named"));
}

#[test]
fn a_file_with_a_long_ledger_is_what_save_writes_and_loads_again() {
    let mut world = World::new();
    let root = world.spawn(A(0));
    for (number, child) in world.spawn_batch((0..3_000).map(|number| (ChildOf(root), B(number)))).enumerate() {
        if number % 2 == 0 {
            world.despawn(child).unwrap();
        }
    }
    let folder = tempfile::tempdir().unwrap();
    for (name, format) in [("a.json", Format::Json), ("a.ron", Format::Ron)] {
        let path = folder.path().join(name);
        world.save_file(&path).unwrap();
        let bytes = fs::read(&path).unwrap();
        assert!(bytes == saved(&world, format));
        let loaded = loaded(&bytes, format);
        assert_eq!(loaded.checksum(), world.checksum());
        assert!(loaded.sources::<ChildOf>(root).eq(world.sources::<ChildOf>(root)));
    }
}
