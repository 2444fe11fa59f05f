//! Types that differ only in a higher-ranked lifetime: one coerces to the other, and yet they are two components.

use ecs_core::SystemParam;

use super::*;

type General = Holder<for<'a> fn(&'a str) -> usize>;
type Special = Holder<fn(&'static str) -> usize>;

fn general() -> General {
    Holder(|_| 1)
}

fn special() -> Special {
    Holder(|_| 2)
}

#[test]
fn each_has_a_column_of_its_own() {
    let mut world = World::new();
    let entity = world.try_spawn((special(), general())).unwrap();
    world.insert(entity, Number(0)).unwrap();
    let (general, special) = world.remove_bundle::<(General, Special)>(entity).unwrap();
    assert_eq!((general.0(""), special.0("")), (1, 2));
}

#[test]
fn a_coerced_query_reads_nothing() {
    let mut world = World::new();
    world.spawn(general());
    world.spawn(special());
    let query: Query<&General> = world.query::<&General>();
    let coerced: Query<&Special> = query;
    assert_panics(|| coerced.iter().next(), "coerced");
}

#[test]
fn a_coerced_query_cannot_be_filtered() {
    let world = World::new();
    let coerced: Query<&Special> = world.query::<&General>();
    assert_panics(|| coerced.filtered::<With<Number>>(), "coerced");
}

#[test]
fn a_coerced_set_lends_nothing_that_it_has_not_claimed() {
    struct Member<T>(T);
    #[expect(coherence_leak_check, reason = "the two impls differ only in a lifetime")]
    const _: () = {
        impl SystemParam for Member<for<'a> fn(&'a str)> {
            type Source = <Res<'static, Holder<u8>> as SystemParam>::Source;
        }
        impl SystemParam for Member<fn(&'static str)> {
            type Source = <ResMut<'static, Holder<u8>> as SystemParam>::Source;
        }
    };
    type Reading<'w> = ParamSet<'w, (Member<for<'a> fn(&'a str)>,)>;
    type Writing<'w> = ParamSet<'w, (Member<fn(&'static str)>,)>;

    #[system(manual)]
    fn promote(set: Reading<'_>) {
        let mut set: Writing<'_> = set;
        set.p0().0 += 1;
    }
    let mut world = World::new();
    world.insert_resource(Holder(0_u8));
    assert_panics(|| world.run_system::<promote>(), "coerced");
}
