//! A path such as `Bag.items.2.count`: the name of a type, and the steps to a part of its value.

use ecs_format::{IfAbsent, Node, Step, clipped, parse_steps};

use crate::component::name_table::{NameTable, NamedType};
use crate::error::kinds::Error;

/// The most bytes that a path may have.
const LONGEST_PATH: usize = 4096;

pub(super) struct FieldPath<'a> {
    text: &'a str,
    /// The type's name, with which `text` starts.
    pub(super) name: &'a str,
    /// Each with its offset after the name.
    steps: Vec<(usize, Step<'a>)>,
}

impl<'a> FieldPath<'a> {
    /// A name may have a `.` or a `[` in it, so it ends at the first of those where `types` has such a name.
    pub(super) fn parse(text: &'a str, types: &NameTable<impl NamedType>) -> Result<Self, Error> {
        let text = text.trim();
        let mut path = Self::whole(text);
        if text.len() > LONGEST_PATH {
            return Err(path.invalid(format_args!("a path can have at most {LONGEST_PATH} bytes")));
        }
        let mut names = text.match_indices(['.', '[']).map(|(end, _)| &text[..end]).chain([text]);
        let shortest = names.clone().next().unwrap_or(text);
        path.name = names.find(|name| !types.named(name).is_empty()).unwrap_or(shortest);
        if path.name.is_empty() {
            return Err(path.invalid("a path starts with the name of a type, as `Health.now` does"));
        }
        path.steps = parse_steps(&text[path.name.len()..]).map_err(|fault| path.invalid(fault))?;
        Ok(path)
    }

    /// The path to the whole value of the type `name`.
    pub(super) fn whole(name: &'a str) -> Self {
        Self { text: name, name, steps: Vec::new() }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.steps.is_empty()
    }

    pub(super) fn ends_with(&self, field: &str) -> bool {
        self.steps.last().is_some_and(|(_, step)| step.text() == field)
    }

    /// The part of the value's `tree` that it leads to. `if_absent` is for the last step.
    pub(super) fn find_in<'t>(&self, mut tree: &'t mut Node, if_absent: IfAbsent) -> Result<&'t mut Node, Error> {
        for (index, (offset, step)) in self.steps.iter().enumerate() {
            let if_absent = if index + 1 == self.steps.len() { if_absent } else { IfAbsent::Refuse };
            let so_far = &self.text[..self.name.len() + offset];
            tree = tree
                .part(step, if_absent)
                .map_err(|fault| self.invalid(format_args!("`{}` {fault}", clipped(so_far))))?;
        }
        Ok(tree)
    }

    pub(super) fn invalid(&self, reason: impl ToString) -> Error {
        Error::InvalidPath { path: clipped(self.text), reason: reason.to_string() }
    }

    pub(super) fn cannot_read(&self, reason: impl ToString) -> Error {
        Error::CannotRead { path: clipped(self.text), reason: reason.to_string() }
    }

    pub(super) fn cannot_set(&self, reason: impl ToString) -> Error {
        Error::InvalidField { field: clipped(self.text), reason: reason.to_string() }
    }
}
