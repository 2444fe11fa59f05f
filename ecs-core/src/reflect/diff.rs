//! Where two worlds differ.
//!
//! Values are compared by the bytes that a checksum hashes, so the two calls always agree. Only values that differ are
//! made into trees, to find the fields.

use std::collections::BTreeMap;
use std::fmt;

use ecs_format::{BinaryWriter, PartDifference, Precision, Purpose, clipped, differences};

use super::values::ReflectedType;
use crate::component::info::{ComponentId, ComponentInfo};
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::persist::resources::{ResourceRegistration, persistent_resources};
use crate::util::erased::ErasedSlice;
use crate::world::by_id::TableView;
use crate::world::state::World;

/// One way in which two worlds differ, from [`World::diff`]. `Display` prints it on a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    entity: Option<Entity>,
    path: String,
    sides: [Option<String>; 2],
}

impl Difference {
    pub(super) fn new(entity: Option<Entity>, path: impl Into<String>, sides: [Option<String>; 2]) -> Self {
        Self { entity, path: path.into(), sides }
    }

    /// The entity that differs. `None` for a resource, and for what belongs to the whole world.
    pub fn entity(&self) -> Option<Entity> {
        self.entity
    }

    /// The part that differs, as [`World::get_by_name`] or [`World::resource_by_name`] takes it: `Bag.items.2.count`.
    ///
    /// What is no value has a name in parentheses: `(entity)` for one that is alive in only one world, `(enabled Health)`,
    /// `(enabled)` for the entity as a whole, `(next Screen)` for a state that is about to be entered, `(next ids)` and `(pending removals)`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The part as JSON, in the world that `diff` was called on. `None` if it has no such part.
    pub fn left(&self) -> Option<&str> {
        self.sides[0].as_deref()
    }

    /// The same in the other world.
    pub fn right(&self) -> Option<&str> {
        self.sides[1].as_deref()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(entity) = self.entity {
            write!(f, "entity {entity}, ")?;
        }
        let [left, right] = [self.left(), self.right()].map(|side| side.map_or_else(|| "nothing".to_owned(), clipped));
        write!(f, "`{}`: {left} against {right}", self.path)
    }
}

type Sides<T> = [Option<T>; 2];

/// A column that a checksum covers.
struct Column<'w> {
    info: &'static ComponentInfo,
    reflected: ReflectedType,
    values: ErasedSlice<'w>,
}

fn lasting_columns(table: TableView<'_>) -> Result<Vec<Column<'_>>, Error> {
    let mut columns = Vec::new();
    for (info, values) in table.columns().filter(|(info, values)| !info.is_transient() && values.len() > 0) {
        columns.push(Column { info, reflected: info.registration()?.reflected(), values });
    }
    Ok(columns)
}

/// Rows of one table, the first of which is at `row`.
#[derive(Clone, Copy)]
struct Rows<'a, 'w> {
    table: TableView<'w>,
    columns: &'a [Column<'w>],
    row: usize,
}

/// How many rows are compared at once where both worlds have them in the same order.
const BATCH_ROWS: usize = 64;

pub(super) struct Comparison {
    writer: BinaryWriter,
    pub(super) found: Vec<Difference>,
}

impl Comparison {
    pub(super) fn new() -> Self {
        Self { writer: BinaryWriter::new(Purpose::Sum), found: Vec::new() }
    }

    fn are_equal(&mut self, reflected: ReflectedType, sides: [ErasedSlice<'_>; 2]) -> Result<bool, Error> {
        let (encoder, cannot_write) = (reflected.encoder()?, |fault| reflected.cannot_write(fault));
        self.writer.bytes.clear();
        encoder.write(sides[0], &mut self.writer).map_err(cannot_write)?;
        let len = self.writer.bytes.len();
        encoder.write(sides[1], &mut self.writer).map_err(cannot_write)?;
        Ok(self.writer.bytes[..len] == self.writer.bytes[len..])
    }

    /// Compares one value, which at least one side has. `label` gives the start of each path.
    pub(super) fn compare_values(
        &mut self,
        entity: Option<Entity>,
        label: impl FnOnce() -> String,
        reflected: ReflectedType,
        sides: Sides<ErasedSlice<'_>>,
    ) -> Result<(), Error> {
        if let [Some(left), Some(right)] = sides
            && self.are_equal(reflected, [left, right])?
        {
            return Ok(());
        }
        let encoder = reflected.encoder()?;
        let [left, right] = sides.map(|side| {
            let tree = side.map(|value| encoder.precise_tree(value, Precision::Numbers, &Entity::spell));
            tree.transpose().map_err(|fault| reflected.cannot_write(fault))
        });
        let (left, right, label) = (left?, right?, label());
        for PartDifference { path, sides } in differences([left.as_ref(), right.as_ref()]) {
            self.found.push(Difference::new(entity, format!("{label}{path}"), sides));
        }
        Ok(())
    }

    /// Compares `entities`, which are in consecutive rows on both sides.
    fn compare_rows(&mut self, entities: &[Entity], sides: [Rows<'_, '_>; 2]) -> Result<(), Error> {
        let column_of = |side: usize, info| sides[side].columns.iter().find(|column| column.info == info);
        self.compare_enabled(entities, None, sides);
        let only_right = sides[1].columns.iter().filter(|column| column_of(0, column.info).is_none());
        for &Column { info, reflected, .. } in sides[0].columns.iter().chain(only_right) {
            let values = [0, 1].map(|side| {
                column_of(side, info)
                    .map(|column| column.values.rows(sides[side].row..sides[side].row + entities.len()))
            });
            if let [Some(left), Some(right)] = values {
                self.compare_enabled(entities, Some(info), sides);
                if self.are_equal(reflected, [left, right])? {
                    continue;
                }
            }
            for (row, &entity) in entities.iter().enumerate() {
                let values = values.map(|side| side.map(|values| values.row(row)));
                self.compare_values(Some(entity), || info.label().to_owned(), reflected, values)?;
            }
        }
        Ok(())
    }

    /// With no component, it compares the entities as a whole.
    fn compare_enabled(&mut self, entities: &[Entity], info: Option<&'static ComponentInfo>, sides: [Rows<'_, '_>; 2]) {
        if sides.iter().all(|side| !side.table.has_disabled()) {
            return;
        }
        for (row, &entity) in entities.iter().enumerate() {
            let enabled = sides.map(|side| {
                !side.table.is_flagged(info.map_or(ComponentId::WHOLE_ENTITY, ComponentInfo::id), side.row + row)
            });
            if enabled[0] != enabled[1] {
                let path = info.map_or("(enabled)".to_owned(), |info| format!("(enabled {})", info.label()));
                self.found.push(Difference::new(Some(entity), path, enabled.map(|is| Some(is.to_string()))));
            }
        }
    }

    /// Reports an entity that only this side has, with its components as a JSON object.
    fn report_lone(&mut self, entity: Entity, side: usize, rows: Rows<'_, '_>) -> Result<(), Error> {
        let (start, mut parts) = (self.found.len(), Vec::new());
        for column in rows.columns {
            self.compare_values(None, String::new, column.reflected, [Some(column.values.row(rows.row)), None])?;
            let value = self.found.drain(start..).next().and_then(|Difference { sides: [left, _], .. }| left);
            parts.push(format!("{:?}: {}", column.info.label(), value.unwrap_or_default()));
        }
        let mut sides = [None, None];
        sides[side] = Some(format!("{{{}}}", parts.join(", ")));
        self.found.push(Difference::new(Some(entity), "(entity)", sides));
        Ok(())
    }

    /// Tells whether the same entities are alive in both.
    fn compare_entities(&mut self, worlds: [&World; 2]) -> Result<bool, Error> {
        let [left, right] = worlds.map(|world| {
            world.tables().map(|table| Ok((table, lasting_columns(table)?))).collect::<Result<Vec<_>, Error>>()
        });
        let tables = [left?, right?];
        let rows_at = |side: usize, table: usize, row| {
            let (table, columns) = &tables[side][table];
            Rows { table: *table, columns, row }
        };
        let mut shared = 0;
        for (index, (table, _)) in tables[0].iter().enumerate() {
            let mut row = 0;
            while let Some(&entity) = table.entities().get(row) {
                let Some((other_table, other_row)) = worlds[1].table_and_row(entity) else {
                    self.report_lone(entity, 0, rows_at(0, index, row))?;
                    row += 1;
                    continue;
                };
                let sides = [rows_at(0, index, row), rows_at(1, other_table, other_row)];
                let [own, others] = sides.map(|side| &side.table.entities()[side.row..]);
                let len = own.iter().zip(others).take(BATCH_ROWS).take_while(|(own, other)| own == other).count();
                self.compare_rows(&own[..len], sides)?;
                row += len;
                shared += len;
            }
        }
        if shared < worlds[1].len() {
            for (index, (table, _)) in tables[1].iter().enumerate() {
                for (row, &entity) in table.entities().iter().enumerate() {
                    if !worlds[0].is_alive(entity) {
                        self.report_lone(entity, 1, rows_at(1, index, row))?;
                    }
                }
            }
        }
        Ok(worlds.iter().all(|world| world.len() == shared))
    }

    fn compare_resources(&mut self, worlds: [&World; 2]) -> Result<(), Error> {
        let mut by_name: BTreeMap<_, (ReflectedType, Sides<ErasedSlice<'_>>)> = BTreeMap::new();
        for (side, world) in worlds.into_iter().enumerate() {
            for resource in persistent_resources(world) {
                let resource = resource?;
                let key = (ResourceRegistration::all().label(resource.registration), resource.is_next_state);
                let (_, sides) = by_name.entry(key).or_insert((resource.registration.reflected(), [None, None]));
                sides[side] = Some(resource.value);
            }
        }
        for ((label, is_next_state), (reflected, sides)) in by_name {
            let label = || if is_next_state { format!("(next {label})") } else { label.to_owned() };
            self.compare_values(None, label, reflected, sides)?;
        }
        Ok(())
    }

    pub(super) fn compare_texts(&mut self, path: &str, [left, right]: [String; 2]) {
        if left != right {
            self.found.push(Difference::new(None, path, [Some(left), Some(right)]));
        }
    }

    fn compare_next_ids(&mut self, worlds: [&World; 2]) {
        let [left, right] = worlds.map(World::vacancies);
        if left.free == right.free && left.first_generations.0 == right.first_generations.0 {
            return;
        }
        let texts = [left, right].map(|vacancies| {
            let free: Vec<_> = vacancies.free.iter().rev().map(Entity::to_string).collect();
            match &vacancies.first_generations.0[..] {
                [] => format!("{free:?}"),
                generations => format!("{{\"free\": {free:?}, \"first_generations\": {generations:?}}}"),
            }
        });
        self.compare_texts("(next ids)", texts);
    }
}

fn pending_removals(world: &World) -> String {
    let removals = world.pending_removals().iter().filter(|removal| removal.is_lasting());
    let texts = removals.map(|removal| match removal.component {
        Some(info) => format!("{} of {}", info.name(), removal.entity),
        None => removal.entity.to_string(),
    });
    format!("{:?}", texts.collect::<Vec<_>>())
}

impl World {
    /// Each field in which `other` differs from this world: by entity, and then the resources. It covers what
    /// [`checksum`](Self::checksum) does, so it is empty if the checksums are equal.
    ///
    /// ```standalone_crate
    /// # use ecs_core::prelude::*;
    /// #[derive(Component, serde::Serialize)]
    /// struct Health { now: u32 }
    ///
    /// let (mut ours, mut theirs) = (World::new(), World::new());
    /// ours.spawn(Health { now: 7 });
    /// theirs.spawn(Health { now: 9 });
    /// assert_eq!(ours.diff(&theirs)?[0].to_string(), "entity 0v1, `Health.now`: 7 against 9");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As `checksum`, for either world.
    pub fn diff(&self, other: &World) -> Result<Vec<Difference>, Error> {
        let (worlds, mut comparison) = ([self, other], Comparison::new());
        let has_same_entities = comparison.compare_entities(worlds)?;
        comparison.found.sort_by_key(|difference| difference.entity);
        comparison.compare_resources(worlds)?;
        // Otherwise the ids to come differ as a matter of course.
        if has_same_entities {
            comparison.compare_next_ids(worlds);
        }
        comparison.compare_texts("(pending removals)", worlds.map(pending_removals));
        Ok(comparison.found)
    }
}
