//! The world's calls for resources.

use super::state::World;
use crate::component::resource::{Resource, ResourceInfo};
use crate::error::kinds::Error;
use crate::util::panics::Panics;

#[cold]
pub(crate) fn missing<R: Resource>() -> Error {
    Error::MissingResource { resource: ResourceInfo::of::<R>().name() }
}

impl World {
    /// Adds a resource, replacing any of its type.
    pub fn insert_resource<R: Resource>(&mut self, resource: R) {
        let _replaced = self.resources.insert(resource);
        self.resources.stamp_changed::<R>(self.storage.metadata.now());
        if !R::LINKS.is_empty() {
            self.derived.resource_links.follow::<R>(&mut self.resources, &mut self.storage);
        }
    }

    /// The resource, if the world has it.
    #[inline]
    pub fn resource<R: Resource>(&self) -> Option<&R> {
        self.resources.get()
    }

    /// The resource, if the world has it.
    #[inline]
    pub fn resource_mut<R: Resource>(&mut self) -> Option<&mut R> {
        self.derived.resource_links.note_write::<R>(&self.storage);
        self.resources.stamp_changed::<R>(self.storage.metadata.now());
        self.resources.get_mut()
    }

    /// Takes the resource out, if the world has it.
    pub fn remove_resource<R: Resource>(&mut self) -> Option<R> {
        self.resources.remove()
    }

    /// Lends the world and one of its resources at once.
    ///
    /// The resource is out of the world meanwhile. It goes back afterwards, after a panic too, over
    /// any that `scope` inserted.
    ///
    /// # Errors
    /// If the world does not have the resource.
    pub fn resource_scope<R: Resource, T>(&mut self, scope: impl FnOnce(&mut World, &mut R) -> T) -> Result<T, Error> {
        let mut resource = self.remove_resource::<R>().ok_or_else(missing::<R>)?;
        let mut panics = Panics::default();
        let result = panics.catch(|| scope(self, &mut resource));
        panics.catch(|| self.insert_resource(resource));
        panics.resume();
        Ok(result.expect("there was no panic"))
    }
}
