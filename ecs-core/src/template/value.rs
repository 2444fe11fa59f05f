//! A component value that a template clones for each entity.
//!
//! Where the value names an entity by a placeholder, it holds a *stand-in*: an id that is never alive, and that encodes
//! an index into [`TemplateValue::placeholders`]. Only deserialising makes stand-ins or replaces them, so without the
//! `serde` feature there are none.

use crate::component::bundle::{Bundle, Unpack};
use crate::component::info::Component;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::erased::{Cloner, ErasedMut};
use crate::world::by_id::ErasedValue;

pub(super) struct TemplateValue {
    pub(super) erased: ErasedValue,
    pub(super) cloner: Cloner,
    /// Whether each clone starts disabled.
    pub(super) is_disabled: bool,
    /// The placeholder that each stand-in in the value is for, without its `@`.
    pub(super) placeholders: Vec<Box<str>>,
    /// Once it has been copied with its placeholders resolved: its tree, if the binary encoding would change it.
    #[cfg(feature = "serde")]
    pub(super) tree_to_copy: std::sync::OnceLock<Option<Box<ecs_format::Node>>>,
}

impl TemplateValue {
    pub(super) fn new(erased: ErasedValue, cloner: Cloner) -> Self {
        Self {
            erased,
            cloner,
            is_disabled: false,
            placeholders: Vec::new(),
            #[cfg(feature = "serde")]
            tree_to_copy: std::sync::OnceLock::new(),
        }
    }

    pub(super) fn clone_erased(&self) -> ErasedValue {
        ErasedValue::cloned(self.erased.info(), self.erased.slice(), self.cloner)
    }

    /// Adds a copy to the `values` of a new entity. `resolve` gives the entity that a placeholder names.
    #[cfg_attr(not(feature = "serde"), expect(unused_variables, reason = "there are no placeholders"))]
    pub(super) fn copy_into(
        &self,
        values: &mut Vec<ErasedValue>,
        resolve: impl Fn(&str) -> Result<Entity, Error>,
    ) -> Result<(), Error> {
        #[cfg(feature = "serde")]
        if !self.placeholders.is_empty() {
            let entities = self.placeholders.iter().map(|placeholder| resolve(placeholder));
            values.push(self.copy_with_entities(entities.collect::<Result<_, _>>()?)?);
            return Ok(());
        }
        values.push(self.clone_erased());
        Ok(())
    }
}

/// The bundle's components, in order.
pub(super) fn erase_bundle(bundle: impl Bundle) -> Vec<ErasedValue> {
    let mut values = Vec::new();
    bundle.put(&mut values);
    values
}

type Swap = Box<dyn Fn(ErasedMut<'_>, ErasedMut<'_>) + Send + Sync>;

/// Swaps the `#[serde(skip)]` fields of two values, so that a round trip through serde need not lose them.
pub struct SkippedFields(
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "no value makes a round trip"))] Swap,
);

impl SkippedFields {
    /// Those of `T`.
    pub fn of<T: Component>(swap: fn(&mut T, &mut T)) -> Self {
        Self(Box::new(move |a, b| swap(a.typed(), b.typed())))
    }

    #[cfg(feature = "serde")]
    pub(crate) fn swap(&self, a: ErasedMut<'_>, b: ErasedMut<'_>) {
        self.0(a, b);
    }
}
