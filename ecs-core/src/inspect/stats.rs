//! How much of everything a world holds.
//!
//! The counts come from the lengths of tables and lists, so no entity is visited.

use std::fmt;

use crate::component::info::ComponentInfo;
use crate::system::event::queue::EventQueue;
use crate::world::by_id::TableView;
use crate::world::state::World;

/// What [`World::stats`] counted. `Display` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Living entities.
    pub entities: usize,
    /// Combinations of components that an entity has ever had.
    pub tables: usize,
    /// Each component type that an entity has, by path, with how many have it.
    pub components: Vec<(&'static ComponentInfo, usize)>,
    /// The size of all those values, without what they own on the heap.
    pub component_bytes: usize,
    /// Resources.
    pub resources: usize,
    /// Tracked families.
    pub families: usize,
    /// Observers.
    pub observers: usize,
    /// Events that wait for the next `update`.
    pub queued_events: usize,
}

impl World {
    /// Counts what the world holds, at a cost for each table and not for each entity.
    pub fn stats(&self) -> Stats {
        let components = self.component_counts();
        Stats {
            entities: self.len(),
            tables: self.tables().len(),
            component_bytes: components.iter().map(|(info, count)| info.layout.size() * count).sum(),
            components,
            resources: self.resources().count(),
            families: self.tracked_families().count(),
            observers: self.observer_count(),
            queued_events: self.attachment().map_or(0, EventQueue::waiting),
        }
    }

    /// Each component that some entity has, in the stable order, with how many have it.
    fn component_counts(&self) -> Vec<(&'static ComponentInfo, usize)> {
        let mut columns: Vec<_> = self.tables().flat_map(TableView::columns).collect();
        columns.retain(|(_, values)| values.len() > 0);
        columns.sort_by(|(a, _), (b, _)| a.stable_order(b));
        let mut counts = Vec::new();
        for same_type in columns.chunk_by(|(a, _), (b, _)| a == b) {
            let (info, _) = same_type[0];
            counts.push((info, same_type.iter().map(|(_, values)| values.len()).sum()));
        }
        counts
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { entities, tables, components, component_bytes, resources, families, observers, queued_events } =
            self;
        writeln!(f, "entities: {entities}, tables: {tables}, component bytes: {component_bytes}")?;
        write!(
            f,
            "resources: {resources}, families: {families}, observers: {observers}, queued events: {queued_events}"
        )?;
        for (info, count) in components {
            write!(f, "\n  {}: {count}", info.name())?;
        }
        Ok(())
    }
}
