//! The long tests: a naive model of the world, random schedules, panics at every call of user code, and soundness.
#![forbid(unsafe_code)]

mod dice;
mod model;
mod panics;
mod schedules;
mod soundness;
