//! Bringing one source's links up to its value, and saying which have ended and which have begun.

use std::ops::Range;

use super::change::{LinkChange, LinkOutcome};
use super::link_list::{Difference, Link};
use super::store::LinkStore;
use crate::component::link_fields::LinkField;
use crate::entity::id::Entity;
use crate::storage::store::Storage;
use crate::util::panics::Panics;

impl LinkStore {
    /// Brings the source's links up to its value, and adds to `outcomes` first the links that have ended, and then
    /// those that have begun or dangle. Fields that do not follow their targets are looked at only when the value is
    /// `arriving`.
    #[inline]
    pub(crate) fn reconcile(
        &mut self,
        storage: &mut Storage,
        source: Entity,
        arriving: bool,
        outcomes: &mut Vec<LinkOutcome>,
        panics: &mut Panics,
    ) {
        self.clear_suspect(source);
        let value = storage.value(source, self.info);
        if panics.catch(|| self.comparison.read(self.ops, value.as_ref(), arriving)).is_none() {
            self.comparison.read(self.ops, None, arriving);
            outcomes.push(LinkOutcome::Unreadable);
        }
        if let Some(change) = self.retarget(storage, source) {
            outcomes.push(LinkOutcome::Changed(0, change));
        } else {
            self.reconcile_each_field(storage, source, arriving, outcomes);
        }
    }

    /// The most common case, without the lists that the others need: the component's one link, such as a `ChildOf`, has
    /// come to name another living entity. In any other case it does nothing.
    #[inline(always)]
    fn retarget(&mut self, storage: &Storage, source: Entity) -> Option<LinkChange> {
        let [LinkField { single: true, exclusive: false, on_dead: Some(_), .. }] = self.ops.fields else { return None };
        let [new] = self.comparison.named[0][..] else { return None };
        let outgoing = self.graph.outgoing(0);
        storage.locate(new)?;
        let change = if outgoing.is_empty(source) {
            LinkChange::Established { target: new }
        } else {
            let is_replaced = |old: &Link| old.target != new && old.announced && storage.locate(old.target).is_some();
            let old = outgoing.only(source).filter(is_replaced)?.target;
            self.graph.disconnect(source, (0, old));
            LinkChange::Changed { old, new }
        };
        self.graph.connect(source, (0, new), 1, true);
        Some(change)
    }

    fn reconcile_each_field(
        &mut self,
        storage: &mut Storage,
        source: Entity,
        arriving: bool,
        outcomes: &mut Vec<LinkOutcome>,
    ) {
        self.comparison.compare(self.ops, &self.graph, source, arriving);

        for (field, named) in (0..).zip(&self.comparison.named) {
            if self.ops.is_compared(field, arriving) {
                self.graph.outgoing_mut(field).begin_update(source, named.len());
            }
        }
        if self.graph.incoming().has_detached() {
            self.count_dead_links_as_new(storage, source);
        }

        let first_outcome = outcomes.len();
        self.end_links(storage, source, outcomes);
        let endings = first_outcome..outcomes.len();
        for field in 0..self.ops.fields.len() as u16 {
            if self.ops.is_compared(field, arriving) {
                self.begin_links(storage, source, field, endings.clone(), outcomes);
            }
        }
    }

    /// Takes out the source's links to targets that have died and whose sources are yet to be dealt with, if it still
    /// names them. They then count as links that are born dead.
    #[cold]
    fn count_dead_links_as_new(&mut self, storage: &mut Storage, source: Entity) {
        let differences = &mut self.comparison.differences;
        let known = differences.len();
        for field in self.ops.followed() {
            let dead: Vec<_> = self
                .graph
                .outgoing(field)
                .links(source)
                .filter(|(link, _)| !storage.is_alive_or_pending(link.target))
                .collect();
            for (Link { target, .. }, count) in dead {
                match differences[..known].binary_search_by_key(&(field, target), |it| (it.field, it.target)) {
                    Ok(index) if differences[index].after == 0 => continue,
                    Ok(index) => differences[index].before = 0,
                    Err(_) => differences.push(Difference { field, target, before: 0, after: count }),
                }
                self.graph.disconnect(source, (field, target));
            }
        }
        differences.sort_unstable_by_key(|difference| (difference.field, difference.target));
    }

    #[inline]
    fn end_links(&mut self, storage: &Storage, source: Entity, outcomes: &mut Vec<LinkOutcome>) {
        for &Difference { field, target, before, after } in &self.comparison.differences {
            if before > 0 && after > 0 {
                self.graph.outgoing_mut(field).set_count(source, target, after);
            } else if before > 0 && self.graph.disconnect(source, (field, target)).announced {
                outcomes.push(LinkOutcome::Changed(field, ending(self.ops.field(field), storage, target)));
            }
        }
    }

    /// `endings` is where `outcomes` has the source's links that have just ended.
    #[inline]
    fn begin_links(
        &mut self,
        storage: &mut Storage,
        source: Entity,
        field: u16,
        endings: Range<usize>,
        outcomes: &mut Vec<LinkOutcome>,
    ) {
        let options = self.ops.field(field);
        let (is_followed, mut added, mut dead) = (options.on_dead.is_some(), 0, Vec::new());
        let differences = self.comparison.differences.iter();
        for &Difference { target, after, .. } in
            differences.filter(|it| it.field == field && it.before == 0 && it.after > 0)
        {
            let is_alive = storage.locate(target).is_some();
            if !is_alive && !storage.is_pending(target) {
                dead.push(target);
                if is_followed {
                    outcomes.push(LinkOutcome::Dangling((field, target)));
                }
                continue;
            }
            // Nothing would tell an unfollowed link when a pending target comes alive.
            let announced = is_alive || !is_followed;
            self.graph.connect(source, (field, target), after, announced);
            added += 1;
            let is_change = announced
                && is_followed
                && options.single
                && turn_into_change(&mut outcomes[endings.clone()], field, target);
            if announced && !is_change {
                outcomes.push(LinkOutcome::Changed(field, LinkChange::Established { target }));
            }
            if options.exclusive {
                outcomes.push(LinkOutcome::Claimed((field, target)));
            }
        }
        let named = &mut self.comparison.named[usize::from(field)];
        if !dead.is_empty() {
            named.retain(|target| dead.binary_search(target).is_err());
        }
        self.graph.outgoing_mut(field).end_update(source, named, added);
    }

    /// How each announced link of the source ends, if its component goes now.
    pub(crate) fn endings(&self, storage: &Storage, source: Entity) -> Vec<(u16, LinkChange)> {
        let announced = self.graph.links_of(source).filter(|(_, link)| link.announced);
        announced.map(|(field, link)| (field, ending(self.ops.field(field), storage, link.target))).collect()
    }
}

#[inline]
fn ending(field: &LinkField, storage: &Storage, target: Entity) -> LinkChange {
    let has_died = field.on_dead.is_some() && storage.locate(target).is_none();
    if has_died { LinkChange::TargetDead { target } } else { LinkChange::Killed { target } }
}

/// Makes the field's `Killed`, if there is one, a `Changed` to `new`.
#[inline]
fn turn_into_change(endings: &mut [LinkOutcome], field: u16, new: Entity) -> bool {
    for outcome in endings {
        if let LinkOutcome::Changed(its, LinkChange::Killed { target: old }) = *outcome
            && its == field
        {
            *outcome = LinkOutcome::Changed(field, LinkChange::Changed { old, new });
            return true;
        }
    }
    false
}
