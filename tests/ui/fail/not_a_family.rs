use ecs_core::prelude::*;

struct Dying;

#[system]
fn bury(_dying: Members<Dying>) {}

fn main() {}
