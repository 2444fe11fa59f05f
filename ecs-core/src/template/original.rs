//! A component value that a template copies for each entity.

use crate::base::erased::Cloner;
use crate::identity::bundle::{Bundle, Unpack};
use crate::identity::component::Component;
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::storage::loose::Loose;

pub(super) struct Original {
    pub(super) value: Loose,
    pub(super) cloner: Cloner,
    pub(super) disabled: bool,
    /// The `@` names that the value has stand-ins for, in the order of those.
    pub(super) roles: Vec<Box<str>>,
}

impl Original {
    pub(super) fn new(value: Loose, cloner: Cloner) -> Self {
        Self { value, cloner, disabled: false, roles: Vec::new() }
    }

    pub(super) fn copy(&self) -> Loose {
        Loose::cloned(self.value.info(), self.value.slice(), self.cloner)
    }

    /// A copy with these entities in its roles.
    pub(super) fn copy_with(&self, cast: Vec<Entity>) -> Result<Loose, Error> {
        match cast.is_empty() {
            #[cfg(feature = "serde")]
            false => self.recast(cast),
            _ => Ok(self.copy()),
        }
    }
}

pub(super) fn loose(bundle: impl Bundle) -> Vec<Loose> {
    let mut values = Vec::new();
    bundle.put(&mut values);
    values
}

type Swap = Box<dyn Fn(&mut Loose, &mut Loose) + Send + Sync>;

/// Swaps the `#[serde(skip)]` fields of two values, so that a trip through serde need not lose them.
pub struct Unwritten(#[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "nothing makes that trip"))] Swap);

impl Unwritten {
    /// Those of `T`.
    pub fn of<T: Component>(swap: fn(&mut T, &mut T)) -> Self {
        Self(Box::new(move |a, b| a.get_mut().zip(b.get_mut()).into_iter().for_each(|(a, b)| swap(a, b))))
    }
}

#[cfg(feature = "serde")]
mod through_serde {
    use super::*;
    use crate::base::erased::Values;
    use crate::format::fault::Fault;
    use crate::format::tape::reader::Reader;
    use crate::format::tape::writer::{Purpose, Writer};
    use crate::format::tree::node::Node;
    use crate::identity::entity_serde::Naming;

    impl Original {
        fn cannot_write(&self, fault: Fault) -> Error {
            Error::cannot_write(self.value.info().name(), fault)
        }

        /// The value as a file would have it.
        pub(in crate::template) fn tree(&self) -> Result<Node, Error> {
            let role = |bits| self.roles.get(Entity::from_bits(bits)?.role()?);
            let spell = |bits| role(bits).map_or_else(|| Entity::spell(bits), |name| format!("@{name}"));
            self.value
                .info()
                .codec()?
                .encoder
                .tree(self.value.slice(), &spell)
                .map_err(|fault| self.cannot_write(fault))
        }

        /// The one value in `read`, with what serde left out of this one.
        pub(in crate::template) fn completed(&self, read: Values) -> Loose {
            let info = self.value.info();
            let mut value = Loose::each_of(info, read).pop().expect("a value was read");
            info.declaration.extra::<Unwritten>().into_iter().for_each(|swap| swap.0(&mut value, &mut self.copy()));
            value
        }

        pub(super) fn recast(&self, cast: Vec<Entity>) -> Result<Loose, Error> {
            let (codec, mut writer, mut read) =
                (self.value.info().codec()?, Writer::new(Purpose::Binary), Values::default());
            let trip = codec.encoder.0(self.value.slice(), &mut writer).and_then(|()| {
                Naming::Cast(cast)
                    .apply(|| (codec.decoder.tape)(&mut Reader::new(&writer.bytes, writer.shapes()), 1, &mut read))
            });
            trip.map(|()| self.completed(read)).map_err(|fault| self.cannot_write(fault))
        }
    }
}
