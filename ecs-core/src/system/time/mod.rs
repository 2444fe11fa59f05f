//! Simulated time. It advances only by what `Schedule::run` is given.

pub(crate) mod rate;
pub(crate) mod resource;
