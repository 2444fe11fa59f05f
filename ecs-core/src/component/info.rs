//! The `Component` trait, and what the library knows about each type that has it.
//!
//! Each type has one [`ComponentInfo`], made on first use and kept for the life of the process. Its layout, type id and
//! drop function are taken from the type itself, never from what an impl declares, so storage can trust them.

use std::alloc::Layout;
use std::any::TypeId;
use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroUsize;

use super::bundle::Bundle;
use super::declaration::{ComponentDescriptor, Declaration, Field, Requirement};
use super::link_fields::{LinkFields, LinkInfo};
use super::type_names::TypeNames;
use super::type_set::set::Identified;
use crate::util::erased::{DropFn, drop_fn};
use crate::util::type_cache::{IdCell, TypeCache};

/// Data that an entity can have. Implement it with [`#[derive(Component)]`](macro@crate::Component).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component: add `#[derive(Component)]` to it",
    label = "not a component",
    note = "a system takes a resource as `Res<T>` or `ResMut<T>`, and `Entity`, `Commands`, `Query` and the like are taken by value"
)]
pub trait Component: Identified + Bundle + LinkFields<ComponentInfo> {
    #[doc(hidden)]
    const COMPONENT_DESCRIPTOR: ComponentDescriptor<Self> = ComponentDescriptor::generic(&[], None);

    #[doc(hidden)]
    fn declaration() -> Declaration {
        Declaration::of::<Self>()
    }
}

/// A [`Component`] that can be borrowed mutably: any that is not `immutable`. Generic code that calls
/// [`World::get_mut`](crate::World::get_mut) or `query_mut` takes this bound.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is immutable: replace it with `insert`, or remove `#[component(immutable)]` and the options that imply it",
    label = "cannot be borrowed mutably",
    note = "`index`, `unique`, `acyclic` and `exclusive` imply `immutable`; generic code needs the bound `Mutable`"
)]
pub trait Mutable: Component {}

/// A [`Component`] with `#[component(tracked)]`, for [`Added`](crate::Added) and [`Changed`](crate::Changed).
#[diagnostic::on_unimplemented(
    message = "changes to `{Self}` are not recorded: add `#[component(tracked)]` to it",
    label = "not tracked"
)]
pub trait Tracked: Component {}

/// A [`Component`] with `#[component(index)]` or `#[component(unique)]`, which can be found by value.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be found by value: add `#[component(index)]` or `#[component(unique)]` to it",
    label = "has no index"
)]
pub trait Indexed: Component {}

/// A component type's dense number in this process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentId(usize);

impl ComponentId {
    /// Types are numbered from 1. This number has the flags of the entities that are disabled as a whole.
    pub(crate) const WHOLE_ENTITY: Self = Self(0);

    #[inline(always)]
    pub(crate) fn of<T: Component>() -> Self {
        Self(IdCell::read(const { T::COMPONENT_DESCRIPTOR.id_cell }, || ComponentInfo::of::<T>().number))
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0
    }
}

/// A component type's name, fields and rules. Two are equal if they describe the same type.
pub struct ComponentInfo {
    number: NonZeroUsize,
    pub(crate) names: TypeNames,
    pub(crate) kind: TypeId,
    pub(crate) layout: Layout,
    pub(crate) drop: Option<DropFn>,
    pub(crate) declaration: Declaration,
}

impl ComponentInfo {
    /// The description of `T`.
    pub fn of<T: Component>() -> &'static Self {
        static ALL: TypeCache<ComponentInfo> = TypeCache::new();
        ALL.get(TypeId::of::<T>(), |number| {
            let mut declaration = T::declaration();
            declaration.tracked = T::TYPE_KEY.tracked;
            declaration.immutable = T::TYPE_KEY.immutable;
            declaration.links = T::LINKS;
            let names = TypeNames::of::<T>(&T::TYPE_KEY, &declaration.save_options);
            Self {
                number,
                names,
                kind: TypeId::of::<T>(),
                layout: Layout::new::<T>(),
                drop: drop_fn::<T>(),
                declaration,
            }
        })
    }

    #[inline]
    pub(crate) fn id(&self) -> ComponentId {
        ComponentId(self.number.get())
    }

    /// The short name, such as `Handle<Mesh>`, or the one that `#[component(name = "..")]` gives.
    pub fn name(&self) -> &str {
        &self.names.short
    }

    /// The full path of the type as the compiler spells it, such as `my_game::combat::Health`.
    pub fn path(&self) -> &'static str {
        self.names.compiler_path
    }

    /// The type's doc comment, which is empty if it has none.
    pub fn doc(&self) -> &'static str {
        self.names.doc
    }

    /// The other names that `#[component(alias = "..")]` gives.
    pub fn aliases(&self) -> impl Iterator<Item = String> {
        self.names.aliases.iter().cloned()
    }

    /// Whether `#[component(transient)]` keeps it out of snapshots, saves and checksums.
    pub fn is_transient(&self) -> bool {
        self.declaration.save_options.transient
    }

    /// The fields, in order. Those of an enum are listed for every variant.
    pub fn fields(&self) -> &[Field] {
        &self.declaration.fields
    }

    /// The size of a value in bytes, without what it owns on the heap.
    pub fn size(&self) -> usize {
        self.layout.size()
    }

    /// The `#[entity_link]` fields, in order.
    pub fn links(&self) -> impl Iterator<Item = LinkInfo> {
        self.declaration.links.iter().map(LinkInfo::of)
    }

    /// The components that `#[required]` names, in order.
    pub fn required(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.declaration.required.iter().map(Requirement::component)
    }

    /// Those of [`required`](Self::required) that have a default.
    pub fn defaulted(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.declaration.required.iter().filter(|rule| rule.default.is_some()).map(Requirement::component)
    }

    /// The components that `#[excludes]` names, in order.
    pub fn excluded(&self) -> impl Iterator<Item = &'static ComponentInfo> {
        self.declaration.excluded.iter().map(|component| component())
    }

    /// This component and all that it requires, directly or not.
    pub(crate) fn implied(&'static self) -> Vec<&'static ComponentInfo> {
        let mut found = vec![self];
        let mut next = 0;
        while let Some(&component) = found.get(next) {
            for required in component.required() {
                if !found.contains(&required) {
                    found.push(required);
                }
            }
            next += 1;
        }
        found
    }

    /// Orders by module and name. Unlike the order of the ids, it is the same in every run. No two types are equal in it:
    /// those that have the same names, as closures do, go by their `TypeId`s.
    pub(crate) fn stable_order(&self, other: &Self) -> Ordering {
        self.names
            .order(self.declaration.site, &other.names, other.declaration.site)
            .then_with(|| self.kind.cmp(&other.kind))
    }
}

impl PartialEq for ComponentInfo {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for ComponentInfo {}

impl fmt::Debug for ComponentInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
