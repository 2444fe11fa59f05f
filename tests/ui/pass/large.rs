//! Sizes far past real use stay within the compiler's default limits.
#![deny(warnings)]

use ecs_core::prelude::*;

/// Components that each have a default of the one before, and a bundle of them all.
macro_rules! chain {
    ($Bundle:ident: $First:ident $($Next:ident)*) => {
        #[derive(Component, Default)]
        struct $First;
        chain!(@ $First $($Next)*);

        #[derive(Bundle, Default)]
        struct $Bundle($First, $($Next),*);
    };
    (@ $Last:ident) => {};
    (@ $Before:ident $Next:ident $($Rest:ident)*) => {
        #[derive(Component, Default)]
        #[required($Before = default)]
        struct $Next;
        chain!(@ $Next $($Rest)*);
    };
}
chain!(AllA: A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12 A13 A14 A15);
chain!(AllB: B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 B10 B11 B12 B13 B14 B15);
chain!(AllC: C0 C1 C2 C3 C4 C5 C6 C7 C8 C9 C10 C11 C12 C13 C14 C15);
chain!(AllD: D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 D10 D11 D12 D13 D14 D15);

#[derive(QueryData)]
#[allow(dead_code)]
struct Wide<'a>(&'a A0, &'a A1, &'a A2, &'a A3, &'a A4, &'a A5, &'a A6, &'a A7, &'a A8, &'a A9, &'a B0, &'a B1, &'a B2, &'a B3, &'a B4, &'a B5, &'a B6, &'a B7, &'a B8, &'a B9);

#[system]
fn wide(_: Wide, _: &mut D15, _: Query<(&C15, &B15), Or<(With<A15>, Without<C0>)>>) {}

fn main() {
    let mut world = World::new();
    for entity in [world.spawn(<(AllA, AllB, AllC, AllD)>::default()), world.spawn((A15, B15, C15, D15))] {
        assert_eq!(world.components(entity).unwrap().count(), 64);
    }
    world.run_system::<wide>().unwrap();
}
