//! What the reference world keeps from frame to frame: change marks, the state, the score, and events of the user's own.

use std::collections::BTreeMap;

use ecs_core::Entity;

use super::ops::Pace;
use super::reference::Reference;
use super::terms::{Asker, Kind, News, TRACKED, Told, Value};

/// The askers that are in the schedule, and so read bells, in its order.
const SCHEDULED: [Asker; 3] = [Asker::EveryFrame, Asker::Slow, Asker::InMode];
pub const FRAMES_A_SECOND: u32 = 4;

#[derive(Clone, Default)]
pub struct Calendar {
    /// Goes up whenever somebody asks what is new.
    pub clock: u64,
    /// The first reading of the clock that is new to each.
    since: BTreeMap<Asker, u64>,
    frames: u32,
    pub mode: Option<i32>,
    pub next_mode: Option<i32>,
    pub score: Option<i32>,
    /// By the `clock`.
    scored_at: u64,
    /// The bells that wait for observers, and for each reader.
    queued: Vec<i32>,
    unread: BTreeMap<Asker, Vec<i32>>,
}

impl Calendar {
    pub fn note_asking(&mut self, asker: Asker) {
        self.clock += 1;
        self.since.insert(asker, self.clock);
    }

    pub fn set_score(&mut self, score: Option<i32>) {
        (self.score, self.scored_at) = (score, self.clock);
    }

    /// Comes before a frame, and before a system that is run by itself.
    pub fn insert_default_score(&mut self) {
        if self.score.is_none() {
            self.set_score(Some(0));
        }
    }

    pub fn forget_schedule(&mut self) {
        self.frames = 0;
        for asker in SCHEDULED {
            self.since.remove(&asker);
            self.unread.remove(&asker);
        }
    }

    pub fn send(&mut self, bell: i32) {
        self.queued.push(bell);
        SCHEDULED.into_iter().for_each(|asker| self.unread.entry(asker).or_default().push(bell));
        if self.since.contains_key(&Asker::Alone) {
            self.unread.entry(Asker::Alone).or_default().push(bell);
        }
    }
}

impl Reference {
    /// Gives whether the entity had no value of that kind.
    pub fn store(&mut self, entity: Entity, value: Value) -> bool {
        let (kind, now) = (value.kind, self.calendar.clock);
        let is_new = self.row(entity).values.insert(kind, value).is_none();
        self.row(entity).added_at.extend(is_new.then_some((kind, now)));
        self.mark_changed(entity, kind);
        is_new
    }

    pub fn mark_changed(&mut self, entity: Entity, kind: Kind) {
        let now = self.calendar.clock;
        self.row(entity).changed_at.insert(kind, now);
    }

    pub fn changes(&self, asker: Asker) -> News {
        let (since, mut news) = (self.calendar.since.get(&asker).copied().unwrap_or(0), News::default());
        for (&entity, row) in &self.rows {
            for kind in TRACKED.into_iter().filter(|&kind| row.enabled(kind).is_some()) {
                news.added.extend((row.added_at[&kind] >= since).then_some((entity, kind)));
                news.changed.extend((row.changed_at[&kind] >= since).then_some((entity, kind)));
            }
        }
        news
    }

    pub fn ask(&mut self, asker: Asker) -> News {
        if asker == Asker::Alone && !self.calendar.since.contains_key(&asker) {
            self.calendar.unread.insert(asker, self.calendar.queued.clone());
        }
        let Calendar { score, scored_at, ref since, .. } = self.calendar;
        let score = score.filter(|_| since.get(&asker).is_none_or(|&since| scored_at >= since));
        let news =
            News { bells: self.calendar.unread.remove(&asker).unwrap_or_default(), score, ..self.changes(asker) };
        self.calendar.note_asking(asker);
        news
    }

    /// The part of a frame that follows its `update`. Gives what each system that ran has seen.
    pub fn run_systems(&mut self, bell: Option<i32>, pace: Pace) -> Vec<(Asker, News)> {
        self.calendar.frames += 1;
        let mut seen = Vec::new();
        if pace != Pace::FirstHeldOff {
            seen.push((Asker::EveryFrame, self.ask(Asker::EveryFrame)));
        }
        // A reader that is held off skips its events.
        self.calendar.unread.remove(&Asker::EveryFrame);
        bell.into_iter().for_each(|bell| self.calendar.send(bell));
        if self.calendar.frames.is_multiple_of(FRAMES_A_SECOND) {
            seen.push((Asker::Slow, self.ask(Asker::Slow)));
        }
        if self.calendar.mode == Some(1) {
            seen.push((Asker::InMode, self.ask(Asker::InMode)));
        }
        self.calendar.unread.remove(&Asker::InMode);
        seen
    }

    pub fn change_mode(&mut self) {
        let Some(next) = self.calendar.next_mode.take().filter(|&next| self.calendar.mode != Some(next)) else {
            return;
        };
        if let Some(old) = self.calendar.mode {
            self.tell(Told::LeaveMode(old));
            self.despawn_holders(Kind::Tenant, old);
        }
        self.calendar.mode = Some(next);
        self.despawn_holders(Kind::Outlaw, next);
        self.tell(Told::EnterMode(next));
    }

    fn despawn_holders(&mut self, kind: Kind, mode: i32) {
        for holder in self.holders(&Value::plain(kind, mode)).collect::<Vec<_>>() {
            _ = self.despawn(holder);
        }
    }

    pub fn trigger(&mut self, bell: i32) {
        self.tell(Told::Bell(bell));
        self.finish();
    }

    pub fn deliver_bells(&mut self) {
        std::mem::take(&mut self.calendar.queued).into_iter().for_each(|bell| self.trigger(bell));
    }
}
