//! How much of everything a world holds.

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
        let columns = self.tables().flat_map(TableView::columns).map(|(info, values)| (info, values.len()));
        let mut components: Vec<_> = columns.filter(|&(_, len)| len > 0).collect();
        components.sort_by(|a, b| a.0.stable_order(b.0));
        let sum = |same: &[(&'static ComponentInfo, usize)]| (same[0].0, same.iter().map(|column| column.1).sum());
        let components: Vec<(_, usize)> = components.chunk_by(|a, b| a.0 == b.0).map(sum).collect();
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
        components.iter().try_for_each(|(info, count)| write!(f, "\n  {}: {count}", info.name()))
    }
}
