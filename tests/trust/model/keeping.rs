//! Snapshots, saves and merges. The reference's way to keep itself is `clone`.

use std::collections::BTreeMap;

use ecs_core::prelude::*;

use super::frames;
use super::ops::Return;
use super::pair::{Pair, Real, agree};
use super::reference::{Reference, Row};
use super::terms::Kind;

pub const MOST_KEPT: usize = 4;
/// The first way to keep a world that is not a format.
pub const SNAPSHOT: usize = 3;

pub enum Medium {
    Memory(Box<Snapshot>),
    File(Format, Vec<u8>),
}

impl Medium {
    /// Keeps the world in one of the three formats, or else in a snapshot, which may reuse `old`.
    pub fn new(world: &World, way: usize, old: Option<Self>) -> Self {
        match ([Format::Json, Format::Ron, Format::Binary].get(way), old) {
            (Some(&format), _) => {
                let mut bytes = Vec::new();
                world.save(&mut bytes, format).unwrap();
                Self::File(format, bytes)
            }
            (None, Some(Self::Memory(mut snapshot))) => {
                world.snapshot_into(&mut snapshot).unwrap();
                Self::Memory(snapshot)
            }
            (None, _) => Self::Memory(Box::new(world.snapshot().unwrap())),
        }
    }

    pub fn bring_back(&self, world: &mut World) {
        match self {
            Self::Memory(snapshot) => world.restore(snapshot).unwrap(),
            Self::File(format, bytes) => world.load(&bytes[..], *format).unwrap(),
        }
    }
}

pub struct Kept {
    medium: Medium,
    reference: Reference,
    /// The checksums and the order of iteration, which the reference does not predict.
    sums: Sums,
    order: Vec<Entity>,
}

impl Kept {
    /// How many counted values it keeps alive.
    pub fn counted(&self) -> isize {
        let kinds = self.reference.rows.values().flat_map(|row| row.values.keys());
        let copied = kinds.filter(|kind| kind.is_counted() && !kind.is_transient()).count() as isize;
        if matches!(self.medium, Medium::Memory(_)) { copied } else { 0 }
    }
}

type Sums = (u64, BTreeMap<&'static str, u64>);

fn sums(world: &World) -> Sums {
    (world.checksum().unwrap(), world.checksum_by_type().unwrap())
}

fn order(world: &World) -> Vec<Entity> {
    world.query::<Entity>().iter().collect()
}

fn kinds(row: &Row) -> Vec<Kind> {
    row.values.keys().copied().collect()
}

impl Pair {
    pub fn keep(&mut self, way: usize) {
        let (world, oldest) = (&self.real.world, (self.kept.len() == MOST_KEPT).then(|| self.kept.remove(0).medium));
        let (medium, reference) = (Medium::new(world, way, oldest), self.reference.clone());
        self.kept.push(Kept { medium, reference, sums: sums(world), order: order(world) });
    }

    pub fn go_back(&mut self, age: usize, way: Return) -> Option<()> {
        let kept = self.kept.iter().rev().nth(age)?;
        let is_named = self.real.is_named;
        if matches!(way, Return::BuildThenLoad | Return::LoadThenBuild) {
            (self.real, self.reference) = (Real::new(self.watch, is_named), Reference::default());
        }
        if way == Return::LoadThenBuild {
            self.real = Real::around(self.watch, is_named, |world| kept.medium.bring_back(world));
        } else {
            kept.medium.bring_back(&mut self.real.world);
        }
        if way == Return::Rebuilding {
            self.real.schedule = frames::schedule(&mut self.real.world, is_named);
        }
        // Such a `Beam` moves its entity to another table, even if a dead link then takes it away again.
        let gains_beam = |&entity: &Entity| kept.reference.rows.get(&entity).is_some_and(|row| !row.has(Kind::Beam));
        let has_moved = self.reference.those(|row| row.has(Kind::Beam)).iter().any(gains_beam);
        self.reference = match kept.medium {
            Medium::Memory(_) => kept.reference.restored_over(&self.reference),
            Medium::File(..) => kept.reference.loaded_over(&self.reference),
        };
        if way == Return::LoadThenBuild {
            // Nobody was there to hear of it.
            self.reference.told.clear();
        }
        assert_eq!(sums(&self.real.world), kept.sums);
        // An entity that gains or loses a transient component moves to another table.
        let is_same = self.reference.rows.values().map(kinds).eq(kept.reference.rows.values().map(kinds));
        if !self.reference.has_transients || is_same && !has_moved {
            assert_eq!(order(&self.real.world), kept.order);
        }
        if let Some(journal) = &self.real.journal {
            let pages = &mut *journal.pages();
            (pages.links, pages.inside) = (self.reference.announced_links(), self.reference.inside.clone());
        }
        Some(())
    }

    pub fn diff(&self, age: usize) -> Option<()> {
        let (kept, mut then) = (self.kept.iter().rev().nth(age)?, World::new());
        kept.medium.bring_back(&mut then);
        self.compare_with(&then, &kept.reference);
        Some(())
    }

    pub fn merge(&mut self, choice: u64) -> Option<()> {
        // What a file's unsynced writes do depends on the order in which its entities arrive.
        let files = self.kept.iter().filter(|kept| !kept.reference.is_written).filter_map(|kept| match &kept.medium {
            Medium::File(format, bytes) => Some((&kept.reference, *format, bytes)),
            Medium::Memory(_) => None,
        });
        let (saved, format, bytes) = files.cycle().nth(choice as usize % MOST_KEPT)?;
        let unique = saved.rows.values().flat_map(|row| row.values.values()).filter(|value| value.kind.is_unique());
        let verdict = self.reference.plan_group(&unique.map(|value| vec![value.clone()]).collect::<Vec<_>>());
        let (ids, _) = agree(self.real.world.merge(&bytes[..], format), verdict)?;
        self.reference.merge(saved, &ids);
        Some(())
    }
}
