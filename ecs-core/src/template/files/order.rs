//! Gathers the definitions of all the files, and sorts each after those that it uses.
//!
//! A template uses its parent, and the parents of its children at any depth. The sort is a depth-first search with a
//! stack of its own, since a chain of parents may be longer than the call stack allows.

use ecs_format::{Entry, Fault, Node, Place, clipped};
use foldhash::HashMap;

use super::definition::Definition;
use super::version::format_version;
use crate::error::report::Report;

#[derive(Default)]
pub(super) struct Definitions<'a> {
    /// In the order of the files.
    pub(super) all: Vec<Definition<'a>>,
    pub(super) by_name: HashMap<&'a str, usize>,
    /// Whether a file could not be read, so that a parent which seems unknown may be in it.
    pub(super) has_unreadable_file: bool,
}

/// That one template is made from another: as its parent, or as the parent of a descendant.
struct Dependency<'a> {
    /// The index of the other.
    target: usize,
    place: Place,
    /// The child through which it is used, if it is not the template's own parent.
    child: Option<&'a str>,
}

/// A template that the search has entered and not yet left.
struct OpenTemplate<'a> {
    index: usize,
    /// The dependencies that are left. The last is the one being followed.
    remaining: Vec<Dependency<'a>>,
}

#[derive(Clone, Copy)]
enum Visit {
    NotStarted,
    /// With its position on the stack.
    InProgress(usize),
    Done,
}

impl<'a> Definitions<'a> {
    /// Adds the files of one group, whose templates patch those of the groups before it. A file is `None` if it could
    /// not be parsed. `file_name` names the file of a place.
    pub(super) fn add(&mut self, files: &'a [Option<Node>], file_name: &dyn Fn(Place) -> String, report: &mut Report) {
        let mut first_places = HashMap::default();
        for file in files {
            for entry @ (key, _) in self.entries_of(file.as_ref(), report) {
                // Editors use the first to find a JSON schema.
                if key.word() == Some("$schema") || format_version(entry).is_some() {
                    continue;
                }
                let definition = Definition::read(entry, None, report);
                let first_place = *first_places.entry(definition.name).or_insert(definition.place);
                if first_place == definition.place {
                    self.add_or_patch(definition);
                } else {
                    let message = format!("it is also defined in {}; rename or remove one", file_name(first_place));
                    report.add(&Fault::new(message), definition.place, Some(&clipped(definition.name)), None);
                }
            }
        }
    }

    /// The file's templates, or none if it is unreadable.
    fn entries_of(&mut self, file: Option<&'a Node>, report: &mut Report) -> &'a [Entry] {
        if let Some(entries) = file.and_then(Node::entries) {
            return entries;
        }
        if let Some(file) = file {
            report.add(&Fault::new("expected templates by name, as in `{\"unit\": {..}}`"), file.place, None, None);
        }
        self.has_unreadable_file = true;
        &[]
    }

    fn add_or_patch(&mut self, definition: Definition<'a>) {
        if let Some(&index) = self.by_name.get(definition.name) {
            self.all[index].patch(definition);
        } else {
            self.by_name.insert(definition.name, self.all.len());
            self.all.push(definition);
        }
    }

    /// Adds those of `definition` to `found`, in reverse order. `child` is the top-level child that it is in, if any.
    fn find_dependencies(&self, definition: &Definition<'a>, child: Option<&'a str>, found: &mut Vec<Dependency<'a>>) {
        for inner in definition.children.iter().rev() {
            self.find_dependencies(inner, child.or(Some(inner.name)), found);
        }
        if let Some((parent, place)) = definition.parent.flatten()
            && let Some(&target) = self.by_name.get(parent)
        {
            found.push(Dependency { target, place, child });
        }
    }

    /// Indices into `all`, each after its dependencies. A cycle is reported, and the dependency that closes it ignored.
    pub(super) fn in_order(&self, report: &mut Report) -> Vec<usize> {
        let mut visits = vec![Visit::NotStarted; self.all.len()];
        let mut order = Vec::with_capacity(self.all.len());
        let mut stack = Vec::new();
        for start in 0..self.all.len() {
            if let Visit::NotStarted = visits[start] {
                self.enter(start, &mut stack, &mut visits);
            }
            while let Some(open) = stack.last() {
                let Some(&Dependency { target, .. }) = open.remaining.last() else {
                    visits[open.index] = Visit::Done;
                    order.push(open.index);
                    stack.pop();
                    continue;
                };
                match visits[target] {
                    Visit::NotStarted => {
                        self.enter(target, &mut stack, &mut visits);
                        continue;
                    }
                    Visit::InProgress(position) => self.report_cycle(&stack[position..], report),
                    Visit::Done => {}
                }
                stack.last_mut().expect("one is open").remaining.pop();
            }
        }
        order
    }

    fn enter(&self, index: usize, stack: &mut Vec<OpenTemplate<'a>>, visits: &mut [Visit]) {
        let mut remaining = Vec::new();
        self.find_dependencies(&self.all[index], None, &mut remaining);
        visits[index] = Visit::InProgress(stack.len());
        stack.push(OpenTemplate { index, remaining });
    }

    /// Each template of `cycle` is following a dependency on the next, and the last on the first.
    fn report_cycle(&self, cycle: &[OpenTemplate<'a>], report: &mut Report) {
        const MAX_STEPS_SHOWN: usize = 20;
        let name = |index: usize| clipped(self.all[index].name);
        let start = name(cycle[0].index);
        let steps: Vec<_> = cycle.iter().take(MAX_STEPS_SHOWN).filter_map(|open| open.remaining.last()).collect();
        let describe = |step: &&Dependency<'_>| match step.child {
            Some(child) => format!("has a child `{}` from `{}`", clipped(child), name(step.target)),
            None => format!("inherits from `{}`", name(step.target)),
        };
        let mut clauses: Vec<_> = steps.iter().map(describe).collect();
        if cycle.len() > MAX_STEPS_SHOWN {
            clauses.push(format!("leads back to `{start}` in {} more steps", cycle.len() - MAX_STEPS_SHOWN));
        }
        let message = format!("this is a cycle: `{start}` {}; break it", clauses.join(", which "));
        report.add(&Fault::new(message), steps[0].place, Some(&start), None);
    }
}
