//! Watched fields. Each is read after every step of a frame, so a change is known by the step that made it.

use std::collections::VecDeque;

use ecs_core::{Entity, Error, World};
use serde_json::Value;

use crate::message::{Refusal, clipped, without_panic};

const MAX_WATCHES: usize = 16;
const KEPT_SAMPLES: usize = 600;
const KEPT_CHANGES: usize = 200;
const MAX_VALUE_CHARS: usize = 200;
/// A watch reads its value many times a frame.
const MAX_WATCHED_BYTES: usize = 4096;

/// Reads a part of the entity's component, or with no entity, of a resource.
pub(crate) fn read(world: &World, entity: Option<Entity>, path: &str) -> Result<Value, Error> {
    match entity {
        Some(entity) => world.get_by_name(entity, path),
        None => world.resource_by_name(path),
    }
}

/// The value as JSON, cut short if it is long.
pub(crate) fn shown(value: Option<&Value>) -> Option<String> {
    value.map(|value| clipped(&value.to_string(), MAX_VALUE_CHARS))
}

pub(crate) struct Change {
    pub(crate) frame: u64,
    /// A system's name, or in parentheses, what else has made it.
    pub(crate) system: &'static str,
    pub(crate) old: Option<String>,
    pub(crate) new: Option<String>,
}

pub(crate) struct Watch {
    pub(crate) id: u64,
    pub(crate) entity: Option<Entity>,
    pub(crate) path: String,
    pub(crate) pauses: bool,
    /// `None` while there is no such entity, component or field.
    pub(crate) value: Option<Value>,
    /// Its value at the end of each frame in which that was a number or a `bool`, oldest first.
    pub(crate) samples: VecDeque<(u64, f64)>,
    /// Oldest first.
    pub(crate) log: VecDeque<Change>,
}

impl Watch {
    fn read(&self, world: &World) -> Option<Value> {
        without_panic(|| read(world, self.entity, &self.path)).ok()?.ok()
    }

    fn sample(&mut self, frame: u64) {
        let number = self.value.as_ref().and_then(|value| value.as_f64().or(value.as_bool().map(f64::from)));
        if let Some(number) = number {
            if self.samples.len() == KEPT_SAMPLES {
                self.samples.pop_front();
            }
            self.samples.push_back((frame, number));
        }
    }
}

#[derive(Default)]
pub(crate) struct Watches {
    pub(crate) all: Vec<Watch>,
    last_id: u64,
}

impl Watches {
    /// Gives the watch of this field, which is new unless there is one.
    pub(crate) fn add(&mut self, world: &World, entity: Option<Entity>, path: String) -> Result<&mut Watch, Refusal> {
        if let Some(index) = self.all.iter().position(|watch| watch.entity == entity && watch.path == path) {
            return Ok(&mut self.all[index]);
        }
        if self.all.len() == MAX_WATCHES {
            return Err(Refusal::cannot(format!("there can be at most {MAX_WATCHES} watches; remove one")));
        }
        let value = read(world, entity, &path)?;
        if value.to_string().len() > MAX_WATCHED_BYTES {
            return Err(Refusal::cannot(format!("`{path}` has over {MAX_WATCHED_BYTES} bytes; watch a part of it")));
        }
        self.last_id += 1;
        let (samples, log) = Default::default();
        Ok(self.all.push_mut(Watch { id: self.last_id, entity, path, pauses: false, value: Some(value), samples, log }))
    }

    /// Logs what has changed since the last look as the work of `system`. Gives a watch that asks for a pause.
    pub(crate) fn look(&mut self, world: &World, frame: u64, system: &'static str) -> Option<u64> {
        let mut pausing = None;
        for watch in &mut self.all {
            let value = watch.read(world);
            if value == watch.value {
                continue;
            }
            if watch.log.len() == KEPT_CHANGES {
                watch.log.pop_front();
            }
            watch.log.push_back(Change { frame, system, old: shown(watch.value.as_ref()), new: shown(value.as_ref()) });
            watch.value = value;
            pausing = pausing.or(watch.pauses.then_some(watch.id));
        }
        pausing
    }

    /// Takes the values as they are, with no change logged: after a rewind.
    pub(crate) fn refresh(&mut self, world: &World) {
        for watch in &mut self.all {
            watch.value = watch.read(world);
        }
    }

    pub(crate) fn sample(&mut self, frame: u64) {
        self.all.iter_mut().for_each(|watch| watch.sample(frame));
    }

    /// Forgets `frame` and all after it, which are about to be played anew.
    pub(crate) fn forget_from(&mut self, frame: u64) {
        for watch in &mut self.all {
            while watch.samples.pop_back_if(|(sampled, _)| *sampled >= frame).is_some() {}
            if watch.log.iter().any(|change| change.frame >= frame) {
                watch.log.retain(|change| change.frame < frame);
            }
        }
    }
}
