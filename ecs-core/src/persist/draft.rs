//! A save that has been read and not yet checked.

use std::collections::BTreeSet;

use super::header::{FORMAT_VERSION, Header};
use super::names::component;
use super::snapshot::CopiedResource;
use crate::component::name_table::NamedType;
use crate::component::transients::RestoredComponents;
use crate::error::kinds::Error;
use crate::world::loading::{BrokenRule, LoadedEntities, LoadedTable};
use crate::world::transfer::Import;

pub(super) fn invalid(reason: impl ToString) -> Error {
    Error::InvalidSave { reason: reason.to_string() }
}

pub(super) fn check_format_version(version: u32) -> Result<(), Error> {
    match version {
        1..=FORMAT_VERSION => Ok(()),
        _ => Err(invalid(format_args!(
            "it has format version {version}, and this program reads up to version {FORMAT_VERSION}; it is from a newer program, or damaged"
        ))),
    }
}

/// The components of a table that has no rows, unless the program can no longer have such a table.
pub(super) fn empty_table(names: &[String]) -> Option<LoadedTable> {
    let lasting: Vec<_> = names.iter().map(|name| component(name)).collect::<Option<_>>()?;
    let is_distinct = lasting.iter().map(|info| info.id()).collect::<BTreeSet<_>>().len() == lasting.len();
    (is_distinct && RestoredComponents::of(&lasting, &[]).is_ok()).then(|| LoadedTable {
        entities: Vec::new(),
        columns: lasting.into_iter().map(|info| (info, Default::default())).collect(),
    })
}

pub(super) struct Draft {
    pub(super) header: Header,
    pub(super) tables: Vec<LoadedTable>,
    pub(super) resources: Vec<CopiedResource>,
}

/// Says a broken rule of an entity in a file, whose remedies are not those of a call.
fn explain(broken: BrokenRule) -> Error {
    let (error, entity) = match broken {
        BrokenRule::Refused(error, entity) => (error, entity.map_or_else(String::new, |entity| entity.to_string())),
        BrokenRule::SharedTarget(info, target) => {
            return invalid(format_args!("`{}` is exclusive, and two entities link to {target}", info.name()));
        }
    };
    match error {
        Error::MissingRequirement { component, required, .. } => {
            invalid(format_args!("`{component}` requires `{required}`, which entity {entity} lacks"))
        }
        Error::Excluded { component, excluded, .. } => {
            invalid(format_args!("`{component}` excludes `{excluded}`, and entity {entity} has both"))
        }
        Error::RepeatedComponent { component, .. } => invalid(format_args!("entity {entity} has `{component}` twice")),
        Error::DuplicateValue { component, .. } => {
            invalid(format_args!("`{component}` is unique, and two entities have the same value"))
        }
        Error::LinkCycle { entity, target, component } => invalid(format_args!(
            "`{component}` is acyclic, and the link from entity {entity} to {target} is part of a loop"
        )),
        other => other,
    }
}

impl Draft {
    /// Checks `#[required]` and `#[excludes]`.
    pub(super) fn check_tables(&self) -> Result<(), Error> {
        self.tables.iter().try_for_each(|table| table.check().map(drop)).map_err(explain)
    }

    /// Takes the entities out, as a world can import them, if they keep every rule.
    pub(super) fn prepare_import(&mut self) -> Result<Import, Error> {
        let mut kinds = BTreeSet::new();
        if let Some(twice) = self.resources.iter().find(|copy| !kinds.insert((copy.kind.number(), copy.is_next))) {
            return Err(invalid(format_args!("it has the resource `{}` twice", twice.kind.name())));
        }
        let entities = LoadedEntities {
            slots: self.header.slots,
            free: std::mem::take(&mut self.header.free),
            tables: std::mem::take(&mut self.tables),
            now: self.header.now(),
            disabled: self.header.disabled().collect(),
            stamps: self.header.stamps().collect(),
        };
        entities.prepare_import().map_err(explain)
    }
}
