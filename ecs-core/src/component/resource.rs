//! The `Resource` trait, and what the library knows about each type that has it.
//!
//! Each type has one [`ResourceInfo`], made on first use and kept for the life of the process. Resources are numbered
//! apart from components.

use std::any::TypeId;
use std::num::NonZeroUsize;

use super::link_fields::LinkFields;
use super::optional_traits::SaveOptions;
use super::type_names::TypeNames;
use super::type_set::key::Key;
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

    /// The `default` option.
    #[doc(hidden)]
    const DEFAULT_VALUE: Option<fn() -> Self> = None;

    /// Swaps the `#[serde(skip)]` fields of two values, if it has any.
    #[doc(hidden)]
    const SWAP_SKIPPED_FIELDS: Option<fn(&mut Self, &mut Self)> = None;

    #[doc(hidden)]
    #[inline(always)]
    fn id_cell() -> Option<&'static IdCell<Self, ResourceInfo>> {
        None
    }
}

/// A [`Resource`] with `#[resource(tracked)]`, for [`Res::is_changed`](crate::Res::is_changed).
#[diagnostic::on_unimplemented(
    message = "changes to `{Self}` are not recorded: add `#[resource(tracked)]` to it",
    label = "not tracked"
)]
pub trait TrackedResource: Resource {} // Add `#[resource(tracked)]` to the type.

/// A resource type's name and dense number.
pub struct ResourceInfo {
    number: NonZeroUsize,
    pub(crate) names: TypeNames,
    pub(crate) save_options: SaveOptions,
    pub(crate) is_tracked: bool,
}

impl ResourceInfo {
    pub(crate) fn of<R: Resource>() -> &'static Self {
        static ALL: TypeCache<ResourceInfo> = TypeCache::new();
        ALL.get(TypeId::of::<R>(), |number| Self {
            number,
            names: TypeNames::of::<R>(&R::TYPE_KEY, &R::SAVE_OPTIONS),
            save_options: R::SAVE_OPTIONS,
            is_tracked: R::TYPE_KEY.tracked,
        })
    }

    #[inline(always)]
    pub(crate) fn index_of<R: Resource>() -> usize {
        IdCell::read(R::id_cell(), || Self::of::<R>().number)
    }

    pub(crate) fn name(&self) -> &str {
        &self.names.short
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
