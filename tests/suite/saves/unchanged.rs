//! A value that text or serde could take for another comes back as it was, or is refused.

use std::collections::{HashMap, HashSet};
use std::ffi::CString;
use std::fmt::{self, Debug};

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::ser::{SerializeStruct, Serializer};

use super::*;

/// The values stand after a `None`, so that no look at the first of a column finds them.
#[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
struct Held<T> {
    held: Option<T>,
}

fn world_with<T: Send + Sync + 'static>(value: T) -> (World, Entity) {
    let mut world = World::new();
    world.spawn(Held::<T> { held: None });
    let entity = world.spawn(Held { held: Some(value) });
    (world, entity)
}

#[track_caller]
fn assert_comes_back<T: Debug + PartialEq + Send + Sync + 'static>(value: T) {
    let (world, entity) = world_with(value);
    for format in FORMATS {
        let bytes = saved(&world, format);
        let text = String::from_utf8_lossy(&bytes);
        assert_eq!(loaded(&bytes, format).get::<Held<T>>(entity), world.get(entity), "{text}");
        assert!(format != Format::Json || serde_json::from_slice::<serde_json::Value>(&bytes).is_ok(), "{text}");
    }
}

#[track_caller]
fn assert_refused<T: Send + Sync + 'static>(value: T, formats: &[Format], told: &str) {
    let (world, _) = world_with(value);
    for &format in formats {
        let mut bytes = Vec::new();
        assert_error(world.save(&mut bytes, format), told);
        assert!(bytes.is_empty());
    }
}

/// Defines types that can be [`Held`].
macro_rules! held {
    ($($(#[$attribute:meta])* $keyword:ident $Name:ident $body:tt)*) => {$(
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        $(#[$attribute])*
        $keyword $Name $body
        register_component!(Held<$Name>);
    )*};
}

fn first_entity() -> Entity {
    World::new().spawn(())
}

#[test]
fn an_entity_and_text_that_looks_like_one_stay_apart() {
    held! {
        #[serde(untagged)]
        enum TextFirst { Place(String), Letter(char), Unit(Entity) }
        #[serde(untagged)]
        enum EntityFirst {
            Unit(Entity),
            Place(String),
            Letter(char),
            Both(Entity, String),
            Keyed(BTreeMap<Entity, u8>),
            Named(BTreeMap<String, u8>),
        }
    }
    assert_comes_back(TextFirst::Unit(first_entity()));
    assert_comes_back(TextFirst::Letter('a'));
    assert_comes_back(EntityFirst::Unit(first_entity()));
    assert_comes_back(EntityFirst::Letter('5'));
    assert_comes_back(EntityFirst::Keyed([(first_entity(), 1)].into()));
    for text in ["0v1", "DANGLING", "5", "+1v1", "@root"] {
        assert_comes_back(TextFirst::Place(text.into()));
        assert_comes_back(EntityFirst::Place(text.into()));
        assert_comes_back(EntityFirst::Both(first_entity(), text.into()));
        assert_comes_back(EntityFirst::Named([(text.into(), 1)].into()));
    }
}

#[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Errand {
    Place(String),
    Unit(#[entity_link] Entity),
}

#[test]
fn an_entity_is_spelled_exactly_only_where_it_must_be_and_a_merge_translates_it() {
    let mut scene = World::new();
    let target = scene.spawn(Errand::Place("0v1".into()));
    let source = scene.spawn((Errand::Unit(target), ChildOf(target)));
    let text = String::from_utf8(saved(&scene, Format::Json)).unwrap();
    assert!(text.contains(r#"{"Errand": "0v1"}"#), "{text}");
    assert!(text.contains(r#"{"ChildOf": "0v1", "Errand": {"$entity": "0v1"}}"#), "{text}");
    for format in FORMATS {
        let mut world = World::new();
        world.spawn(());
        let new = world.merge(&saved(&scene, format)[..], format).unwrap();
        assert_eq!(world.get(new[&source]), Some(&Errand::Unit(new[&target])));
        assert_eq!(world.get(new[&target]), Some(&Errand::Place("0v1".into())));
    }
}

#[test]
fn in_format_1_an_exact_spelling_is_an_ordinary_object() {
    #[derive(Component, Serialize, Deserialize)]
    struct AnyJson(serde_json::Value);
    let text = r#"{"ecs_core_save": 1, "entities": {"0v1": {"AnyJson": {"$entity": "0v1"}}}}"#;
    let world = loaded(text.as_bytes(), Format::Json);
    for world in FORMATS.map(|format| loaded(&saved(&world, format), format)) {
        assert_eq!(world.get::<AnyJson>(first_entity()).unwrap().0, serde_json::json!({"$entity": "0v1"}));
    }
}

#[test]
fn a_variant_comes_back_whatever_its_name() {
    held! {
        enum Word {
            #[serde(rename = "value")] Value(u8),
            Content { a: u8 },
            Some { a: u8 },
            #[serde(rename = "$some")] Reserved(u8),
            Infinity,
            #[serde(rename = "null")] Null,
        }
        #[serde(untagged)]
        enum Spoken { Number(f32), Fields { a: u8 }, Word(Word), Nothing }
    }
    let words =
        || [Word::Value(1), Word::Content { a: 1 }, Word::Some { a: 1 }, Word::Reserved(1), Word::Infinity, Word::Null];
    words().into_iter().for_each(assert_comes_back);
    words().into_iter().map(Spoken::Word).for_each(assert_comes_back);
}

#[test]
fn a_reserved_key_comes_back_wherever_it_stands() {
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
    struct Key(String);
    held! {
        struct Keyed { plain: BTreeMap<String, String>, wrapped: BTreeMap<Key, String> }
        struct Rest { #[serde(flatten)] rest: BTreeMap<String, String> }
        #[serde(untagged)]
        enum Table { Pairs(Vec<(String, String)>), Map(BTreeMap<String, String>) }
        struct Field { #[serde(rename = "$some")] only: u8 }
    }
    for key in ["$some", "$float", "$entity", "$text", "$map", "$u8"] {
        let map = || BTreeMap::from([(key.to_owned(), "inf".to_owned())]);
        assert_comes_back(Keyed { plain: map(), wrapped: [(Key(key.into()), "inf".into())].into() });
        assert_comes_back(Rest { rest: map() });
        assert_comes_back(Table::Map(map()));
    }
    assert_comes_back(Field { only: 1 });
}

#[test]
fn a_type_that_keeps_the_width_of_its_numbers_gets_them_back() {
    register_component!(Held<ron::Value>);
    assert_comes_back(
        ron::from_str::<ron::Value>("[1u8, -2i16, 0.1f32, 'a', b\"b\", Some(None), {1u32: ()}]").unwrap(),
    );
}

#[test]
fn each_exact_spelling_keeps_its_meaning() {
    let spelled = r#"[{"$u8": 1}, {"$u16": 1}, {"$u32": 1}, {"$u64": 1}, {"$i8": 1}, {"$i16": 1}, {"$i32": 1}, {"$i64": 1},
        {"$f32": 1}, {"$f64": 1}, {"$entity": "0v7"}, {"$text": "0v7"}, {"$char": "a"}, {"$bytes": [97]},
        {"$some": {"$none": null}}, {"$map": [[true, false]]}, {"$char": "ab"}]"#;
    let meant = r#"[1u8, 1u16, 1u32, 1u64, 1i8, 1i16, 1i32, 1i64, 1f32, 1f64, 7u64, "0v7", 'a', b"a", Some(None),
        {true: false}, {"$char": "ab"}]"#;
    let text =
        format!(r#"{{"ecs_core_save": 2, "entities": {{"0v1": {{"Held<Value>": {{"held": {spelled} }} }} }} }}"#);
    let expected = Held { held: ron::from_str::<ron::Value>(meant).ok() };
    assert_eq!(loaded(text.as_bytes(), Format::Json).get(first_entity()), Some(&expected));
}

#[test]
fn a_visitor_that_takes_only_a_map_or_only_bytes_gets_them() {
    /// Is written and read as `toml_datetime::Datetime` is.
    #[derive(Debug, PartialEq)]
    struct Date(String);
    #[derive(Debug, PartialEq)]
    struct Blob(Vec<u8>);
    struct DateVisitor;
    struct BlobVisitor;

    impl Serialize for Date {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut fields = serializer.serialize_struct("$Date", 1)?;
            fields.serialize_field("$date", &self.0)?;
            fields.end()
        }
    }
    impl Serialize for Blob {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_bytes(&self.0)
        }
    }
    impl<'de> Deserialize<'de> for Date {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_struct("$Date", &["$date"], DateVisitor)
        }
    }
    impl<'de> Deserialize<'de> for Blob {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_bytes(BlobVisitor)
        }
    }
    impl<'de> Visitor<'de> for DateVisitor {
        type Value = Date;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a date")
        }

        fn visit_map<M: MapAccess<'de>>(self, mut fields: M) -> Result<Date, M::Error> {
            Ok(Date(fields.next_entry::<String, _>()?.unwrap_or_default().1))
        }
    }
    impl Visitor<'_> for BlobVisitor {
        type Value = Blob;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("bytes")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Blob, E> {
            Ok(Blob(bytes.to_vec()))
        }
    }
    held! {
        struct Record { date: Date, blob: Blob }
        #[serde(tag = "type")]
        enum Entry { Full(Record) }
    }
    let record = || Record { date: Date("1979-05-27".into()), blob: Blob(vec![0, 200, b'"']) };
    assert_comes_back(record());
    assert_comes_back(Entry::Full(record()));
}

#[test]
fn a_value_that_serde_takes_for_an_earlier_variant_is_refused() {
    held! {
        #[serde(untagged)]
        enum Amount { Small(u8), Large(u32), Rough(f32), Fine(f64), Huge(u128) }
        struct Purse { amounts: Vec<Amount> }
        #[serde(untagged)]
        enum Spot { Flat { x: u8 }, Raised { x: u8, height: u8 } }
        #[serde(untagged)]
        enum Whom { Id(u64), Unit(Entity) }
        #[serde(untagged)]
        enum Payload { Text(String), Raw(CString) }
    }
    assert_comes_back(Purse { amounts: vec![Amount::Small(1), Amount::Large(300), Amount::Rough(0.1)] });
    let told =
        "cannot write `Held<Purse>`: field `held.amounts.1`: a u32 would load as a u8; serde takes the first variant";
    assert_refused(Purse { amounts: vec![Amount::Small(1), Amount::Large(3)] }, &FORMATS, told);
    assert_refused(Amount::Fine(0.1), &FORMATS, "field `held`: an f64 would load as an f32");
    assert_refused(Amount::Huge(u128::MAX), &FORMATS, "cannot write `Held<Amount>`: ");
    assert_refused(Spot::Raised { x: 1, height: 2 }, &FORMATS, "`height`");
    assert_refused(Whom::Unit(first_entity()), &[Format::Binary], "an entity would load as a u64");
    assert_refused(Payload::Raw(c"a".into()), &[Format::Binary], "bytes would load as text");
}

#[test]
fn a_component_or_a_resource_whose_variants_are_written_alike_is_refused() {
    #[derive(Component, Resource, Serialize, Deserialize)]
    enum Length {
        Unknown,
        #[serde(untagged)]
        Metres(f32),
        #[serde(untagged)]
        Feet(f32),
    }
    for format in FORMATS {
        let (mut world, mut other) = (World::new(), World::new());
        world.spawn_batch([Length::Unknown, Length::Metres(1.0)]);
        saved(&world, format);
        world.spawn(Length::Feet(1.0));
        other.insert_resource(Length::Feet(1.0));
        for world in [world, other] {
            assert_error(world.save(Vec::new(), format), "cannot write `Length`: it would load as another variant");
        }
    }
}

#[test]
fn a_variant_that_is_meant_to_load_as_another_is_not_refused() {
    #[derive(Component, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Texture {
        #[serde(skip_deserializing)]
        Loaded(String),
        Path(String),
    }
    let mut world = World::new();
    let entity = world.spawn(Texture::Loaded("rat.png".into()));
    for format in FORMATS {
        assert_eq!(loaded(&saved(&world, format), format).get(entity), Some(&Texture::Path("rat.png".into())));
    }
}

#[test]
fn what_a_type_does_to_its_own_value_is_not_refused() {
    fn lower_case<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
        String::deserialize(deserializer).map(|text| text.to_lowercase())
    }
    held! {
        #[derive(Default)]
        #[serde(untagged)]
        enum Memo { #[default] Empty, Path(Vec<u8>), Job(Job) }
        enum Job { Dig { depth: u8 } }
        #[serde(tag = "type")]
        enum Worker {
            Busy {
                #[serde(deserialize_with = "lower_case")] name: String,
                #[serde(skip_deserializing)] memo: Memo,
                seen: HashSet<u16>,
                owed: HashMap<u16, Option<Option<u8>>>,
            },
        }
    }
    let worker = |name: &str, memo| Worker::Busy {
        name: name.into(),
        memo,
        seen: (0..50).collect(),
        owed: (0..50).map(|key| (key, Some(None))).collect(),
    };
    for memo in [Memo::Path(vec![1]), Memo::Job(Job::Dig { depth: 1 })] {
        let (world, entity) = world_with(worker("Ada", memo));
        for format in FORMATS {
            let expected = Held { held: Some(worker("ada", Memo::Empty)) };
            assert_eq!(loaded(&saved(&world, format), format).get(entity), Some(&expected));
        }
    }
}

#[test]
fn a_map_that_has_a_key_twice_comes_back() {
    #[derive(Debug, PartialEq)]
    struct Multimap(Vec<(u8, u8)>);
    impl Serialize for Multimap {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(self.0.iter().copied())
        }
    }
    impl<'de> Deserialize<'de> for Multimap {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_map(Self(Vec::new()))
        }
    }
    impl<'de> Visitor<'de> for Multimap {
        type Value = Self;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }

        fn visit_map<M: MapAccess<'de>>(self, mut entries: M) -> Result<Self, M::Error> {
            std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Self)
        }
    }
    register_component!(Held<Multimap>);
    assert_comes_back(Multimap(vec![(1, 2), (1, 3)]));
}

#[test]
fn a_value_whose_text_would_have_too_many_brackets_is_refused() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(transparent)]
    struct Deep(BTreeMap<String, Deep>);
    register_component!(Held<Deep>);
    let deep = |depth| (0..depth).fold(Deep([].into()), |inner, _| Deep([("$some".into(), inner)].into()));
    assert_comes_back(deep(40));
    assert_refused(deep(90), &[Format::Json, Format::Ron], "nested too deep for text");
}
