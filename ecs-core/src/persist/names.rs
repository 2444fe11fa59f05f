//! How the names in a save find their types, and the way to read each version of those.
//!
//! A name must lead to exactly one type, with the help of the path that the save notes for it. If that type is
//! `transient`, its values are skipped. If there is none, they are skipped only on request.

use std::collections::BTreeSet;

use ecs_format::{clipped, nearest};

use super::labels::Paths;
use super::resources::ResourceRegistration;
use super::sparse::ByName;
use crate::component::codec::Codec;
use crate::component::info::ComponentInfo;
use crate::component::name_table::{NameTable, NamedType};
use crate::component::optional_traits::{OptionalTraits, SaveOptions};
use crate::component::registry::{Registration, Registry};
use crate::component::resource::ResourceInfo;
use crate::system::event::queue::EventType;
use crate::system::event::registration::EventRegistration;

/// What a save says about its types of one kind, such as components.
#[derive(Clone, Copy)]
pub(super) struct TypeNotes<'a> {
    /// That of each type that is not at version 1.
    pub(super) versions: &'a ByName<u32>,
    pub(super) paths: &'a Paths,
}

/// The registration of a component, a resource or an event.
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

impl SavedType for EventRegistration {
    fn save_options(&self) -> &SaveOptions {
        const PLAIN: SaveOptions = SaveOptions::named("");
        if self.event.is_transient { &SaveOptions { transient: true, ..PLAIN } } else { &PLAIN }
    }

    fn traits(&self) -> &OptionalTraits {
        &self.traits
    }
}

/// The types that a name in a save may mean. Of several, it is the one that the save's path names. Failing that, it is
/// those that could be in a save, so that a type in a new dependency makes no old save ambiguous unless it can be saved.
fn candidates<T: SavedType>(types: &'static NameTable<T>, name: &str, paths: &Paths) -> Vec<&'static T> {
    let mut found = types.named(name).to_vec();
    let mut prefer = |is_preferred: &dyn Fn(&T) -> bool| {
        if found.len() > 1 && found.iter().any(|named| is_preferred(named)) {
            found.retain(|named| is_preferred(named));
        }
    };
    if let Some(path) = paths.get(name) {
        prefer(&|named| named.names().with_release() == *path);
        let path = path.split_once('@').map_or(&**path, |(path, _)| path);
        prefer(&|named| types.path(named) == path || named.names().compiler_path == path);
        // One that has been renamed has the name as an alias.
        prefer(&|named| format!("{}::{name}", named.names().module) == path);
    }
    prefer(&|named| !named.save_options().transient && named.traits().decode.is_some());
    found
}

/// The component that the values of this name become, if they are read.
pub(super) fn saved_component(name: &str, paths: &Paths) -> Option<&'static ComponentInfo> {
    match candidates(&Registry::global().names, name, paths)[..] {
        [found] if !found.is_transient() => Some(found.info()),
        _ => None,
    }
}

/// The resource of this name.
pub(super) fn saved_resource(name: &str, paths: &Paths) -> Option<&'static ResourceInfo> {
    match candidates(ResourceRegistration::all(), name, paths)[..] {
        [found] => Some((found.info)()),
        _ => None,
    }
}

/// The event type of this name, whether or not it can be read.
pub(super) fn saved_event(name: &str, paths: &Paths) -> Option<&'static EventType> {
    match candidates(EventRegistration::all(), name, paths)[..] {
        [found] => Some(found.event),
        _ => None,
    }
}

/// Finds the type for each name in one save. By default it reads resources and events, and refuses unknown names, as a
/// load does.
#[derive(Default)]
pub(super) struct TypeLookup {
    pub(super) skips_unknown: bool,
    /// Whether to leave out the resources, and the events with them.
    pub(super) ignores_resources: bool,
    /// The names that were skipped for being unknown or transient.
    pub(super) skipped: BTreeSet<String>,
}

/// A type and how to read its values from this save, or `None` if they are to be skipped, or why the save is refused.
type Found<T> = Result<Option<(&'static T, Codec)>, String>;

impl TypeLookup {
    pub(super) fn component(&mut self, name: &str, notes: TypeNotes<'_>) -> Found<ComponentInfo> {
        let found = self.find(&Registry::global().names, name, notes)?;
        Ok(found.map(|(registration, codec)| (registration.info(), codec)))
    }

    pub(super) fn resource(&mut self, name: &str, notes: TypeNotes<'_>) -> Found<ResourceRegistration> {
        if self.ignores_resources {
            return Ok(None);
        }
        self.find(ResourceRegistration::all(), name, notes)
    }

    fn find<T: SavedType>(&mut self, types: &'static NameTable<T>, name: &str, notes: TypeNotes<'_>) -> Found<T> {
        match candidates(types, name, notes.paths)[..] {
            [found] if !found.save_options().transient => {
                let version = notes.versions.get(name).copied().unwrap_or(1);
                Ok(Some((found, codec_for_version(found, name, version)?)))
            }
            [] if !self.skips_unknown => Err(unknown_name(types, name)),
            [] | [_] => {
                self.skipped.insert(name.to_owned());
                Ok(None)
            }
            ref several => Err(ambiguous_name(types, several, name)),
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

fn ambiguous_name<T: SavedType>(types: &'static NameTable<T>, several: &[&T], name: &str) -> String {
    let paths: Vec<_> = several.iter().map(|named| types.path(named)).collect();
    format!("several types are named `{}`: `{}`; give the others another `name`", clipped(name), paths.join("`, `"))
}
