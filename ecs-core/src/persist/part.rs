//! What a save of some of a world's entities holds.
//!
//! It is an ordinary save with no resources, events or clocks, whose header says that it is a part. Gathering it costs
//! time for those entities, and for no others.

use std::ops::Range;

use foldhash::HashSet;

use super::contents::SaveContents;
use super::header::Header;
use super::labels::Labels;
use crate::entity::id::Entity;
use crate::error::kinds::Error;
use crate::world::state::World;

/// Joins rows, which are in order, into ranges.
fn runs_of(rows: &[(usize, usize)]) -> Vec<Range<usize>> {
    rows.chunk_by(|a, b| a.1 + 1 == b.1).map(|run| run[0].1..run[0].1 + run.len()).collect()
}

impl<'a> SaveContents<'a> {
    pub(super) fn of_part(world: &'a World, entities: &[Entity]) -> Result<Self, Error> {
        let place = |&entity| world.table_and_row(entity).ok_or(Error::DeadEntity { entity });
        let mut places: Vec<_> = entities.iter().map(place).collect::<Result<_, _>>()?;
        places.sort_unstable();
        places.dedup();
        let by_table = places.chunk_by(|a, b| a.0 == b.0);
        let tables: Vec<_> = by_table.map(|rows| (world.table_at(rows[0].0), runs_of(rows))).collect();
        let labels = Labels::of_components(tables.iter().flat_map(|(table, _)| table.columns()).map(|(info, _)| info));

        let members: Vec<_> = places.iter().map(|&(table, row)| world.table_at(table).entities()[row]).collect();
        let inside: HashSet<_> = members.iter().copied().collect();
        let links = world.links_among(&members, |entity| inside.contains(&entity).then_some(entity));
        let mut header = Header::of_part(&tables, &links, &labels);
        header.paths.components = labels.paths();

        let mut contents = Self::new(header, Vec::new());
        for (table, runs) in tables {
            contents.add_table(table, runs, &labels)?;
        }
        Ok(contents)
    }
}
