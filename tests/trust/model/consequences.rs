//! What follows from a change in the reference world: links, families, events and observers' commands.

use ecs_core::Entity;

use super::reference::{Reaction, Reference, Row};
use super::terms::*;

/// What an entity's dead links ask for.
#[derive(Default)]
struct Sentence {
    despawn: bool,
    removals: Vec<Kind>,
}

impl Reference {
    pub fn tell(&mut self, told: Told) {
        match told {
            Told::Add(entity, Kind::Wreck) if self.reacts => self.reactions.push(Reaction::Lighten(entity)),
            Told::Enter(entity, Circle::Spent) if self.reacts => self.reactions.push(Reaction::Despawn(entity)),
            Told::Bell(0) if self.reacts => self.reactions.push(Reaction::Echo),
            Told::Despawn(_) => self.is_tangled |= self.told.iter().any(|told| matches!(told, Told::Despawn(_))),
            _ => {}
        }
        self.told.push(told);
        if let Told::Replace(entity, kind) | Told::Remove(entity, kind) = told {
            self.told.push(Told::Discard(entity, kind));
        }
        if let Told::Add(entity, kind) | Told::Replace(entity, kind) = told {
            self.told.push(Told::Insert(entity, kind));
        }
    }

    /// Makes a change that has been checked, and gives the values that were removed.
    pub fn change(&mut self, entity: Entity, removed: &[Kind], arriving: Vec<Value>) -> Vec<Value> {
        let old = removed.iter().map(|&kind| self.strip(entity, kind)).collect();
        let kinds: Vec<_> = arriving.iter().map(|value| value.kind).collect();
        for value in arriving {
            let kind = value.kind;
            let is_new = self.store(entity, value);
            self.tell(if is_new { Told::Add(entity, kind) } else { Told::Replace(entity, kind) });
            self.reconcile(entity, kind);
            self.note_last(entity, kind);
        }
        let sentence = self.cut_dead_links(entity, &kinds);
        self.review(entity, &[removed, &kinds].concat());
        kinds.into_iter().filter(|kind| matches!(kind, Kind::Spouse | Kind::Seat)).for_each(|kind| {
            self.displace(entity, kind);
        });
        self.carry_out(entity, sentence);
        old
    }

    fn strip(&mut self, entity: Entity, kind: Kind) -> Value {
        self.tell(Told::Remove(entity, kind));
        self.end_links(|link| (link.source, link.kind) == (entity, kind));
        self.row(entity).disabled.remove(&kind);
        let old = self.row(entity).values.remove(&kind).unwrap();
        self.note_last(entity, kind);
        old
    }

    /// Announces the `check_source` link of a value that has just been inserted, or has gone.
    pub fn note_last(&mut self, source: Entity, kind: Kind) {
        let old = self.noted.iter().copied().find(|link| (link.source, link.kind) == (source, kind));
        let target = self.value(source, kind).and_then(|value| value.one(Field::Last));
        let new = target.map(|target| Link { source, kind, field: Field::Last, target });
        if let Some(old) = old.filter(|_| old != new) {
            self.noted.remove(&old);
            self.tell(Told::Killed(old));
        }
        if let Some(new) = new.filter(|link| old != new && !self.is_dead(link.target)) {
            self.noted.insert(new);
            self.tell(Told::Established(new));
        }
    }

    fn end_links(&mut self, is_over: impl Fn(&Link) -> bool) {
        for link in self.links.extract_if(.., |link| is_over(link)).collect::<Vec<_>>() {
            self.tell(if self.is_alive(link.target) { Told::Killed(link) } else { Told::TargetDead(link) });
        }
    }

    /// Announces how a value's links to the living differ from those announced.
    pub fn reconcile(&mut self, source: Entity, kind: Kind) {
        let Some(value) = self.value(source, kind).filter(|_| LINKING.contains(&kind)) else { return };
        let named: Vec<_> = value.named().map(|(field, target)| Link { source, kind, field, target }).collect();
        let is_over = |link: &Link| (link.source, link.kind) == (source, kind) && !named.contains(link);
        for &link in &named {
            if self.is_alive(link.target) && !self.links.contains(&link) {
                let old = self.links.iter().position(|old| is_over(old) && old.field == link.field);
                let told = match old.filter(|_| link.field != Field::Seen) {
                    Some(place) => Told::Changed(self.links.remove(place), link.target),
                    None => Told::Established(link),
                };
                self.links.push(link);
                self.tell(told);
            }
        }
        self.end_links(is_over);
    }

    fn cut_dead_links(&mut self, source: Entity, kinds: &[Kind]) -> Sentence {
        let mut sentence = Sentence::default();
        for &kind in kinds {
            let named = self.value(source, kind).into_iter().flat_map(Value::named);
            for (field, target) in named.filter(|link| self.is_dead(link.1)).collect::<Vec<_>>() {
                let link = Link { source, kind, field, target };
                self.links.retain(|old| *old != link);
                self.tell(Told::TargetDead(link));
                match kind.on_dead(field) {
                    OnDead::Clear => {
                        self.row(source).values.get_mut(&kind).unwrap().links.retain(|old| *old != (field, target));
                        self.mark_changed(source, kind);
                    }
                    OnDead::Remove => sentence.removals.push(kind),
                    OnDead::Despawn => sentence.despawn = true,
                }
            }
        }
        sentence
    }

    fn carry_out(&mut self, entity: Entity, sentence: Sentence) {
        if sentence.despawn {
            self.is_tangled |= self.is_written;
            self.kill(entity);
        } else if !sentence.removals.is_empty() {
            let removed = self.row(entity).dependents(sentence.removals);
            self.change(entity, &removed, Vec::new());
        }
    }

    fn displace(&mut self, winner: Entity, kind: Kind) {
        let claim = self.value(winner, kind).unwrap();
        let is_claim = claim.one(Field::Only).is_some_and(|target| !self.is_dead(target));
        let Some(rival) = self.holders(claim).find(|&holder| is_claim && holder != winner) else { return };
        if kind.is_bare() {
            return self.carry_out(rival, Sentence { despawn: false, removals: vec![kind] });
        }
        self.row(rival).values.insert(kind, Value::plain(kind, 0));
        self.reconcile(rival, kind);
        self.review(rival, &[kind]);
    }

    /// Announces the entity's place in the families that read one of `changed`.
    pub fn review(&mut self, entity: Entity, changed: &[Kind]) {
        for circle in Circle::ALL.into_iter().filter(|circle| circle.reads().iter().any(|kind| changed.contains(kind)))
        {
            if self.rows.get(&entity).is_some_and(|row| row.is_in(circle)) {
                if self.inside.insert((entity, circle)) {
                    self.tell(Told::Enter(entity, circle));
                }
            } else if self.inside.remove(&(entity, circle)) {
                self.tell(Told::Exit(entity, circle));
            }
        }
    }

    pub fn kill(&mut self, entity: Entity) -> Option<Row> {
        self.rows.get(&entity)?;
        self.tell(Told::Despawn(entity));
        self.end_links(|link| link.source == entity);
        let row = self.rows.remove(&entity)?;
        row.values.keys().for_each(|&kind| self.tell(Told::Remove(entity, kind)));
        self.review(entity, &KINDS);
        self.note_last(entity, Kind::Eyes);
        self.empty_resources();
        self.dead.push(entity);
        Some(row)
    }

    pub fn empty_resources(&mut self) {
        self.chosen.retain(|chosen| self.rows.contains_key(chosen));
        self.leader.take_if(|leader| !self.rows.contains_key(leader));
        self.cursor.take_if(|cursor| !self.rows.contains_key(cursor));
    }

    fn first_dangling(&self) -> Option<Entity> {
        let dangles = |value: &Value| value.links.iter().any(|link| link.0.is_followed() && self.is_dead(link.1));
        self.rows.iter().find(|(_, row)| row.values.values().any(dangles)).map(|(&entity, _)| entity)
    }

    pub fn sync(&mut self) {
        let written: Vec<_> = self.rows.keys().copied().filter(|_| self.is_written).collect();
        for &entity in &written {
            [Kind::Eyes, Kind::Leash].into_iter().for_each(|kind| self.reconcile(entity, kind));
        }
        let mut mended = Vec::new();
        while let Some(entity) = self.first_dangling() {
            let sentence = self.cut_dead_links(entity, &LINKING);
            self.carry_out(entity, sentence);
            mended.push(entity);
        }
        written.into_iter().chain(mended).for_each(|entity| self.review(entity, &KINDS));
        self.empty_resources();
        self.is_written = false;
    }

    /// Ends a call that is a sync.
    pub fn settle(&mut self) {
        self.sync();
        self.finish();
    }

    /// Ends any call.
    pub fn finish(&mut self) {
        if !self.is_written && self.told.iter().any(|told| matches!(told, Told::Despawn(_))) {
            self.sync();
        }
        while !self.holds_reactions && !self.reactions.is_empty() {
            self.holds_reactions = true;
            for reaction in std::mem::take(&mut self.reactions) {
                match reaction {
                    Reaction::Lighten(entity) => _ = self.exchange(entity, &[], &[Value::plain(Kind::Mass, 1)]),
                    Reaction::Despawn(entity) => _ = self.despawn(entity),
                    Reaction::Echo => self.calendar.send(1),
                }
            }
            self.sync();
            self.holds_reactions = false;
        }
    }
}
