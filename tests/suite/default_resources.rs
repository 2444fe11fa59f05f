//! `#[resource(default)]`.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[resource(default)]
struct Kills(u32);

#[system(manual)]
fn kill(mut kills: ResMut<Kills>) {
    kills.0 += 1;
}

fn kills(world: &World) -> Option<u32> {
    world.resource::<Kills>().map(|kills| kills.0)
}

#[test]
fn it_is_inserted_at_the_start_of_each_frame_that_lacks_it() {
    #[system(manual, stage = First)]
    fn peek(kills: Option<Res<Kills>>, mut log: ResMut<Log>) {
        log.add(kills.unwrap().0);
    }
    let mut world = logging_world();
    let mut game = schedule::<(peek, kill)>(&mut world);
    assert_eq!(kills(&world), None);
    for _ in 0..2 {
        (0..2).for_each(|_| game.run(&mut world, FRAME).unwrap());
        assert_eq!((world.remove_resource(), &*take_log(&mut world)), (Some(Kills(2)), "0 1"));
    }
}

#[test]
fn a_load_or_a_restore_inserts_nothing_and_the_next_frame_does() {
    let (mut world, mut old_save) = (World::new(), Vec::new());
    world.save(&mut old_save, Format::Json).unwrap();
    let (snapshot, sum) = (world.snapshot().unwrap(), world.checksum());
    let mut game = schedule::<kill>(&mut world);
    for loads in [true, false] {
        game.run(&mut world, FRAME).unwrap();
        assert_eq!(kills(&world), Some(1));
        if loads { world.load(&old_save[..], Format::Json) } else { world.restore(&snapshot) }.unwrap();
        assert_eq!((kills(&world), world.checksum()), (None, sum.clone()));
    }
}

#[test]
fn an_option_asks_for_none() {
    #[system(manual)]
    fn maybe(_: Option<ResMut<Kills>>) {}
    #[system(manual)]
    fn maybe_in_a_set(_: ParamSet<(Option<Res<Kills>>, Query<&A>)>) {}
    let mut world = logging_world();
    log_of_frame::<(maybe, maybe_in_a_set)>(&mut world);
    world.run_system::<maybe>().unwrap();
    assert_eq!(kills(&world), None);
}

#[test]
fn every_kind_of_function_gets_it() {
    #[derive(Component)]
    struct Victim;
    #[behaviour(manual)]
    impl Victim {
        fn on_added(&self, _: Res<Kills>) {}
    }
    #[derive(Component)]
    struct Sword;
    #[behaviour(manual)]
    impl Sword {
        #[action]
        fn swing(&self, _: Res<Kills>) {}
    }
    #[observer(manual)]
    fn on_a(_: &OnAdd<A>, _: Res<Kills>) {}
    #[system(manual)]
    fn in_a_set(_: ParamSet<(Res<Kills>, ResMut<Kills>)>) {}
    #[system(manual, run_if = has_killed)]
    fn gloat() {}
    fn has_killed(kills: Res<Kills>) -> bool {
        kills.0 > 0
    }

    let ways: [fn(&mut World); 5] = [
        |world| world.run_system::<in_a_set>().unwrap(),
        |world| _ = log_of_frame::<gloat>(world),
        |world| _ = world.spawn(A(0)),
        |world| _ = world.spawn(Victim),
        |world| {
            let sword = world.spawn(Sword);
            Sword::swing_on(world, sword).unwrap();
        },
    ];
    for (index, way) in ways.into_iter().enumerate() {
        let mut world = logging_world();
        world.observe::<on_a>();
        assert_eq!(kills(&world), None);
        way(&mut world);
        assert_eq!((kills(&world), world.update()), (Some(0), Ok(())), "{index}");
    }
}

#[test]
fn a_handler_and_a_generic_resource_can_have_it() {
    #[derive(Resource, Default)]
    #[resource(default)]
    struct Census(u32);
    #[handler(listens(A), manual)]
    impl Census {
        fn register(&mut self, _: &OnAnyAdd) {
            self.0 += 1;
        }
    }
    #[derive(Resource, Default)]
    #[resource(default)]
    struct Best<T>(T);
    #[system(manual)]
    fn rank(_: Res<Best<u8>>) {}

    let mut world = logging_world();
    world.spawn(A(0));
    log_of_frame::<(Census, rank)>(&mut world);
    assert_eq!((world.resource::<Census>().unwrap().0, world.resource::<Best<u8>>().unwrap().0), (1, 0));
}
