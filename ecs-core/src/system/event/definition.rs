//! The `Event` trait, and how a notice from the world becomes a typed event.

use std::any::{Any, TypeId};

use crate::check::term::NamedLink;
use crate::component::info::ComponentInfo;
use crate::component::link_fields::LinkField;
use crate::component::optional_traits::SaveOptions;
use crate::component::single_link::{SingleLink, target_of};
use crate::component::type_names::TypeNames;
use crate::component::type_set::key::Key;
use crate::entity::id::Entity;
use crate::util::type_cache::TypeCache;
use crate::world::parts::topic::{Notice, Topic};
use crate::world::state::World;

/// Something that happens: a built-in event, or a type with [`#[derive(Event)]`](macro@crate::Event).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event: add `#[derive(Event)]` to it",
    label = "not an event"
)]
pub trait Event: Send + Sync + Sized + 'static {
    #[doc(hidden)]
    const TYPE_KEY: Key = Key::UNKNOWN;

    #[doc(hidden)]
    const TRANSIENT_EVENT: bool = false;

    /// Whether the library announces it, which it does to observers alone.
    #[doc(hidden)]
    const IS_BUILT_IN: bool = false;

    /// The link fields that it is about, for `#[observer(field = ..)]`.
    #[doc(hidden)]
    const LINKS: &'static [LinkField] = &[];

    /// The `bubbles` option.
    #[doc(hidden)]
    const BUBBLES: Option<Bubbling> = None;

    /// Its topic in `world`, which is made ready to announce it.
    #[doc(hidden)]
    fn topic_in(_: &mut World) -> Topic {
        Topic::Custom(TypeId::of::<Self>())
    }

    /// A built-in event, from a notice of its topic.
    #[doc(hidden)]
    fn from_notice(_: Notice) -> Option<Self> {
        None
    }
}

/// The link along which an event for one entity goes on.
#[derive(Clone, Copy)]
pub struct Bubbling {
    pub(crate) next: fn(&World, Entity) -> Option<Entity>,
    pub(crate) is_acyclic: bool,
}

impl Bubbling {
    /// Stops the build if the link can name several entities.
    #[track_caller]
    pub const fn along<L: SingleLink>() -> Self {
        let field = NamedLink::of::<L>().field;
        assert!(field.single, "an event bubbles along a link to one entity, and this one can name several");
        Self {
            next: |world, entity| target_of::<L>(world.get(entity).filter(|_| world.is_enabled::<L::Holder>(entity))?),
            is_acyclic: field.acyclic,
        }
    }
}

/// An event type's names and dense number.
pub(super) struct EventInfo {
    pub(super) number: usize,
    pub(super) names: TypeNames,
}

impl EventInfo {
    pub(super) fn of<E: Event>() -> &'static Self {
        static ALL: TypeCache<EventInfo> = TypeCache::new();
        ALL.get(TypeId::of::<E>(), |number| {
            let is_derived = !E::TYPE_KEY.module.is_empty();
            let options = SaveOptions::named(if is_derived { E::TYPE_KEY.name } else { "" });
            Self { number: number.get(), names: TypeNames::of::<E>(&E::TYPE_KEY, &options) }
        })
    }
}

pub(crate) type Deliver = fn(Notice, &mut dyn FnMut(&(dyn Any + Sync)));

/// An observer's event, without its type.
#[derive(Clone, Copy)]
pub struct Trigger {
    pub(crate) topic: fn(&mut World) -> Topic,
    /// Makes the typed event, and lends it.
    pub(crate) deliver: Deliver,
    /// The only link field that it wants to hear of.
    pub(crate) field: Option<&'static str>,
    /// For a handler's `register` or `unregister`: what lists the components that it listens to, unless all.
    pub(crate) listens: Option<fn(&mut Vec<&'static ComponentInfo>)>,
    /// Whether it is told of the components that exist when it is installed.
    pub(crate) catches_up: bool,
    /// Whether it is told of every component at a restore or a load, if its handler is transient.
    pub(crate) hears_of_restores: bool,
}

impl Trigger {
    pub(crate) const fn of<E: Event>() -> Self {
        Self {
            topic: E::topic_in,
            deliver: deliver::<E>,
            field: None,
            listens: None,
            catches_up: false,
            hears_of_restores: false,
        }
    }
}

pub(crate) fn deliver<E: Event>(notice: Notice, call: &mut dyn FnMut(&(dyn Any + Sync))) {
    match notice {
        Notice::Custom(event) => call(event),
        built_in => {
            if let Some(event) = E::from_notice(built_in) {
                call(&event);
            }
        }
    }
}
