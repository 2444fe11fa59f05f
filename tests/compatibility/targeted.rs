//! Events for one entity.

use crate::*;

#[derive(Event)]
#[event(bubbles = ChildOf)]
struct Damage(u32);

#[derive(Component)]
struct Armour(u32);

#[behaviour]
impl Armour {
    #[observer]
    fn absorb(&mut self, event: &Targeted<Damage>, health: Option<&mut Health>) {
        if self.0 >= event.0 {
            event.stop()
        } else if let Some(health) = health {
            health.0 -= 1;
        }
    }
}

#[test]
fn an_event_bubbles_until_it_is_stopped() -> Outcome {
    #[observer]
    fn trace(event: &Targeted<Damage>, mut log: ResMut<Log>) {
        let (entity, origin, is_stopped): (Entity, Entity, bool) = (event.entity, event.origin, event.is_stopped());
        log.add(format!("{}:{is_stopped}", if entity == origin { "helmet" } else { "boss" }));
    }
    let mut world = logging_world();
    world.observe::<trace>();
    let boss = world.spawn(());
    let helmet = world.spawn((Armour(5), Health(9), ChildOf(boss)));
    let closure: ObserverId =
        world.on_entity(boss, |event: &Targeted<Damage>, world, commands| note(commands, event.0))?;
    is::<Outcome>(world.trigger_on(helmet, Damage(3)), Ok(()));
    world.trigger_on(helmet, Damage(8))?;
    assert_eq!(
        (logged(&mut world).as_str(), world.get(helmet)),
        ("helmet:true helmet:false boss:false 8", Some(&Health(8)))
    );

    world.unobserve(closure)?;
    world.trigger_on(boss, Damage(8))?;
    assert_eq!(logged(&mut world), "helmet:false");
    assert!(matches!(world.trigger_on(Entity::DANGLING, Damage(1)), Err(Error::DeadEntity { .. })));
    Ok(())
}

#[test]
fn commands_aim_an_event() -> Outcome {
    #[system]
    fn greet(mut commands: Commands) {
        let entity = commands.spawn(());
        let () = commands.on_entity(entity, |ping: &Targeted<Ping>, _, commands| note(commands, ping.0));
        let () = commands.trigger_on(entity, Ping(4));
    }
    let mut world = logging_world();
    world.run_system::<greet>()?;
    assert_eq!(logged(&mut world), "4");
    Ok(())
}
