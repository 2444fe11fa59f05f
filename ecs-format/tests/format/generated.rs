//! Random types of serde's data model and random values of them, which nest in ways that no list of samples covers.

use std::fmt;

use ecs_format::{Fault, Node, TreeReader, ValueType};
use fastrand::Rng;
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::ser::{
    SerializeStruct, SerializeStructVariant, SerializeTuple, SerializeTupleStruct, SerializeTupleVariant,
};
use serde::{Deserialize, Serialize, Serializer};

use crate::support::tree_of;

type Name = &'static str;

/// The fields of a struct, or the variants of an enum, are a stretch of these.
const NAMES: &[Name] = &[
    "x",
    "Idle",
    "value",
    "Content",
    "kebab-case",
    "2nd",
    "é",
    "e\u{301}",
    "r",
    "b",
    "Some",
    "None",
    "null",
    "true",
    "inf",
    "Infinity",
    "NaN",
    "inff32",
    "a.b",
    "two words",
    "$some",
    "$float",
    "$entity",
    "_",
];

const TEXTS: &[&str] = &[
    "",
    "a",
    "1",
    "1.0",
    "true",
    "null",
    "$some",
    "$float",
    "$map",
    "inf",
    "\"",
    "\"#",
    "\\",
    "'",
    "a\nb",
    "\t\u{1}\u{7f}",
    "é😀\u{2028}\u{feff}",
    "// /* */",
    "r#\"",
    "#![enable(",
    "3v1",
];

const CHARACTERS: &[char] = &['a', '1', '\'', '"', '\\', '\n', '\r', '\0', 'é', '😀', ',', ')'];

const FLOATS: &[f64] = &[0.0, -0.0, 1.0, 0.1, -2.5e-30, 1e21, 16_777_217.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

/// Defines the types that have no parts and their values, each with a way to make one from `$rng`.
macro_rules! scalars {
    ($rng:ident; $($Variant:ident $Type:ty = $make:expr,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub enum ScalarType { $($Variant,)* }

        #[derive(Debug, Serialize)]
        #[serde(untagged)]
        pub enum Scalar { $($Variant($Type),)* }

        impl ScalarType {
            const ALL: &[Self] = &[$(Self::$Variant,)*];

            fn value(self, $rng: &mut Rng) -> Scalar {
                match self { $(Self::$Variant => Scalar::$Variant($make),)* }
            }

            fn read<'de, D: Deserializer<'de>>(self, deserializer: D) -> Result<Scalar, D::Error> {
                match self { $(Self::$Variant => Deserialize::deserialize(deserializer).map(Scalar::$Variant),)* }
            }
        }
    };
}

scalars! {
    rng;
    Unit () = (),
    Bool bool = rng.bool(),
    U8 u8 = rng.u8(..),
    I32 i32 = rng.i32(-9..9),
    U64 u64 = rng.u64(..),
    I128 i128 = rng.i128(..),
    F32 f32 = pick(rng, FLOATS) as f32,
    F64 f64 = if rng.bool() { pick(rng, FLOATS) } else { rng.f64() * 10_f64.powi(rng.i32(-300..300)) },
    Char char = pick(rng, CHARACTERS),
    Text String = pick(rng, TEXTS).to_owned(),
    Bytes std::ffi::CString = pick(rng, &[c"", c"a\"\\", c"é", c"\xff\n"]).into(),
    Range std::ops::Range<i8> = rng.i8(..)..rng.i8(..),
    RangeInclusive std::ops::RangeInclusive<f32> = -1.5..=pick(rng, FLOATS) as f32,
    RangeFrom std::ops::RangeFrom<u8> = rng.u8(..)..,
    RangeTo std::ops::RangeTo<f64> = ..pick(rng, FLOATS),
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// The form of a struct or of a variant.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    Unit,
    Newtype,
    Tuple,
    Fields(&'static [Name]),
}

#[derive(Debug)]
pub enum Type {
    Scalar(ScalarType),
    Option(Box<Type>),
    List(Box<Type>),
    Tuple(Vec<Type>),
    Map(Box<[Type; 2]>),
    Struct(Name, Form, Vec<Type>),
    Enum(&'static [Name], Vec<(Form, Vec<Type>)>),
}

/// Two are equal if they print the same with `Debug`, which tells the zeros apart and not the NaNs.
#[derive(Debug)]
pub enum Value {
    Scalar(Scalar),
    Option(Option<Box<Value>>),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Map(Vec<(Value, Value)>),
    Struct(Name, Form, Vec<Value>),
    Variant(Name, Form, Vec<Value>),
}

fn names(rng: &mut Rng, count: usize) -> &'static [Name] {
    &NAMES[rng.usize(..=NAMES.len() - count)..][..count]
}

impl Type {
    pub fn random(rng: &mut Rng, depth: u32) -> Self {
        if depth == 0 {
            return Self::Scalar(pick(rng, ScalarType::ALL));
        }
        let part = |rng: &mut Rng| Self::random(rng, depth - 1);
        let parts = |rng: &mut Rng, count| (0..count).map(|_| part(rng)).collect();
        let body = |rng: &mut Rng| match (rng.u8(..4), rng.usize(..3)) {
            (0, _) => (Form::Unit, Vec::new()),
            (1, _) => (Form::Newtype, parts(rng, 1)),
            (2, count) => (Form::Tuple, parts(rng, count)),
            (_, count) => (Form::Fields(names(rng, count)), parts(rng, count)),
        };
        match (rng.u8(..9), rng.usize(..3)) {
            (0, _) => Self::random(rng, 0),
            (1, _) => Self::Option(Box::new(part(rng))),
            (2, _) => Self::List(Box::new(part(rng))),
            (3, count) => Self::Tuple(parts(rng, count)),
            (4, key_depth) => Self::Map(Box::new([Self::random(rng, key_depth as u32 / 2), part(rng)])),
            (5 | 6, _) => {
                let (form, parts) = body(rng);
                Self::Struct(pick(rng, &["Unit", "Idle", "Infinity", "kebab-case"]), form, parts)
            }
            (_, more) => Self::Enum(names(rng, 1 + more), (0..=more).map(|_| body(rng)).collect()),
        }
    }

    pub fn value(&self, rng: &mut Rng) -> Value {
        let values = |rng: &mut Rng, types: &[Self]| types.iter().map(|part| part.value(rng)).collect();
        match self {
            Self::Scalar(scalar) => Value::Scalar(scalar.value(rng)),
            Self::Option(inner) => Value::Option((rng.u8(..4) > 0).then(|| Box::new(inner.value(rng)))),
            Self::List(item) => Value::List((0..rng.u8(..3)).map(|_| item.value(rng)).collect()),
            Self::Tuple(types) => Value::Tuple(values(rng, types)),
            Self::Map(types) => {
                let mut entries: Vec<_> =
                    (0..rng.u8(..3)).map(|_| (types[0].value(rng), types[1].value(rng))).collect();
                entries.dedup_by_key(|(key, _)| format!("{key:?}"));
                Value::Map(entries)
            }
            Self::Struct(name, form, types) => Value::Struct(name, *form, values(rng, types)),
            Self::Enum(names, variants) => {
                let index = rng.usize(..variants.len());
                Value::Variant(names[index], variants[index].0, values(rng, &variants[index].1))
            }
        }
    }
}

/// Passes each of `$parts` to `$method` of the compound that `$start` gives, and ends that.
macro_rules! compound {
    ($start:expr, $method:ident($($argument:ident),*) for $parts:expr) => {{
        let mut compound = $start?;
        for ($($argument,)*) in $parts {
            compound.$method($($argument),*)?;
        }
        compound.end()
    }};
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, s: S) -> Result<S::Ok, S::Error> {
        let each = |parts| <[Self]>::iter(parts).map(|part| (part,));
        let named = |fields: &'static [Name], parts| fields.iter().copied().zip(<[Self]>::iter(parts));
        match self {
            Self::Scalar(scalar) => scalar.serialize(s),
            Self::Option(inner) => inner.serialize(s),
            Self::List(items) => items.serialize(s),
            Self::Tuple(parts) => compound!(s.serialize_tuple(parts.len()), serialize_element(part) for each(parts)),
            Self::Map(entries) => s.collect_map(entries.iter().map(|(key, value)| (key, value))),
            Self::Struct(name, Form::Unit, _) => s.serialize_unit_struct(name),
            Self::Struct(name, Form::Newtype, parts) => s.serialize_newtype_struct(name, &parts[0]),
            Self::Struct(name, Form::Tuple, parts) => {
                compound!(s.serialize_tuple_struct(name, parts.len()), serialize_field(part) for each(parts))
            }
            Self::Struct(name, Form::Fields(fields), parts) => {
                compound!(s.serialize_struct(name, parts.len()), serialize_field(field, part) for named(fields, parts))
            }
            Self::Variant(name, Form::Unit, _) => s.serialize_unit_variant("E", 0, name),
            Self::Variant(name, Form::Newtype, parts) => s.serialize_newtype_variant("E", 0, name, &parts[0]),
            Self::Variant(name, Form::Tuple, parts) => {
                compound!(s.serialize_tuple_variant("E", 0, name, parts.len()), serialize_field(part) for each(parts))
            }
            Self::Variant(name, Form::Fields(fields), parts) => {
                let start = s.serialize_struct_variant("E", 0, name, parts.len());
                compound!(start, serialize_field(field, part) for named(fields, parts))
            }
        }
    }
}

impl<'de> DeserializeSeed<'de> for &Type {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, d: D) -> Result<Value, D::Error> {
        match self {
            Type::Scalar(scalar) => scalar.read(d).map(Value::Scalar),
            Type::Option(_) => d.deserialize_option(self),
            Type::List(_) => d.deserialize_seq(self),
            Type::Map(_) => d.deserialize_map(self),
            Type::Enum(names, _) => d.deserialize_enum("E", names, self),
            Type::Tuple(types) => d.deserialize_tuple(types.len(), Parts(&[], types)).map(Value::Tuple),
            Type::Struct(name, form, types) => match form {
                Form::Unit => d.deserialize_unit_struct(name, Parts(&[], types)),
                Form::Newtype => d.deserialize_newtype_struct(name, Parts(&[], types)),
                Form::Tuple => d.deserialize_tuple_struct(name, types.len(), Parts(&[], types)),
                Form::Fields(fields) => d.deserialize_struct(name, fields, Parts(fields, types)),
            }
            .map(|parts| Value::Struct(name, *form, parts)),
        }
    }
}

/// Visits an option, a list, a map or an enum.
impl<'de> Visitor<'de> for &Type {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Option(None))
    }

    fn visit_some<D: Deserializer<'de>>(self, d: D) -> Result<Value, D::Error> {
        let Type::Option(inner) = self else { panic!("{self:?} is no option") };
        Ok(Value::Option(Some(Box::new(inner.deserialize(d)?))))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let Type::List(item) = self else { panic!("{self:?} is no list") };
        std::iter::from_fn(|| items.next_element_seed(&**item).transpose()).collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let Type::Map(types) = self else { panic!("{self:?} is no map") };
        let entries = std::iter::from_fn(|| entries.next_entry_seed(&types[0], &types[1]).transpose());
        entries.collect::<Result<_, _>>().map(Value::Map)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Value, A::Error> {
        let Type::Enum(names, variants) = self else { panic!("{self:?} is no enum") };
        let (index, data) = access.variant_seed(IndexIn(names))?;
        let (form, types) = &variants[index];
        let parts = match form {
            Form::Unit => data.unit_variant().map(|()| Vec::new()),
            Form::Newtype => data.newtype_variant_seed(&types[0]).map(|part| vec![part]),
            Form::Tuple => data.tuple_variant(types.len(), Parts(&[], types)),
            Form::Fields(fields) => data.struct_variant(fields, Parts(fields, types)),
        };
        Ok(Value::Variant(names[index], *form, parts?))
    }
}

/// Visits the parts of a tuple, a struct or a variant, which have these names and types.
struct Parts<'a>(&'static [Name], &'a [Type]);

impl<'de> Visitor<'de> for Parts<'_> {
    type Value = Vec<Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.1)
    }

    fn visit_unit<E>(self) -> Result<Vec<Value>, E> {
        Ok(Vec::new())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, d: D) -> Result<Vec<Value>, D::Error> {
        Ok(vec![self.1[0].deserialize(d)?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<Value>, A::Error> {
        self.1.iter().map(|part| items.next_element_seed(part)?.ok_or_else(|| de::Error::custom("too few"))).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Vec<Value>, A::Error> {
        let mut parts = Vec::new();
        while let Some(index) = fields.next_key_seed(IndexIn(self.0))? {
            parts.push(fields.next_value_seed(&self.1[index])?);
        }
        Ok(parts)
    }
}

/// Reads the name of a field or a variant.
struct IndexIn(&'static [Name]);

impl<'de> DeserializeSeed<'de> for IndexIn {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, d: D) -> Result<usize, D::Error> {
        d.deserialize_identifier(self)
    }
}

impl Visitor<'_> for IndexIn {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        self.0.iter().position(|known| *known == name).ok_or_else(|| E::unknown_variant(name, self.0))
    }
}

impl ValueType for &Type {
    type Values = Vec<Value>;

    fn read(self, reader: TreeReader<'_>, values: &mut Vec<Value>) -> Result<(), Fault> {
        values.push(self.deserialize(reader)?);
        Ok(())
    }

    fn count(self, values: &Vec<Value>) -> usize {
        values.len()
    }

    fn last_as_tree(self, values: &Vec<Value>) -> Option<Node> {
        values.last().map(tree_of)
    }

    fn entity_bits(_: &str) -> Option<u64> {
        None
    }
}
