//! The built-in events.
//!
//! The world reports each change as an untyped [`Notice`] under a [`Topic`]. Each event type here names its topic, and
//! is made from the notice. An event about a gain comes once the change is complete. One about a removal or a despawn
//! comes before it, while the data can still be read.

use std::fmt;
use std::marker::PhantomData;

use crate::component::info::{Component, ComponentId, ComponentInfo};
use crate::component::link_fields::LinkField;
use crate::derived::family::named::Family;
use crate::derived::links::change::LinkChange;
use crate::entity::id::Entity;
use crate::system::event::definition::Event;
use crate::util::names::short_name_of;
use crate::world::parts::topic::{Notice, Topic};
use crate::world::state::World;

/// Defines events. Each names the variant of [`Notice`] that has its fields, and then how to find its topic.
macro_rules! events {
    ($(
        $(#[$doc:meta])*
        $Event:ident $(<$T:ident: $Bound:ident>)? = $Notice:ident { $($(#[$field_doc:meta])* $field:ident: $Field:ty,)* }
        |$world:pat_param| $topic:expr $(, links $links:expr)?;
    )*) => {$(
        $(#[$doc])*
        #[non_exhaustive]
        pub struct $Event$(<$T>)? {
            $($(#[$field_doc])* pub $field: $Field,)*
            $(about: PhantomData<fn() -> $T>,)?
        }

        impl$(<$T>)? $Event$(<$T>)? {
            pub(crate) fn read(notice: Notice) -> Option<Self> {
                let Notice::$Notice($($field),*) = notice else { return None };
                Some(Self { $($field,)* $(about: PhantomData::<fn() -> $T>,)? })
            }
        }

        impl$(<$T: $Bound>)? Event for $Event$(<$T>)? {
            const IS_BUILT_IN: bool = true;
            $(const LINKS: &'static [LinkField] = $links;)?

            fn topic_in($world: &mut World) -> Topic {
                $topic
            }

            fn from_notice(notice: Notice) -> Option<Self> {
                Self::read(notice)
            }
        }

        impl$(<$T>)? Clone for $Event$(<$T>)? {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl$(<$T>)? Copy for $Event$(<$T>)? {}

        impl$(<$T>)? fmt::Debug for $Event$(<$T>)? {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(&short_name_of::<Self>())$(.field(stringify!($field), &self.$field))*.finish()
            }
        }
    )*};
}

events! {
    /// An entity has been spawned. Its `OnAdd`s follow.
    OnSpawn = Entity {
        /// The new entity.
        entity: Entity,
    } |_| Topic::Spawn;

    /// An entity is about to be despawned. Its `OnRemove`s follow.
    OnDespawn = Entity {
        /// The entity, which is still alive.
        entity: Entity,
    } |_| Topic::Despawn;

    /// An entity that had no `T` has got one.
    OnAdd<T: Component> = Entity {
        /// The entity.
        entity: Entity,
    } |_| Topic::Add(ComponentId::of::<T>());

    /// An `insert` has put a new `T` in place of the entity's old one.
    OnReplace<T: Component> = Entity {
        /// The entity.
        entity: Entity,
    } |_| Topic::Replace(ComponentId::of::<T>());

    /// An entity is about to lose its `T`, by a removal or a despawn.
    OnRemove<T: Component> = Entity {
        /// The entity, which still has it.
        entity: Entity,
    } |_| Topic::Remove(ComponentId::of::<T>());

    /// A value of `T` has arrived, as the entity's first or in place of another. It follows `OnAdd` or `OnReplace`.
    OnInsert<T: Component> = Entity {
        /// The entity, which has the new value.
        entity: Entity,
    } |_| Topic::Insert(ComponentId::of::<T>());

    /// A value of `T` is about to be replaced, removed or despawned. It comes before any `OnRemove`.
    OnDiscard<T: Component> = Entity {
        /// The entity, which still has the value.
        entity: Entity,
    } |_| Topic::Discard(ComponentId::of::<T>());

    /// [`OnAdd`] for every component type.
    OnAnyAdd = Component {
        /// The entity.
        entity: Entity,
        /// The type that it has got.
        component: &'static ComponentInfo,
    } |_| Topic::AnyAdd;

    /// [`OnRemove`] for every component type.
    OnAnyRemove = Component {
        /// The entity.
        entity: Entity,
        /// The type that it is about to lose.
        component: &'static ComponentInfo,
    } |_| Topic::AnyRemove;

    /// Something has happened to a link in a `C`.
    OnLink<C: Component> = Link {
        /// The entity that has the `C`.
        source: Entity,
        /// The name of the field, or its number in a tuple struct.
        field: &'static str,
        /// What happened.
        change: LinkChange,
    } |_| Topic::Link(ComponentId::of::<C>()), links C::LINKS;

    /// An entity has entered the family `F`. For a run-time family, `F` is [`FamilyId`](crate::FamilyId).
    OnEnter<F: Family> = Entity {
        /// The new member.
        entity: Entity,
    } |world| Topic::Enter(world.track_family::<F>());

    /// An entity has left the family `F`, or is about to by a removal or a despawn.
    OnExit<F: Family> = Entity {
        /// The former member.
        entity: Entity,
    } |world| Topic::Exit(world.track_family::<F>());
}
