//! Observers, readers, writers and the mediator.

use std::sync::mpsc;

use ecs_core::{ComponentInfo, SubscriptionId};

use crate::*;

#[test]
fn the_built_in_events_are_announced() -> Outcome {
    let mut world = logging_world();
    macro_rules! watch {
        ($($Event:ty: $entry:literal $(about $component:ident)?,)*) => {$(
            let _: ObserverId = world.on::<$Event>(|event: &$Event, world: &World, commands: &mut Commands| {
                is::<Option<&Health>>(world.get(event.entity), Some(&Health(1)));
                $(is::<&'static ComponentInfo>(event.$component, ComponentInfo::of::<Health>());)?
                note(commands, $entry);
            });
        )*};
    }
    watch! {
        OnSpawn: "spawn", OnAdd<Health>: "add", OnAnyAdd: "add" about component, OnReplace<Health>: "replace",
        OnDespawn: "despawn", OnRemove<Health>: "remove", OnAnyRemove: "remove" about component,
    }
    let entity = world.spawn(Health(1));
    world.insert(entity, Health(1))?;
    world.despawn(entity)?;
    assert_eq!(logged(&mut world), "spawn add add replace despawn remove remove");
    Ok(())
}

#[test]
fn an_observer_is_added_and_removed() -> Outcome {
    #[observer(manual, type_name = Hear)]
    fn hear(ping: &Ping, mut log: ResMut<Log>) -> Result<(), String> {
        Ok(log.add(ping.0))
    }
    #[observer]
    fn greet<T: Component>(_: &OnAdd<T>, mut log: ResMut<Log>) {
        log.add("hello");
    }
    let mut world = logging_world();
    let () = world.set_max_cascade(10_usize);
    let id: ObserverId = world.observe::<Hear>();
    is::<Outcome<ObserverId>>(world.try_observe::<Hear>(), Ok(id));
    let ((), ()) = (world.send(Ping(1)), world.trigger(Ping(2)));
    world.update()?;
    is::<Outcome>(world.unobserve(id), Ok(()));
    world.trigger(Ping(3));
    Schedule::builder().with::<greet<Frozen>>().build(&mut world)?;
    world.spawn(Frozen);
    assert_eq!(logged(&mut world), "2 1 hello");
    Ok(())
}

#[test]
fn a_reader_sees_what_a_writer_sent() -> Outcome {
    #[system]
    fn write(mut pings: EventWriter<Ping>) {
        let ((), ()) = (pings.send(Ping(1)), pings.send(Ping(2)));
    }
    #[system]
    fn read(mut pings: EventReader<Ping>, mut log: ResMut<Log>) {
        let first: Option<&Ping> = pings.read().next();
        is::<(usize, bool)>((pings.len(), pings.is_empty()), (1, false));
        let () = pings.clear();
        log.add(format!("{} {}", first.unwrap().0, pings.read().count()));
    }
    let mut world = logging_world();
    Schedule::builder().with::<(write, read)>().build(&mut world)?.run(&mut world, SECOND)?;
    assert_eq!(logged(&mut world), "1 0");
    Ok(())
}

#[test]
fn a_mediator_is_a_queue_of_its_own() {
    let (mut mediator, mut world, (sender, heard)) = (Mediator::new(), logging_world(), mpsc::channel());
    let id: SubscriptionId = mediator.subscribe::<Ping>(move |ping: &Ping| sender.send(ping.0).unwrap());
    let ((), (), ()) = (mediator.queue(Ping(1)), mediator.clone().queue(Ping(2)), mediator.trigger(Ping(3)));
    let () = mediator.tick_for(Duration::ZERO);
    is::<(usize, bool)>((mediator.len(), mediator.is_empty()), (1, false));
    let () = mediator.tick();
    is::<Outcome>(mediator.unsubscribe(id), Ok(()));

    world.on(|ping: &Ping, _, commands| note(commands, ping.0));
    mediator.queue(Ping(4));
    let () = mediator.tick_into(&mut world);
    gives(heard.try_iter(), &[3, 1, 2]);
    assert_eq!(logged(&mut world), "4");
}
