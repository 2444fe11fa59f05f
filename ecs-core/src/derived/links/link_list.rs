//! The links of a field that names several entities, and how they differ from what it names now.

use std::borrow::Cow;
use std::ops::Range;

use crate::entity::id::Entity;

/// One link, as its source knows it.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub(crate) target: Entity,
    /// Its place among the target's sources, if the field follows its targets.
    pub(super) position: u32,
    /// Whether `Established` has been announced, which waits while the target is pending.
    pub(crate) announced: bool,
}

impl Link {
    const UNANNOUNCED: u32 = 1 << 31;

    #[inline]
    pub(super) fn unpack(target: Entity, detail: u32) -> Self {
        Self { target, position: detail & !Self::UNANNOUNCED, announced: detail & Self::UNANNOUNCED == 0 }
    }

    #[inline]
    pub(super) fn detail(self) -> u32 {
        if self.announced { self.position } else { self.position | Self::UNANNOUNCED }
    }
}

/// How many times a field named a target at the last sync, and how many times it does now.
#[derive(Clone, Copy)]
pub(super) struct Difference {
    pub(super) field: u16,
    pub(super) target: Entity,
    pub(super) before: u32,
    pub(super) after: u32,
}

impl Difference {
    /// Whether a link begins or ends by it. A field that names an entity twice has one link to it.
    pub(super) fn changes_link(&self) -> bool {
        self.before == 0 || self.after == 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct ListedLink {
    pub(super) target: Entity,
    pub(super) detail: u32,
    /// How many times the field names the target. 0 marks a gap, which spares moving the links behind it.
    pub(super) count: u32,
}

#[derive(Default)]
pub(super) struct LinkList {
    /// Ordered by target.
    pub(super) links: Vec<ListedLink>,
    pub(super) gaps: usize,
    /// The targets in the field's own order. A write usually leaves both ends of that alone, so that only the middle
    /// has to be sorted and looked up.
    pub(super) in_order: Vec<Entity>,
    /// Dead targets whose links have been cut, and that `in_order` still has.
    pub(super) cut: Vec<Entity>,
}

impl LinkList {
    pub(super) fn position(&self, target: Entity) -> Option<usize> {
        let near = self.likely_range(target);
        let index = near.start + self.links[near].binary_search_by_key(&target, |link| link.target).ok()?;
        (self.links[index].count > 0).then_some(index)
    }

    /// A part of the list outside which `target` cannot be. Slots are mostly spread evenly, so guessing from the slot
    /// spares a long list the cache misses of a binary search.
    fn likely_range(&self, target: Entity) -> Range<usize> {
        let [first, .., last] = &self.links[..] else { return 0..self.links.len() };
        let (low, high, len) = (first.target.slot(), last.target.slot(), self.links.len());
        let above_low = u64::from(target.slot().clamp(low, high) - low);
        let guess = (above_low * len as u64 / (u64::from(high - low) + 1)) as usize;
        let mut reach = 4;
        loop {
            let range = guess.saturating_sub(reach)..len.min(guess + reach);
            let starts_early = range.start == 0 || self.links[range.start].target <= target;
            if starts_early && (range.end == len || target < self.links[range.end].target) {
                return range;
            }
            reach *= 8;
        }
    }

    pub(super) fn remove(&mut self, target: Entity) -> Option<Link> {
        let index = self.position(target)?;
        let link = Link::unpack(target, self.links[index].detail);
        self.links[index].count = 0;
        self.gaps += 1;
        if self.gaps * 2 > self.links.len() {
            self.close_gaps();
        }
        Some(link)
    }

    pub(super) fn close_gaps(&mut self) {
        if std::mem::take(&mut self.gaps) > 0 {
            self.links.retain(|link| link.count > 0);
        }
    }

    pub(super) fn differences(&self, field: u16, now: &[Entity], found: &mut Vec<Difference>) {
        let mut old = Cow::Borrowed(&self.in_order[..]);
        if !self.cut.is_empty() {
            remove_all(old.to_mut(), &mut self.cut.clone());
        }
        let (gone, new) = trim_common_ends(&old, now);
        let mut steps: Vec<(Entity, i32)> =
            gone.iter().map(|&target| (target, -1)).chain(new.iter().map(|&target| (target, 1))).collect();
        steps.sort_unstable();
        for steps in steps.chunk_by(|a, b| a.0 == b.0) {
            let (target, step) = (steps[0].0, steps.iter().map(|(_, step)| step).sum::<i32>());
            if step != 0 {
                let before = self.position(target).map_or(0, |index| self.links[index].count);
                found.push(Difference { field, target, before, after: before.saturating_add_signed(step) });
            }
        }
    }

    pub(super) fn of(only: Option<Link>) -> Self {
        let links =
            Vec::from_iter(only.map(|link| ListedLink { target: link.target, detail: link.detail(), count: 1 }));
        Self { in_order: links.iter().map(|link| link.target).collect(), links, ..Self::default() }
    }
}

/// What is left of the two without the start and the end that they share.
pub(super) fn trim_common_ends<'a, 'b>(old: &'a [Entity], new: &'b [Entity]) -> (&'a [Entity], &'b [Entity]) {
    // Whole blocks first, since comparing those vectorises.
    let blocks = old.as_chunks::<16>().0.iter().zip(new.as_chunks::<16>().0).take_while(|(a, b)| a == b).count() * 16;
    let start = blocks + old[blocks..].iter().zip(&new[blocks..]).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    (&old[..old.len() - end], &new[..new.len() - end])
}

/// Takes each of `gone` out of `list`, and leaves `gone` in order.
pub(super) fn remove_all(list: &mut Vec<Entity>, gone: &mut [Entity]) {
    gone.sort_unstable();
    match *gone {
        [only] => list.retain(|target| *target != only),
        _ => list.retain(|target| gone.binary_search(target).is_err()),
    }
}
