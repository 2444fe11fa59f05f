//! How the names in a save find their types, and the way to read each version of those.

use std::collections::BTreeSet;

use super::header::Header;
use super::resources::ResourceRegistration;
use crate::format::fault::{clipped, nearest};
use crate::format::tree::typed::Codec;
use crate::identity::abilities::{Abilities, Saving};
use crate::identity::catalogue::{Catalogue, Listed};
use crate::identity::component::ComponentInfo;
use crate::identity::entity_serde::Naming;
use crate::identity::registry::{Registration, Registry};
use crate::storage::assembly::Rows;

trait Saved: Listed {
    fn about(&self) -> (&Saving, &Abilities);
}

impl Saved for Registration {
    fn about(&self) -> (&Saving, &Abilities) {
        (&self.info().declaration.saving, &self.abilities)
    }
}

impl Saved for ResourceRegistration {
    fn about(&self) -> (&Saving, &Abilities) {
        (&(self.info)().saving, &self.abilities)
    }
}

/// The types of this name. One that could not be in a save gives way to one that could, so that a new
/// dependency's namesake does not lock old saves out.
fn candidates<T: Saved>(types: &Catalogue<T>, name: &str) -> Vec<&'static T> {
    let can_be_saved = |kind: &&'static T| !kind.about().0.transient && kind.about().1.decode.is_some();
    let likely: Vec<_> = types.named(name).iter().copied().filter(can_be_saved).collect();
    if likely.is_empty() { types.named(name).to_vec() } else { likely }
}

/// The component that the values of this name become, if they are read.
pub(super) fn component(name: &str) -> Option<&'static ComponentInfo> {
    match candidates(&Registry::global().catalogue, name)[..] {
        [found] if !found.is_transient() => Some(found.info()),
        _ => None,
    }
}

/// What a load or a merge asks of the reader of a format.
pub(super) struct Request<'a> {
    pub(super) skips_unknown: bool,
    pub(super) wants_resources: bool,
    /// Given every entity before any value is read, says what the entities in the values become.
    pub(super) name_entities: &'a mut dyn FnMut(&[Rows]) -> Naming,
    pub(super) skipped: BTreeSet<String>,
}

/// A type, and how to read its values from this save. `None` if they are to be passed over.
type Found<T> = Result<Option<(&'static T, Codec)>, String>;

impl Request<'_> {
    pub(super) fn component(&mut self, name: &str, header: &Header) -> Found<ComponentInfo> {
        let found = self.find(&Registry::global().catalogue, name, header.versions.get(name));
        Ok(found?.map(|(kind, codec)| (kind.info(), codec)))
    }

    pub(super) fn resource(&mut self, name: &str, header: &Header) -> Found<ResourceRegistration> {
        if !self.wants_resources {
            return Ok(None);
        }
        self.find(ResourceRegistration::all(), name, header.resource_versions.get(name))
    }

    fn find<T: Saved>(&mut self, types: &Catalogue<T>, name: &str, version: Option<&u32>) -> Found<T> {
        let shown = clipped(name);
        let (kind, (saving, abilities)) = match candidates(types, name)[..] {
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
            (abilities.codec(kind.name()).map_err(|error| error.to_string())?, version.copied().unwrap_or(1));
        match saving.earlier.iter().find(|(earlier, _)| *earlier == version) {
            _ if version == saving.version => Ok(Some((kind, codec))),
            Some(&(_, decoder)) => Ok(Some((kind, Codec { decoder, ..codec }))),
            None if version > saving.version => Err(format!(
                "it has version {version} of `{shown}`, and this program only version {}; it is from a newer one",
                saving.version
            )),
            None => Err(format!(
                "it has version {version} of `{shown}`; add `from({version} = ..)` to that type's attribute"
            )),
        }
    }
}
