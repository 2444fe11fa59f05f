//! Sample types, and the steps between a value, its bytes, its tree and its text.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::marker::PhantomData;

use ecs_format::{
    BinaryReader, BinaryWriter, Dialect, ENTITY, Fault, Format, Node, Printer, Purpose, TextFile, TreeReader,
    ValueType, read_layers,
};
use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: u8,
    pub y: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Marker;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Health(pub u8);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair(pub u8, pub bool);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Idle,
    Wait(u8),
    Move(u8, u8),
    Attack { target: u8, power: u8 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Flattened {
    pub id: u8,
    #[serde(flatten)]
    pub point: Point,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum InternallyTagged {
    Circle { radius: u8 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum AdjacentlyTagged {
    At(Point),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Untagged {
    Number(u8),
    Text(String),
}

/// Has most kinds of value in serde's data model.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    numbers: (u64, i16, f32, f64),
    text: (char, String),
    options: (Option<bool>, Option<bool>),
    structs: (Marker, Health, Pair, Point),
    orders: Vec<Order>,
    map: BTreeMap<u8, String>,
}

pub fn sample() -> Sample {
    Sample {
        numbers: (u64::MAX, -300, 0.1, -2.5e100),
        text: ('é', "a \"quote\", a \\, a\nline and a \u{1}".to_owned()),
        options: (Some(true), None),
        structs: (Marker, Health(1), Pair(2, false), Point { x: 3, y: 4 }),
        orders: vec![Order::Idle, Order::Wait(1), Order::Move(2, 3), Order::Attack { target: 4, power: 5 }],
        map: BTreeMap::from([(1, "one".to_owned()), (2, "two".to_owned())]),
    }
}

/// A list of lists, to any depth.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Nested(Vec<Nested>);

/// `depth` lists within each other.
pub fn nested(depth: usize) -> Nested {
    (1..depth).fold(Nested(Vec::new()), |inner, _| Nested(vec![inner]))
}

/// Serialises as an entity does. In text it is `#` and its bits.
#[derive(Debug, PartialEq)]
pub struct Entity(pub u64);

impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(ENTITY, &self.0)
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(ENTITY, EntityVisitor)
    }
}

struct EntityVisitor;

impl Visitor<'_> for EntityVisitor {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an entity")
    }

    fn visit_u64<E: de::Error>(self, bits: u64) -> Result<Entity, E> {
        Ok(Entity(bits))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Entity, E> {
        text.trim_start_matches('#').parse().map(Entity).map_err(E::custom)
    }
}

/// Serialises as serde's bytes, where a slice would be a list.
pub struct Bytes(pub &'static [u8]);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

/// The [`ValueType`] of `T`.
pub struct TypeOf<T>(PhantomData<T>);

pub fn type_of<T>() -> TypeOf<T> {
    TypeOf(PhantomData)
}

impl<T> Clone for TypeOf<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for TypeOf<T> {}

impl<T: Serialize + DeserializeOwned> ValueType for TypeOf<T> {
    type Values = Vec<T>;

    fn read(self, reader: TreeReader<'_>, values: &mut Vec<T>) -> Result<(), Fault> {
        values.push(T::deserialize(reader)?);
        Ok(())
    }

    fn count(self, values: &Vec<T>) -> usize {
        values.len()
    }

    fn last_as_tree(self, values: &Vec<T>) -> Option<Node> {
        values.last().map(tree_of)
    }

    fn entity_bits(text: &str) -> Option<u64> {
        text.strip_prefix('#')?.parse().ok()
    }
}

pub fn write(value: &impl Serialize, purpose: Purpose) -> BinaryWriter {
    let mut writer = BinaryWriter::new(purpose);
    value.serialize(&mut writer).unwrap();
    writer
}

/// Writes `value` in the binary encoding, and reads that as a `T`.
pub fn through_binary<T: DeserializeOwned>(value: &impl Serialize) -> Result<T, Fault> {
    let writer = write(value, Purpose::Binary);
    T::deserialize(&mut BinaryReader::new(&writer.bytes, writer.shapes()))
}

pub fn spell_entity(bits: u64) -> String {
    format!("#{bits}")
}

pub fn tree_of(value: &impl Serialize) -> Node {
    let writer = write(value, Purpose::Text);
    BinaryReader::new(&writer.bytes, writer.shapes()).node(&spell_entity).unwrap()
}

pub fn print_tree(tree: &Node, format: Format) -> String {
    let mut printer = Printer::new(format);
    printer.value(tree);
    printer.text
}

pub fn print(value: &impl Serialize, format: Format) -> String {
    print_tree(&tree_of(value), format)
}

/// The tree of each text, which must have no faults. A text's index is its number as a file.
#[track_caller]
pub fn parse_all(texts: &[&str], format: Format) -> Vec<Node> {
    let (mut trees, mut faults) = (Vec::new(), Vec::new());
    for (number, text) in (0..).zip(texts) {
        trees.extend(TextFile::decode(text.as_bytes(), format).parse(number, &mut faults));
    }
    assert!(faults.is_empty(), "{texts:?}: {faults:?}");
    trees.iter_mut().for_each(Node::resolve_exact_spellings);
    trees
}

pub fn dialects(texts: &[&str], format: Format) -> Vec<Dialect> {
    texts.iter().map(|text| TextFile::decode(text.as_bytes(), format).dialect()).collect()
}

/// What `read_layers` makes of these texts, which are nearest first.
#[track_caller]
pub fn try_read<T: Serialize + DeserializeOwned>(texts: &[&str], format: Format) -> (Option<T>, Vec<Fault>) {
    let trees = parse_all(texts, format);
    let mut values = Vec::new();
    let faults = read_layers(type_of::<T>(), &trees.iter().collect::<Vec<_>>(), &dialects(texts, format), &mut values);
    (values.pop(), faults)
}

/// The value of these layers, which must have no faults.
#[track_caller]
pub fn read<T: Serialize + DeserializeOwned>(texts: &[&str], format: Format) -> T {
    let (value, faults) = try_read(texts, format);
    assert!(faults.is_empty(), "{texts:?}: {faults:?}");
    value.unwrap()
}

#[track_caller]
pub fn assert_fault<T: Debug>(result: Result<T, Fault>, message: &str) {
    assert_eq!(result.unwrap_err().to_string(), message);
}
