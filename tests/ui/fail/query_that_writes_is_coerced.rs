use ecs_core::prelude::*;

#[derive(Component)]
struct Callback<F>(F);

type General = Callback<for<'a> fn(&'a str)>;
type Special = Callback<fn(&'static str)>;

fn weaken<'w>(query: Query<'w, Mut<'w, General>>) -> Query<'w, Mut<'w, Special>> {
    query
}

fn main() {}
