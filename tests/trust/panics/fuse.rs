//! Makes the n-th call of one kind of user code panic, and keeps track of which values are alive.
//!
//! Worker threads and `Default` have no way to be handed state, so it is global, and tests take turns.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ecs_core::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Code {
    Drop,
    Clone,
    Default,
    Hash,
    Eq,
    Iterator,
    Filter,
    Observer,
    Hook,
    Command,
    System,
    Serialize,
    Deserialize,
    ReadLinks,
    UpdateLinks,
}

/// The payload of an injected panic.
pub struct Injected;

pub struct Fuse {
    /// The kind of code, and how many calls of it are still to succeed.
    pub armed: Option<(Code, usize)>,
    pub has_blown: bool,
    pub blew_on_worker: bool,
    pub living: BTreeSet<u64>,
    pub double_drops: usize,
    made: u64,
}

impl Fuse {
    pub const NEW: Self = Self {
        armed: None,
        has_blown: false,
        blew_on_worker: false,
        living: BTreeSet::new(),
        double_drops: 0,
        made: 0,
    };
}

pub fn fuse() -> MutexGuard<'static, Fuse> {
    static FUSE: Mutex<Fuse> = Mutex::new(Fuse::NEW);
    FUSE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    *fuse() = Fuse::NEW;
    turn
}

pub fn trip(code: Code) {
    let mut fuse = fuse();
    let Some((_, left)) = fuse.armed.filter(|armed| armed.0 == code) else { return };
    fuse.armed = left.checked_sub(1).map(|left| (code, left));
    if left == 0 {
        fuse.has_blown = true;
        fuse.blew_on_worker = std::thread::current().name().is_some_and(|name| name.starts_with("ecs-worker"));
        drop(fuse);
        // Unlike `panic!`, this prints nothing.
        std::panic::resume_unwind(Box::new(Injected));
    }
}

/// A number whose every trait can panic. It owns no memory, so a double drop is counted instead of crashing.
#[derive(Debug)]
pub struct Probe {
    pub number: u32,
    serial: u64,
}

impl Probe {
    pub fn new(number: u32) -> Self {
        let fuse = &mut *fuse();
        fuse.made += 1;
        fuse.living.insert(fuse.made);
        Self { number, serial: fuse.made }
    }

    pub fn is_alive(&self) -> bool {
        fuse().living.contains(&self.serial)
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        let was_alive = fuse().living.remove(&self.serial);
        fuse().double_drops += usize::from(!was_alive);
        trip(Code::Drop);
    }
}

impl Clone for Probe {
    fn clone(&self) -> Self {
        trip(Code::Clone);
        Self::new(self.number)
    }
}

impl Default for Probe {
    fn default() -> Self {
        trip(Code::Default);
        Self::new(0)
    }
}

impl Hash for Probe {
    fn hash<H: Hasher>(&self, state: &mut H) {
        trip(Code::Hash);
        self.number.hash(state);
    }
}

impl PartialEq for Probe {
    fn eq(&self, other: &Self) -> bool {
        trip(Code::Eq);
        self.number == other.number
    }
}

impl Eq for Probe {}

impl Serialize for Probe {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        trip(Code::Serialize);
        self.number.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Probe {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        trip(Code::Deserialize);
        u32::deserialize(deserializer).map(Self::new)
    }
}

/// Links by hand, which can panic at each element.
#[derive(Clone, Serialize, Deserialize)]
pub struct Roster(pub Vec<Entity>);

impl EntityLinks for Roster {
    fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
        for &entity in &self.0 {
            trip(Code::ReadLinks);
            visit(entity);
        }
    }

    fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        self.0.retain_mut(|entity| {
            trip(Code::UpdateLinks);
            update(*entity).map(|new| *entity = new).is_some()
        });
        true
    }
}
