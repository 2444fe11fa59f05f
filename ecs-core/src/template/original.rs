//! A component value that a template copies for each entity.

use crate::component::bundle::{Bundle, Unpack};
use crate::component::info::Component;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::erased::Cloner;
use crate::world::by_id::ErasedValue;

pub(super) struct Original {
    pub(super) value: ErasedValue,
    pub(super) cloner: Cloner,
    pub(super) disabled: bool,
    /// The `@` names that the value has stand-ins for, in the order of those.
    pub(super) placeholders: Vec<Box<str>>,
}

impl Original {
    pub(super) fn new(value: ErasedValue, cloner: Cloner) -> Self {
        Self { value, cloner, disabled: false, placeholders: Vec::new() }
    }

    pub(super) fn copy(&self) -> ErasedValue {
        ErasedValue::cloned(self.value.info(), self.value.slice(), self.cloner)
    }

    /// A copy with these entities in its placeholders.
    pub(super) fn copy_with(&self, cast: Vec<Entity>) -> Result<ErasedValue, Error> {
        match cast.is_empty() {
            #[cfg(feature = "serde")]
            false => self.recast(cast),
            _ => Ok(self.copy()),
        }
    }
}

pub(super) fn loose(bundle: impl Bundle) -> Vec<ErasedValue> {
    let mut values = Vec::new();
    bundle.put(&mut values);
    values
}

type Swap = Box<dyn Fn(&mut ErasedValue, &mut ErasedValue) + Send + Sync>;

/// Swaps the `#[serde(skip)]` fields of two values, so that a trip through serde need not lose them.
pub struct SkippedFields(
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "nothing makes that trip"))] Swap,
);

impl SkippedFields {
    /// Those of `T`.
    pub fn of<T: Component>(swap: fn(&mut T, &mut T)) -> Self {
        Self(Box::new(move |a, b| a.get_mut().zip(b.get_mut()).into_iter().for_each(|(a, b)| swap(a, b))))
    }
}

#[cfg(feature = "serde")]
mod through_serde {
    use super::*;
    use crate::entity::mapping::EntityMapping;
    use crate::util::erased::ErasedVec;
    use ecs_format::BinaryReader;
    use ecs_format::Fault;
    use ecs_format::Node;
    use ecs_format::{BinaryWriter, Purpose};

    impl Original {
        fn cannot_write(&self, fault: Fault) -> Error {
            Error::cannot_write(self.value.info().name(), fault)
        }

        /// The value as a file would have it.
        pub(in crate::template) fn tree(&self) -> Result<Node, Error> {
            let placeholder = |bits| self.placeholders.get(Entity::from_bits(bits)?.placeholder()?);
            let spell = |bits| placeholder(bits).map_or_else(|| Entity::spell(bits), |name| format!("@{name}"));
            self.value
                .info()
                .codec()?
                .encoder
                .tree(self.value.slice(), &spell)
                .map_err(|fault| self.cannot_write(fault))
        }

        /// The one value in `read`, with what serde left out of this one.
        pub(in crate::template) fn completed(&self, read: ErasedVec) -> ErasedValue {
            let info = self.value.info();
            let mut value = ErasedValue::each_of(info, read).pop().expect("a value was read");
            info.declaration.extra::<SkippedFields>().into_iter().for_each(|swap| swap.0(&mut value, &mut self.copy()));
            value
        }

        pub(super) fn recast(&self, cast: Vec<Entity>) -> Result<ErasedValue, Error> {
            let (codec, mut writer, mut read) =
                (self.value.info().codec()?, BinaryWriter::new(Purpose::Binary), ErasedVec::default());
            let trip = codec.encoder.write(self.value.slice(), &mut writer).and_then(|()| {
                EntityMapping::Resolved(cast)
                    .apply(|| codec.decoder.read(&mut BinaryReader::new(&writer.bytes, writer.shapes()), 1, &mut read))
            });
            trip.map(|()| self.completed(read)).map_err(|fault| self.cannot_write(fault))
        }
    }
}
