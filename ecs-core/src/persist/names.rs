//! How the names in a save find their types, and the way to read each version of those.

use std::collections::{BTreeMap, BTreeSet};

use ecs_format::{clipped, nearest};

use super::resources::ResourceRegistration;
use crate::component::codec::Codec;
use crate::component::info::ComponentInfo;
use crate::component::name_table::{NameTable, NamedType};
use crate::component::optional_traits::{OptionalTraits, SaveOptions};
use crate::component::registry::{Registration, Registry};
use crate::entity::mapping::EntityMapping;
use crate::world::loading::LoadedTable;

/// By name, the version of each type in a save that is not at version 1.
pub(super) type Versions = BTreeMap<String, u32>;

trait Saved: NamedType {
    fn about(&self) -> (&SaveOptions, &OptionalTraits);
}

impl Saved for Registration {
    fn about(&self) -> (&SaveOptions, &OptionalTraits) {
        (&self.info().declaration.save_options, &self.traits)
    }
}

impl Saved for ResourceRegistration {
    fn about(&self) -> (&SaveOptions, &OptionalTraits) {
        (&(self.info)().save_options, &self.traits)
    }
}

/// The types of this name. One that could not be in a save gives way to one that could, so that a new
/// dependency's namesake does not lock old saves out.
fn candidates<T: Saved>(types: &NameTable<T>, name: &str) -> Vec<&'static T> {
    let can_be_saved = |kind: &&'static T| !kind.about().0.transient && kind.about().1.decode.is_some();
    let likely: Vec<_> = types.named(name).iter().copied().filter(can_be_saved).collect();
    if likely.is_empty() { types.named(name).to_vec() } else { likely }
}

/// The component that the values of this name become, if they are read.
pub(super) fn component(name: &str) -> Option<&'static ComponentInfo> {
    match candidates(&Registry::global().names, name)[..] {
        [found] if !found.is_transient() => Some(found.info()),
        _ => None,
    }
}

/// What a load or a merge asks of the reader of a format.
pub(super) struct Request<'a> {
    pub(super) skips_unknown: bool,
    pub(super) wants_resources: bool,
    /// Given every entity before any value is read, says what the entities in the values become.
    pub(super) name_entities: &'a mut dyn FnMut(&[LoadedTable]) -> EntityMapping,
    pub(super) skipped: BTreeSet<String>,
}

/// A type, and how to read its values from this save. `None` if they are to be passed over.
type Found<T> = Result<Option<(&'static T, Codec)>, String>;

impl Request<'_> {
    pub(super) fn component(&mut self, name: &str, versions: &Versions) -> Found<ComponentInfo> {
        let found = self.find(&Registry::global().names, name, versions.get(name));
        Ok(found?.map(|(kind, codec)| (kind.info(), codec)))
    }

    pub(super) fn resource(&mut self, name: &str, versions: &Versions) -> Found<ResourceRegistration> {
        if !self.wants_resources {
            return Ok(None);
        }
        self.find(ResourceRegistration::all(), name, versions.get(name))
    }

    fn find<T: Saved>(&mut self, types: &NameTable<T>, name: &str, version: Option<&u32>) -> Found<T> {
        let shown = clipped(name);
        let (kind, (save_options, traits)) = match candidates(types, name)[..] {
            [kind] if !kind.about().0.transient => (kind, kind.about()),
            [] if !self.skips_unknown => {
                let advice = nearest(name, types.labels())
                    .map_or_else(String::new, |meant| format!("; did you mean `{meant}`?"));
                return Err(format!(
                    "the program has no type `{shown}`; give a renamed one `alias = \"{shown}\"`, or skip it with `load_with`{advice}"
                ));
            }
            [] | [_] => {
                self.skipped.insert(name.to_owned());
                return Ok(None);
            }
            ref several => {
                let paths: Vec<_> = several.iter().map(|kind| kind.path()).collect();
                return Err(format!(
                    "several types are named `{shown}`: `{}`; give the others another `name`",
                    paths.join("`, `")
                ));
            }
        };
        let (codec, version) =
            (traits.codec(kind.name()).map_err(|error| error.to_string())?, version.copied().unwrap_or(1));
        match save_options.earlier.iter().find(|(earlier, _)| *earlier == version) {
            _ if version == save_options.version => Ok(Some((kind, codec))),
            Some(&(_, decoder)) => Ok(Some((kind, Codec { decoder, ..codec }))),
            None if version > save_options.version => Err(format!(
                "it has version {version} of `{shown}`, and this program only version {}; it is from a newer one",
                save_options.version
            )),
            None => Err(format!(
                "it has version {version} of `{shown}`; add `from({version} = ..)` to that type's attribute"
            )),
        }
    }
}
