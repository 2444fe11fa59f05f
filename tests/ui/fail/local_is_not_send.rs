use ecs_core::prelude::*;

#[system]
fn count(_total: Local<std::rc::Rc<u32>>) {}

fn main() {}
