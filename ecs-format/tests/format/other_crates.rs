//! Over generated types and values: what `ron` and `serde_json` write is read alike, and they read what is printed.
//!
//! `VALUES` in the environment sets how many each test tries. A failure prints its seed.

use std::fmt::Debug;

use ecs_format::Format::{Json, Ron};
use ecs_format::{BinaryReader, Format, Precision, Purpose, read_layers};
use fastrand::Rng;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::de::DeserializeSeed;

use crate::generated::{Type, Value};
use crate::support::*;

pub struct Case {
    pub seed: u64,
    of_type: Type,
    pub value: Value,
}

/// Runs `check` on each case. It tells whether the case applied, which at least half must.
pub fn for_each_case(mut check: impl FnMut(&Case, &mut Rng) -> bool) {
    let count = std::env::var("VALUES").map_or(4_000, |count| count.parse().unwrap());
    let applies = |&seed: &u64| {
        let mut rng = Rng::with_seed(seed);
        let of_type = Type::random(&mut rng, 1 + seed as u32 % 4);
        check(&Case { seed, value: of_type.value(&mut rng), of_type }, &mut rng)
    };
    assert!((0..count).filter(applies).count() as u64 > count / 2);
}

impl Case {
    fn is<E>(&self, read: &Result<Value, E>) -> bool {
        read.as_ref().is_ok_and(|read| format!("{read:?}") == format!("{:?}", self.value))
    }

    #[track_caller]
    fn assert_is(&self, read: Result<Value, impl Debug>, text: &str) {
        assert!(self.is(&read), "seed {}: {text}\n  is {:?}\n  and was read as {read:?}", self.seed, self.value);
    }

    #[track_caller]
    fn assert_we_read(&self, text: &str, format: Format) {
        let (trees, mut values) = (parse_all(&[text], format), Vec::new());
        let faults = read_layers(&self.of_type, &[&trees[0]], &dialects(&[text], format), &mut values);
        self.assert_is(values.pop().filter(|_| faults.is_empty()).ok_or(faults), text);
    }

    fn ron_reads(&self, text: &str) -> Result<Value, ron::de::SpannedError> {
        ron::Options::default().from_str_seed(text, &self.of_type)
    }

    fn serde_json_reads(&self, text: &str) -> Result<Value, serde_json::Error> {
        self.of_type.deserialize(&mut serde_json::Deserializer::from_str(text))
    }
}

/// Whether the text has an object whose first key is one of those that the manual reserves.
fn has_reserved_key(text: &str) -> bool {
    text.replace(char::is_whitespace, "").contains("{\"$")
}

#[test]
fn what_ron_writes_with_any_options_and_extensions_is_read_alike() {
    for_each_case(|case, rng| {
        let config = PrettyConfig::new()
            .extensions(Extensions::from_bits_truncate(rng.usize(..)))
            .struct_names(rng.bool())
            .number_suffixes(rng.bool())
            .escape_strings(rng.bool())
            .compact_ranges(rng.bool())
            .separate_tuple_members(rng.bool())
            .enumerate_arrays(rng.bool())
            .depth_limit(rng.usize(..4));
        let Ok(text) = ron::ser::to_string_pretty(&case.value, config) else { return false };
        // Where an option stands, `null` is `None`, and never a variant in an implicit `Some`.
        let has_our_meaning = has_reserved_key(&text) || (text.contains("implicit_some") && text.contains("null"));
        let applies = !has_our_meaning && case.is(&case.ron_reads(&text));
        if applies {
            case.assert_we_read(&text, Ron);
        }
        applies
    });
}

#[test]
fn what_serde_json_writes_is_read_alike() {
    for_each_case(|case, _| {
        let Ok(text) = serde_json::to_string(&case.value) else { return false };
        let applies = !has_reserved_key(&text) && case.is(&case.serde_json_reads(&text));
        if applies {
            case.assert_we_read(&text, Json);
        }
        applies
    });
}

#[test]
fn ron_reads_what_is_printed_if_it_reads_its_own() {
    for_each_case(|case, _| {
        let text = print(&case.value, Ron);
        let applies =
            !has_reserved_key(&text) && ron::to_string(&case.value).is_ok_and(|own| case.is(&case.ron_reads(&own)));
        if applies {
            case.assert_is(case.ron_reads(&text), &text);
        }
        applies
    });
}

#[test]
fn serde_json_reads_what_is_printed_if_it_reads_its_own() {
    for_each_case(|case, _| {
        let text = print(&case.value, Json);
        serde_json::from_str::<serde::de::IgnoredAny>(&text).unwrap();
        let own = serde_json::to_string(&case.value);
        // A map whose keys are options is a list of pairs.
        let has_our_spelling = has_reserved_key(&text) || format!("{:?}", case.value).contains("Map([(Option(");
        let applies = !has_our_spelling && own.is_ok_and(|own| case.is(&case.serde_json_reads(&own)));
        if applies {
            case.assert_is(case.serde_json_reads(&text), &text);
        }
        applies
    });
}

#[test]
fn every_value_comes_back_from_bytes_and_from_text_of_any_precision() {
    for_each_case(|case, _| {
        let writer = write(&case.value, Purpose::Binary);
        case.assert_is(case.of_type.deserialize(&mut BinaryReader::new(&writer.bytes, writer.shapes())), "bytes");

        let writer = write(&case.value, Purpose::Text);
        let mut like_text = BinaryReader::like_text(&writer.bytes, writer.shapes(), Json, spell_entity);
        case.assert_is(case.of_type.deserialize(&mut like_text), "bytes like text");
        for precision in [Precision::Plain, Precision::Kinds, Precision::Numbers] {
            let tree =
                BinaryReader::new(&writer.bytes, writer.shapes()).precise_node(precision, &spell_entity).unwrap();
            for format in [Json, Ron] {
                case.assert_we_read(&print_tree(&tree, format), format);
            }
        }
        true
    });
}
