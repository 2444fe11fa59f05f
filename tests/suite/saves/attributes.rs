//! Random values of types that mix serde's attributes, held to `serde_json` and `ron`.
//!
//! `VALUES` in the environment sets how many each test tries. A failure prints the value.

use fastrand::Rng;
use ron::extensions::Extensions;

use super::*;

/// Each of its variants takes what no earlier one does, so serde itself can tell most of them apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "struct of any kind")]
enum Any {
    Flag(bool),
    Text(String),
    Letter(char),
    Unit(Entity),
    Float(f32),
    External(Box<External>),
    Internal(Box<Internal>),
    Adjacent(Box<Adjacent>),
    Flat(Box<Flat>),
    List(Vec<Any>),
    Table(BTreeMap<String, Any>),
    Grid(BTreeMap<(bool, i8), Any>),
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", rename_all_fields = "kebab-case")]
enum External {
    Value(Any),
    Single([u8; 1], Wrapper),
    NoFields {},
    NoItems(),
    TwoWords { left_hand: Option<Option<u8>>, right_hand: std::ops::Range<u8> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", expecting = "struct with a type")]
enum Internal {
    Bare,
    Full { inner: Any, counts: BTreeMap<u32, f64>, target: Option<Entity> },
    Wrapped(Point),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "t", content = "c", deny_unknown_fields, expecting = "an order")]
enum Adjacent {
    Bare,
    Pair(Any, ()),
    Maybe(Option<Point>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "internally tagged, or not")]
struct Flat {
    #[serde(rename = "level-up", alias = "level")]
    level: Wrapper,
    #[serde(flatten)]
    point: Point,
    #[serde(flatten)]
    rest: BTreeMap<String, Any>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Point {
    x: i8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    y: Option<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Wrapper(u8);

/// Has each of the types where serde says which it wants, and through `Any` where it does not.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Medley {
    Any(Any),
    External(External),
    Internal(Internal),
    Adjacent(Adjacent),
    Flat(Flat),
}

struct Generator {
    rng: Rng,
    /// Those that a value may have. With none, it has text in their place.
    entities: Vec<Entity>,
}

impl Generator {
    fn text(&mut self) -> String {
        let texts = ["a", "0v1", "DANGLING", "7", "true", "@root", "$some", "$float", "$entity", "inf", "null", "é\n"];
        self.rng.choice(texts).unwrap().to_owned()
    }

    fn several<T, C: FromIterator<T>>(&mut self, mut make: impl FnMut(&mut Self) -> T) -> C {
        (0..self.rng.u8(..3)).map(|_| make(self)).collect()
    }

    fn entity(&mut self) -> Option<Entity> {
        self.rng.choice(&self.entities).copied()
    }

    fn point(&mut self) -> Point {
        Point { x: self.rng.i8(..), y: self.rng.choice([None, Some(1.0), Some(0.1), Some(f32::INFINITY)]).unwrap() }
    }

    fn any(&mut self, depth: u8) -> Any {
        let below = depth.saturating_sub(1);
        match self.rng.u8(..if depth == 0 { 6 } else { 13 }) {
            0 => Any::Flag(self.rng.bool()),
            1 => Any::Text(self.text()),
            2 => Any::Letter(self.rng.choice(['a', '1', '\'']).unwrap()),
            3 => self.entity().map_or_else(|| Any::Text(self.text()), Any::Unit),
            4 => Any::Float(self.rng.choice([0.1, -0.0, 3.0, f32::NEG_INFINITY]).unwrap()),
            5 => Any::Nothing,
            6 => Any::External(Box::new(self.external(below))),
            7 => Any::Internal(Box::new(self.internal(below))),
            8 => Any::Adjacent(Box::new(self.adjacent(below))),
            9 => Any::Flat(Box::new(self.flat(below))),
            10 => Any::List(self.several(|all| all.any(below))),
            11 => Any::Table(self.several(|all| (all.text(), all.any(below)))),
            _ => Any::Grid([((self.rng.bool(), self.rng.i8(..)), self.any(below))].into()),
        }
    }

    fn external(&mut self, depth: u8) -> External {
        match self.rng.u8(..6) {
            0 => External::Single([self.rng.u8(..)], Wrapper(1)),
            1 => External::NoFields {},
            2 => External::NoItems(),
            3 => External::TwoWords {
                left_hand: self.rng.choice([None, Some(None), Some(Some(1))]).unwrap(),
                right_hand: 1..3,
            },
            _ => External::Value(self.any(depth)),
        }
    }

    fn internal(&mut self, depth: u8) -> Internal {
        match self.rng.u8(..4) {
            0 => Internal::Bare,
            1 => Internal::Wrapped(self.point()),
            _ => {
                let counts = self.several(|all| (all.rng.u32(..), f64::from(all.rng.u8(..)) / 4.0));
                Internal::Full { inner: self.any(depth), counts, target: self.entity() }
            }
        }
    }

    fn adjacent(&mut self, depth: u8) -> Adjacent {
        match self.rng.u8(..4) {
            0 => Adjacent::Bare,
            1 => Adjacent::Maybe(self.rng.bool().then(|| self.point())),
            _ => Adjacent::Pair(self.any(depth), ()),
        }
    }

    fn flat(&mut self, depth: u8) -> Flat {
        Flat {
            level: Wrapper(self.rng.u8(..)),
            point: self.point(),
            rest: self.several(|all| (all.text(), all.any(depth))),
        }
    }

    fn mixed(&mut self) -> Medley {
        let depth = self.rng.u8(..4);
        match self.rng.u8(..5) {
            0 => Medley::Any(self.any(depth)),
            1 => Medley::External(self.external(depth)),
            2 => Medley::Internal(self.internal(depth)),
            3 => Medley::Adjacent(self.adjacent(depth)),
            _ => Medley::Flat(self.flat(depth)),
        }
    }
}

/// Runs `check` on each value. It tells whether the case applied, which at least a third must.
fn for_each_value(entities: &[Entity], mut check: impl FnMut(&Medley, &mut Rng) -> bool) {
    let count = std::env::var("VALUES").map_or(600, |count| count.parse().unwrap());
    let applies = |&seed: &u64| {
        let mut generator = Generator { rng: Rng::with_seed(seed), entities: entities.to_vec() };
        check(&generator.mixed(), &mut generator.rng)
    };
    assert!((0..count).filter(applies).count() as u64 > count / 3);
}

/// A template `t` whose `Medley` is spelled so, after any attributes of RON's.
fn template(spelled: &str, format: Format) -> Result<Templates, Error> {
    let (attributes, value) = spelled.rsplit_once(")]\n").filter(|_| spelled.starts_with('#')).unzip();
    let attributes = attributes.map_or_else(String::new, |lines| format!("{lines})]"));
    let value = value.unwrap_or(spelled);
    Templates::parse(&format!(r#"{attributes} {{"t": {{"components": {{"Medley": {value} }} }} }}"#), format)
}

#[track_caller]
fn assert_template_has(set: Result<Templates, Error>, value: &Medley, text: &str) -> Templates {
    let set = set.unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(set.get("t").unwrap().get(), Some(value), "{text}");
    set
}

/// Whether the text has something that the manual gives a meaning of its own.
fn has_our_spelling(text: &str) -> bool {
    text.contains("\"$")
}

#[test]
fn every_value_comes_back_from_a_save_in_every_format() {
    let entities = [World::new().spawn(()), Entity::DANGLING];
    for_each_value(&entities, |value, _| {
        let mut world = World::new();
        let entity = world.spawn(value.clone());
        for format in FORMATS {
            let mut bytes = Vec::new();
            world.save(&mut bytes, format).unwrap_or_else(|error| panic!("{error}\n{value:?}"));
            assert_eq!(loaded(&bytes, format).get(entity), Some(value), "{}", String::from_utf8_lossy(&bytes));
        }
        true
    });
}

#[test]
fn what_serde_json_writes_is_read_alike_and_it_reads_what_is_written() {
    #[derive(Deserialize)]
    struct Written {
        components: BTreeMap<String, Medley>,
    }
    for_each_value(&[], |value, _| {
        let Ok(text) = serde_json::to_string(value) else { return false };
        if has_our_spelling(&text) || serde_json::from_str::<Medley>(&text).ok().as_ref() != Some(value) {
            return false;
        }
        let written = assert_template_has(template(&text, Format::Json), value, &text).to_text(Format::Json).unwrap();
        let read: BTreeMap<String, Written> = serde_json::from_str(&written).expect(&written);
        assert_eq!(read["t"].components["Medley"], *value, "{written}");
        true
    });
}

#[test]
fn what_ron_writes_is_read_alike_and_it_reads_what_is_written() {
    #[derive(Deserialize)]
    struct Written {
        components: BTreeMap<String, Medley>,
    }
    for_each_value(&[], |value, rng| {
        let config = ron::ser::PrettyConfig::new()
            .extensions(Extensions::from_bits_truncate(rng.usize(..8)))
            .struct_names(rng.u8(..4) == 0)
            .number_suffixes(rng.bool())
            .compact_ranges(rng.bool());
        let Ok(text) = ron::ser::to_string_pretty(value, config) else { return false };
        if has_our_spelling(&text) || ron::from_str::<Medley>(&text).ok().as_ref() != Some(value) {
            return false;
        }
        let set = assert_template_has(template(&text, Format::Ron), value, &text);
        for format in [Format::Json, Format::Ron] {
            let written = set.to_text(format).unwrap();
            assert_template_has(Templates::parse(&written, format), value, &written);
        }
        let (written, plain) = (set.to_text(Format::Ron).unwrap(), ron::to_string(value).unwrap());
        if !has_our_spelling(&written) && ron::from_str::<Medley>(&plain).ok().as_ref() == Some(value) {
            let read: BTreeMap<String, Written> = ron::from_str(&written).expect(&written);
            assert_eq!(read["t"].components["Medley"], *value, "{written}");
        }
        true
    });
}
