//! Finds the template files, and notices when they are edited.

use std::path::Path;

use ecs_core::prelude::*;

const OWN_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/skirmish/templates");
const BUILT_IN: [(&str, &str); 2] =
    [("units.json", include_str!("templates/units.json")), ("weapons.ron", include_str!("templates/weapons.ron"))];

pub struct Catalogue {
    /// The last set that had no mistake.
    pub templates: Templates,
    /// What is wrong with the files as they are now.
    pub mistakes: Option<Error>,
    watched: Templates,
}

impl Catalogue {
    /// The built-in copies serve until there is a folder with no mistakes.
    pub fn open(named: Option<&Path>) -> Result<Self, Error> {
        let folder = named.or(Some(Path::new(OWN_FOLDER)).filter(|own| own.is_dir()));
        let watched = folder.map_or_else(Templates::new, Templates::unloaded);
        let mut catalogue = Self { templates: Templates::parse_files(BUILT_IN)?, mistakes: None, watched };
        catalogue.refresh();
        Ok(catalogue)
    }

    /// Whether there is a new set.
    pub fn refresh(&mut self) -> bool {
        if !self.watched.is_outdated() {
            return false;
        }
        self.mistakes = self.watched.reload().map(|()| self.templates = self.watched.clone()).err();
        self.mistakes.is_none()
    }
}
