//! Gathers the definitions of all the files, and puts each after those that it is made from.

use ecs_format::{Fault, Node, Place, clipped};
use foldhash::HashMap;

use super::definition::Definition;
use crate::error::report::Report;

#[derive(Default)]
pub(super) struct Definitions<'a> {
    /// In the order of the files.
    pub(super) all: Vec<Definition<'a>>,
    pub(super) by_name: HashMap<&'a str, usize>,
    /// Whether a file could not be read, so that a parent which seems unknown may be in it.
    pub(super) is_partial: bool,
}

/// That one template is made from another: as its parent, or as the parent of a child.
struct Use<'a> {
    used: usize,
    place: Place,
    child: Option<&'a str>,
}

impl<'a> Definitions<'a> {
    /// Adds the files of one source, whose templates patch those of the sources before it.
    /// `describe` says where a place is.
    pub(super) fn add(&mut self, files: &'a [Option<Node>], describe: &dyn Fn(Place) -> String, report: &mut Report) {
        let mut defined = HashMap::default();
        for file in files {
            let entries = file.as_ref().and_then(Node::entries);
            if let (Some(file), None) = (file, entries) {
                report.add(&Fault::new("expected templates by name, as in `{\"unit\": {..}}`"), file.place, None, None);
            }
            self.is_partial |= entries.is_none();
            // Editors use that key to find their help.
            for entry in entries.into_iter().flatten().filter(|(key, _)| key.word() != Some("$schema")) {
                let definition = Definition::read(entry, None, report);
                let (name, place) = (definition.name, definition.place);
                let first = *defined.entry(name).or_insert(place);
                if first != place {
                    let message = format!("it is also defined in {}; rename or remove one", describe(first));
                    report.add(&Fault::new(message), place, Some(&clipped(name)), None);
                } else if let Some(&index) = self.by_name.get(name) {
                    self.all[index].patch(definition);
                } else {
                    self.by_name.insert(name, self.all.len());
                    self.all.push(definition);
                }
            }
        }
    }

    fn add_uses(&self, definition: &Definition<'a>, child: Option<&'a str>, uses: &mut Vec<Use<'a>>) {
        definition.children.iter().rev().for_each(|inner| self.add_uses(inner, child.or(Some(inner.name)), uses));
        let parent = definition.parent.flatten();
        uses.extend(parent.and_then(|(name, place)| Some(Use { used: *self.by_name.get(name)?, place, child })));
    }

    /// Indices into `all`. Each cycle is reported, and cut where it closes.
    pub(super) fn in_order(&self, report: &mut Report) -> Vec<usize> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            Due,
            /// With its place on the path.
            Open(usize),
            Done,
        }
        let (mut visits, mut order) = (vec![Visit::Due; self.all.len()], Vec::with_capacity(self.all.len()));
        // Each template, with the uses that are left of it. The last of those is being followed.
        let mut path: Vec<(usize, Vec<Use<'a>>)> = Vec::new();
        for start in 0..self.all.len() {
            let mut next = Some(start);
            while let Some(index) = next {
                match visits[index] {
                    Visit::Due => {
                        visits[index] = Visit::Open(path.len());
                        let mut uses = Vec::new();
                        self.add_uses(&self.all[index], None, &mut uses);
                        path.push((index, uses));
                    }
                    visit => {
                        if let Visit::Open(first) = visit {
                            self.report_cycle(&path[first..], report);
                        }
                        path.last_mut().and_then(|(_, uses)| uses.pop());
                    }
                }
                while let Some((index, _)) = path.pop_if(|(_, uses)| uses.is_empty()) {
                    visits[index] = Visit::Done;
                    order.push(index);
                }
                next = path.last().and_then(|(_, uses)| uses.last()).map(|next| next.used);
            }
        }
        order
    }

    fn report_cycle(&self, cycle: &[(usize, Vec<Use<'a>>)], report: &mut Report) {
        const SHOWN: usize = 20;
        let name = |index: usize| clipped(self.all[index].name);
        let mut steps = cycle.iter().filter_map(|(_, uses)| uses.last()).peekable();
        let (start, place) = (name(cycle[0].0), steps.peek().map_or(Place::NOWHERE, |step| step.place));
        let mut told: Vec<_> = steps
            .take(SHOWN)
            .map(|step| match step.child {
                Some(child) => format!("has a child `{}` from `{}`", clipped(child), name(step.used)),
                None => format!("inherits from `{}`", name(step.used)),
            })
            .collect();
        told.extend(
            (cycle.len() > SHOWN).then(|| format!("leads back to `{start}` in {} more steps", cycle.len() - SHOWN)),
        );
        let message = format!("this is a cycle: `{start}` {}; break it", told.join(", which "));
        report.add(&Fault::new(message), place, Some(&start), None);
    }
}
