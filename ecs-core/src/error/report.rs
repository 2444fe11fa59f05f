//! The mistakes that have been found in some files, whose lines are not worked out yet.

use std::path::Path;

use ecs_format::{Fault, Place, TextFile};

use super::kinds::Error;
use super::mistake::Mistake;

#[derive(Default)]
pub(crate) struct Report {
    mistakes: Vec<(Place, Mistake)>,
    seen: foldhash::HashSet<(Place, String)>,
}

impl Report {
    pub(crate) fn len(&self) -> usize {
        self.mistakes.len()
    }

    /// Adds a fault, at `fallback` if it has no place in a file. One that several templates inherit comes once.
    pub(crate) fn add(&mut self, fault: &Fault, fallback: Place, template: Option<&str>, component: Option<&str>) {
        let place = fault.place.filter(|&place| place != Place::NOWHERE).unwrap_or(fallback);
        if !self.seen.insert((place, fault.message.clone())) {
            return;
        }
        let (template, component) = (template.map(str::to_owned), component.map(str::to_owned));
        let mistake =
            Mistake { template, component, field: fault.field(), message: fault.message.clone(), ..Mistake::default() };
        self.mistakes.push((place, mistake));
    }

    /// Every mistake in the order of the files.
    pub(crate) fn finish<'a>(mut self, file: impl Fn(u32) -> (Option<&'a Path>, &'a TextFile)) -> Result<(), Error> {
        self.mistakes.sort_by_key(|(place, _)| *place);
        for mistakes in self.mistakes.chunk_by_mut(|a, b| a.0.file == b.0.file) {
            let (path, text) = file(mistakes[0].0.file);
            let mut locate = text.locator();
            for (place, mistake) in mistakes {
                (mistake.line, mistake.column) = locate(place.offset);
                mistake.file = path.map(Path::to_owned);
            }
        }
        Error::report(
            self.mistakes.into_iter().map(|(_, mistake)| Error::InFile { mistake: Box::new(mistake) }).collect(),
        )
    }
}
