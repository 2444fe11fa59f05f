//! The parameters that read derived state: links, families and indexes.
//!
//! Reading derived state may first bring it up to date from the components that it is derived from. So each of these
//! parameters claims those components for reading, on every entity.
#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;

use super::source::{At, ParamContext, ParamSource, ReadOnlySource, SystemParam, standalone};
use crate::check::term::{NamedComponent, Need, Term};
use crate::component::info::{Component, Indexed};
use crate::derived::family::members::MemberIter;
use crate::derived::family::named::{Family, FamilyType};
use crate::derived::groups::Group;
use crate::derived::links::walk::{Ancestors, Descendants, LinkReader, Sources};
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::util::names::short_name_of;
use crate::util::sealed::Sealed;
use crate::world::cell::WorldCell;
use crate::world::state::World;

macro_rules! derived_params {
    ($($(#[$doc:meta])* $Param:ident<$T:ident: $Bound:ident> reads $term:expr;)*) => {$(
        $(#[$doc])*
        pub struct $Param<'w, $T> {
            world: WorldCell<'w>,
            about: PhantomData<fn($T) -> $T>,
        }

        impl<$T> Clone for $Param<'_, $T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$T> Copy for $Param<'_, $T> {}

        impl<$T> fmt::Debug for $Param<'_, $T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&short_name_of::<Self>())
            }
        }

        impl<$T> Sealed for $Param<'_, $T> {}

        // SAFETY: its methods read only derived state and the components that the term names, which the need claims on
        // every entity. `hold` does not touch the state, so threads can share it. The state's type names the parameter,
        // so it differs for each need.
        unsafe impl<$T: $Bound> ParamSource for $Param<'_, $T> {
            const NEED: Need = Need::Query($term);
            type Row = ();
            type State = PhantomData<fn() -> $Param<'static, $T>>;
            type Held<'w> = $Param<'w, $T>;
            type Item<'a> = $Param<'a, $T>;

            fn init(world: &mut World) -> Self::State {
                world.track_families_in($term);
                PhantomData
            }

            unsafe fn hold<'w>(_: &'w Self::State, context: ParamContext<'w>) -> Result<Self::Held<'w>, Error> {
                Ok($Param { world: context.env.world, about: PhantomData })
            }

            unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, _: At<'_, ()>) -> Self::Item<'a> {
                *held
            }
        }

        impl<$T: $Bound> SystemParam for $Param<'_, $T> {
            type Source = Self;
        }

        standalone!([$T: $Bound] $Param<'_, $T>);

        // SAFETY: its term borrows nothing mutably, and it queues no command.
        #[diagnostic::do_not_recommend]
        unsafe impl<$T: $Bound> ReadOnlySource for $Param<'_, $T> {}
    )*};
}

derived_params! {
    /// A system parameter for the other side of `C`'s links. It counts as reading `C`.
    Links<C: Component> reads const { &Term::Consult(NamedComponent::of::<C>()) };
    /// A system parameter for the members of a family. It counts as reading what its filters read.
    Members<F: Family> reads FamilyType::term::<F>();
    /// A system parameter that finds entities by the value of their `T`. It counts as reading `T`.
    Lookup<T: Indexed> reads const { &Term::Consult(NamedComponent::of::<T>()) };
}

impl<'w, C: Component> Links<'w, C> {
    #[track_caller]
    #[inline]
    fn reader(&self, field: Option<&str>) -> Option<LinkReader<'w>> {
        // SAFETY: only `hold` makes a `Links<'w, C>`, and its caller has claimed `C` for reading, on every entity, for
        // `'w`.
        unsafe { self.world.links::<C>(field) }
    }

    /// See [`World::sources`].
    #[track_caller]
    pub fn sources(&self, target: Entity) -> Sources<'w> {
        Sources::new(self.reader(None), target)
    }

    /// See [`World::sources_by`].
    #[track_caller]
    pub fn sources_by(&self, target: Entity, field: &str) -> Sources<'w> {
        Sources::new(self.reader(Some(field)), target)
    }

    /// See [`World::descendants`].
    #[track_caller]
    pub fn descendants(&self, root: Entity) -> Descendants<'w> {
        Descendants::new(self.reader(None), root)
    }

    /// See [`World::ancestors`].
    #[track_caller]
    pub fn ancestors(&self, entity: Entity) -> Ancestors<'w> {
        Ancestors::new(self.reader(None), entity)
    }
}

impl<'w, F: Family> Members<'w, F> {
    /// The members, in [`Entity`] order.
    pub fn iter(&self) -> MemberIter<'w> {
        // SAFETY: only `hold` makes a `Members<'w, F>`, and its caller has claimed what the family's filters read, on
        // every entity, for `'w`.
        unsafe { self.world.members::<F>() }
    }

    /// Whether `entity` is a member.
    pub fn contains(&self, entity: Entity) -> bool {
        // SAFETY: only `hold` makes a `Members<'w, F>`, and its caller has claimed what the family's filters read, on
        // every entity, for `'w`.
        unsafe { self.world.is_member::<F>(entity) }
    }

    /// How many members there are. It counts them.
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}

impl<'w, F: Family> IntoIterator for Members<'w, F> {
    type Item = Entity;
    type IntoIter = MemberIter<'w>;

    fn into_iter(self) -> MemberIter<'w> {
        self.iter()
    }
}

impl<'w, F: Family> IntoIterator for &Members<'w, F> {
    type Item = Entity;
    type IntoIter = MemberIter<'w>;

    fn into_iter(self) -> MemberIter<'w> {
        self.iter()
    }
}

impl<'w, T: Indexed> Lookup<'w, T> {
    /// See [`World::lookup`].
    pub fn lookup(&self, value: &T) -> Group<'w> {
        // SAFETY: only `hold` makes a `Lookup<'w, T>`, and its caller has claimed `T` for reading, on every entity, for
        // `'w`.
        unsafe { self.world.lookup(value) }
    }

    /// See [`World::find`].
    pub fn find(&self, value: &T) -> Option<Entity> {
        self.lookup(value).next()
    }
}
