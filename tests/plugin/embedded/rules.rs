//! A crate that only holds systems. Nothing names them.

#[ecs_core::system]
fn fall() {}

#[ecs_core::system]
fn bounce() {}
