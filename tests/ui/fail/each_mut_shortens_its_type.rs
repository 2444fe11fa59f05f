use ecs_core::prelude::*;

fn shorten<'a, 's>(each: EachMut<'a, &'static str>) -> EachMut<'a, &'s str> {
    each
}

fn main() {}
