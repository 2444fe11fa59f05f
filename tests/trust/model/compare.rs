//! The world's events and contents must be what the reference says.

use ecs_core::prelude::*;

use super::cast::*;
use super::frames::look;
use super::journal::Census;
use super::keeping::Kept;
use super::pair::Pair;
use super::terms::{Asker, Kind, Told};
use super::views::{Views, sorted};

impl Pair {
    /// Follows every operation, and gives its events. It reads no derived state, which would catch up.
    pub fn compare_events_and_counts(&mut self) -> Vec<Told> {
        let reference = &mut self.reference;
        let (mut expected, is_tangled) =
            (std::mem::take(&mut reference.told), std::mem::take(&mut reference.is_tangled));
        if let Some(journal) = &self.real.journal {
            let pages = &mut *journal.pages();
            let mut told = std::mem::take(&mut pages.told);
            let in_order = |all: &[Told]| all.iter().copied().filter(Told::is_ordered).collect::<Vec<_>>();
            assert_eq!(in_order(&told), in_order(&expected));
            // The journal has checked each of the others, and their sum must still come out right.
            if is_tangled {
                told.retain(Told::is_structural);
                expected.retain(Told::is_structural);
                assert_eq!(pages.links, reference.announced_links());
                assert_eq!(pages.inside, reference.inside);
            }
            told.sort();
            expected.sort();
            assert_eq!(told, expected);
        } else {
            expected.clear();
        }
        assert_eq!(self.real.world.len(), reference.rows.len());
        expected
    }

    pub fn compare_contents(&self) {
        let (world, reference) = (&self.real.world, &self.reference);
        assert_eq!(sorted(world.query::<Entity>()), reference.rows.keys().copied().collect::<Vec<_>>());
        assert!(!reference.dead.iter().rev().take(16).any(|&entity| world.is_alive(entity)));
        assert_eq!(world.resource::<Chosen>().unwrap().0, reference.chosen);
        assert_eq!(world.resource::<Leader>().map(|leader| leader.0), reference.leader);
        assert_eq!(world.resource::<Cursor>().unwrap().0, reference.cursor);
        assert_eq!(world.resource::<Score>().map(|score| score.0), reference.calendar.score);
        assert_eq!(mode_of(world), reference.calendar.mode);
        assert_eq!(world.stats().entities, reference.rows.len());
        assert_eq!(look(world), reference.changes(Asker::Outside));
        if let Some(census) = world.resource::<Census>() {
            let holders = |(kind, name)| reference.those(|row| row.has(kind)).into_iter().zip(std::iter::repeat(name));
            assert_eq!(census.0, [(Kind::Mass, "Mass"), (Kind::Glow, "Glow")].into_iter().flat_map(holders).collect());
        }
        for (&entity, row) in &reference.rows {
            assert_eq!(world.components(entity).unwrap().count(), row.values.len(), "{entity}: {:?}", row.values);
            for (&kind, value) in &row.values {
                assert_eq!(value_of(world, entity, kind).as_ref(), Some(value), "{entity}");
                assert_eq!(typed!(kind, T => world.is_enabled::<T>(entity)), !row.disabled.contains(&kind), "{entity}");
            }
        }
        assert_eq!(
            LIVING.get(),
            reference.counted() + self.kept.iter().map(Kept::counted).sum::<isize>(),
            "values alive"
        );
    }

    pub fn compare_views(&self, turn: usize) {
        let (world, reference) = (&self.real.world, &self.reference);
        let families: Vec<_> =
            self.real.free.into_iter().chain(self.real.visitor.as_ref().map(|it| it.family)).collect();
        Views { world, reference, families: &families, knows_ages: true }.compare(turn);
    }
}
