//! A save whose values have been deserialised, from any format.
//!
//! Its names and versions are known to the program, but the file may have been edited: its entities are checked against
//! the rules only when it is about to be loaded or merged.

use std::collections::BTreeSet;

use super::events::LoadedEvents;
use super::header::{FORMAT_VERSION, Header};
use super::snapshot::StoredResource;
use crate::component::name_table::NamedType;
use crate::component::transients::RestoredComponents;
use crate::entity::mapping::EntityMapping;
use crate::error::kinds::Error;
use crate::world::loading::{BrokenRule, LoadedEntities, LoadedTable};
use crate::world::transfer::Import;

/// Is given the tables with their entities before any value is read, and says what the entities in the values become.
pub(super) type MapEntities<'a> = &'a mut dyn FnMut(&[LoadedTable]) -> EntityMapping;

pub(super) fn invalid_save(reason: impl ToString) -> Error {
    Error::InvalidSave { reason: reason.to_string() }
}

pub(super) fn check_format_version(version: u32) -> Result<(), Error> {
    match version {
        1..=FORMAT_VERSION => Ok(()),
        _ => Err(invalid_save(format_args!(
            "it has format version {version}, and this program reads up to version {FORMAT_VERSION}; it is from a newer program, or damaged"
        ))),
    }
}

/// A table of these components with no rows, unless the program can no longer have such a table.
pub(super) fn empty_table(names: &[String], header: &Header) -> Option<LoadedTable> {
    let components: Vec<_> = names.iter().map(|name| header.component(name)).collect::<Option<_>>()?;
    let distinct: BTreeSet<_> = components.iter().map(|info| info.id()).collect();
    if distinct.len() < components.len() || RestoredComponents::of(&components, &[]).is_err() {
        return None;
    }
    let columns = components.into_iter().map(|info| (info, Default::default())).collect();
    Some(LoadedTable { entities: Vec::new(), columns })
}

pub(super) struct DecodedSave {
    pub(super) header: Header,
    pub(super) tables: Vec<LoadedTable>,
    pub(super) resources: Vec<StoredResource>,
    pub(super) events: LoadedEvents,
}

/// Words a broken rule for someone who has a file to mend. The usual errors advise on how to mend a call.
fn explain(broken: BrokenRule) -> Error {
    let (error, entity) = match broken {
        BrokenRule::Refused(error, entity) => (error, entity.map_or_else(String::new, |entity| entity.to_string())),
        BrokenRule::SharedTarget(info, target) => {
            return invalid_save(format_args!("`{}` is exclusive, and two entities link to {target}", info.name()));
        }
    };
    match error {
        Error::MissingRequirement { component, required, .. } => {
            invalid_save(format_args!("`{component}` requires `{required}`, which entity {entity} lacks"))
        }
        Error::Excluded { component, excluded, .. } => {
            invalid_save(format_args!("`{component}` excludes `{excluded}`, and entity {entity} has both"))
        }
        Error::RepeatedComponent { component, .. } => {
            invalid_save(format_args!("entity {entity} has `{component}` twice"))
        }
        Error::DuplicateValue { component, .. } => {
            invalid_save(format_args!("`{component}` is unique, and two entities have the same value"))
        }
        Error::LinkCycle { entity, target, component } => invalid_save(format_args!(
            "`{component}` is acyclic, and the link from entity {entity} to {target} is part of a loop"
        )),
        other => other,
    }
}

impl DecodedSave {
    /// Checks `#[required]` and `#[excludes]`.
    pub(super) fn check_tables(&self) -> Result<(), Error> {
        self.tables.iter().try_for_each(|table| table.check().map(drop)).map_err(explain)
    }

    /// Takes the entities out, as a world can import them, if they keep every rule.
    pub(super) fn prepare_import(&mut self) -> Result<Import, Error> {
        if self.header.part {
            return Err(invalid_save("it has only a part of a world, from `save_entities`; read it with `merge`"));
        }
        let mut seen = BTreeSet::new();
        for StoredResource { registration, is_next_state, .. } in &self.resources {
            if !seen.insert((registration.number(), is_next_state)) {
                return Err(invalid_save(format_args!("it has the resource `{}` twice", registration.name())));
            }
        }
        let entities = LoadedEntities {
            vacancies: self.header.take_vacancies(),
            tables: std::mem::take(&mut self.tables),
            now: self.header.now(),
            disabled: self.header.disabled().collect(),
            disabled_entities: std::mem::take(&mut self.header.disabled_entities),
            stamps: self.header.stamps().collect(),
        };
        entities.prepare_import().map_err(explain)
    }
}
