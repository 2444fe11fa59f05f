//! Moves the rows of new contents into other tables, where they gain transient components or defaults.
//!
//! Planning runs the user's defaults and changes nothing. Moving then runs no user code but `Drop`.
#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::contents::Contents;
use super::loose::Loose;
use super::table::Table;
use super::tables::Storage;
use crate::base::panics::Panics;
use crate::identity::allocator::{Location, TableId};
use crate::identity::component::ComponentInfo;
use crate::identity::declaration::Requirement;
use crate::identity::entity::Entity;
use crate::identity::error::Error;

type Components = Vec<&'static ComponentInfo>;

/// What an entity gains beside its saved components.
pub(crate) struct Gains {
    /// Of the transient ones that it has now.
    pub(crate) kept: Components,
    pub(crate) defaults: Vec<&'static Requirement>,
}

impl Gains {
    fn with(&self, saved: &Table) -> Components {
        saved
            .components()
            .chain(self.kept.iter().copied())
            .chain(self.defaults.iter().map(|rule| rule.component()))
            .collect()
    }
}

/// Gives the gains of an entity that has these saved components and is offered these transient ones.
pub(crate) type Decide = fn(&[&'static ComponentInfo], &[&'static ComponentInfo]) -> Result<Gains, Error>;

#[derive(Default)]
pub(crate) struct Regrouping {
    /// The tables to make first, so that they keep their order.
    tables: Vec<Components>,
    /// By an entity's new table, and its present one if that has a transient component.
    gains: HashMap<(usize, Option<TableId>), Gains>,
    /// In the order in which the rows use them.
    defaults: VecDeque<Loose>,
}

impl Storage {
    fn transient_place(&self, entity: Entity) -> Option<Location> {
        self.locate(entity).filter(|at| self.table(at.table).transient)
    }

    /// Whether `contents` can take the place of its own only by way of [`Self::plan_regrouping`].
    pub(crate) fn has_transients(&self, contents: &Contents) -> bool {
        self.tables.iter().any(|table| table.transient && table.len() > 0)
            || contents.omitted.iter().any(|omitted| !omitted.is_empty())
    }

    pub(crate) fn plan_regrouping(&self, contents: &Contents, decide: Decide) -> Result<Regrouping, Error> {
        let mut plan = Regrouping::default();
        for (index, table) in contents.tables.iter().enumerate() {
            let saved: Components = table.components().collect();
            let omitted = contents.omitted.get(index).map_or(&[][..], Vec::as_slice);
            plan.tables.extend(decide(&saved, omitted).ok().map(|gains| gains.with(table)));
            for &entity in table.entities() {
                let present = self.transient_place(entity).map(|at| at.table);
                let gains = match plan.gains.entry((index, present)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        let offered = present
                            .iter()
                            .flat_map(|&table| self.table(table).components())
                            .filter(|info| info.is_transient());
                        new.insert(decide(&saved, &offered.collect::<Vec<_>>())?)
                    }
                };
                plan.defaults.extend(gains.defaults.iter().map(|rule| Loose::default_of(rule)));
            }
        }
        Ok(plan)
    }

    /// A storage of the rows of `contents` with their gains. Both that and `self` are left with no entities.
    pub(super) fn regroup(&mut self, contents: &mut Contents, mut plan: Regrouping, panics: &mut Panics) -> Self {
        // Out of use before anything moves, so that even a failed assertion drops nothing twice.
        let mut old = Contents::default();
        self.swap_contents(&mut old);
        let [saved_rows, old_rows] = [&mut contents.tables, &mut old.tables]
            .map(|tables| tables.iter_mut().map(|table| std::mem::take(&mut table.entities)).collect::<Vec<_>>());
        contents.is_filled = false;
        let mut new = Self::default();
        new.allocator = std::mem::take(&mut contents.allocator);
        new.marks.continue_from(&contents.marks);
        plan.tables.drain(..).for_each(|components| _ = new.table_for(components));

        let mut moved: Vec<Vec<&[&ComponentInfo]>> = old_rows.iter().map(|rows| vec![&[][..]; rows.len()]).collect();
        let mut targets = HashMap::default();
        for (index, (saved, rows)) in contents.tables.iter().zip(&saved_rows).enumerate() {
            for (&entity, row) in rows.iter().zip(0..) {
                let present = old.allocator.locate(entity).filter(|at| old.tables[at.table.index()].transient);
                let key = (index, present.map(|at| at.table));
                let gains = &plan.gains[&key];
                let table = *targets.entry(key).or_insert_with(|| new.table_for(gains.with(saved)));
                new.make_room(table, 1);
                let (from, to) = (
                    Location { table: TableId::new(index), row },
                    Location { table, row: new.table(table).len() as u32 },
                );
                let mut defaults: Vec<_> = plan.defaults.drain(..gains.defaults.len()).collect();
                for place in 0..new.table(table).columns.len() {
                    let column = &new.table(table).columns[place];
                    let info = column.info;
                    let origin = match present.filter(|_| gains.kept.contains(&info)) {
                        Some(at) => Some((&old.tables[at.table.index()], &old.marks, at)),
                        None => saved.column_of(info).map(|_| (saved, &contents.marks, from)),
                    };
                    match origin {
                        Some((source, _, at)) => {
                            let value = source.columns[source.column_of(info).expect("it has what it offers")]
                                .at(at.row as usize);
                            // SAFETY: the columns are of one type, and there is room. The row had a value, which
                            // is moved once: its table no longer counts it, and `moved` keeps it from being dropped.
                            unsafe { column.write(to.row as usize, value) };
                        }
                        None => {
                            let index =
                                defaults.iter().position(|value| value.info() == info).expect("the plan has made it");
                            // SAFETY: it is of the column's type, and there is room.
                            unsafe { defaults.swap_remove(index).move_to(column, to.row as usize) };
                        }
                    }
                    new.adopt_marks(info, origin.map(|(_, marks, at)| (marks, at)), to);
                }
                present.into_iter().for_each(|at| moved[at.table.index()][at.row as usize] = &gains.kept);
                new.tables[table.index()].entities.push(entity);
                new.allocator.relocate(entity, to);
            }
        }
        for (table, moved) in old.tables.iter().zip(moved) {
            for (row, moved) in moved.into_iter().enumerate() {
                // SAFETY: the row had a value here, which has not been moved, and its table no longer counts it.
                table
                    .columns
                    .iter()
                    .filter(|column| !moved.contains(&column.info))
                    .for_each(|column| unsafe { column.drop_row(row, panics) });
            }
        }
        new
    }
}
