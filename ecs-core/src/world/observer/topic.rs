//! What an observer can listen to, and how a notice of it becomes a typed event.

use std::any::Any;

use crate::identity::component::{ComponentId, ComponentInfo};
use crate::identity::entity::Entity;
use crate::identity::links::LinkField;
use crate::view::family::tracked::FamilyId;
use crate::view::links::store::LinkChange;
use crate::world::state::World;

/// A kind of happening.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Spawn,
    Despawn,
    AnyAdd,
    AnyRemove,
    Add(ComponentId),
    Replace(ComponentId),
    Remove(ComponentId),
    Link(ComponentId),
    Enter(FamilyId),
    Exit(FamilyId),
}

/// One happening, told by code that does not know the event's type.
#[derive(Clone, Copy)]
pub enum Notice {
    Entity(Entity),
    Component(Entity, &'static ComponentInfo),
    Link(Entity, &'static str, LinkChange),
}

/// Something that an observer can take as its first parameter, by reference.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event: an observer's first parameter is a reference to one, such as `&OnAdd<Health>`",
    label = "not an event"
)]
pub trait Event: Send + Sync + Sized + 'static {
    /// The link fields that it is about, for `#[observer(field = ..)]`.
    #[doc(hidden)]
    const LINKS: &'static [LinkField] = &[];

    /// Its topic in `world`, which is made ready to announce it.
    #[doc(hidden)]
    fn topic(world: &mut World) -> Topic;

    /// The event for a notice of its topic.
    #[doc(hidden)]
    fn from_notice(notice: Notice) -> Option<Self>;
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
}

impl Trigger {
    pub(crate) const fn of<E: Event>() -> Self {
        Self { topic: E::topic, deliver: deliver::<E>, field: None }
    }
}

pub(crate) fn deliver<E: Event>(notice: Notice, call: &mut dyn FnMut(&(dyn Any + Sync))) {
    E::from_notice(notice).iter().for_each(|event| call(event));
}
