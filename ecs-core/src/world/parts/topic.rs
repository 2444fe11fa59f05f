//! What an observer can listen to, and what it is told.

use std::any::{Any, TypeId};

use crate::component::info::{ComponentId, ComponentInfo};
use crate::derived::family::tracked::FamilyId;
use crate::derived::links::change::LinkChange;
use crate::entity::id::Entity;

/// A kind of event, with the component or the family that it is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Spawn,
    Despawn,
    AnyAdd,
    AnyRemove,
    Add(ComponentId),
    Replace(ComponentId),
    Remove(ComponentId),
    Insert(ComponentId),
    Discard(ComponentId),
    Link(ComponentId),
    Enter(FamilyId),
    Exit(FamilyId),
    Custom(TypeId),
}

/// The fields of one event, as code that does not know the event's type gives them.
#[derive(Clone, Copy)]
pub enum Notice<'a> {
    Entity(Entity),
    Component(Entity, &'static ComponentInfo),
    Link(Entity, &'static str, LinkChange),
    Custom(&'a (dyn Any + Sync)),
}

impl Topic {
    /// A small number for each topic that is not about a family or a user's event.
    #[inline(always)]
    pub(super) fn dense_index(self) -> Option<usize> {
        // Six topics for each component. Components are numbered from 1, which leaves the first six for the rest.
        let (component, offset) = match self {
            Self::Spawn => (0, 0),
            Self::Despawn => (0, 1),
            Self::AnyAdd => (0, 2),
            Self::AnyRemove => (0, 3),
            Self::Add(component) => (component.index(), 0),
            Self::Replace(component) => (component.index(), 1),
            Self::Remove(component) => (component.index(), 2),
            Self::Link(component) => (component.index(), 3),
            Self::Insert(component) => (component.index(), 4),
            Self::Discard(component) => (component.index(), 5),
            Self::Enter(_) | Self::Exit(_) | Self::Custom(_) => return None,
        };
        Some(component * 6 + offset)
    }
}
