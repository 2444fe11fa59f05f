//! Copying, saving and loading a whole world of plain data.

use ecs_core::prelude::*;
use ecs_format::{BinaryReader, BinaryWriter, Purpose};
use hecs::serialize::column::{self, DeserializeContext, SerializeContext};
use serde::de::SeqAccess;
use serde::ser::SerializeTuple;
use serde::{Deserialize, Serialize};

use super::filled;
use crate::data::{checksum, mover};
use crate::race::Entrant;
use crate::race::Library::*;
use crate::target::Method;

pub const ENTITIES: usize = 100_000;

macro_rules! saved {
    ($($item:item)*) => {$(
        #[derive(Component, Clone, Copy, Serialize, Deserialize)]
        $item
    )*};
}

saved! {
    struct Place { x: f32, y: f32, z: f32 }
    struct Speed { x: f32, y: f32, z: f32 }
    struct Facing([f32; 4]);
    struct Life { now: u32, most: u32 }
}

type Unit = (Place, Speed, Facing, Life);
type Columns = (Vec<Place>, Vec<Speed>, Vec<Facing>, Vec<Life>);

fn units(count: usize) -> impl ExactSizeIterator<Item = Unit> {
    (0..count).map(|index| {
        let (position, velocity) = mover(index);
        let ([x, y, z], [u, v, w]) = (position.0, velocity.0);
        (
            Place { x, y, z },
            Speed { x: u, y: v, z: w },
            Facing([x, u, y, v]),
            Life { now: index as u32 % 100, most: 100 },
        )
    })
}

pub fn our_world(count: usize) -> World {
    filled(|world: &mut World| world.spawn_batch(units(count)))
}

fn our_sum(world: &World) -> u64 {
    checksum(world.query::<&Place>().iter().map(|place| place.x))
}

fn hecs_sum(world: &hecs::World) -> u64 {
    checksum(world.query::<&Place>().iter().map(|place| place.x))
}

/// The components alone, into vectors that have room. We also copy 16 bytes of ids for each entity.
fn plain_copy() -> Entrant {
    let copy = |(source, copy): &mut (Columns, Columns)| {
        copy.0.clone_from(&source.0);
        copy.1.clone_from(&source.1);
        copy.2.clone_from(&source.2);
        copy.3.clone_from(&source.3);
    };
    let state = (units(ENTITIES).collect(), Columns::default());
    Plain.enter("clone_from", state, copy, |(_, copy)| checksum(copy.0.iter().map(|place| place.x)))
}

pub fn snapshot() -> Vec<Entrant> {
    let restored =
        |(_, snapshot): &mut (World, Snapshot)| our_sum(&filled(|world: &mut World| world.restore(snapshot).unwrap()));
    let take = |(world, snapshot): &mut (World, Snapshot)| world.snapshot_into(snapshot).unwrap();
    vec![Ours.enter("snapshot_into", (our_world(ENTITIES), Snapshot::new()), take, restored), plain_copy()]
}

pub fn restore() -> Vec<Entrant> {
    let state = (World::new(), our_world(ENTITIES).snapshot().unwrap());
    vec![
        Ours.enter("restore", state, |(world, snapshot)| world.restore(snapshot).unwrap(), |(world, _)| our_sum(world)),
        plain_copy(),
    ]
}

pub fn our_save(world: &World, bytes: &mut Vec<u8>) {
    bytes.clear();
    world.save(bytes, Format::Binary).unwrap();
}

pub fn our_load(bytes: &[u8]) -> World {
    filled(|world: &mut World| world.load(bytes, Format::Binary).unwrap())
}

/// Every table has the same four components, so hecs needs to write and read no ids for them.
struct Context;

impl SerializeContext for Context {
    fn component_count(&self, _: &hecs::Archetype) -> usize {
        4
    }

    fn serialize_component_ids<S: SerializeTuple>(
        &mut self,
        _: &hecs::Archetype,
        mut out: S,
    ) -> Result<S::Ok, S::Error> {
        (0..4_u8).try_for_each(|id| out.serialize_element(&id))?;
        out.end()
    }

    fn serialize_components<S: SerializeTuple>(
        &mut self,
        table: &hecs::Archetype,
        mut out: S,
    ) -> Result<S::Ok, S::Error> {
        column::try_serialize::<Place, _>(table, &mut out)?;
        column::try_serialize::<Speed, _>(table, &mut out)?;
        column::try_serialize::<Facing, _>(table, &mut out)?;
        column::try_serialize::<Life, _>(table, &mut out)?;
        out.end()
    }
}

impl DeserializeContext for Context {
    fn deserialize_component_ids<'de, A: SeqAccess<'de>>(
        &mut self,
        mut ids: A,
    ) -> Result<hecs::ColumnBatchType, A::Error> {
        while ids.next_element::<u8>()?.is_some() {}
        Ok(filled(|kind: &mut hecs::ColumnBatchType| _ = kind.add_bundle::<Unit>()))
    }

    fn deserialize_components<'de, A: SeqAccess<'de>>(
        &mut self,
        count: u32,
        mut columns: A,
        batch: &mut hecs::ColumnBatchBuilder,
    ) -> Result<(), A::Error> {
        column::deserialize_column::<Place, _>(count, &mut columns, batch)?;
        column::deserialize_column::<Speed, _>(count, &mut columns, batch)?;
        column::deserialize_column::<Facing, _>(count, &mut columns, batch)?;
        column::deserialize_column::<Life, _>(count, &mut columns, batch)
    }
}

/// Values in our binary encoding, without our header and checksum.
#[derive(Default)]
struct Tagged {
    bytes: Vec<u8>,
    shapes: Vec<(u32, &'static str)>,
}

fn hecs_save_tagged(world: &hecs::World, tagged: &mut Tagged) {
    let mut writer = BinaryWriter::new(Purpose::Binary);
    tagged.bytes.clear();
    writer.bytes = std::mem::take(&mut tagged.bytes);
    column::serialize(world, &mut Context, &mut writer).unwrap();
    (tagged.shapes, tagged.bytes) = (writer.shapes().to_vec(), writer.bytes);
}

fn hecs_load_tagged(tagged: &Tagged) -> hecs::World {
    column::deserialize(&mut Context, &mut BinaryReader::new(&tagged.bytes, &tagged.shapes)).unwrap()
}

/// postcard writes no tags, and so cannot notice a changed type.
fn hecs_save(world: &hecs::World, bytes: &mut Vec<u8>) {
    use postcard::ser_flavors::{ExtendFlavor, Flavor};

    bytes.clear();
    let mut serializer = postcard::Serializer { output: ExtendFlavor::new(std::mem::take(bytes)) };
    column::serialize(world, &mut Context, &mut serializer).unwrap();
    *bytes = serializer.output.finalize().unwrap();
}

fn hecs_load(bytes: &[u8]) -> hecs::World {
    column::deserialize(&mut Context, &mut postcard::Deserializer::from_bytes(bytes)).unwrap()
}

fn hecs_world() -> hecs::World {
    filled(|world: &mut hecs::World| world.spawn_batch(units(ENTITIES)).count())
}

pub fn save() -> Vec<Entrant> {
    vec![
        Ours.enter(
            "save",
            (our_world(ENTITIES), Vec::new()),
            |(world, bytes)| our_save(world, bytes),
            |(_, bytes)| our_sum(&our_load(bytes)),
        ),
        Hecs.enter(
            "column::serialize, postcard",
            (hecs_world(), Vec::new()),
            |(world, bytes)| hecs_save(world, bytes),
            |(_, bytes)| hecs_sum(&hecs_load(bytes)),
        )
        .by(Method::Untagged),
        Hecs.enter(
            "column::serialize, our encoding",
            (hecs_world(), Tagged::default()),
            |(world, tagged)| hecs_save_tagged(world, tagged),
            |(_, tagged)| hecs_sum(&hecs_load_tagged(tagged)),
        ),
    ]
}

pub fn load() -> Vec<Entrant> {
    let tagged = filled(|tagged| hecs_save_tagged(&hecs_world(), tagged));
    let (ours, theirs): (Vec<u8>, Vec<u8>) =
        (filled(|bytes| our_save(&our_world(ENTITIES), bytes)), filled(|bytes| hecs_save(&hecs_world(), bytes)));
    vec![
        Ours.enter_afresh("load", World::new, move |world| *world = our_load(&ours), |world| our_sum(world)),
        Hecs.enter_afresh(
            "column::deserialize, postcard",
            hecs::World::new,
            move |world| *world = hecs_load(&theirs),
            |world| hecs_sum(world),
        )
        .by(Method::Untagged),
        Hecs.enter_afresh(
            "column::deserialize, our encoding",
            hecs::World::new,
            move |world| *world = hecs_load_tagged(&tagged),
            |world| hecs_sum(world),
        ),
    ]
}
