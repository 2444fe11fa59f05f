//! Impls that no derive would write, of the traits that are safe to implement.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ecs_core::__private::{
    Declaration, Fetch, Generic, Identified, IndexOps, Key, LinkFields, NoRules, Probe, Term, inventory,
};
use ecs_core::{ComponentInfo, Registration};

use super::*;

/// Makes a derived bundle a component too, which its `Bundle` impl knows nothing of.
macro_rules! also_a_component {
    ($Type:ident $(, $extra:expr)?) => {
        impl Identified for $Type {
            type Rules = NoRules;
            type Hash = Generic;
            const TYPE_KEY: Key = <Number as Identified>::TYPE_KEY;
        }

        impl LinkFields<ComponentInfo> for $Type {}

        impl Component for $Type {
            fn declaration() -> Declaration {
                Declaration::new(stringify!($Type), &[])$(.with($extra))?
            }
        }
    };
}

#[derive(Bundle, Clone, Debug, PartialEq)]
struct Pair(Text, Number);
also_a_component!(Pair);

#[derive(Component)]
#[required(Pair = Pair(text("whole"), Number(1)))]
struct BringsPair;

#[test]
fn a_bundle_that_is_also_a_component_is_never_taken_for_its_parts() {
    let mut world = World::new();
    let entity = world.try_spawn((BringsPair, Pair(text("part"), Number(2)))).unwrap();
    assert_eq!(world.remove::<Pair>(entity).unwrap(), Pair(text("part"), Number(2)));
    assert_eq!(world.get(entity), Some(&Pair(text("whole"), Number(1))));
}

#[test]
fn a_component_with_the_key_of_another_has_a_column_of_its_own() {
    let mut world = World::new();
    world.spawn(Number(1));
    assert_eq!(world.query::<&Pair>().count(), 0);
}

#[test]
fn the_index_of_another_type_reads_no_value() {
    #[derive(Bundle)]
    struct Misindexed(Number);
    also_a_component!(Misindexed, IndexOps::of::<StableId>(false));

    #[derive(Component)]
    #[required(Misindexed = Misindexed(Number(1)))]
    struct Brings;

    assert_panics(|| World::new().try_spawn(Brings), "kind");
}

#[test]
fn the_clone_of_another_type_reads_no_value() {
    inventory::submit!(Registration::new::<Holder<i8>>(Probe::<Text>::CLONE, false, None, None, None));
    let mut world = World::new();
    world.spawn(Holder(1_i8));
    assert_panics(|| world.snapshot(), "kind");
}

#[test]
fn claiming_to_be_tracked_finds_no_stamps() {
    #[derive(Component)]
    struct Untracked;
    impl Tracked for Untracked {}

    let mut world = World::new();
    world.spawn(Untracked);
    assert_eq!(world.query::<Entity>().filtered::<Changed<Untracked>>().count(), 0);
}

#[test]
fn claiming_to_be_mutable_gets_no_writing_query() {
    #[derive(Component)]
    #[component(immutable)]
    struct Fixed;
    impl Mutable for Fixed {}

    assert_panics(|| World::new().query_mut::<&mut Fixed>().count(), "immutable");
}

#[test]
fn a_family_claims_what_its_matcher_reads_whatever_its_term_says() {
    struct Quiet;
    impl Family for Quiet {
        const TERM: Term<'static> = Term::ALWAYS;

        fn matcher() -> Matcher {
            Matcher::new().filter(|text: &Text| text.0.is_empty())
        }
    }
    #[system(manual)]
    fn edit(_: &mut Text, _: Members<Quiet>) {}
    assert_refused(World::new().run_system::<edit>(), "also borrows it");
}

#[test]
fn a_family_keeps_the_matcher_that_it_gave_first() {
    struct Fickle;
    impl Family for Fickle {
        const TERM: Term<'static> = Term::ALWAYS;

        fn matcher() -> Matcher {
            static ASKED: AtomicBool = AtomicBool::new(false);
            if ASKED.swap(true, Relaxed) { Matcher::new().filter(|_: &Text| false) } else { Matcher::new() }
        }
    }
    #[system(manual)]
    fn count(entity: Entity, own: &mut Text, members: Members<Fickle>) {
        own.0 = format!("{} {}", members.len(), members.contains(entity));
    }
    let mut world = World::new();
    world.spawn(text(""));
    world.run_system::<count>().unwrap();
    assert_eq!(texts(&world), ["1 true"]);
}

#[test]
fn a_borrow_in_the_term_of_a_family_does_not_shift_the_columns() {
    struct Borrowing;
    impl Family for Borrowing {
        const TERM: Term<'static> = <<&Number as QueryData>::Fetch as Fetch>::TERM;

        fn matcher() -> Matcher {
            Matcher::new()
        }
    }
    let mut world = World::new();
    let entity = world.spawn((Number(1), text("kept")));
    assert_eq!(world.query::<&Text>().filtered::<In<Borrowing>>().get(entity), Ok(&text("kept")));
}

#[test]
fn a_bundle_whose_own_drop_panics_leaves_no_half_row() {
    #[derive(Bundle)]
    struct Bomb(Number);
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("bomb");
        }
    }
    let mut world = World::new();
    world.on(|_: &OnAdd<Text>, _: &World, _: &mut Commands| {});
    let entity = world.spawn(text("old"));
    assert_panics(|| world.insert(entity, (Bomb(Number(1)), text("new"))), "bomb");
    assert_panics(|| world.try_spawn((Bomb(Number(1)), text("new"))), "bomb");
    world.spawn((Number(2), text("next")));
    assert_eq!(texts(&world), ["old", "next"]);
}

#[test]
fn another_sink_behind_the_crate_option_leaves_no_column_unwritten() {
    mod other {
        pub use ecs_core::*;
        pub mod __private {
            pub use ecs_core::__private::*;
            pub trait Sink: ecs_core::__private::Sink {
                #[expect(dead_code, reason = "the derive must not call it")]
                fn put<T>(&mut self, _: T) {}
            }
            impl<S: ecs_core::__private::Sink> Sink for S {}
        }
    }
    #[derive(Component)]
    #[component(crate = other)]
    struct Wrapped(Text);

    let mut world = World::new();
    let entity = world.spawn(Wrapped(text("written")));
    assert_eq!(world.get::<Wrapped>(entity).unwrap().0, text("written"));
}
