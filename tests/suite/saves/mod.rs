//! Saves, merges and checksums.

mod attributes;
mod checksums;
mod damaged;
mod disk;
mod kept;
mod unchanged;
mod values;
mod verified;

use std::collections::BTreeMap;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

const FORMATS: [Format; 3] = [Format::Json, Format::Ron, Format::Binary];

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Friends {
    #[entity_link]
    best: Option<Entity>,
    #[entity_link(skip)]
    remembered: Vec<Entity>,
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tally(u32);

#[track_caller]
fn saved(world: &World, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save(&mut bytes, format).unwrap();
    bytes
}

#[track_caller]
fn loaded(bytes: &[u8], format: Format) -> World {
    let mut world = World::new();
    world.load(bytes, format).unwrap();
    world
}

#[test]
fn a_merge_translates_every_entity_and_fires_the_usual_events() {
    for format in FORMATS {
        let mut scene = World::new();
        let (gone, root) = (scene.spawn(()), scene.spawn(A(1)));
        let first = scene.spawn((ChildOf(root), B(0)));
        let children = [first, scene.spawn(ChildOf(root)), scene.spawn((ChildOf(root), B(0)))];
        scene.insert(root, Friends { best: Some(first), remembered: vec![gone, root] }).unwrap();
        scene.disable::<B>(first).unwrap();
        scene.despawn(gone).unwrap();
        scene.insert_resource(Tally(1));

        let mut world = World::new();
        world.spawn_batch([A(0); 3]);
        let added =
            Recorder::new(&mut world, |event: &OnAdd<Friends>, world| world.get::<Friends>(event.entity).cloned());
        let links = Recorder::new(&mut world, |event: &OnLink<ChildOf>, _| event.change);
        let new = world.merge(&saved(&scene, format)[..], format).unwrap();
        assert_eq!(
            added.take(),
            [Some(Friends { best: Some(new[&first]), remembered: vec![Entity::DANGLING, new[&root]] })]
        );
        assert_eq!(links.take(), [LinkChange::Established { target: new[&root] }; 3]);
        assert!(world.sources::<ChildOf>(new[&root]).eq(children.map(|child| new[&child])));
        assert_eq!(
            (world.len(), new.len(), world.is_enabled::<B>(new[&first]), world.resource::<Tally>()),
            (7, 4, false, None)
        );
    }
}

#[test]
fn a_merge_that_is_refused_spawns_nothing() {
    for format in FORMATS {
        let mut world = World::new();
        world.spawn(A(1));
        world.spawn(StableId(1));
        let (bytes, sum) = (saved(&world, format), world.checksum());
        assert_error(world.merge(&bytes[..], format), "`StableId` is unique, and entity 1v1 has this value");
        assert_eq!(world.checksum(), sum);
    }
}

#[test]
fn a_merge_that_would_lose_a_value_of_a_map_is_refused() {
    #[derive(Component, Serialize, Deserialize)]
    struct Grudges {
        #[entity_link]
        followed: BTreeMap<Entity, u8>,
        #[entity_link(skip)]
        kept: Vec<BTreeMap<(Entity, bool), u8>>,
    }
    for format in FORMATS {
        let mut scene = World::new();
        let [first, second, holder] = [(); 3].map(|()| scene.spawn(()));
        scene.despawn(first).unwrap();
        scene.despawn(second).unwrap();
        let kept = vec![[((first, true), 1), ((second, false), 2)].into()];
        scene.insert(holder, Grudges { followed: BTreeMap::new(), kept }).unwrap();
        // A plain write, so that the save still has these dead links.
        scene.get_mut::<Grudges>(holder).unwrap().followed = [(first, 1), (second, 2)].into();

        let mut world = World::new();
        let merged = world.merge(&saved(&scene, format)[..], format).unwrap()[&holder];
        assert!(world.get::<Grudges>(merged).unwrap().kept[0].values().eq(&[2, 1]));

        scene.get_mut::<Grudges>(holder).unwrap().kept[0].insert((second, true), 3);
        let told = "in `Grudges` of entity 2v1, field `kept`: two keys of the map become the same";
        assert_error(world.merge(&saved(&scene, format)[..], format), told);
        assert_eq!(world.len(), 1);
    }
}

#[test]
fn a_file_gets_the_format_of_its_extension() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), World::new());
    world.spawn(A(5));
    for (name, format) in
        [("a.JSON", Format::Json), ("é.ron", Format::Ron), ("a.sav", Format::Binary), ("a.bin", Format::Binary)]
    {
        world.save_file(folder.path().join(name)).unwrap();
        assert_eq!(std::fs::read(folder.path().join(name)).unwrap(), saved(&world, format));
        let mut other = World::new();
        other.load_file(folder.path().join(name)).unwrap();
        assert_eq!(all_a(&other), [5]);
    }
    assert_error(world.save_file(folder.path().join("a.txt")), "a.txt: a save's name ends in");
    assert_error(world.load_file(folder.path().join("gone.ron")), "gone.ron: ");
    assert_error(world.save_file(folder.path().join("no/folder.ron")), "folder.ron: ");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 4);
}

#[test]
fn a_save_that_fails_leaves_the_old_one() {
    #[derive(Component, Serialize, Deserialize)]
    struct Moody(#[serde(serialize_with = "refuse_two")] u8);
    fn refuse_two<S: serde::Serializer>(value: &u8, serializer: S) -> Result<S::Ok, S::Error> {
        if *value == 2 { Err(serde::ser::Error::custom("not two")) } else { serializer.serialize_u8(*value) }
    }
    let (folder, mut world) = (tempfile::tempdir().unwrap(), World::new());
    let path = folder.path().join("game.sav");
    world.spawn(Moody(1));
    world.save_file(&path).unwrap();
    assert_error(world.save(&mut [0; 10][..], Format::Binary), "cannot read or write");
    world.spawn(Moody(2));
    assert_error(world.save_file(&path), "cannot write `Moody`: not two");
    assert_eq!(loaded(&std::fs::read(&path).unwrap(), Format::Binary).len(), 1);

    std::fs::create_dir(folder.path().join("taken.sav")).unwrap();
    assert_error(World::new().save_file(folder.path().join("taken.sav")), "taken.sav: ");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn what_could_not_be_loaded_is_not_saved() {
    #[derive(Component, Serialize)]
    struct OneWay;
    #[derive(Component, Serialize, Deserialize)]
    struct Lopsided {
        #[serde(skip_serializing)]
        _needed: u8,
    }
    for format in FORMATS {
        type Spoil = fn(&mut World) -> Entity;
        let cases: [(Spoil, _); 3] = [
            (|world| world.spawn(Position(0)), "`Position` needs `#[derive(Serialize, Deserialize)]`"),
            (|world| world.spawn(OneWay), "`OneWay` needs `#[derive(Deserialize)]`"),
            (|world| world.spawn(Lopsided { _needed: 0 }), "cannot read what its `Serialize` writes"),
        ];
        for (spoil, text) in cases {
            let (mut world, mut bytes) = (World::new(), Vec::new());
            let entity = spoil(&mut world);
            assert_error(world.save(&mut bytes, format), text);
            world.despawn(entity).unwrap();
            assert!(bytes.is_empty() && loaded(&saved(&world, format), format).is_empty());
        }
    }
}

#[test]
fn a_file_is_not_replaced_by_one_that_could_not_be_loaded() {
    #[derive(Component, Serialize, Deserialize)]
    struct Satchel {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        items: Vec<u8>,
    }
    let folder = tempfile::tempdir().unwrap();
    for path in ["a.json", "a.ron", "a.sav"].map(|name| folder.path().join(name)) {
        let mut world = World::new();
        world.spawn(Satchel { items: vec![1] });
        world.save_file(&path).unwrap();
        world.spawn(Satchel { items: Vec::new() });
        assert_error(world.save_file(&path), "the field `items` is missing");
        world.load_file(&path).unwrap();
        assert_eq!(world.len(), 1);
    }
}
