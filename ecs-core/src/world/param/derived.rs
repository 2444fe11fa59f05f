//! The parameters that read derived state. Each counts as reading the components behind it.

use std::fmt;
use std::marker::PhantomData;

use super::source::{At, Context, Reader, Source, Standalone, SystemParam};
use crate::base::names::short_name_of;
use crate::identity::checks::term::{Named, Need, Term};
use crate::identity::component::{Component, Indexed};
use crate::identity::entity::Entity;
use crate::identity::error::Error;
use crate::view::family::derived::{Family, FamilyType};
use crate::view::family::members::MemberIter;
use crate::view::index::Group;
use crate::view::links::walk::{Ancestors, Descendants, Sources};
use crate::view::query::data::Sealed;
use crate::world::state::World;

macro_rules! derived_params {
    ($($(#[$doc:meta])* $Param:ident<$T:ident: $Bound:ident> reads $term:expr;)*) => {$(
        $(#[$doc])*
        pub struct $Param<'w, $T> {
            /// Used only for what the parameter's need covers.
            world: &'w World,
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

        // SAFETY: its methods read the components that the term names, on any entity.
        unsafe impl<$T: $Bound> Source for $Param<'_, $T> {
            const NEED: Need = Need::Query($term);
            type Row = ();
            type State = PhantomData<fn() -> $Param<'static, $T>>;
            type Held<'w> = $Param<'w, $T>;
            type Item<'a> = $Param<'a, $T>;

            fn init(world: &mut World) -> Self::State {
                world.track_families_in($term);
                PhantomData
            }

            unsafe fn hold<'w>(_: &'w Self::State, context: Context<'w>) -> Result<Self::Held<'w>, Error> {
                // SAFETY: the caller has the need.
                Ok($Param { world: unsafe { context.frame.world() }, about: PhantomData })
            }

            unsafe fn lend<'a>(held: &'a mut Self::Held<'_>, _: At<'_, ()>) -> Self::Item<'a> {
                *held
            }
        }

        impl<$T: $Bound> SystemParam for $Param<'_, $T> {
            type Source = Self;
        }

        #[diagnostic::do_not_recommend]
        impl<$T: $Bound> Standalone for $Param<'_, $T> {}

        // SAFETY: it only reads.
        #[diagnostic::do_not_recommend]
        unsafe impl<$T: $Bound> Reader for $Param<'_, $T> {}
    )*};
}

derived_params! {
    /// A system parameter for the other side of `C`'s links. It counts as reading `C`.
    Links<C: Component> reads const { &Term::Consult(Named::of::<C>()) };
    /// A system parameter for the members of a family. It counts as reading what its filters read.
    Members<F: Family> reads FamilyType::term::<F>();
    /// A system parameter that finds entities by the value of their `T`. It counts as reading `T`.
    Lookup<T: Indexed> reads const { &Term::Consult(Named::of::<T>()) };
}

impl<'w, C: Component> Links<'w, C> {
    /// See [`World::sources`].
    #[track_caller]
    pub fn sources(&self, target: Entity) -> Sources<'w> {
        self.world.sources::<C>(target)
    }

    /// See [`World::sources_by`].
    #[track_caller]
    pub fn sources_by(&self, target: Entity, field: &str) -> Sources<'w> {
        self.world.sources_by::<C>(target, field)
    }

    /// See [`World::descendants`].
    #[track_caller]
    pub fn descendants(&self, root: Entity) -> Descendants<'w> {
        self.world.descendants::<C>(root)
    }

    /// See [`World::ancestors`].
    #[track_caller]
    pub fn ancestors(&self, entity: Entity) -> Ancestors<'w> {
        self.world.ancestors::<C>(entity)
    }
}

impl<'w, F: Family> Members<'w, F> {
    /// The members, in [`Entity`] order.
    pub fn iter(&self) -> MemberIter<'w> {
        self.world.members::<F>()
    }

    /// Whether `entity` is a member.
    pub fn contains(&self, entity: Entity) -> bool {
        FamilyType::of::<F>().matcher.matches(self.world, entity)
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
        self.world.lookup(value)
    }

    /// See [`World::find`].
    pub fn find(&self, value: &T) -> Option<Entity> {
        self.world.find(value)
    }
}
