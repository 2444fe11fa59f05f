//! A save that has been read and not yet checked.

use std::collections::BTreeSet;

use super::header::{FORMAT_VERSION, Header};
use super::names::component;
use super::snapshot::CopiedResource;
use super::transients::gains;
use crate::base::panics::Panics;
use crate::identity::catalogue::Listed;
use crate::identity::entity::Entity;
use crate::identity::error::Error;

use crate::storage::assembly::Rows;
use crate::storage::contents::Contents;
use crate::storage::tables::Storage;
use crate::view::vetting::Vetting;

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
pub(super) fn empty_table(names: &[String]) -> Option<Rows> {
    let lasting: Vec<_> = names.iter().map(|name| component(name)).collect::<Option<_>>()?;
    let is_distinct = lasting.iter().map(|info| info.id()).collect::<BTreeSet<_>>().len() == lasting.len();
    (is_distinct && gains(&lasting, &[]).is_ok()).then(|| Rows {
        entities: Vec::new(),
        columns: lasting.into_iter().map(|info| (info, Default::default())).collect(),
    })
}

pub(super) struct Draft {
    pub(super) header: Header,
    pub(super) tables: Vec<Rows>,
    pub(super) resources: Vec<CopiedResource>,
}

/// Says a broken rule of an entity in a file, whose remedies are not those of a call.
fn explain(error: Error, entity: Option<Entity>) -> Error {
    let entity = entity.map_or_else(String::new, |entity| entity.to_string());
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
    /// Checks the rules of each table, and tells whether any needs defaults or is like another.
    pub(super) fn check_tables(&self) -> Result<bool, Error> {
        let (mut seen, mut needs_regrouping) = (foldhash::HashSet::default(), false);
        for rows in &self.tables {
            let mut components: Vec<_> = rows.columns.iter().map(|(info, _)| *info).collect();
            components.sort_by(|a, b| a.stable_order(b));
            let gains = gains(&components, &[]).map_err(|error| explain(error, rows.entities.first().copied()))?;

            needs_regrouping |=
                !seen.insert(components.iter().map(|info| info.id()).collect::<Vec<_>>()) || !gains.defaults.is_empty();
        }
        Ok(needs_regrouping)
    }

    /// The entities as a world can take them, if they keep every rule.
    pub(super) fn take_contents(&mut self) -> Result<Contents, Error> {
        let mut kinds = BTreeSet::new();
        if let Some(twice) = self.resources.iter().find(|copy| !kinds.insert((copy.kind.number(), copy.is_next))) {
            return Err(invalid(format_args!("it has the resource `{}` twice", twice.kind.name())));
        }
        let needs_regrouping = self.check_tables()?;
        let (free, tables) = (std::mem::take(&mut self.header.free), std::mem::take(&mut self.tables));
        let mut contents = Contents::assemble(self.header.slots, free, tables).map_err(invalid)?;
        contents.start_marks(self.header.now());

        let (mut storage, mut panics) = (Storage::default(), Panics::default());
        let regrouping = needs_regrouping.then(|| storage.plan_regrouping(&contents, gains)).transpose()?;
        storage.replace_contents(&mut contents, regrouping, &mut panics);
        panics.resume();
        self.header.set_marks(&mut storage);

        let mut vetting = Vetting::default();
        for table in storage.tables().iter().filter(|table| table.len() > 0) {
            for (info, values) in table.columns() {
                vetting.add_values(info, values, None).map_err(|error| explain(error, None))?;
                vetting.add_links(info, values, table.entities());
            }
        }
        vetting.check_loops().map_err(|error| explain(error, None))?;
        let shared = vetting.shared_target();
        // If a local's destructor panics, what is being returned leaks.
        drop(vetting);
        match shared {
            Some((info, target)) => {
                Err(invalid(format_args!("`{}` is exclusive, and two entities link to {target}", info.name())))
            }
            None => Ok(storage.into_contents()),
        }
    }
}
