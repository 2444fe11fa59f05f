//! What is wrong with a value, in words for the person who typed it.

use std::fmt::{self, Display};

use serde::de::{Expected, Unexpected};

use super::tree::amends::Amend;
use super::tree::node::Place;

/// The error of every reader and writer here. It is boxed, so that results fit a register.
#[derive(Debug)]
pub struct Fault(Box<Detail>);

#[derive(Debug, Default)]
pub struct Detail {
    pub(crate) message: String,
    pub(crate) cause: Cause,
    pub(crate) place: Option<Place>,
    /// The fields that lead to it, innermost first.
    pub(crate) path: Vec<String>,
    /// How a reading can get past it, to find the next.
    pub(super) amend: Option<Amend>,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) enum Cause {
    #[default]
    Other,
    /// A word or a number that does not fit, by which its place can be found.
    Word(String),
    Number(String),
    /// A field that the type does not read, and the one that was probably meant.
    Unknown(String, Option<String>),
    Missing(&'static str),
    Repeated(&'static str),
    /// It follows from another fault, or is none once amended.
    Silent,
}

impl Fault {
    #[cold]
    pub(crate) fn new(message: impl Display) -> Self {
        Self::because(Cause::Other, message)
    }

    pub(super) fn because(cause: Cause, message: impl Display) -> Self {
        Self(Box::new(Detail { message: message.to_string(), cause, ..Detail::default() }))
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.place.get_or_insert(place);
        self
    }

    #[cold]
    pub(crate) fn within(mut self, field: impl Display) -> Self {
        self.path.push(field.to_string());
        self
    }

    pub(super) fn unknown<'a>(name: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> Self {
        let meant = nearest(name, known.clone()).map(str::to_owned);
        let message = format!("unknown field `{}`{}", clipped(name), advice(name, known));
        Self::because(Cause::Unknown(name.to_owned(), meant), message)
    }

    /// Such as `size.x`.
    pub(crate) fn field(&self) -> Option<String> {
        (!self.path.is_empty()).then(|| self.path.iter().rev().map(|name| clipped(name)).collect::<Vec<_>>().join("."))
    }
}

impl std::ops::Deref for Fault {
    type Target = Detail;

    fn deref(&self) -> &Detail {
        &self.0
    }
}

impl std::ops::DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut Detail {
        &mut self.0
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.field().iter().try_for_each(|field| write!(f, "field `{field}`: "))?;
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}

impl serde::ser::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl serde::de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let expected = plainly(expected);
        let (cause, found, hint) = match found {
            Unexpected::Str(text) => {
                let is_bare = (expected.contains("number") && text.trim().replace(',', ".").parse::<f64>().is_ok())
                    || (expected.contains("`true`") && text.parse::<bool>().is_ok());
                let hint = if is_bare { "; remove the quotes" } else { "" };
                (Cause::Word(text.to_owned()), format!("the text \"{}\"", clipped(text)), hint)
            }
            Unexpected::Unsigned(number) => (Cause::Number(number.to_string()), format!("`{number}`"), ""),
            Unexpected::Signed(number) => (Cause::Number(number.to_string()), format!("`{number}`"), ""),
            Unexpected::Float(number) => (Cause::Number(format!("{number:?}")), format!("`{number:?}`"), ""),
            Unexpected::Seq => (Cause::Other, "a list".to_owned(), ""),
            Unexpected::Map => (Cause::Other, "an object".to_owned(), ""),
            Unexpected::Unit => (Cause::Other, "no value".to_owned(), ""),
            other => (Cause::Other, other.to_string(), ""),
        };
        Self::because(cause, format_args!("expected {expected}, found {found}{hint}"))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(len: usize, expected: &dyn Expected) -> Self {
        Self::new(format_args!("expected {expected}, found {len}"))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        let message = format!("unknown variant `{}`{}", clipped(name), advice(name, known.iter().copied()));
        Self::because(Cause::Word(name.to_owned()), message)
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown(name, known.iter().copied())
    }

    fn missing_field(name: &'static str) -> Self {
        Self::because(Cause::Missing(name), format_args!("the field `{name}` is missing"))
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::because(Cause::Repeated(name), format_args!("the field `{name}` is given twice, under two names"))
    }
}

/// What a visitor expects, without Rust's names for numbers where a person may not know them.
pub(super) fn plainly(expected: &dyn Expected) -> String {
    let name = expected.to_string();
    let bits = name.get(1..).and_then(|bits| bits.parse::<u32>().ok()).filter(|bits| (8..=128).contains(bits));
    match (name.chars().next(), bits) {
        (Some('f'), Some(_)) => "a number".to_owned(),
        (Some('u'), Some(bits)) => format!("a whole number from 0 to {}", u128::MAX >> (128 - bits)),
        (Some('i'), Some(bits)) => {
            format!("a whole number from {} to {}", i128::MIN >> (128 - bits), i128::MAX >> (128 - bits))
        }
        _ => match name.as_str() {
            "usize" => "a whole number, 0 or more".to_owned(),
            "isize" => "a whole number".to_owned(),
            "a boolean" => "`true` or `false`".to_owned(),
            "a string" => "text in quotes".to_owned(),
            "a sequence" => "a list".to_owned(),
            _ => name,
        },
    }
}

const LONGEST_QUOTE: usize = 80;

/// As much of a file's text as belongs in a message.
pub(crate) fn clipped(text: &str) -> String {
    let mut shown: String = text.chars().take(LONGEST_QUOTE).collect();
    if shown.len() < text.len() {
        shown.push('…');
    }
    shown.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// The name that `given` is most likely a slip for.
pub(crate) fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let (given, length) = (plain(given), given.chars().count());
    let slips = (length / 3).clamp(usize::from(length > 2), 3);
    let scored = known.into_iter().filter(|_| length <= 4 * LONGEST_QUOTE).filter_map(|name| {
        let other = plain(name);
        (other.chars().count().abs_diff(length) <= 2 * slips + 2).then(|| (strsim::osa_distance(&given, &other), name))
    });
    scored.filter(|&(distance, _)| distance <= slips).min().map(|(_, name)| name)
}

/// The end of a sentence about an unknown name: what was meant, or else what there is, if that is short.
pub(crate) fn advice<'a>(given: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    const LISTED: usize = 12;
    match nearest(given, known.clone()) {
        Some(meant) if meant.to_lowercase() == given.to_lowercase() => {
            format!("; upper and lower case matter: did you mean `{meant}`?")
        }
        Some(meant) => format!("; did you mean `{meant}`?"),
        None => match &known.into_iter().take(LISTED + 1).collect::<Vec<_>>()[..] {
            [only] => format!("; there is only `{only}`"),
            names if (1..=LISTED).contains(&names.len()) => format!("; there are `{}`", names.join("`, `")),
            _ => String::new(),
        },
    }
}
