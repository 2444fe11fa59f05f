//! Collects the mistakes that are found while files are read.
//!
//! A mistake is recorded with its offset in its file. Lines and columns are worked out at the end, in one pass over
//! each file. No message is recorded twice for one position.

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

    /// Adds a fault, at `fallback` if it has no position in a file. A fault that several templates inherit is added
    /// once.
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

    /// Reports every mistake, ordered by file and then by position. `file` gives the path and the text for a file's
    /// number.
    pub(crate) fn finish<'a>(mut self, file: impl Fn(u32) -> (Option<&'a Path>, &'a TextFile)) -> Result<(), Error> {
        self.mistakes.sort_by_key(|(place, _)| *place);
        for mistakes in self.mistakes.chunk_by_mut(|a, b| a.0.file == b.0.file) {
            let (path, text) = file(mistakes[0].0.file);
            let mut locate = text.locator();
            for (place, mistake) in mistakes {
                let (line, column) = locate(place.offset);
                mistake.line = line;
                mistake.column = column;
                mistake.file = path.map(Path::to_owned);
            }
        }
        Error::report(
            self.mistakes.into_iter().map(|(_, mistake)| Error::InFile { mistake: Box::new(mistake) }).collect(),
        )
    }
}
