//! The story so far. It is in the world, so a rewind takes back what it says.

use std::collections::VecDeque;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

const KEPT: usize = 40;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Tone {
    Plain,
    Good,
    Warning,
    Bad,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub frame: u32,
    pub tone: Tone,
    pub text: String,
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Log(pub VecDeque<Entry>);

impl Log {
    pub fn add(&mut self, frame: u32, tone: Tone, text: impl Into<String>) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back(Entry { frame, tone, text: text.into() });
    }
}
