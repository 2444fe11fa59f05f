use ecs_core::prelude::*;

use crate::support::*;

#[test]
fn a_builder_holds_replaces_and_gives_up_components() {
    let mut builder = EntityBuilder::new().with((A(1), B(2))).with(A(3));
    builder.get_mut::<B>().unwrap().0 += 1;
    assert_eq!((builder.get(), builder.has::<Marker>()), (Some(&A(3)), false));
    assert_eq!((builder.remove(), builder.remove::<B>()), (Some(B(3)), None));
    assert_eq!(format!("{builder:?}"), "EntityBuilder([A])");
}

#[test]
fn a_built_entity_keeps_the_rules() {
    #[derive(Component)]
    #[required(B = B(4))]
    struct NeedsB;
    let mut world = World::new();
    assert_error(EntityBuilder::new().with(Lift).check(), "`Lift` requires `Position`");
    assert_error(world.spawn_built(EntityBuilder::new().with(Lift)), "`Lift` requires `Position`");
    assert_error(world.spawn_built(EntityBuilder::new().with((A(1), A(2)))), "`A` appears twice");
    let entity = world.spawn_built(EntityBuilder::new().with(NeedsB)).unwrap();
    assert_eq!((world.get(entity), world.len()), (Some(&B(4)), 1));
}

#[test]
fn take_carries_an_entity_to_another_world_without_dropping() {
    let drops = Drops::default();
    let (mut here, mut there) = (World::new(), World::new());
    let [leaver, stayer] = [1, 2].map(|n| here.spawn((A(n), drops.value::<0>())));

    let arrived = there.spawn_built(here.take(leaver).unwrap()).unwrap();
    assert_eq!((there.get(arrived), here.get(stayer)), (Some(&A(1)), Some(&A(2))));
    assert_eq!((here.is_alive(leaver), drops.count()), (false, 0));
    drop(here.take(stayer));
    assert_eq!(drops.count(), 1);
}
