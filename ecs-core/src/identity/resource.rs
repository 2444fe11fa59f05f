//! The `Resource` trait, and what the library knows about each type that has it.

use std::any::{TypeId, type_name};
use std::num::NonZeroUsize;

use super::abilities::Saving;
use super::checks::term::Key;
use super::links::LinkFields;
use super::type_cache::{IdCell, TypeCache};
use crate::base::names::{short_name_of, with_arguments};

/// Data that a world has once. Implement it with [`#[derive(Resource)]`](macro@crate::Resource).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource: add `#[derive(Resource)]` to it",
    label = "not a resource"
)]
pub trait Resource: LinkFields<ResourceInfo> + Send + Sync + Sized + 'static {
    #[doc(hidden)]
    const TYPE_KEY: Key;

    #[doc(hidden)]
    const SAVING: Saving = Saving::named("");

    #[doc(hidden)]
    #[inline(always)]
    fn id_cell() -> Option<&'static IdCell<Self, ResourceInfo>> {
        None
    }
}

/// A resource type's name and dense number.
pub struct ResourceInfo {
    number: NonZeroUsize,
    pub(crate) name: String,
    pub(crate) path: &'static str,
    pub(crate) saving: Saving,
}

impl ResourceInfo {
    pub(crate) fn of<R: Resource>() -> &'static Self {
        static ALL: TypeCache<ResourceInfo> = TypeCache::new();
        ALL.get(TypeId::of::<R>(), |number| {
            let (path, saving) = (type_name::<R>(), R::SAVING);
            let name = if saving.name.is_empty() { short_name_of::<R>() } else { with_arguments(saving.name, path) };
            Self { number, name, path, saving }
        })
    }

    #[inline(always)]
    pub(crate) fn index_of<R: Resource>() -> usize {
        IdCell::read(R::id_cell(), || Self::of::<R>().number)
    }

    pub(crate) fn index(&self) -> usize {
        self.number.get()
    }
}

impl PartialEq for ResourceInfo {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}
