//! Recognises the private types through which serde's derives read tagged and untagged enums.
//!
//! No request of serde's says that it is for such an enum, and a user can reword what a visitor expects. So the types
//! are learned, once, by watching sample enums being read.

use std::any::{TypeId, type_name};
use std::cell::Cell;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::value::Error;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

#[derive(Deserialize)]
#[serde(untagged)]
enum Untagged {
    Only,
}

#[derive(Deserialize)]
#[serde(tag = "tag")]
enum InternallyTagged {
    Only,
}

#[derive(Deserialize)]
#[serde(tag = "tag", content = "content")]
enum AdjacentlyTagged {
    Only,
}

#[derive(Deserialize)]
#[serde(tag = "tag", content = "content", deny_unknown_fields)]
enum StrictlyAdjacentlyTagged {
    Only,
}

/// Whether `T` is the buffer in which serde keeps a value until it knows that value's type.
pub(crate) fn is_buffer<T>() -> bool {
    static BUFFER: LazyLock<Option<TypeId>> = LazyLock::new(|| watch::<Untagged>().value.get());
    *BUFFER == Some(typeid::of::<T>())
}

/// Whether `K` is what an internally or an adjacently tagged enum makes of its object's keys.
pub(super) fn is_key_of_tagged_enum<K>() -> bool {
    static KEYS: LazyLock<[Option<TypeId>; 3]> = LazyLock::new(|| {
        [watch::<InternallyTagged>(), watch::<AdjacentlyTagged>(), watch::<StrictlyAdjacentlyTagged>()]
            .map(|watcher| watcher.key.get())
    });
    KEYS.contains(&Some(typeid::of::<K>()))
}

/// `Stats` for `game::Stats<u8>`. RON may put this before a struct, and serde does not pass it on for one that has a
/// `flatten`.
pub(super) fn short_name<T>() -> &'static str {
    let path = type_name::<T>().split('<').next().unwrap_or_default();
    path.rsplit(':').next().unwrap_or_default()
}

fn watch<T: DeserializeOwned>() -> Watcher {
    let watcher = Watcher::default();
    _ = T::deserialize(&watcher);
    watcher
}

/// Offers an object with no keys, and notes the types that are asked of it.
#[derive(Default)]
struct Watcher {
    value: Cell<Option<TypeId>>,
    key: Cell<Option<TypeId>>,
}

impl<'de> de::Deserializer<'de> for &Watcher {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.value.set(Some(typeid::of::<V::Value>()));
        visitor.visit_map(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de> de::MapAccess<'de> for &Watcher {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, _: K) -> Result<Option<K::Value>, Error> {
        self.key.set(Some(typeid::of::<K::Value>()));
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, _: V) -> Result<V::Value, Error> {
        Err(de::Error::custom("there is no value"))
    }
}
