//! Snapshots, saves and merges. The reference's way to keep itself is `clone`.

use ecs_core::prelude::*;

use super::pair::{Pair, Real, agree};
use super::reference::Reference;

const MOST_KEPT: usize = 4;

enum Medium {
    Memory(Box<Snapshot>),
    File(Format, Vec<u8>),
}

pub struct Kept {
    medium: Medium,
    reference: Reference,
    /// The checksum and the order of iteration, which the reference does not predict.
    likeness: (u64, Vec<Entity>),
}

impl Kept {
    /// How many counted values it keeps alive.
    pub fn counted(&self) -> isize {
        if matches!(self.medium, Medium::Memory(_)) { self.reference.counted() } else { 0 }
    }
}

fn likeness(world: &World) -> (u64, Vec<Entity>) {
    (world.checksum().unwrap(), world.query::<Entity>().iter().collect())
}

impl Pair {
    pub fn keep(&mut self, way: usize) {
        let (world, oldest) = (&self.real.world, (self.kept.len() == MOST_KEPT).then(|| self.kept.remove(0).medium));
        let medium = match ([Format::Json, Format::Ron, Format::Binary].get(way), oldest) {
            (Some(&format), _) => {
                let mut bytes = Vec::new();
                world.save(&mut bytes, format).unwrap();
                Medium::File(format, bytes)
            }
            (None, Some(Medium::Memory(mut snapshot))) => {
                world.snapshot_into(&mut snapshot).unwrap();
                Medium::Memory(snapshot)
            }
            (None, _) => Medium::Memory(Box::new(world.snapshot().unwrap())),
        };
        self.kept.push(Kept { medium, reference: self.reference.clone(), likeness: likeness(world) });
    }

    pub fn go_back(&mut self, choice: u64, anew: bool) -> Option<()> {
        let kept = self.kept.get(choice as usize % MOST_KEPT)?;
        if anew {
            self.real = Real::new(self.watch);
        }
        match &kept.medium {
            Medium::Memory(snapshot) => self.real.world.restore(snapshot).unwrap(),
            Medium::File(format, bytes) => self.real.world.load(&bytes[..], *format).unwrap(),
        }
        assert_eq!(likeness(&self.real.world), kept.likeness);
        self.reference = kept.reference.clone();
        if let Some(journal) = &self.real.journal {
            let pages = &mut *journal.pages();
            pages.links = self.reference.links.iter().copied().collect();
            pages.inside = self.reference.inside.clone();
        }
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
