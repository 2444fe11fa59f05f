//! Snapshots, saves, checksums, and the options that say how a type is saved. `tests/files` guards the formats.

use std::collections::BTreeMap;

use ecs_core::LoadReport;

use crate::*;

#[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
#[component(alias = "Plate", version = 3, from(1 = u8, 2 = u16))]
struct Armour(u32);

#[derive(Resource, Debug, PartialEq, Serialize, Deserialize)]
#[resource(name = "purse", alias = "Wallet", version = 2, from(1 = u8))]
struct Purse(u32);

#[derive(State, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[state(name = "weather", alias = "Sky", version = 2, from(1 = bool))]
enum Weather {
    Dry,
    Wet,
}

macro_rules! conversions {
    ($($Old:ty => $New:ty: $convert:expr;)*) => {$(
        impl From<$Old> for $New {
            fn from(old: $Old) -> Self {
                $convert(old)
            }
        }
    )*};
}

conversions! {
    u8 => Armour: |old| Armour(u32::from(old) * 100);
    u16 => Armour: |old| Armour(u32::from(old) * 10);
    u8 => Purse: |old| Purse(u32::from(old) * 100);
    bool => Weather: |rains| if rains { Weather::Wet } else { Weather::Dry };
}

#[derive(Resource, Clone, Debug, PartialEq)]
struct Best<T>(T);
register_resource!(Best<u8>);

#[derive(Event, Clone)]
struct Found<T>(T);
register_event!(Found<u8>);

#[derive(Event)]
#[event(transient)]
struct Click;

#[derive(State, Clone, PartialEq)]
#[state(transient)]
enum Focus {
    Window,
}

#[test]
fn a_snapshot_rolls_back() -> Outcome {
    let mut world = logging_world();
    world.on(|_: &OnRestore, _, commands| note(commands, "restored"));
    world.on(|found: &Found<u8>, _, commands| note(commands, found.0));
    world.on(|_: &Click, _, _| {});
    let entity = world.spawn((Health(1), DespawnOnExit(Mode::Menu)));
    world.insert_resource(Best(1_u8));
    world.insert_resource(Focus::Window);
    world.send(Found(7_u8));
    world.send(Click);

    let (taken, mut reused): (Outcome<Snapshot>, Snapshot) = (world.snapshot(), Snapshot::new());
    is::<Outcome>(world.snapshot_into(&mut reused), Ok(()));
    is::<(usize, bool)>((reused.len(), reused.is_empty()), (1, false));
    world.clear();
    world.insert_resource(Best(2_u8));
    world.update()?;
    is::<Outcome>(world.restore(&taken?), Ok(()));
    world.update()?;
    assert_eq!((world.get(entity), world.resource()), (Some(&Health(1)), Some(&Best(1_u8))));
    assert_eq!(logged(&mut world), "7 restored 7");
    Ok(())
}

#[test]
fn a_save_comes_back_in_each_format() -> Result<(), Box<dyn std::error::Error>> {
    let (mut world, folder) = (World::new(), tempfile::tempdir()?);
    let parent = world.spawn((Health(1), StableId(1)));
    let child = world.spawn((ChildOf(parent), DespawnOnExit(Mode::Menu)));
    let sum: u64 = world.checksum()?;
    let parts: BTreeMap<&'static str, u64> = world.checksum_by_type()?;
    assert!(parts.contains_key("Health") && parts.contains_key("(entities)"));

    let formats = [("json", Format::Json), ("ron", Format::Ron)];
    for (extension, format) in formats.into_iter().chain(["sav", "save", "bin"].map(|name| (name, Format::Binary))) {
        let (path, mut bytes) = (folder.path().join("game").with_extension(extension), Vec::new());
        let [mut read, mut opened, mut merged] = [(); 3].map(|()| World::new());
        is::<Option<Format>>(Format::of_path(&path), Some(format));
        is::<[Outcome; 2]>([world.save(&mut bytes, format), world.save_file(&path)], [Ok(()), Ok(())]);
        is::<[Outcome; 2]>([read.load(&bytes[..], format), opened.load_file(path)], [Ok(()), Ok(())]);
        is::<[Outcome<u64>; 2]>([read.checksum(), opened.checksum()], [Ok(sum), Ok(sum)]);
        merged.spawn(());
        let map: Outcome<BTreeMap<Entity, Entity>> = merged.merge(&bytes[..], format);
        let map = map?;
        assert_eq!(merged.get(map[&child]), Some(&ChildOf(map[&parent])));
    }
    // An entity may be in a file of the user's own.
    assert_eq!(serde_json::to_string(&(child, StableId(1), ChildOf(parent)))?, "[4294967297,1,1]");
    assert_eq!(serde_json::from_str::<Entity>("4294967297")?, child);
    Ok(())
}

#[test]
fn an_old_save_is_migrated() -> Outcome {
    let save = r#"{ "ecs_core_save": 1, "resources": { "Wallet": 2, "Sky": true },
                    "entities": { "0v1": { "Plate": 3, "Gone": null } } }"#;
    let (mut world, options): (World, LoadOptions) = (World::new(), LoadOptions::new().skip_unknown());
    let report: Outcome<LoadReport> = world.load_with(save.as_bytes(), Format::Json, options);
    is::<Vec<String>>(report?.skipped, vec!["Gone".to_owned()]);
    assert_eq!(world.query::<&Armour>().single()?, &Armour(300));
    assert_eq!((world.resource(), world.resource()), (Some(&Purse(200)), Some(&Weather::Wet)));
    Ok(())
}
