//! Two borrows of one value, in shapes that only the world can check.

use std::marker::PhantomData;
use std::thread;

use ecs_core::SystemParam;

use super::*;

const CONFLICT: &str = "also borrows it";

#[derive(Component)]
struct Follows<T: Send + Sync + 'static>(#[entity_link] Option<Entity>, PhantomData<T>);

#[derive(Event)]
struct Note<T>(PhantomData<T>);

#[derive(Family)]
#[family(filter = |text: &Text| text.0.is_empty())]
struct Blank;

#[system]
fn both<A: QueryData, F: QueryFilter, B: QueryData, G: QueryFilter>(_: Query<A, F>, _: Query<B, G>) {}

fn run_both<A: QueryData + 'static, F: QueryFilter, B: QueryData + 'static, G: QueryFilter>() -> Result<(), Error> {
    World::new().run_system::<both<A, F, B, G>>()
}

#[test]
fn an_optional_write_conflicts_with_a_reader_of_disabled_rows() {
    type Held = Holder<u8>;
    assert_refused(run_both::<Option<&mut Held>, (), Option<&Held>, Disabled<Held>>(), CONFLICT);
}

#[test]
fn one_overlapping_branch_of_an_or_is_a_conflict() {
    type Either = Or<(Without<Number>, Disabled<Number>, With<Text>)>;
    assert_refused(run_both::<&mut Holder<u8>, With<Number>, &Holder<u8>, Either>(), CONFLICT);
}

#[test]
fn a_family_filter_conflicts_with_a_writer_of_other_entities() {
    assert_refused(run_both::<&mut Text, With<Number>, Entity, (In<Blank>, Without<Number>)>(), CONFLICT);
}

#[test]
fn a_write_nested_in_derived_data_is_seen() {
    #[derive(QueryData)]
    struct Nested<'a, T: Component> {
        _inner: Option<(Entity, Mut<'a, T>)>,
    }
    assert_refused(run_both::<Nested<'static, Holder<u8>>, (), &Holder<u8>, ()>(), CONFLICT);
}

#[test]
fn generic_links_conflict_with_their_writer() {
    #[system(manual)]
    fn relink(_: &mut Follows<u8>, _: Links<Follows<u8>>) {}
    assert_refused(World::new().run_system::<relink>(), CONFLICT);
}

#[test]
fn generic_events_are_not_read_while_they_are_written() {
    #[system(manual)]
    fn echo(_: EventReader<Note<u8>>, _: EventWriter<Note<u8>>) {}
    assert_refused(World::new().run_system::<echo>(), CONFLICT);
}

#[test]
fn a_non_send_value_is_not_read_while_it_is_written() {
    #[system(manual)]
    fn twice(_: NonSend<String>, _: NonSendMut<String>) {}
    assert_refused(Schedule::builder().with::<twice>().build(&mut World::new()), CONFLICT);
}

#[test]
fn a_generic_parallel_loop_cannot_share_a_writing_query() {
    #[system(parallel)]
    fn spread<D: QueryData>(_: &Number, _: ParamSet<(Query<D>,)>) {}
    assert_refused(World::new().run_system::<spread<Option<&'static mut Text>>>(), "parallel");
}

#[test]
fn an_action_cannot_query_its_own_generic_sibling() {
    #[derive(Component)]
    #[required(Holder<u8>)]
    struct Counter;

    #[behaviour(manual)]
    impl Counter {
        #[action]
        fn count(&self, _own: &mut Holder<u8>, _all: Query<&Holder<u8>>) {}
    }
    let mut world = World::new();
    let counter = world.spawn((Counter, Holder(0_u8)));
    assert_refused(Counter::count_on(&mut world, counter), CONFLICT);
}

#[test]
fn a_parameter_by_another_name_has_the_claims_of_its_source() {
    struct Alias;
    impl SystemParam for Alias {
        type Source = <Query<'static, &'static mut Holder<u8>> as SystemParam>::Source;
    }
    #[system(manual)]
    fn twice(_: ParamSet<(Alias,)>, _: Query<&Holder<u8>>) {}
    assert_refused(World::new().run_system::<twice>(), CONFLICT);
}

#[test]
fn writers_of_enabled_and_of_disabled_rows_share_no_row() {
    #[system(manual)]
    fn mark(mut on: Query<&mut Text, With<Number>>, mut off: Query<&mut Text, Disabled<Number>>) {
        thread::scope(|scope| {
            scope.spawn(|| on.chunks_mut().flatten().for_each(|text| text.0.push('+')));
            off.for_each(|text| text.0.push('-'));
        });
    }
    let is_off = |row: usize| row.is_multiple_of(7) || (60..129).contains(&row);
    let mut world = World::new();
    for (row, entity) in world.spawn_batch((0..300).map(|_| (text(""), Number(0)))).enumerate() {
        if is_off(row) {
            world.disable::<Number>(entity).unwrap();
        }
    }
    world.run_system::<mark>().unwrap();
    assert!(texts(&world).into_iter().eq((0..300).map(|row| if is_off(row) { "-" } else { "+" })));
}

#[test]
fn a_filter_is_not_asked_about_a_row_that_has_been_lent() {
    static LENT: std::sync::Mutex<Vec<Entity>> = std::sync::Mutex::new(Vec::new());

    #[derive(Family)]
    #[family(filter = |entity: Entity, _: &Text| !LENT.lock().unwrap().contains(&entity) || panic!("it is lent"))]
    struct Unlent;

    for is_tracked in [false, true] {
        LENT.lock().unwrap().clear();
        let mut world = World::new();
        world.spawn_batch((0..200).map(|_| text("")));
        if is_tracked {
            world.track_family::<Unlent>();
        }
        let rows = world.query_mut::<(Entity, &mut Text)>().filtered::<In<Unlent>>().into_iter();
        let lent: Vec<_> = rows.inspect(|(entity, _)| LENT.lock().unwrap().push(*entity)).collect();
        assert_eq!(lent.len(), 200);
    }
}

#[test]
fn threads_that_catch_up_at_once_see_the_same_family_and_links() {
    let mut world = World::new();
    world.track_family::<Blank>();
    let leader = world.spawn(Number(0));
    world.spawn_batch((0..200).map(|_| (text("x"), Follows::<u8>(None, PhantomData))));
    for round in 0..20 {
        let is_on = round % 2 == 0;
        for (text, follows) in world.query_mut::<(&mut Text, &mut Follows<u8>)>() {
            (text.0, follows.0) = ("x".repeat(usize::from(!is_on)), is_on.then_some(leader));
        }
        let read = || [world.members::<Blank>().count(), world.sources::<Follows<u8>>(leader).count()];
        let seen = thread::scope(|scope| [(); 4].map(|()| scope.spawn(read)).map(|reader| reader.join().unwrap()));
        assert_eq!(seen, [[200 * usize::from(is_on); 2]; 4]);
    }
}

#[test]
fn a_query_in_a_system_cannot_be_narrowed_by_what_it_has_not_claimed() {
    #[system(manual)]
    fn peek(_: Query<&mut Text>, all: Query<Entity>) {
        all.filtered::<Or<(With<Number>, In<Blank>)>>().count();
    }
    assert_panics(|| World::new().run_system::<peek>(), "in the type of the system's query");
}

#[test]
fn changed_conflicts_with_a_writer_of_other_rows_of_its_tables() {
    #[derive(Component)]
    #[component(tracked)]
    struct Health;

    type Idle = (Changed<Health>, Disabled<Number>);
    assert_refused(run_both::<&mut Health, With<Number>, Entity, Idle>(), CONFLICT);

    // No row passes the first branch, but the stamps of its tables are read all the same.
    type Odd = (Changed<Health>, Or<((With<Number>, Disabled<Number>), Without<Number>)>);
    assert_refused(run_both::<&mut Health, With<Number>, Entity, Odd>(), CONFLICT);
}
