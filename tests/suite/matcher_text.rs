//! Matchers that are read from text.

use ecs_core::prelude::*;

use crate::support::assert_error;

#[derive(Component)]
struct Oar;
#[derive(Component)]
struct Sail;
#[derive(Component)]
struct Keel;
#[derive(Component)]
struct Leak;

/// A world whose entity in slot `n` has the components of `n`'s bits, in the order above.
fn every_boat() -> World {
    let mut world = World::new();
    for bits in 0..16 {
        let boat = world.spawn((Oar, Sail, Keel, Leak));
        for (bit, name) in ["Oar", "Sail", "Keel", "Leak"].into_iter().enumerate() {
            if bits & 1 << bit == 0 {
                world.remove_by_name(boat, name).unwrap();
            }
        }
    }
    world
}

#[track_caller]
fn assert_matches(text: &str, expected: fn([bool; 4]) -> bool) {
    let (mut world, matcher) = (every_boat(), Matcher::parse(text).unwrap());
    let expected: Vec<u32> = (0..16).filter(|bits| expected([0, 1, 2, 3].map(|bit| bits & 1 << bit != 0))).collect();
    assert_eq!(Vec::from_iter(matcher.entities(&world).map(Entity::slot)), expected);
    let family = world.add_family(matcher);
    assert_eq!(Vec::from_iter(world.members_of(family).map(Entity::slot)), expected);
}

#[test]
fn each_term_must_hold() {
    assert_matches("Keel, Oar | Sail, !Leak", |[oar, sail, keel, leak]| keel && (oar || sail) && !leak);
    assert_matches("Oar|Sail,Keel|Leak", |[oar, sail, keel, leak]| (oar || sail) && (keel || leak));
    assert_matches(" ( Oar | Sail ) ,\n! ( Keel | Leak ) , ", |[oar, sail, keel, leak]| {
        (oar || sail) && !keel && !leak
    });
    assert_matches("Oar, !Oar", |_| false);
}

#[test]
fn empty_text_matches_every_entity() {
    assert_matches(" ", |_| true);
}

#[test]
fn a_disabled_component_counts_in_no_list_of_alternatives() {
    let (mut world, matcher) = (World::new(), Matcher::parse("Oar | Sail, Keel | Leak").unwrap());
    let (boat, family) = (world.spawn((Oar, Keel)), world.add_family(matcher.clone()));
    world.disable::<Keel>(boat).unwrap();
    assert!(matcher.entities(&world).eq([]) && world.members_of(family).eq([]) && !matcher.matches(&world, boat));
}

#[test]
fn a_generic_name_may_have_commas_and_parentheses() {
    #[derive(Component)]
    struct FreightLoad<A, B>(A, B);
    register_component!(FreightLoad<u8, (u8, bool)>);
    let mut world = World::new();
    let boat = world.spawn((Oar, FreightLoad(1_u8, (2_u8, true))));
    assert!(Matcher::parse("FreightLoad<u8, (u8, bool)>, Oar").unwrap().entities(&world).eq([boat]));
}

#[test]
fn a_parsed_matcher_can_be_narrowed_in_code() {
    assert_eq!(Matcher::parse("Oar, Sail").unwrap().none::<(Keel, Leak)>().entities(&every_boat()).count(), 1);
}

#[test]
fn a_wrong_name_is_refused() {
    assert_error(Matcher::parse("Oar, !Laek"), "no component is named `Laek`; did you mean `Leak`?");
    assert_error(Matcher::parse("Beacon"), "several components are named `Beacon`");
}

#[test]
fn a_sign_out_of_place_is_refused_with_its_column() {
    assert_error(Matcher::parse("Oar,, Sail"), "column 5: expected a component's name");
    assert_error(Matcher::parse("Oar |"), "column 6: expected a component's name");
    assert_error(Matcher::parse("Oar Sail"), "column 5: expected `,` or `|`");
    assert_error(Matcher::parse("Oar && Sail"), "column 5: expected `,` or `|`");
    assert_error(Matcher::parse("!Oar | Sail"), "column 6: `!` cannot be one side of a `|`");
    assert_error(Matcher::parse("Oar | !Sail"), "column 7: expected a component's name; `!` can only start a term");
    assert_error(Matcher::parse("(Oar, Sail)"), "column 5: expected `|` or `)`");
}

#[test]
fn text_past_a_limit_is_refused() {
    assert_error(Matcher::parse(&"(".repeat(4000)), "column 2: expected a component's name; parentheses cannot nest");
    assert_error(Matcher::parse(&"Oar,".repeat(1025)), "at most 4096 bytes");
    assert!(Matcher::parse(&"Oar,".repeat(1024)).is_ok());
}
