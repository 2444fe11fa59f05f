use ecs_core::prelude::*;

fn to_another_thread(_: impl Send) {}

#[system]
fn share(count: NonSend<std::rc::Rc<u32>>) {
    to_another_thread(count);
}

fn main() {}
