//! Reading, writing and inserting a resource by name.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::path::FieldPath;
use super::values::{ReflectedType, given_tree};
use crate::component::name_table::NamedType;
use crate::error::kinds::Error;
use crate::persist::resources::{ResourceRegistration, SkippedFrom};
use crate::util::erased::{ErasedSlice, ErasedVec};
use crate::world::state::World;

impl ResourceRegistration {
    pub(super) fn reflected(&'static self) -> ReflectedType {
        ReflectedType { name: self.name(), traits: &self.traits }
    }
}

fn named(name: &str) -> Result<&'static ResourceRegistration, Error> {
    let all = ResourceRegistration::all();
    match all.named(name) {
        [resource] => Ok(resource),
        [] => Err(Error::UnknownResource { name: name.to_owned(), suggestion: all.suggestion(name) }),
        several => Err(Error::AmbiguousResource {
            name: name.to_owned(),
            paths: several.iter().map(|resource| resource.names().compiler_path).collect(),
        }),
    }
}

fn find(path: &str) -> Result<(&'static ResourceRegistration, FieldPath<'_>), Error> {
    let path = FieldPath::parse(path, ResourceRegistration::all())?;
    Ok((named(path.name)?, path))
}

impl World {
    /// [`get_by_name`](Self::get_by_name) for a resource or a state.
    ///
    /// # Errors
    /// If the world lacks the resource, that is not `Serialize`, the path leads nowhere, or what it leads to is no `V`.
    pub fn resource_by_name<V: DeserializeOwned>(&self, path: &str) -> Result<V, Error> {
        let (resource, path) = find(path)?;
        resource.reflected().read(self.present(resource)?, &path)
    }

    /// [`set_by_name`](Self::set_by_name) for a resource. For a state it is a [`set_state`](Self::set_state), which takes
    /// effect at the next `update`.
    ///
    /// # Errors
    /// If the world lacks the resource, that lacks serde's traits, the path leads nowhere, or the value does not fit.
    pub fn set_resource_by_name(&mut self, path: &str, value: impl Serialize) -> Result<(), Error> {
        let (resource, path) = find(path)?;
        let given = given_tree(&path, value)?;
        let mut new = resource.reflected().edited(self.present(resource)?, &path, given)?;
        if let Some(keep_skipped) = resource.keep_skipped {
            // A state stays in use until the next update, so it must stay whole.
            match resource.traits.clone_to_vec.filter(|_| resource.put_next.is_some()) {
                Some(clone_to_vec) => {
                    let mut copy = ErasedVec::default();
                    clone_to_vec(self.present(resource)?, &mut copy);
                    keep_skipped(&mut new, SkippedFrom::Value(&mut copy));
                }
                None => keep_skipped(&mut new, SkippedFrom::World(self)),
            }
        }
        self.put_resource(resource, new);
        Ok(())
    }

    /// [`insert_by_name`](Self::insert_by_name) for a resource. For a state it is a [`set_state`](Self::set_state).
    ///
    /// # Errors
    /// If the name fits no resource or several, the value does not fit, or a field is missing.
    pub fn insert_resource_by_name(&mut self, name: &str, value: impl Serialize) -> Result<(), Error> {
        let (resource, path) = (named(name)?, FieldPath::whole(name));
        let mut new = resource.reflected().over_default(&path, &given_tree(&path, value)?)?;
        if let Some(keep_skipped) = resource.keep_skipped
            && let Some(mut default) = resource.traits.default_value()
        {
            keep_skipped(&mut new, SkippedFrom::Value(&mut default));
        }
        self.put_resource(resource, new);
        Ok(())
    }

    fn present(&self, resource: &'static ResourceRegistration) -> Result<ErasedSlice<'_>, Error> {
        let found = self.resources().find(|(info, _)| info.index() == resource.number());
        found.map(|(_, value)| value).ok_or(Error::MissingResource { resource: resource.name() })
    }

    fn put_resource(&mut self, resource: &ResourceRegistration, mut new: ErasedVec) {
        resource.put_next.unwrap_or(resource.insert)(self, &mut new);
    }
}
