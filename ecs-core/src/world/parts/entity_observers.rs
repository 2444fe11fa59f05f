//! The closures that observe single entities.
//!
//! They come and go with their entities, so unlike other observers they are part of a snapshot. A snapshot shares them
//! with the world, and costs nothing until one is added or ends.

use std::any::Any;
use std::sync::Arc;

use foldhash::HashMap;

use super::observers::ObserverId;
use crate::entity::id::Entity;

/// One closure, of a type that the layer which sends the events knows.
pub(crate) type EntityObserver = (ObserverId, Arc<dyn Any + Send + Sync>);

#[derive(Clone, Default)]
struct Lists {
    /// Each in the order added. None is empty, since a death looks here only while there is some observer.
    by_entity: HashMap<Entity, Vec<EntityObserver>>,
    entities: HashMap<ObserverId, Entity>,
}

#[derive(Clone, Default)]
pub(crate) struct EntityObservers(Option<Arc<Lists>>);

impl EntityObservers {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |lists| lists.entities.len())
    }

    #[inline]
    pub(crate) fn of(&self, entity: Entity) -> &[EntityObserver] {
        self.0.as_ref().and_then(|lists| lists.by_entity.get(&entity)).map_or(&[], Vec::as_slice)
    }

    fn lists_mut(&mut self) -> &mut Lists {
        Arc::make_mut(self.0.get_or_insert_default())
    }

    pub(crate) fn add(&mut self, entity: Entity, closure: Arc<dyn Any + Send + Sync>) -> ObserverId {
        let (id, lists) = (ObserverId::next(), self.lists_mut());
        lists.by_entity.entry(entity).or_default().push((id, closure));
        lists.entities.insert(id, entity);
        id
    }

    pub(crate) fn remove(&mut self, id: ObserverId) -> Option<EntityObserver> {
        let entity = *self.0.as_ref()?.entities.get(&id)?;
        let lists = self.lists_mut();
        lists.entities.remove(&id);
        let own = lists.by_entity.get_mut(&entity)?;
        let removed = own.extract_if(.., |(its, _)| *its == id).next();
        if own.is_empty() {
            lists.by_entity.remove(&entity);
        }
        removed
    }

    /// Gives back the room that it does not use, unless a snapshot shares the lists.
    pub(crate) fn shrink_to_fit(&mut self) {
        if let Some(lists) = self.0.as_mut().and_then(Arc::get_mut) {
            lists.by_entity.shrink_to_fit();
            lists.entities.shrink_to_fit();
        }
    }

    /// Gives those that end with the entity, for the caller to drop.
    pub(crate) fn remove_entity(&mut self, entity: Entity) -> Vec<EntityObserver> {
        if !self.0.as_ref().is_some_and(|lists| lists.by_entity.contains_key(&entity)) {
            return Vec::new();
        }
        let lists = self.lists_mut();
        let ended = lists.by_entity.remove(&entity).unwrap_or_default();
        ended.iter().for_each(|(id, _)| _ = lists.entities.remove(id));
        ended
    }
}
