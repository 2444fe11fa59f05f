//! What is wrong with a value, in words for the person who typed it.
//!
//! A fault is made where reading or writing fails, and is completed as it returns through the enclosing values: they
//! add their field names to its path, and offer their places. [`Fault::at`] keeps the first place that is offered,
//! which is the innermost.

use std::fmt::{self, Display};

use serde::de::{Expected, Unexpected};

use crate::message::{advice, clipped, describe_expected, nearest};
use crate::tree::node::Place;
use crate::tree::state::Workaround;

/// The error of every reader and writer here. It is boxed, so that results fit a register.
///
/// Four fields can be read and changed through `Deref`:
///
/// - `message`, a `String`, says what is wrong. `Display` puts the [field](Self::field) before it.
/// - `cause`, a [`Cause`], is the kind of fault.
/// - `place`, an `Option` of a [`Place`], is where it is in a text file.
/// - `path`, a `Vec<String>`, has the fields that lead to it, innermost first.
#[derive(Debug)]
pub struct Fault(Box<Detail>);

/// The contents of a [`Fault`].
#[derive(Debug, Default)]
pub struct Detail {
    /// What is wrong, without the place or the path.
    pub message: String,
    /// The kind of fault.
    pub cause: Cause,
    /// Where it is in a text file, if that is known.
    pub place: Option<Place>,
    /// The fields that lead to it, innermost first.
    pub path: Vec<String>,
    /// How the next attempt to read the value can get past this fault, to find any others.
    pub(crate) workaround: Option<Workaround>,
}

/// The kind of a [`Fault`], for code that treats some kinds specially.
#[derive(Debug, Default, PartialEq)]
pub enum Cause {
    /// None of the kinds below.
    #[default]
    Other,
    /// This text or variant name does not fit the type. A fault with no place is located by searching for it.
    Word(String),
    /// This number does not fit the type. A fault with no place is located by searching for it.
    Number(String),
    /// A field that the type does not read, and the one that was probably meant.
    Unknown(String, Option<String>),
    /// The type needs this field, and the value does not have it.
    Missing(&'static str),
    /// This field is given under two of its names.
    Repeated(&'static str),
    /// Not a mistake in the file: it follows from another fault, or from a field that is overridden under an alias.
    /// [`read_layers`](crate::read_layers) leaves these out.
    Silent,
}

impl Fault {
    /// A fault with this message, of [`Cause::Other`], and with no place or field.
    #[cold]
    pub fn new(message: impl Display) -> Self {
        Self::with_cause(Cause::Other, message)
    }

    fn with_cause(cause: Cause, message: impl Display) -> Self {
        Self(Box::new(Detail { message: message.to_string(), cause, ..Detail::default() }))
    }

    /// Gives it this place, unless it has one already.
    pub fn at(mut self, place: Place) -> Self {
        self.place.get_or_insert(place);
        self
    }

    /// Adds the field, index or variant that encloses the path so far.
    #[cold]
    pub(crate) fn within(mut self, field: impl Display) -> Self {
        self.path.push(field.to_string());
        self
    }

    /// The fault for the field `name`, which is not among the `known` ones.
    pub(crate) fn unknown<'a>(name: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> Self {
        let meant = nearest(name, known.clone()).map(str::to_owned);
        let message = format!("unknown field `{}`{}", clipped(name), advice(name, known));
        Self::with_cause(Cause::Unknown(name.to_owned(), meant), message)
    }

    /// The path to the part of the value that is wrong, such as `size.x`. `None` if no part is named.
    pub fn field(&self) -> Option<String> {
        if self.path.is_empty() {
            return None;
        }
        let names: Vec<_> = self.path.iter().rev().map(|name| clipped(name)).collect();
        Some(names.join("."))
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
        if let Some(field) = self.field() {
            write!(f, "field `{field}`: ")?;
        }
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
        let expected = describe_expected(expected);
        let (cause, found, hint) = match found {
            Unexpected::Str(text) => {
                let hint = if fits_without_quotes(text, &expected) { "; remove the quotes" } else { "" };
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
        Self::with_cause(cause, format_args!("expected {expected}, found {found}{hint}"))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(len: usize, expected: &dyn Expected) -> Self {
        Self::new(format_args!("expected {expected}, found {len}"))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        let message = format!("unknown variant `{}`{}", clipped(name), advice(name, known.iter().copied()));
        Self::with_cause(Cause::Word(name.to_owned()), message)
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::unknown(name, known.iter().copied())
    }

    fn missing_field(name: &'static str) -> Self {
        Self::with_cause(Cause::Missing(name), format_args!("the field `{name}` is missing"))
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::with_cause(Cause::Repeated(name), format_args!("the field `{name}` is given twice, under two names"))
    }
}

/// Whether `text` is the number or the boolean that `expected` describes. A decimal comma counts as a point.
fn fits_without_quotes(text: &str, expected: &str) -> bool {
    (expected.contains("number") && text.trim().replace(',', ".").parse::<f64>().is_ok())
        || (expected.contains("`true`") && text.parse::<bool>().is_ok())
}
