//! How the names in a save find their types, and the way to read each version of those.
//!
//! A name must lead to exactly one type. If that type is `transient`, its values are skipped. If there is none, they
//! are skipped only on request.

use std::collections::{BTreeMap, BTreeSet};

use ecs_format::{clipped, nearest};

use super::resources::ResourceRegistration;
use crate::component::codec::Codec;
use crate::component::info::ComponentInfo;
use crate::component::name_table::{NameTable, NamedType};
use crate::component::optional_traits::{OptionalTraits, SaveOptions};
use crate::component::registry::{Registration, Registry};

/// By name, the version of each type in a save that is not at version 1.
pub(super) type Versions = BTreeMap<String, u32>;

/// The registration of a component or of a resource.
trait SavedType: NamedType {
    fn save_options(&self) -> &SaveOptions;
    fn traits(&self) -> &OptionalTraits;
}

impl SavedType for Registration {
    fn save_options(&self) -> &SaveOptions {
        &self.info().declaration.save_options
    }

    fn traits(&self) -> &OptionalTraits {
        &self.traits
    }
}

impl SavedType for ResourceRegistration {
    fn save_options(&self) -> &SaveOptions {
        &(self.info)().save_options
    }

    fn traits(&self) -> &OptionalTraits {
        &self.traits
    }
}

/// The types of this name that could be in a save, or if there is none, all of this name. So a type of the same name
/// in a new dependency does not make old saves ambiguous, unless it can be saved too.
fn candidates<T: SavedType>(types: &NameTable<T>, name: &str) -> Vec<&'static T> {
    let can_be_saved = |named: &&'static T| !named.save_options().transient && named.traits().decode.is_some();
    let savable: Vec<_> = types.named(name).iter().copied().filter(can_be_saved).collect();
    if savable.is_empty() { types.named(name).to_vec() } else { savable }
}

/// The component that the values of this name become, if they are read.
pub(super) fn saved_component(name: &str) -> Option<&'static ComponentInfo> {
    match candidates(&Registry::global().names, name)[..] {
        [found] if !found.is_transient() => Some(found.info()),
        _ => None,
    }
}

/// Finds the type for each name in one save. By default it reads resources and refuses unknown names, as a load does.
#[derive(Default)]
pub(super) struct TypeLookup {
    pub(super) skips_unknown: bool,
    pub(super) ignores_resources: bool,
    /// The names that were skipped for being unknown or transient.
    pub(super) skipped: BTreeSet<String>,
}

/// A type and how to read its values from this save, or `None` if they are to be skipped, or why the save is refused.
type Found<T> = Result<Option<(&'static T, Codec)>, String>;

impl TypeLookup {
    pub(super) fn component(&mut self, name: &str, versions: &Versions) -> Found<ComponentInfo> {
        let found = self.find(&Registry::global().names, name, versions)?;
        Ok(found.map(|(registration, codec)| (registration.info(), codec)))
    }

    pub(super) fn resource(&mut self, name: &str, versions: &Versions) -> Found<ResourceRegistration> {
        if self.ignores_resources {
            return Ok(None);
        }
        self.find(ResourceRegistration::all(), name, versions)
    }

    fn find<T: SavedType>(&mut self, types: &NameTable<T>, name: &str, versions: &Versions) -> Found<T> {
        match candidates(types, name)[..] {
            [found] if !found.save_options().transient => {
                let version = versions.get(name).copied().unwrap_or(1);
                Ok(Some((found, codec_for_version(found, name, version)?)))
            }
            [] if !self.skips_unknown => Err(unknown_name(types, name)),
            [] | [_] => {
                self.skipped.insert(name.to_owned());
                Ok(None)
            }
            ref several => Err(ambiguous_name(several, name)),
        }
    }
}

/// The way to read values that were saved at `version`, under `name`.
fn codec_for_version(saved_type: &'static impl SavedType, name: &str, version: u32) -> Result<Codec, String> {
    let codec = saved_type.traits().codec(saved_type.name()).map_err(|error| error.to_string())?;
    let SaveOptions { version: current, earlier, .. } = saved_type.save_options();
    if version == *current {
        return Ok(codec);
    }
    if let Some(&(_, decoder)) = earlier.iter().find(|(earlier, _)| *earlier == version) {
        return Ok(Codec { decoder, ..codec });
    }
    let name = clipped(name);
    Err(if version > *current {
        format!("it has version {version} of `{name}`, and this program only version {current}; it is from a newer one")
    } else {
        format!("it has version {version} of `{name}`; add `from({version} = ..)` to that type's attribute")
    })
}

fn unknown_name<T: SavedType>(types: &NameTable<T>, name: &str) -> String {
    let advice = nearest(name, types.labels()).map_or_else(String::new, |meant| format!("; did you mean `{meant}`?"));
    let name = clipped(name);
    format!(
        "the program has no type `{name}`; give a renamed one `alias = \"{name}\"`, or skip it with `load_with`{advice}"
    )
}

fn ambiguous_name<T: SavedType>(types: &[&T], name: &str) -> String {
    let paths: Vec<_> = types.iter().map(|named| named.path()).collect();
    format!("several types are named `{}`: `{}`; give the others another `name`", clipped(name), paths.join("`, `"))
}
