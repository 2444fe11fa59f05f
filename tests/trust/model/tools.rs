//! Writes by name, moves to another world, saves of a part, and diffs.

use std::collections::{BTreeMap, BTreeSet};

use ecs_core::prelude::*;

use super::cast::*;
use super::edits::path_of;
use super::ops::Naming;
use super::pair::{Pair, agree};
use super::reference::{Reference, Row};
use super::terms::{Field, KINDS, Kind, Refusal, Value, Verdict};

/// What a row becomes outside its world. `outsider` gives the target of a link that is not followed, and leaves the group.
fn carried(mut row: Row, ids: &BTreeMap<Entity, Entity>, outsider: fn(Field, Entity, Option<Entity>) -> Entity) -> Row {
    let is_cut = |&(field, target): &(Field, Entity)| field.is_followed() && !ids.contains_key(&target);
    let cannot_be_emptied =
        |value: &&Value| value.links.iter().any(|link| is_cut(link) && value.kind.is_bare() && link.0 != Field::Target);
    let dropped = row.dependents(row.values.values().filter(cannot_be_emptied).map(|value| value.kind).collect());
    row.retain(|kind| !dropped.contains(&kind));
    for value in row.values.values_mut() {
        value.links.retain(|link| !is_cut(link));
        for (field, target) in &mut value.links {
            *target = outsider(*field, *target, ids.get(target).copied());
        }
    }
    row
}

#[track_caller]
fn assert_has_row(world: &World, entity: Entity, row: &Row, has_transients: bool) {
    for kind in KINDS.into_iter().filter(|kind| has_transients || !kind.is_transient()) {
        assert_eq!(value_of(world, entity, kind).as_ref(), row.values.get(&kind), "{entity}");
        assert_eq!(typed!(kind, T => world.is_enabled::<T>(entity)), row.enabled(kind).is_some(), "{entity}");
    }
}

fn lasting(row: &Row) -> (BTreeMap<Kind, Value>, BTreeSet<Kind>) {
    let mut row = row.clone();
    row.retain(|kind| !kind.is_transient());
    (row.values, row.disabled)
}

impl Reference {
    fn move_out(&mut self, group: &[Entity]) -> Verdict<BTreeMap<Entity, Row>> {
        let check = |reference: &Self| group.iter().all(|&entity| reference.is_alive(entity));
        check(self).then(|| self.sync()).ok_or_else(|| vec![Refusal::Dead])?;
        let rows = check(self).then(|| group.iter().filter_map(|&entity| Some((entity, self.kill(entity)?))).collect());
        self.settle();
        self.is_tangled |= group.len() > 1;
        rows.ok_or_else(|| vec![Refusal::Dead])
    }
}

impl Pair {
    pub fn write_by_name(&mut self, entity: Entity, value: &Value, naming: Naming) -> Option<()> {
        let (world, reference, name) = (&mut self.real.world, &mut self.reference, path_of(value.kind));
        let present = reference.value(entity, value.kind).cloned();
        let (real, given) = match naming {
            Naming::Insert => {
                (typed!(value.kind, T => world.insert_by_name(entity, name, T::make(value))), Some(value))
            }
            Naming::Set => (
                typed!(value.kind, T => world.set_by_name(entity, name, T::make(value))),
                present.as_ref().and(Some(value)),
            ),
            // What was just written may have a link that is born dead.
            Naming::Echo if reference.is_written => return None,
            Naming::Echo => {
                let json = world.get_by_name::<serde_json::Value>(entity, name);
                (json.and_then(|json| world.set_by_name(entity, name, json)), present.as_ref())
            }
        };
        let predicted = match given {
            Some(given) => reference.exchange(entity, &[], std::slice::from_ref(given)),
            None => Err(vec![if reference.is_alive(entity) { Refusal::Absent } else { Refusal::Dead }]),
        };
        agree(real, predicted).map(drop)
    }

    pub fn move_out(&mut self, group: &[Entity]) -> Option<()> {
        self.copy_part(group);
        let mut other = World::new();
        let predicted = self.reference.move_out(group);
        let real = self.real.world.move_to(&mut other, group.iter().copied());
        let (ids, _) = agree(real, predicted.clone().map(drop))?;
        other.__check_invariants().unwrap();
        assert_eq!(other.len(), ids.len());
        for (old, row) in predicted.unwrap() {
            let row = carried(row, &ids, |field, old, new| new.filter(|_| field != Field::Maker).unwrap_or(old));
            assert_has_row(&other, ids[&old], &row, true);
        }
        Some(())
    }

    fn copy_part(&self, group: &[Entity]) {
        let (format, mut bytes) = ([Format::Binary, Format::Json, Format::Ron][group.len() % 3], Vec::new());
        let saved = self.real.world.save_entities(group.iter().copied(), &mut bytes, format);
        assert_eq!(saved.is_ok(), group.iter().all(|&entity| self.reference.is_alive(entity)));
        if saved.is_ok() {
            let mut other = World::new();
            let ids = other.merge(&bytes[..], format).unwrap();
            other.__check_invariants().unwrap();
            for old in group {
                let row = carried(self.reference.rows[old].clone(), &ids, |_, _, new| new.unwrap_or(Entity::DANGLING));
                assert_has_row(&other, ids[old], &row, false);
            }
        }
    }

    /// `then` is the world that `reference` describes.
    pub fn compare_with(&self, then: &World, reference: &Reference) {
        let (now, found) = (&self.reference, self.real.world.diff(then).unwrap());
        assert_eq!(found.is_empty(), self.real.world.checksum() == then.checksum());
        let differs = |entity: &Entity| now.rows.get(entity).map(lasting) != reference.rows.get(entity).map(lasting);
        let expected: BTreeSet<_> = now.rows.keys().chain(reference.rows.keys()).copied().filter(differs).collect();
        assert_eq!(found.iter().filter_map(Difference::entity).collect::<BTreeSet<_>>(), expected);
    }
}
