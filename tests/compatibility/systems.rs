//! The parameters of a system, and what it returns.

use std::rc::Rc;

use ecs_core::query::{Ancestors, Descendants, Group, MemberIter, Sources};

use crate::*;

#[test]
fn a_system_visits_each_entity() {
    #[derive(QueryData)]
    struct Placed<'a> {
        position: &'a Position,
    }
    #[system(filter = Without<ChildOf>, parallel)]
    fn heal(
        _: Entity,
        health: &mut Health,
        placed: Placed,
        frozen: Has<Frozen>,
        id: Option<&StableId>,
        by: Res<Score>,
    ) {
        health.0 += placed.position.x + by.0 + i32::from(*frozen || id.is_some());
    }
    #[system]
    fn double(mut health: Mut<Health>, _: &Frozen, _: Option<&mut Position>) {
        health.0 *= 2;
    }
    #[system]
    fn reset<T: Component + Default>(value: &mut T) {
        *value = T::default();
    }
    let mut world = World::new();
    world.insert_resource(Score(10));
    let entity = world.spawn((Health(0), Position { x: 100, y: 0 }, Frozen));
    is::<[Outcome; 3]>(
        [world.run_system::<heal>(), world.run_system::<double>(), world.run_system::<reset<Position>>()],
        [Ok(()), Ok(()), Ok(())],
    );
    assert_eq!((world.get(entity), world.get(entity)), (Some(&Health(222)), Some(&Position::default())));

    // It is still a function.
    let mut health = Health(1);
    reset(&mut health);
    assert_eq!(health, Health(0));
}

#[test]
fn a_system_takes_values() -> Outcome {
    #[system]
    fn count(
        mut runs: Local<i32>,
        mut score: ResMut<Score>,
        mode: Option<Res<Mode>>,
        log: Option<ResMut<Log>>,
        step: NonSend<Rc<i32>>,
        mut total: NonSendMut<i32>,
    ) {
        let (mut runs, mut score, mut total): (Local<'_, i32>, ResMut<'_, Score>, NonSendMut<'_, i32>) =
            (runs.reborrow(), score.reborrow(), total.reborrow());
        *runs += 1;
        score.0 += *runs;
        *total += **step;
        assert!(mode.is_none() && log.is_none());
    }
    let mut world = World::new();
    world.insert_resource(Score(0));
    let mut schedule = Schedule::builder().with::<count>().insert_non_send(Rc::new(5)).build(&mut world)?;
    let () = schedule.insert_non_send(0_i32);
    schedule.run(&mut world, SECOND)?;
    schedule.run(&mut world, SECOND)?;
    is::<Option<&mut i32>>(schedule.non_send_mut::<i32>(), Some(&mut 10));
    assert_eq!(world.resource(), Some(&Score(3)));
    Ok(())
}

#[test]
fn a_system_reads_derived_state() -> Outcome {
    #[system]
    fn read(links: Links<ChildOf>, dying: Members<Dying>, ids: Lookup<StableId>, world: &World) {
        let found: Option<Entity> = ids.find(&StableId(1));
        let (parent, child) = (found.unwrap(), world.find(&StableId(2)).unwrap());
        let (all, by_field): (Sources<'_>, Sources<'_>) = (links.sources(parent), links.sources_by(parent, "0"));
        let (down, up): (Descendants<'_>, Ancestors<'_>) = (links.descendants(parent), links.ancestors(child));
        let (group, members): (Group<'_>, MemberIter<'_>) = (ids.lookup(&StableId(1)), dying.iter());
        gives::<Entity>(all.chain(by_field).chain(down), &[child; 3]);
        gives::<Entity>(up.chain(group).chain(members).chain(&dying).chain(dying), &[parent; 5]);
        is::<(usize, bool, bool)>((dying.len(), dying.is_empty(), dying.contains(parent)), (1, false, true));
    }
    let mut world = World::new();
    let parent = world.spawn((StableId(1), Health(0)));
    world.spawn((StableId(2), ChildOf(parent)));
    world.run_system::<read>()
}

#[test]
fn a_set_lends_one_of_eight_at_a_time() -> Outcome {
    type Writer<'w> = ResMut<'w, Score>;
    #[system]
    fn add(
        mut set: ParamSet<(Query<&Health>, Query<&mut Health>, Res<Score>, Writer, Writer, Writer, Writer, Writer)>,
    ) {
        let _: Query<'_, &Health> = set.p0();
        let _: Query<'_, &mut Health> = set.p1();
        let _: Res<'_, Score> = set.p2();
        set.p3().0 += 1;
        set.p4().0 += 1;
        set.p5().0 += 1;
        set.p6().0 += 1;
        set.p7().0 += 1;
    }
    let mut world = World::new();
    world.insert_resource(Score(0));
    world.run_system::<add>()?;
    assert_eq!(world.resource(), Some(&Score(5)));
    Ok(())
}

#[test]
fn a_system_may_have_the_world_and_may_fail() {
    mod populate {}
    #[system(type_name = Populate)]
    fn populate(world: &mut World) -> Result<(), Box<dyn std::error::Error>> {
        world.spawn(());
        Err("full".into())
    }
    type E = Entity;
    #[system]
    fn sixteen(a: E, b: E, c: E, d: E, e: E, f: E, g: E, h: E, i: E, j: E, k: E, l: E, m: E, n: E, o: E, p: E) {}
    let mut world = World::new();
    assert!(world.run_system::<Populate>().is_err() && world.len() == 1 && world.run_system::<sixteen>().is_ok());
}
