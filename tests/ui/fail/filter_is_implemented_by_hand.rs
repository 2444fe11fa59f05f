use ecs_core::prelude::*;

struct Everything;

impl QueryFilter for Everything {
    const TERM: ecs_core::__private::Term<'static> = ecs_core::__private::Term::ALWAYS;
    type And<G: QueryFilter> = G;
}

fn main() {}
