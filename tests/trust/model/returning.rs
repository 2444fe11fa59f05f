//! What the reference world is after a restore, a load or a merge: above all, what becomes of the transient.

use std::collections::BTreeMap;

use ecs_core::Entity;

use super::reference::Reference;
use super::terms::*;

impl Reference {
    /// This kept world, brought back in place of `present`, whose transient components stay where they can.
    pub fn restored_over(&self, present: &Reference) -> Self {
        let mut back = self.lasting();
        for (&entity, row) in present.rows.iter().filter(|(entity, _)| self.is_alive(**entity)) {
            for value in row.values.values().filter(|value| value.kind.is_transient()) {
                let (kind, mut value) = (value.kind, value.clone());
                value.links.retain(|link| self.is_alive(link.1) || kind.on_dead(link.0) != OnDead::Clear);
                let is_sound = value.links.iter().all(|link| self.is_alive(link.1));
                if is_sound && back.plan(Some(entity), &[], std::slice::from_ref(&value)).is_ok() {
                    back.store(entity, value);
                    back.row(entity).disabled.extend(row.disabled.get(&kind));
                }
            }
        }
        let current = back.current_links();
        back.links.extend(present.links.iter().filter(|link| link.kind.is_transient() && current.contains(link)));
        back.take_over(present)
    }

    /// This saved world, loaded in place of `present`.
    pub fn loaded_over(&self, present: &Reference) -> Self {
        let mut back = self.lasting();
        back.later.retain(|removal| !removal.1.is_some_and(Kind::is_transient));
        back.take_over(present)
    }

    /// Without its transient components, but for the defaults that are filled in again.
    fn lasting(&self) -> Self {
        let mut lasting = self.clone();
        lasting.links.retain(|link| !link.kind.is_transient());
        for (&entity, row) in &self.rows {
            lasting.row(entity).retain(|kind| !kind.is_transient());
            let needs = row.values.keys().flat_map(|kind| kind.requires());
            for &(kind, default) in needs.filter(|need| need.0.is_transient()) {
                lasting.store(entity, Value::plain(kind, default.unwrap()));
            }
        }
        lasting
    }

    fn take_over(mut self, present: &Reference) -> Self {
        self.cursor = present.cursor.filter(|&cursor| self.is_alive(cursor));
        self.inside.retain(|member| member.1 != Circle::Lit);
        self.inside.extend(self.those(|row| row.is_in(Circle::Lit)).into_iter().map(|entity| (entity, Circle::Lit)));
        self.tell(Told::Restore);
        self
    }

    /// `saved` has no write that waits for a sync.
    pub fn merge(&mut self, saved: &Reference, ids: &BTreeMap<Entity, Entity>) {
        assert!(ids.keys().eq(saved.rows.keys()));
        let (saved, renamed) = (saved.lasting(), |old| ids.get(&old).copied().unwrap_or(Entity::DANGLING));
        for (old, mut row) in saved.rows {
            let values = std::mem::take(&mut row.values);
            self.admit(ids[&old], row);
            for (kind, mut value) in values {
                value.links.iter_mut().for_each(|link| link.1 = renamed(link.1));
                self.store(ids[&old], value);
                self.tell(Told::Add(ids[&old], kind));
            }
            self.review(ids[&old], &KINDS);
        }
        for old in saved.links {
            let link = Link { source: ids[&old.source], target: ids[&old.target], ..old };
            self.links.push(link);
            self.tell(Told::Established(link));
        }
        ids.values().for_each(|&entity| self.note_last(entity, Kind::Eyes));
        self.finish();
    }
}
