//! A crate of which a program links two releases.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mass(pub u32);
