//! Derived families, matchers and run-time families.

use ecs_core::query::MemberIter;

use crate::*;

#[derive(Family)]
#[family(all(Health), any(Position, StableId), none(Frozen), filter = |health: &Health| health.0 > 0)]
#[family(any(ChildOf), filter = is_in_sight)]
struct Active;

fn is_in_sight(_: Entity, position: Option<&Position>) -> bool {
    position.is_none_or(|position| position.x < 10)
}

#[test]
fn a_family_has_those_who_match() {
    let mut world = World::new();
    let active = world.spawn((Health(1), Position::default()));
    let others = [
        world.spawn(Health(1)),
        world.spawn((Health(0), Position::default())),
        world.spawn((Health(1), Position { x: 10, y: 0 })),
        world.spawn((Health(1), Position::default(), Frozen)),
    ];
    let members: MemberIter<'_> = world.members::<Active>();
    gives::<Entity>(members, &[active]);

    let built = Matcher::new().none::<Frozen>().any::<Position>().all::<(Health,)>().filter(is_in_sight);
    let matchers: [Matcher; 2] = [built.filter(|health: &Health| health.0 > 0), <Active as Family>::matcher()];
    for matcher in matchers {
        is::<bool>(matcher.matches(&world, active), true);
        assert!(!others.iter().any(|&other| matcher.matches(&world, other)));
    }
}

#[test]
fn entries_and_exits_are_announced() -> Outcome {
    let mut world = logging_world();
    let _: FamilyId = world.track_family::<Dying>();
    world.on(|entry: &OnEnter<Dying>, _, commands| note(commands, format!("+{}", Entity::slot(entry.entity))));
    world.on(|exit: &OnExit<Dying>, _, commands| note(commands, format!("-{}", Entity::slot(exit.entity))));
    let id: FamilyId = world.add_family(Dying::matcher().none::<Frozen>());
    let observers: [Outcome<ObserverId>; 2] = [
        world.on_enter(id, |_: &OnEnter<FamilyId>, _: &World, commands: &mut Commands| note(commands, "in")),
        world.on_exit(id, |_: &OnExit<FamilyId>, _: &World, commands: &mut Commands| note(commands, "out")),
    ];
    assert!(observers.iter().all(Result::is_ok));

    let entity = world.spawn((Health(0), Frozen));
    world.remove::<Frozen>(entity)?;
    let (members, tried): (MemberIter<'_>, Outcome<MemberIter<'_>>) = (world.members_of(id), world.try_members_of(id));
    gives::<Entity>(members.chain(tried?), &[entity; 2]);
    world.insert(entity, Frozen)?;
    world.despawn(entity)?;
    assert_eq!(logged(&mut world), "+0 in out -0");
    is::<Outcome>(world.remove_family(id), Ok(()));
    Ok(())
}
