//! `Templates`: a named set, and spawning from it.
//!
//! A set keeps the texts of its files, and builds all its templates from them again on each change. It takes the new
//! templates only if there is no mistake, and its clones keep the old ones.

use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use ecs_derive::Resource;
use ecs_format::{Dialect, Format, Node, Place, Printer, TextFile, clipped, nearest};
use foldhash::HashMap;
use serde::de::DeserializeOwned;

use super::disk::{FileGroup, FileStatus, list, text_only};
use super::export::definition_to_tree;
use super::meta::read_meta;
use super::order::Definitions;
use super::resolve::resolve;
use super::resolved::ResolvedTemplate;
use super::version::{NEWEST_VERSION, VERSION_KEY, apply_version};
use crate::component::bundle::Bundle;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::error::report::Report;
use crate::system::command::commands::Commands;
use crate::system::command::deferred::{Deferred, Issued};
use crate::template::recipe::Template;
use crate::template::value::erase_bundle;
use crate::world::resources::missing;
use crate::world::state::World;

/// Templates by name, from JSON and RON. It is cheap to clone.
///
/// Loading checks every template, and its error has every [`Mistake`](crate::Mistake). As a resource,
/// which is transient, it serves [`World::spawn_named`].
///
/// ```standalone_crate
/// # use ecs_core::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// #[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
/// struct Position { x: i32, y: i32 }
///
/// let text = r#"{
///     "unit":  { "components": { "Position": { "x": 10, "y": 10 } } },
///     "alien": { "parent": "unit", "components": { "Position": { "y": 3 } } }
/// }"#;
/// let mut world = World::new();
/// let alien = Templates::parse(text, Format::Json)?.spawn("alien", &mut world)?;
/// assert_eq!(world.get(alien), Some(&Position { x: 10, y: 3 }));
/// # Ok::<(), Error>(())
/// ```
#[derive(Resource, Clone, Default)]
#[resource(transient, crate = crate)]
pub struct Templates {
    loaded: Arc<LoadedSet>,
    /// The files of each group that is on disk, as of the last try to read them. `None` if listing them failed.
    listings: Arc<Vec<Option<Vec<FileStatus>>>>,
}

#[derive(Default)]
struct LoadedSet {
    /// The set, and then its mods.
    groups: Vec<Arc<FileGroup>>,
    /// In the order of the files.
    names: Vec<Arc<str>>,
    /// In the same order, each with its `meta`. They are not in the map, which would leak the rest if one's `Drop` panicked.
    templates: Vec<(Template, Option<Arc<Node>>)>,
    /// Each name's index in `names` and `templates`.
    indices: HashMap<Arc<str>, usize>,
    /// By the number of a file.
    dialects: Vec<Dialect>,
}

/// The files of all the groups. A file's index is its number in places.
fn files_of(groups: &[Arc<FileGroup>]) -> Vec<&(Option<PathBuf>, TextFile)> {
    groups.iter().flat_map(|group| &group.files).collect()
}

fn dialects_of(groups: &[Arc<FileGroup>]) -> Vec<Dialect> {
    files_of(groups).into_iter().map(|(_, text)| text.dialect()).collect()
}

/// The error with every mistake that `report` has found in `groups`, if there is any.
fn finish_report(report: Report, groups: &[Arc<FileGroup>]) -> Result<(), Error> {
    let files = files_of(groups);
    report.finish(|number| (files[number as usize].0.as_deref(), &files[number as usize].1))
}

/// Parses and checks `groups`, and if there is no mistake, calls `finish` with the definitions and what each resolves
/// to. Those borrow the parsed files, so they cannot be returned.
fn build<T>(
    groups: &[Arc<FileGroup>],
    finish: impl FnOnce(&Definitions<'_>, &[Rc<ResolvedTemplate<'_>>]) -> T,
) -> Result<T, Error> {
    let files = files_of(groups);
    let (mut faults, mut report) = (Vec::new(), Report::default());
    let mut parse = |text: &TextFile, number| apply_version(text.parse(number, &mut faults)?, &mut faults);
    let trees: Vec<_> = files.iter().zip(0..).map(|((_, text), number)| parse(text, number)).collect();
    for fault in &faults {
        report.add(fault, Place::NOWHERE, None, None);
    }

    let file_name = |place: Place| {
        files[place.file as usize].0.as_ref().map_or_else(String::new, |path| path.display().to_string())
    };
    let (mut definitions, mut rest) = (Definitions::default(), &trees[..]);
    for group in groups {
        definitions.add(rest.split_off(..group.files.len()).unwrap_or_default(), &file_name, &mut report);
    }
    let resolved = resolve(&definitions, &dialects_of(groups), &mut report);
    finish_report(report, groups)?;
    Ok(finish(&definitions, &resolved))
}

impl Templates {
    /// An empty set, for [`overlay`](Self::overlay) to add to.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a file, or each `.json` and `.ron` file in a folder and the folders below it. Hidden files and
    /// editors' backups are left out.
    ///
    /// # Errors
    /// If a file cannot be read, or with every mistake that the files have.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut set = Self::new();
        set.overlay(path).map(|()| set)
    }

    /// [`load`](Self::load) for a text in memory.
    ///
    /// # Errors
    /// With every mistake that it has.
    pub fn parse(text: &str, format: Format) -> Result<Self, Error> {
        let mut set = Self::new();
        set.overlay_text(text, format).map(|()| set)
    }

    /// [`load`](Self::load) for files that are built into the program, each as its name and its text.
    /// The name gives the format, and stands in mistakes.
    ///
    /// # Errors
    /// With every mistake that they have.
    pub fn parse_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, Error> {
        let texts = files.into_iter().map(|(name, text)| (Some(Path::new(name)), text, Format::of_path(name)));
        let mut set = Self::new();
        set.add(FileGroup::of_texts(texts)?).map(|()| set)
    }

    /// An empty set that [`reload`](Self::reload) fills from `path`. Unlike a [`load`](Self::load) that
    /// fails, it can go on watching files that have mistakes from the start.
    pub fn unloaded(path: impl AsRef<Path>) -> Self {
        let groups = vec![Arc::new(FileGroup { root: Some(path.as_ref().to_owned()), files: Vec::new() })];
        Self { loaded: Arc::new(LoadedSet { groups, ..LoadedSet::default() }), listings: Arc::default() }
    }

    /// Reads a mod, from a file or a folder. Its templates patch those of the same name field by field,
    /// and with them all that inherit from them. Its other templates are added.
    ///
    /// # Errors
    /// As [`load`](Self::load), and the set stays as it was.
    pub fn overlay(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let listed = list(path.as_ref())?;
        self.add(FileGroup::read(path.as_ref(), &listed)?)?;
        Arc::make_mut(&mut self.listings).push(Some(listed));
        Ok(())
    }

    /// [`overlay`](Self::overlay) for a text in memory.
    ///
    /// # Errors
    /// With every mistake that it has, and the set stays as it was.
    pub fn overlay_text(&mut self, text: &str, format: Format) -> Result<(), Error> {
        self.add(FileGroup::of_texts([(None, text, Some(format))])?)
    }

    fn add(&mut self, group: FileGroup) -> Result<(), Error> {
        self.rebuild(self.loaded.groups.iter().cloned().chain([Arc::new(group)]).collect())
    }

    fn rebuild(&mut self, groups: Vec<Arc<FileGroup>>) -> Result<(), Error> {
        let (names, templates) = build(&groups, |definitions, resolved| {
            let names: Vec<Arc<str>> = definitions.all.iter().map(|definition| definition.name.into()).collect();
            let templates = resolved.iter().map(|resolved| (resolved.template.clone(), resolved.meta.clone()));
            (names, templates.collect())
        })?;
        let indices = names.iter().cloned().zip(0..).collect();
        self.loaded = Arc::new(LoadedSet { dialects: dialects_of(&groups), groups, names, templates, indices });
        Ok(())
    }

    fn roots(&self) -> impl Iterator<Item = &Path> {
        self.loaded.groups.iter().filter_map(|group| group.root.as_deref())
    }

    /// Reads the set and its mods again. Entities that have been spawned stay as they are, and so do clones of the set.
    ///
    /// # Errors
    /// As [`load`](Self::load), and the set stays as it was.
    pub fn reload(&mut self) -> Result<(), Error> {
        let listings: Vec<_> = self.roots().map(list).collect();
        self.listings = Arc::new(listings.iter().map(|listed| listed.clone().ok()).collect());
        let mut listings = listings.into_iter();
        let mut groups = Vec::new();
        for group in &self.loaded.groups {
            groups.push(match &group.root {
                Some(root) => {
                    let listed = listings.next().expect("each root has been listed")?;
                    Arc::new(FileGroup::read(root, &listed)?)
                }
                None => group.clone(),
            });
        }
        self.rebuild(groups)
    }

    /// Whether a file has come, gone, or changed its size or time since the last try to read it. This asks
    /// the file system about each, so a game would call it a few times a second.
    pub fn is_outdated(&self) -> bool {
        self.roots().count() > self.listings.len()
            || self.roots().zip(&*self.listings).any(|(root, listed)| list(root).ok() != *listed)
    }

    /// The template of this name, with all that it inherits.
    pub fn get(&self, name: &str) -> Option<&Template> {
        self.loaded.indices.get(name).map(|&index| &self.loaded.templates[index].0)
    }

    /// The `meta` of the template of this name, read as a `T`. `None` if neither it nor a parent has one.
    ///
    /// `T` need not have every field of the value, so each part of a game can ask for its own. It is read on each call.
    ///
    /// ```standalone_crate
    /// # use ecs_core::prelude::*;
    /// #[derive(serde::Deserialize)]
    /// struct Spawning { weight: u32 }
    ///
    /// let templates = Templates::parse(r#"{ "rat": { "meta": { "weight": 9, "icon": "rat.png" } } }"#, Format::Json)?;
    /// assert_eq!(templates.meta::<Spawning>("rat")?.map(|spawning| spawning.weight), Some(9));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such template, or with each [`Mistake`](crate::Mistake) that keeps the value from being a `T`.
    pub fn meta<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        self.find(name)?;
        let (_, Some(meta)) = &self.loaded.templates[self.loaded.indices[name]] else { return Ok(None) };
        read_meta(meta, &self.loaded.dialects).map(Some).or_else(|faults| {
            let mut report = Report::default();
            for mut fault in faults {
                fault.path.push("meta".to_owned());
                report.add(&fault, meta.place, Some(&clipped(name)), None);
            }
            finish_report(report, &self.loaded.groups).map(|()| None)
        })
    }

    /// The names, those of abstract templates too, in the order of the files.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.loaded.names.iter().map(|name| &**name)
    }

    /// How many templates it has.
    pub fn len(&self) -> usize {
        self.loaded.names.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn find(&self, name: &str) -> Result<&Template, Error> {
        let unknown = || Error::UnknownTemplate {
            name: clipped(name),
            suggestion: nearest(name, self.names()).map(String::from),
        };
        self.get(name).ok_or_else(unknown)
    }

    /// [`Template::spawn`] for the template of this name.
    ///
    /// # Errors
    /// As that, or if there is none.
    pub fn spawn(&self, name: &str, world: &mut World) -> Result<Entity, Error> {
        self.find(name)?.spawn(world)
    }

    /// The whole set as one file, with its mods worked in. Parents are kept, and comments are not.
    ///
    /// # Errors
    /// For [`Format::Binary`], or if a component's `Serialize` fails.
    pub fn to_text(&self, format: Format) -> Result<String, Error> {
        let format = text_only(Some(format), None)?;
        let trees = build(&self.loaded.groups, |definitions, resolved| {
            let pairs = definitions.all.iter().zip(resolved);
            pairs
                .map(|(definition, resolved)| definition_to_tree(definition, resolved, format))
                .collect::<Result<Vec<_>, _>>()
        })??;
        // Most sets have no exact spelling, and so need not state their version.
        let mut printer = self.print(&trees, format, false);
        if printer.has_exact_spellings {
            printer = self.print(&trees, format, true);
        }
        Ok(printer.text)
    }

    /// Prints a file. `trees` has each template's, in the order of the names.
    fn print(&self, trees: &[Node], format: Format, states_version: bool) -> Printer {
        let mut printer = Printer::new(format);
        printer.open_object();
        if states_version {
            printer.key(VERSION_KEY);
            printer.value(&Node::number(NEWEST_VERSION));
        }
        for (name, tree) in self.names().zip(trees) {
            printer.key(name);
            printer.value(tree);
        }
        printer.close();
        printer
    }
}

impl fmt::Debug for Templates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Templates").field(&self.loaded.names).finish()
    }
}

impl World {
    /// [`Template::spawn_with`] for a template of the world's [`Templates`] resource. `()` overrides nothing.
    ///
    /// # Errors
    /// As that, or if there is no such resource or template.
    pub fn spawn_named(&mut self, name: &str, overrides: impl Bundle) -> Result<Entity, Error> {
        self.template_named(name)?.spawn_with(self, overrides)
    }

    fn template_named(&self, name: &str) -> Result<Template, Error> {
        self.resource::<Templates>().ok_or_else(missing::<Templates>)?.find(name).cloned()
    }
}

impl Commands<'_> {
    /// Queues [`World::spawn_named`], and gives the root. If that is refused, the root never comes alive.
    pub fn spawn_named(&mut self, name: &str, overrides: impl Bundle) -> Entity {
        let name = name.to_owned();
        self.spawn_pending(move |world, root| {
            world.template_named(&name)?.0.spawn(world, erase_bundle(overrides), Some(root))
        })
    }
}

impl Deferred<'_> {
    /// Queues [`World::spawn_named`].
    pub fn spawn_named(&mut self, name: &str, overrides: impl Bundle) -> Issued<'_> {
        let name = name.to_owned();
        self.try_queue(move |world| world.spawn_named(&name, overrides).map(drop))
    }
}
