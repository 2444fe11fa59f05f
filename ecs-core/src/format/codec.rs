//! A type's `Serialize` and `Deserialize`, as plain functions. Without the `serde` feature they are empty.

#[cfg(feature = "serde")]
use serde::{Serialize, de::DeserializeOwned};

#[cfg(feature = "serde")]
use super::{fault::Fault, tape::reader::Reader, tape::writer::Writer, tree::reading::Reading};
#[cfg(feature = "serde")]
use crate::base::erased::{Slice, Values};

/// Writes values of one type, one after another.
#[derive(Clone, Copy)]
pub struct Encoder(#[cfg(feature = "serde")] pub(crate) fn(Slice<'_>, &mut Writer) -> Result<(), Fault>);

/// Reads values of one type, and adds them to those that it is given.
#[derive(Clone, Copy)]
pub struct Decoder {
    #[cfg(feature = "serde")]
    pub(crate) tape: fn(&mut Reader<'_>, usize, &mut Values) -> Result<(), Fault>,
    #[cfg(feature = "serde")]
    pub(crate) tree: fn(Reading<'_>, &mut Values) -> Result<(), Fault>,
}

#[cfg(feature = "serde")]
impl Encoder {
    pub(crate) const fn of<T: Serialize + 'static>() -> Self {
        Self(|values, writer| values.typed::<T>().iter().try_for_each(|value| value.serialize(&mut *writer)))
    }
}

impl Decoder {
    /// Reads an `Old`, and makes a `T` of it.
    #[cfg(feature = "serde")]
    pub const fn of<Old: DeserializeOwned + Into<T>, T: Send + Sync + 'static>() -> Self {
        Self {
            tape: |reader, count, values| {
                let values = values.typed::<T>();
                // One byte of a file may stand for a large value, so the count alone is not believed.
                values.reserve(count.min(reader.left() * 16 / size_of::<T>().max(1)));
                for _ in 0..count {
                    values.push(Old::deserialize(&mut *reader)?.into());
                }
                Ok(())
            },
            tree: |reading, values| Old::deserialize(reading).map(|value| values.typed::<T>().push(value.into())),
        }
    }

    /// Would read an `Old`, and make a `T` of it.
    #[cfg(not(feature = "serde"))]
    pub const fn of<Old: Into<T>, T>() -> Self {
        Self {}
    }
}
