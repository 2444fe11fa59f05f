//! `Commands` and `Deferred`.

use ecs_core::Issued;

use crate::*;

fn templated_world() -> Outcome<World> {
    let mut world = logging_world();
    world.insert_resource(Templates::parse(r#"{ "ice": { "components": { "Frozen": {} } } }"#, Format::Json)?);
    world.spawn(Frozen);
    Ok(world)
}

#[test]
fn commands_give_ids_at_once() -> Outcome {
    #[system]
    fn spawn(original: Entity, mut commands: Commands) {
        let mut commands: Commands<'_> = commands.reborrow();
        let batch: Entities = commands.spawn_batch([Frozen]);
        let _: Entities = commands.try_spawn_batch(Vec::<Frozen>::new());
        let singles: [Entity; 6] = [
            commands.spawn(Frozen),
            commands.try_spawn(Frozen),
            commands.spawn_built(EntityBuilder::new().with(Frozen)),
            commands.clone_entity(original),
            commands.spawn_named("ice", ()),
            commands.spawn_template(&Template::new(), Frozen),
        ];
        let deferred: &mut Deferred<'_> = &mut commands;
        batch.chain(singles).for_each(|entity| _ = deferred.insert(entity, Health(1)));
    }
    let mut world = templated_world()?;
    world.run_system::<spawn>()?;
    assert_eq!(world.query::<(&Frozen, &Health)>().count(), 7);
    Ok(())
}

#[test]
fn deferred_spawns_without_ids() -> Outcome {
    #[system(parallel)]
    fn spawn(original: Entity, mut deferred: Deferred) {
        let mut deferred: Deferred<'_> = deferred.reborrow();
        let _: Issued<'_> = deferred.spawn(Frozen);
        let _: Issued<'_> = deferred.try_spawn(Frozen);
        let _: Issued<'_> = deferred.spawn_batch([Frozen]);
        let _: Issued<'_> = deferred.try_spawn_batch(Vec::<Frozen>::new());
        let _: Issued<'_> = deferred.spawn_built(EntityBuilder::new().with(Frozen));
        let _: Issued<'_> = deferred.clone_entity(original);
        let _: Issued<'_> = deferred.spawn_named("ice", ());
        let _: Issued<'_> = deferred.spawn_template(&Template::new(), Frozen);
    }
    let mut world = templated_world()?;
    world.run_system::<spawn>()?;
    assert_eq!(world.query::<&Frozen>().count(), 8);
    Ok(())
}

#[test]
fn commands_change_an_entity() -> Outcome {
    #[system]
    fn change(entity: Entity, mut commands: Commands) {
        let _: Issued<'_> = commands.insert(entity, (Health(1), Position::default(), Frozen, StableId(1)));
        let _: Issued<'_> = commands.remove::<Health>(entity);
        let _: Issued<'_> = commands.remove_bundle::<(Frozen,)>(entity);
        let _: Issued<'_> = commands.remove_by_name(entity, "Position");
        let _: Issued<'_> = commands.exchange::<StableId>(entity, (Health(2), Frozen));
        let _: Issued<'_> = commands.disable::<Health>(entity);
        let _: Issued<'_> = commands.enable::<Health>(entity);
        let () = commands.remove_later::<Frozen>(entity);
        let refused: Issued<'_> = commands.try_queue(move |world: &mut World| world.disable::<Position>(entity));
        let () = refused.on_error(|_: Error, world: &mut World| world.insert_resource(Score(1)));
    }
    let mut world = World::new();
    let entity = world.spawn(());
    world.run_system::<change>()?;
    world.update()?;
    assert_eq!((world.query::<&Health>().single()?, world.components(entity)?.count()), (&Health(2), 1));
    assert_eq!(world.resource(), Some(&Score(1)));
    Ok(())
}

#[test]
fn commands_change_the_world() -> Outcome {
    #[system]
    fn inner(mut log: ResMut<Log>, all: Query<Entity>) {
        log.add(format!("{} alive", all.count()));
    }
    #[system]
    fn change(mut commands: Commands) {
        let () = commands.clear();
        let [now, later] = [(); 2].map(|()| commands.spawn(()));
        let ((), ()) = (commands.despawn(now), commands.despawn_later(later));
        let ((), ()) = (commands.insert_resource(Score(1)), commands.remove_resource::<Templates>());
        let ((), ()) = (commands.send(Ping(1)), commands.trigger(Ping(2)));
        let ((), ()) = (commands.set_state(Mode::Menu), commands.queue(|world: &mut World| _ = world.spawn(())));
        let _: Issued<'_> = commands.run_system::<inner>();
    }
    #[observer]
    fn hear(ping: &Ping, mut log: ResMut<Log>) {
        log.add(ping.0);
    }
    let mut world = templated_world()?;
    world.observe::<hear>();
    world.run_system::<change>()?;
    world.update()?;
    assert_eq!((logged(&mut world).as_str(), world.len()), ("2 2 alive 1", 1));
    assert_eq!((world.resource(), world.resource()), (Some(&Score(1)), Some(&Mode::Menu)));
    assert!(world.resource::<Templates>().is_none());
    Ok(())
}
