//! The long tests: a naive model of the world, random schedules, and panics at every call of user code.
#![forbid(unsafe_code)]

mod dice;
mod model;
mod panics;
mod schedules;
