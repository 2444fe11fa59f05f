//! `#[behaviour]` and `#[handler]`.

use crate::*;

#[derive(Component)]
#[required(Position = default)]
struct Lift(i32);

#[behaviour(after = Census, rate = 1, filter = Without<Frozen>, manual)]
impl Lift {
    fn on_added(&mut self, position: &Position, mut log: ResMut<Log>) {
        log.add(format!("added@{}", position.y));
    }

    fn on_update(&self, position: &mut Position, health: Option<&Health>, time: Res<Time>) {
        position.y += self.0 * time.delta_secs() as i32 + health.map_or(0, |health| health.0);
    }

    fn on_removed(&mut self, _: Entity, mut log: ResMut<Log>) {
        log.add("removed");
    }

    #[action]
    fn nudge(&mut self, position: &mut Position, #[arg] by: i32) -> i32 {
        position.y += by;
        position.y
    }
}

#[derive(Resource, Default)]
struct Census(Vec<String>);

#[handler(listens(Health, Frozen), stage = First, before = Lift)]
impl Census {
    fn register(&mut self, event: &OnAnyAdd) {
        self.0.push(format!("+{}", event.component.name()));
    }

    fn unregister(&mut self, event: &OnAnyRemove) {
        self.0.push(format!("-{}", event.component.name()));
    }

    fn tick(&mut self, time: Res<Time>) {
        self.0.push(format!("tick{}", time.frame()));
    }

    #[observer]
    fn hear(&mut self, ping: &Ping) {
        self.0.push(format!("ping{}", ping.0));
    }
}

#[derive(Resource)]
struct Everything;

#[handler(listens(all))]
impl Everything {
    fn register(&self, event: &OnAnyAdd, mut log: ResMut<Log>) {
        log.add(event.component.name());
    }
}

#[derive(Resource)]
struct Nothing;

#[handler(listens())]
impl Nothing {
    fn tick(&self, mut log: ResMut<Log>) {
        log.add("tick");
    }
}

#[test]
fn a_behaviour_has_hooks_an_update_and_actions() -> Outcome {
    let mut world = logging_world();
    let lift = world.spawn(Lift(2));
    Schedule::builder().with::<Lift>().build(&mut world)?.run(&mut world, SECOND)?;
    is::<Outcome<i32>>(Lift::nudge_on(&mut world, lift, 5), Ok(7));
    world.despawn(lift)?;
    assert_eq!(logged(&mut world), "added@0 removed");
    Ok(())
}

#[test]
fn a_handler_hears_of_what_it_listens_to() -> Outcome {
    let mut world = logging_world();
    world.insert_resource(Census::default());
    world.insert_resource(Everything);
    world.insert_resource(Nothing);
    let entity = world.spawn(Health(1));
    let mut schedule = Schedule::builder().with::<(Census, Everything, Nothing)>().build(&mut world)?;
    world.exchange::<Health>(entity, Position::default())?;
    world.send(Ping(1));
    schedule.run(&mut world, SECOND)?;
    assert_eq!(world.resource::<Census>().unwrap().0, ["+Health", "-Health", "ping1", "tick1"]);
    assert_eq!(logged(&mut world), "Health Position tick");
    Ok(())
}
