//! `Via` and `Nearest`: the data of the entity that a link leads to.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

macro_rules! linked_data {
    ($(#[$doc:meta])* $Name:ident) => {
        $(#[$doc])*
        pub struct $Name<L, D, F = ()> {
            data: D,
            route: PhantomData<fn() -> (L, F)>,
        }

        impl<L, D, F> $Name<L, D, F> {
            /// The data, to match or to keep.
            #[inline(always)]
            pub fn into_inner(self) -> D {
                self.data
            }
        }

        impl<L, D, F> From<D> for $Name<L, D, F> {
            #[inline(always)]
            fn from(data: D) -> Self {
                Self { data, route: PhantomData }
            }
        }

        impl<L, D, F> Deref for $Name<L, D, F> {
            type Target = D;

            #[inline(always)]
            fn deref(&self) -> &D {
                &self.data
            }
        }

        impl<L, D, F> DerefMut for $Name<L, D, F> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut D {
                &mut self.data
            }
        }

        impl<L, D: Clone, F> Clone for $Name<L, D, F> {
            fn clone(&self) -> Self {
                self.data.clone().into()
            }
        }

        impl<L, D: Copy, F> Copy for $Name<L, D, F> {}

        impl<L, D: fmt::Debug, F> fmt::Debug for $Name<L, D, F> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.data.fmt(f)
            }
        }
    };
}

linked_data! {
    /// The data `D` of the entity that the link `L` names, if that passes the filter `F`. It dereferences to that data.
    ///
    /// An entity whose link is empty, or whose target does not match, is skipped. Under an `Option` it gets `None`.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// #[derive(Component)]
    /// struct Health(i32);
    /// #[derive(Component)]
    /// struct Turret { #[entity_link(name = AimsAt)] target: Option<Entity>, damage: i32 }
    ///
    /// #[system]
    /// fn fire(turret: &Turret, mut victim: Via<AimsAt, &mut Health>) {
    ///     victim.0 -= turret.damage;
    /// }
    ///
    /// let mut world = World::new();
    /// let alien = world.spawn(Health(10));
    /// world.spawn(Turret { target: Some(alien), damage: 3 });
    /// world.run_system::<fire>()?;
    /// assert_eq!(world.query::<Via<AimsAt, &Health>>().single()?.0, 7);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// It conflicts with other borrows as a `Query<D, F>` would. Only a parameter of a system that is not `parallel` can
    /// write through it.
    Via
}

linked_data! {
    /// Like [`Via`], for the closest ancestor that matches, from the parent on. The link must be `acyclic`.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// #[derive(Component)]
    /// struct Faction(&'static str);
    ///
    /// let mut world = World::new();
    /// let ship = world.spawn(Faction("pirates"));
    /// let deck = world.spawn(ChildOf(ship));
    /// let cannon = world.spawn(ChildOf(deck));
    /// assert_eq!(world.query::<Nearest<ChildOf, &Faction>>().get(cannon)?.0, "pirates");
    /// # Ok::<(), Error>(())
    /// ```
    Nearest
}
