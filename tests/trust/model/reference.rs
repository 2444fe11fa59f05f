//! The reference world: maps and lists, searched from end to end for every answer.
//!
//! It follows the manual. Ids are the one thing that it takes from the real world, and those must be new.

use std::collections::{BTreeMap, BTreeSet};

use ecs_core::Entity;

use super::calendar::Calendar;
use super::terms::*;

#[derive(Clone, Default)]
pub struct Row {
    pub values: BTreeMap<Kind, Value>,
    pub disabled: BTreeSet<Kind>,
    /// By the calendar's `clock`.
    pub added_at: BTreeMap<Kind, u64>,
    pub changed_at: BTreeMap<Kind, u64>,
}

impl Row {
    pub fn has(&self, kind: Kind) -> bool {
        self.values.contains_key(&kind)
    }

    pub fn enabled(&self, kind: Kind) -> Option<&Value> {
        self.values.get(&kind).filter(|_| !self.disabled.contains(&kind))
    }

    pub fn is_in(&self, circle: Circle) -> bool {
        let (mass, is_on) = (|| self.enabled(Kind::Mass).map(|mass| mass.number), |kind| self.enabled(kind).is_some());
        match circle {
            Circle::Spent => is_on(Kind::Wreck) && mass().is_some_and(|mass| mass <= 0),
            Circle::Idle => {
                self.enabled(Kind::Eyes).is_some_and(|eyes| eyes.one(Field::Target).is_none())
                    && (is_on(Kind::Clan) || is_on(Kind::Tag))
            }
            Circle::Free => {
                mass().is_some_and(|mass| mass > 0)
                    && !self.has(Kind::Collar)
                    && self.enabled(Kind::Spouse).is_none_or(|spouse| spouse.links.is_empty())
            }
            Circle::Lit => is_on(Kind::Glow) && !self.has(Kind::Beam),
        }
    }

    pub fn retain(&mut self, is_kept: impl Fn(Kind) -> bool) {
        self.values.retain(|&kind, _| is_kept(kind));
        self.disabled.retain(|&kind| is_kept(kind));
    }

    /// Those of `kinds`, and all that require them.
    pub fn dependents(&self, mut kinds: Vec<Kind>) -> Vec<Kind> {
        while let Some(&next) = (self.values.keys())
            .find(|kind| !kinds.contains(kind) && kind.requires().iter().any(|need| kinds.contains(&need.0)))
        {
            kinds.push(next);
        }
        kinds
    }
}

/// What the observers in `journal` ask for.
#[derive(Clone, Copy)]
pub enum Reaction {
    Lighten(Entity),
    Despawn(Entity),
    Echo,
}

#[derive(Clone, Default)]
pub struct Reference {
    pub rows: BTreeMap<Entity, Row>,
    pub dead: Vec<Entity>,
    /// Promised, and not spawned. Links to them hold until the last command has been applied.
    pub pending: Vec<Entity>,
    /// The links that have been announced, oldest first.
    pub links: Vec<Link>,
    /// The `check_source` links that have been announced.
    pub noted: BTreeSet<Link>,
    /// The memberships that have been announced.
    pub inside: BTreeSet<(Entity, Circle)>,
    pub later: Vec<(Entity, Option<Kind>)>,
    pub chosen: Vec<Entity>,
    pub leader: Option<Entity>,
    pub cursor: Option<Entity>,
    pub calendar: Calendar,
    /// Whether a plain write waits for a sync.
    pub is_written: bool,

    /// Whether the history uses transient components at all. A world that never has one restores by a shorter path.
    pub has_transients: bool,
    pub reacts: bool,
    pub reactions: Vec<Reaction>,
    pub holds_reactions: bool,
    pub told: Vec<Told>,
    /// Whether this call's events depend on an order of deaths that the manual leaves open.
    pub is_tangled: bool,
}

impl Reference {
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.rows.contains_key(&entity)
    }

    pub fn is_dead(&self, entity: Entity) -> bool {
        !self.is_alive(entity) && !self.pending.contains(&entity)
    }

    pub fn row(&mut self, entity: Entity) -> &mut Row {
        self.rows.get_mut(&entity).unwrap()
    }

    pub fn value(&self, entity: Entity, kind: Kind) -> Option<&Value> {
        self.rows.get(&entity)?.values.get(&kind)
    }

    pub fn counted(&self) -> isize {
        self.rows.values().flat_map(|row| row.values.keys()).filter(|kind| kind.is_counted()).count() as isize
    }

    pub fn those(&self, is_wanted: impl Fn(&Row) -> bool) -> Vec<Entity> {
        self.rows.iter().filter(|(_, row)| is_wanted(row)).map(|(&entity, _)| entity).collect()
    }

    pub fn holders(&self, value: &Value) -> impl Iterator<Item = Entity> {
        self.rows.iter().filter(|(_, row)| row.values.get(&value.kind) == Some(value)).map(|(&entity, _)| entity)
    }

    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(entity), |&child| self.value(child, Kind::ChildOf)?.one(Field::Only)).skip(1)
    }

    pub fn announced_links(&self) -> BTreeSet<Link> {
        self.links.iter().chain(&self.noted).copied().collect()
    }

    /// What the values name now: the announced links by age, and then the rest by source.
    pub fn current_links(&self) -> Vec<Link> {
        let mut all = Vec::new();
        for (&source, row) in &self.rows {
            for (&kind, value) in &row.values {
                all.extend(value.named().map(|(field, target)| Link { source, kind, field, target }));
            }
        }
        all.sort_by_cached_key(|link| self.links.iter().position(|old| old == link).unwrap_or(usize::MAX));
        all
    }

    /// Checks a change to `entity`, or a spawn, and gives the values that arrive, defaults included.
    pub fn plan(&self, entity: Option<Entity>, removed: &[Kind], given: &[Value]) -> Verdict<Vec<Value>> {
        let row = entity.map(|entity| self.rows.get(&entity).ok_or_else(|| vec![Refusal::Dead])).transpose()?;
        let mut kinds: Vec<Kind> = row.into_iter().flat_map(|row| row.values.keys().copied()).collect();
        let mut broken = Vec::new();
        broken.extend(removed.iter().any(|kind| !kinds.contains(kind)).then_some(Refusal::Absent));
        kinds.retain(|kind| !removed.contains(kind));
        kinds.extend(given.iter().map(|value| value.kind));

        // Breadth first, so that the nearest requirer's default wins.
        let (mut arriving, mut next) = (given.to_vec(), 0);
        while let Some(requirer) = arriving.get(next).map(|value| value.kind) {
            for &(kind, default) in requirer.requires() {
                if let Some(number) = default.filter(|_| !kinds.contains(&kind)) {
                    kinds.push(kind);
                    arriving.push(Value::plain(kind, number));
                }
            }
            next += 1;
        }

        for kind in &kinds {
            for (need, _) in kind.requires().iter().filter(|need| !kinds.contains(&need.0)) {
                broken.push(if removed.contains(need) { Refusal::StillRequired } else { Refusal::Unmet });
            }
            broken.extend(kinds.iter().any(|&other| kind.excludes(other)).then_some(Refusal::Excluded));
        }
        for value in given {
            if value.kind.is_unique() && self.holders(value).any(|holder| Some(holder) != entity) {
                broken.push(Refusal::Duplicate);
            }
            if let Some(parent) = value.one(Field::Only).filter(|_| value.kind == Kind::ChildOf)
                && self.ancestors(parent).chain([parent]).any(|above| Some(above) == entity)
            {
                broken.push(Refusal::Cycle);
            }
        }
        if broken.is_empty() { Ok(arriving) } else { Err(broken) }
    }

    /// Checks entities that are spawned all or none.
    pub fn plan_group(&self, group: &[Vec<Value>]) -> Verdict<Vec<Vec<Value>>> {
        let plans: Vec<_> = group.iter().map(|given| self.plan(None, &[], given)).collect();
        let mut broken: Vec<_> = plans.iter().filter_map(|plan| plan.clone().err()).flatten().collect();
        let unique: Vec<_> = group.iter().flatten().filter(|value| value.kind.is_unique()).collect();
        if (0..unique.len()).any(|place| unique[..place].contains(&unique[place])) {
            broken.push(Refusal::Duplicate);
        }
        if broken.is_empty() { plans.into_iter().collect() } else { Err(broken) }
    }

    pub fn admit(&mut self, entity: Entity, row: Row) {
        assert!(!self.is_alive(entity) && !self.dead.contains(&entity), "{entity} has been given out before");
        self.rows.insert(entity, row);
        self.pending.retain(|&promised| promised != entity);
        self.told.push(Told::Spawn(entity));
    }

    pub fn spawn(&mut self, entity: Entity, planned: Vec<Value>, disabled: BTreeSet<Kind>) {
        self.admit(entity, Row { disabled, ..Row::default() });
        self.change(entity, &[], planned);
        self.finish();
    }

    /// Checks a copy, and gives its values and which are disabled.
    pub fn plan_copy(&self, original: Entity) -> Verdict<(Vec<Value>, BTreeSet<Kind>)> {
        let mut row = self.rows.get(&original).cloned().ok_or_else(|| vec![Refusal::Dead])?;
        row.retain(|kind| kind != Kind::StableId && !kind.is_transient());
        Ok((self.plan(None, &[], &row.values.into_values().collect::<Vec<_>>())?, row.disabled))
    }

    pub fn exchange(&mut self, entity: Entity, removed: &[Kind], given: &[Value]) -> Verdict<Vec<Value>> {
        let arriving = self.plan(Some(entity), removed, given)?;
        let old = self.change(entity, removed, arriving);
        self.finish();
        Ok(old)
    }

    pub fn switch(&mut self, entity: Entity, kind: Kind, enabled: bool) -> Verdict<()> {
        let row = self.rows.get_mut(&entity).ok_or_else(|| vec![Refusal::Dead])?;
        if !row.has(kind) {
            return Err(vec![Refusal::Absent]);
        }
        if if enabled { row.disabled.remove(&kind) } else { row.disabled.insert(kind) } {
            self.review(entity, &[kind]);
            self.finish();
        }
        Ok(())
    }

    pub fn write(&mut self, entity: Entity, value: Value) {
        self.is_written = true;
        self.store(entity, value);
    }

    pub fn despawn(&mut self, entity: Entity) -> Verdict<()> {
        self.rows.get(&entity).ok_or_else(|| vec![Refusal::Dead])?;
        self.sync();
        self.kill(entity);
        self.settle();
        Ok(())
    }

    pub fn take(&mut self, entity: Entity) -> Verdict<Vec<Value>> {
        self.rows.get(&entity).ok_or_else(|| vec![Refusal::Dead])?;
        self.sync();
        let row = self.kill(entity);
        self.settle();
        let row = row.ok_or_else(|| vec![Refusal::Dead])?;
        let dropped = row.dependents(row.values.keys().copied().filter(|kind| kind.is_bare()).collect());
        let mut values: Vec<_> = row.values.into_values().filter(|value| !dropped.contains(&value.kind)).collect();
        values.iter_mut().for_each(|value| value.links.retain(|link| !link.0.is_followed()));
        Ok(values)
    }

    pub fn clear(&mut self) {
        self.sync();
        while let Some(&entity) = self.rows.keys().next() {
            self.kill(entity);
        }
        self.settle();
    }

    /// Gives the number of failures.
    pub fn update(&mut self) -> usize {
        self.calendar.note_asking(Asker::Outside);
        let mut refused = BTreeSet::new();
        for (entity, kind) in std::mem::take(&mut self.later) {
            match kind {
                None => _ = self.despawn(entity),
                Some(kind) if self.value(entity, kind).is_some() => {
                    refused.extend(self.exchange(entity, &[kind], &[]).is_err().then_some((entity, kind)));
                }
                Some(_) => {}
            }
        }
        self.settle();
        self.change_mode();
        self.deliver_bells();
        refused.len()
    }
}
