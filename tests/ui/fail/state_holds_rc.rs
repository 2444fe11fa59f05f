use ecs_core::prelude::*;

#[derive(State, Clone, PartialEq)]
enum Scene {
    Level(std::rc::Rc<str>),
}

fn main() {}
