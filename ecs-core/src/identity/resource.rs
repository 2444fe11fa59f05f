//! The `Resource` trait, and the name and number of each type that has it.

use std::any::TypeId;
use std::num::NonZeroUsize;

use super::checks::term::Key;
use super::links::LinkFields;
use super::type_cache::{IdCell, TypeCache};
use crate::base::names::short_name_of;

/// Data that a world has once. Implement it with [`#[derive(Resource)]`](macro@crate::Resource).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource: add `#[derive(Resource)]` to it",
    label = "not a resource"
)]
pub trait Resource: LinkFields<ResourceInfo> + Send + Sync + Sized + 'static {
    #[doc(hidden)]
    const KEY: Key;

    #[doc(hidden)]
    #[inline(always)]
    fn id_cell() -> Option<&'static IdCell<Self, ResourceInfo>> {
        None
    }
}

/// A resource type's name and dense number.
#[derive(PartialEq, Eq)]
pub struct ResourceInfo {
    number: NonZeroUsize,
    pub(crate) name: String,
}

impl ResourceInfo {
    pub(crate) fn of<R: Resource>() -> &'static Self {
        static ALL: TypeCache<ResourceInfo> = TypeCache::new();
        ALL.get(TypeId::of::<R>(), |number| Self { number, name: short_name_of::<R>() })
    }

    #[inline(always)]
    pub(crate) fn index_of<R: Resource>() -> usize {
        IdCell::read(R::id_cell(), || Self::of::<R>().number)
    }
}
