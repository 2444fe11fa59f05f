//! Finds the template files, and notices when they are edited.

use std::path::{Path, PathBuf};

use ecs_core::prelude::*;

const OWN_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/skirmish/templates");

pub struct Catalogue {
    /// The last set that had no mistake.
    pub templates: Templates,
    /// What is wrong with the files as they are now.
    pub mistakes: Option<Error>,
    folder: Option<PathBuf>,
    /// Whether `templates` came from the folder, and so can watch it.
    is_loaded: bool,
}

impl Catalogue {
    /// The built-in copies serve until there is a folder with no mistakes.
    pub fn open(named: Option<&Path>) -> Result<Self, Error> {
        let mut templates = Templates::parse(include_str!("templates/weapons.ron"), Format::Ron)?;
        templates.overlay_text(include_str!("templates/units.json"), Format::Json)?;

        let folder = named.or(Some(Path::new(OWN_FOLDER)).filter(|own| own.is_dir())).map(Path::to_owned);
        let mut catalogue = Self { templates, mistakes: None, folder, is_loaded: false };
        catalogue.refresh();
        Ok(catalogue)
    }

    /// Whether there is a new set.
    pub fn refresh(&mut self) -> bool {
        let read = match &self.folder {
            Some(folder) if !self.is_loaded => Templates::load(folder).map(|loaded| self.templates = loaded),
            Some(_) if self.templates.is_outdated() => self.templates.reload(),
            _ => return false,
        };
        self.is_loaded |= read.is_ok();
        self.mistakes = read.err();
        self.mistakes.is_none()
    }
}
