//! The `Resource` trait, and what the library knows about each type that has it.
//!
//! Each type has one [`ResourceInfo`], made on first use and kept for the life of the process. Resources are numbered
//! apart from components.

use std::any::{TypeId, type_name};
use std::num::NonZeroUsize;

use super::link_fields::LinkFields;
use super::optional_traits::SaveOptions;
use super::type_set::key::Key;
use crate::util::names::{short_name_of, with_arguments};
use crate::util::type_cache::{IdCell, TypeCache};

/// Data that a world has once. Implement it with [`#[derive(Resource)]`](macro@crate::Resource).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource: add `#[derive(Resource)]` to it",
    label = "not a resource"
)]
pub trait Resource: LinkFields<ResourceInfo> + Send + Sync + Sized + 'static {
    #[doc(hidden)]
    const TYPE_KEY: Key;

    #[doc(hidden)]
    const SAVE_OPTIONS: SaveOptions = SaveOptions::named("");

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
    pub(crate) save_options: SaveOptions,
}

impl ResourceInfo {
    pub(crate) fn of<R: Resource>() -> &'static Self {
        static ALL: TypeCache<ResourceInfo> = TypeCache::new();
        ALL.get(TypeId::of::<R>(), |number| {
            let (path, save_options) = (type_name::<R>(), R::SAVE_OPTIONS);
            let name = if save_options.name.is_empty() {
                short_name_of::<R>()
            } else {
                with_arguments(save_options.name, path)
            };
            Self { number, name, path, save_options }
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
