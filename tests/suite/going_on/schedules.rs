//! Which schedule gets which clock.

use super::*;

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(tracked)]
struct Wound(u32);

#[system(manual)]
fn notice(wounds: Query<&Wound, Changed<Wound>>, mut log: ResMut<Log>) {
    wounds.iter().for_each(|wound| log.add(format!("wound{}", wound.0)));
}

#[system(manual, stage = Startup)]
fn spawn_pet(mut commands: Commands) {
    commands.spawn(A(0));
}

#[system(manual)]
fn draw_menu() {}

type Game = (spawn_hero, hear, notice);

fn named<S: ecs_core::Systems>(name: &str, world: &mut World) -> Schedule {
    Schedule::builder().name(name).with::<S>().build(world).unwrap()
}

/// A world in which `game` has run 100 frames, and has one event and one change yet to see.
fn played(build: impl FnOnce(&mut World) -> Schedule) -> (World, Schedule) {
    let mut world = logging_world();
    let mut game = build(&mut world);
    let [_, later] = [1, 2].map(|number| world.spawn(Wound(number)));
    world.send(Ping(1));
    run(&mut game, &mut world, 100);
    world.send(Ping(2));
    world.update().unwrap();
    world.insert(later, Wound(3)).unwrap();
    take_log(&mut world);
    (world, game)
}

#[track_caller]
fn assert_goes_on(game: &mut Schedule, world: &mut World) {
    run(game, world, 1);
    assert_eq!((world.query::<&Marker>().count(), frame(world), &*take_log(world)), (1, 101, "2 wound3"));
}

#[test]
fn a_second_game_goes_on_after_a_relaunch() {
    for way in WAYS {
        let (world, _game) = played(|world| {
            let first = schedule::<Game>(world);
            let second = schedule::<Game>(world);
            drop(first);
            second
        });
        let mut world = Kept::of(&world, way).relaunch();
        assert_goes_on(&mut schedule::<Game>(&mut world), &mut world);
    }
}

#[test]
fn a_schedule_that_was_built_and_never_run_takes_nobodys_place() {
    for way in WAYS {
        let mut spare = None;
        let (world, _game) = played(|world| {
            spare = Some(schedule::<Game>(world));
            schedule::<Game>(world)
        });
        let mut world = Kept::of(&world, way).relaunch();
        assert_goes_on(&mut schedule::<Game>(&mut world), &mut world);
    }
}

#[test]
fn a_schedule_that_replaces_another_after_a_load_goes_on() {
    for (way, drops_old) in WAYS.into_iter().flat_map(|way| [(way, true), (way, false)]) {
        let (mut world, mut old) = played(schedule::<Game>);
        let kept = Kept::of(&world, way);
        run(&mut old, &mut world, 5);
        take_log(&mut world);
        kept.put_in(&mut world);
        let mut new = schedule::<Game>(&mut world);
        let _old = (!drops_old).then_some(old);
        assert_goes_on(&mut new, &mut world);
    }
}

#[test]
fn what_waits_for_a_schedule_is_in_the_next_save_too() {
    for (way, is_built) in WAYS.into_iter().flat_map(|way| [(way, true), (way, false)]) {
        let (world, _game) = played(schedule::<Game>);
        let mut between = Kept::of(&world, way).relaunch();
        let _unused = is_built.then(|| schedule::<Game>(&mut between));
        between.update().unwrap();
        let mut world = Kept::of(&between, way).relaunch();
        assert_goes_on(&mut schedule::<Game>(&mut world), &mut world);
    }
}

#[test]
fn unnamed_schedules_are_known_by_their_systems_in_any_order() {
    for way in WAYS {
        let (mut world, _game) = played(schedule::<Game>);
        let mut menu = schedule::<(spawn_pet, draw_menu)>(&mut world);
        run(&mut menu, &mut world, 7);
        let mut world = Kept::of(&world, way).relaunch();
        let mut menu = schedule::<(spawn_pet, draw_menu)>(&mut world);
        run(&mut menu, &mut world, 1);
        assert_eq!((frame(&world), all_a(&world)), (8, vec![0]));
        assert_goes_on(&mut schedule::<(hear, notice, spawn_hero)>(&mut world), &mut world);
    }
}

#[test]
fn twin_schedules_go_by_order_of_building_whichever_runs_first() {
    for way in WAYS {
        let mut world = World::new();
        let mut twins = [(); 2].map(|()| schedule::<idle>(&mut world));
        run(&mut twins[0], &mut world, 10);
        run(&mut twins[1], &mut world, 20);
        let kept = Kept::of(&world, way);
        let mut other = kept.relaunch();
        let others = [(); 2].map(|()| schedule::<idle>(&mut other));
        kept.put_in(&mut world);
        for (mut world, mut twins) in [(world, twins), (other, others)] {
            let frames = [1, 0].map(|index| {
                run(&mut twins[index], &mut world, 1);
                frame(&world)
            });
            assert_eq!(frames, [21, 11]);
        }
    }
}

#[test]
fn a_game_that_has_gained_a_system_or_a_name_goes_on() {
    let builders: [fn(&mut World) -> Schedule; 3] =
        [schedule::<(idle, Game)>, schedule::<(Game, spawn_pet)>, |world| named::<Game>("game", world)];
    for (way, build) in WAYS.into_iter().flat_map(|way| builders.map(|build| (way, build))) {
        let (world, _game) = played(schedule::<Game>);
        let mut world = Kept::of(&world, way).relaunch();
        assert_goes_on(&mut build(&mut world), &mut world);
        assert!(all_a(&world).is_empty());
    }
}

#[test]
fn a_schedule_of_other_systems_goes_by_order_and_leaves_the_clock_for_its_owner() {
    for way in WAYS {
        let (world, _game) = played(schedule::<Game>);
        let mut world = Kept::of(&world, way).relaunch();
        run(&mut schedule::<draw_menu>(&mut world), &mut world, 1);
        assert_eq!(frame(&world), 101);
        assert_goes_on(&mut schedule::<Game>(&mut world), &mut world);
    }
}

#[test]
fn a_new_game_starts_afresh_though_a_stored_clock_is_unclaimed() {
    for way in WAYS {
        let (mut world, _game) = played(schedule::<Game>);
        let mut menu = schedule::<draw_menu>(&mut world);
        run(&mut menu, &mut world, 3);
        let mut world = Kept::of(&world, way).relaunch();
        let mut game = schedule::<Game>(&mut world);
        assert_goes_on(&mut game, &mut world);
        game = schedule::<Game>(&mut world);
        run(&mut game, &mut world, 1);
        assert_eq!((world.query::<&Marker>().count(), frame(&world)), (2, 1));
    }
}

#[test]
fn an_unnamed_schedule_never_takes_over_a_running_one() {
    let (mut world, mut game) = played(schedule::<Game>);
    run(&mut schedule::<Game>(&mut world), &mut world, 1);
    assert_eq!((frame(&world), &*take_log(&mut world)), (1, "wound1 wound3"));
    run(&mut game, &mut world, 1);
    assert_eq!((frame(&world), &*take_log(&mut world)), (101, "2 wound3"));
}

#[test]
fn a_schedule_that_is_newer_than_a_snapshot_starts_again() {
    let (mut world, mut game) = played(schedule::<Game>);
    let snapshot = world.snapshot().unwrap();
    let mut later = schedule::<Game>(&mut world);
    run(&mut later, &mut world, 3);
    world.restore(&snapshot).unwrap();
    run(&mut later, &mut world, 1);
    assert_eq!(frame(&world), 1);
    run(&mut game, &mut world, 1);
    assert_eq!(frame(&world), 101);
}

#[test]
fn a_schedule_that_is_built_under_a_name_takes_it_over() {
    for drops_old in [true, false] {
        let (mut world, old) = played(|world| named::<Game>("game", world));
        let mut old = (!drops_old).then_some(old);
        world.update().unwrap();
        let mut new = named::<(spawn_pet, Game)>("game", &mut world);
        assert_goes_on(&mut new, &mut world);
        run(&mut new, &mut world, 1);
        assert_eq!((all_a(&world), new.name()), (vec![0], Some("game")));
        if let Some(old) = &mut old {
            assert_error(old.run(&mut world, FRAME), "a newer schedule has taken over the name `game`");
            assert_eq!(frame(&world), 102);
        }
    }
}

#[test]
fn a_build_that_fails_takes_nothing_over() {
    let (mut world, mut game) = played(|world| named::<Game>("game", world));
    assert_error(Schedule::builder().name("game").threads(0).build(&mut world), "threads");
    assert_error(Schedule::builder().name(" ").build(&mut world), "cannot be empty");
    assert_goes_on(&mut game, &mut world);
}

#[test]
fn a_startup_system_runs_once_under_a_name_though_it_goes_and_comes_back() {
    for way in WAYS {
        let (mut world, _game) = played(|world| named::<Game>("game", world));
        run(&mut named::<idle>("game", &mut world), &mut world, 1);
        let mut world = Kept::of(&world, way).relaunch();
        run(&mut named::<(spawn_hero, spawn_pet)>("game", &mut world), &mut world, 2);
        assert_eq!((world.query::<&Marker>().count(), all_a(&world), frame(&world)), (1, vec![0], 103));
    }
}

#[test]
fn named_schedules_are_found_in_any_order_and_by_no_other() {
    for way in WAYS {
        let (mut world, _game) = played(|world| named::<Game>("game", world));
        run(&mut named::<idle>("menu", &mut world), &mut world, 7);
        let mut world = Kept::of(&world, way).relaunch();
        let builders: [fn(&mut World) -> Schedule; 3] =
            [schedule::<idle>, |world| named::<idle>("shop", world), |world| named::<idle>("menu", world)];
        let frames = builders.map(|build| {
            run(&mut build(&mut world), &mut world, 1);
            frame(&world)
        });
        assert_eq!(frames, [1, 1, 8]);
        // The first of these never runs, so the second loses nothing.
        let _base = named::<idle>("game", &mut world);
        assert_goes_on(&mut named::<Game>("game", &mut world), &mut world);
    }
}

#[test]
fn a_forgotten_schedule_starts_afresh() {
    for rebuilds in [true, false] {
        let (mut world, mut game) = played(|world| named::<Game>("game", world));
        assert!(world.forget_schedule("game") && !world.forget_schedule("another"));
        if rebuilds {
            game = named::<Game>("game", &mut world);
        }
        run(&mut game, &mut world, 1);
        assert_eq!((world.query::<&Marker>().count(), frame(&world), &*take_log(&mut world)), (2, 1, "wound1 wound3"));
    }
}

#[test]
fn a_forgotten_name_claims_no_unnamed_clock() {
    let (world, _game) = played(schedule::<Game>);
    let mut world = Kept::of(&world, None).relaunch();
    assert_eq!([(); 2].map(|()| world.forget_schedule("game")), [false; 2]);
    run(&mut named::<Game>("game", &mut world), &mut world, 1);
    assert_eq!(frame(&world), 1);
}

#[test]
fn systems_of_one_name_are_told_apart_by_module() {
    macro_rules! modules {
        ($($module:ident)*) => {$(
            mod $module {
                use super::*;

                #[system(manual)]
                pub fn tick(mut pings: EventReader<Ping>, mut log: ResMut<Log>) {
                    pings.read().take(stringify!($module).len()).for_each(|ping| log.add(ping.0));
                }
            }
        )*};
    }
    modules!(a bb);
    for way in WAYS {
        let mut world = logging_world();
        let mut game = named::<(a::tick, bb::tick)>("game", &mut world);
        (1..=4).for_each(|number| world.send(Ping(number)));
        run(&mut game, &mut world, 1);
        let mut world = Kept::of(&world, way).relaunch();
        run(&mut named::<(bb::tick, a::tick)>("game", &mut world), &mut world, 1);
        assert_eq!(take_log(&mut world), "3 4 2");
    }
}

#[test]
fn the_rest_of_a_frame_that_loads_has_the_loaded_marks() {
    #[derive(Resource)]
    #[resource(transient)]
    struct ToLoad(Kept);
    #[system(manual, stage = First)]
    fn load(world: &mut World) {
        world.remove_resource::<ToLoad>().into_iter().for_each(|kept| kept.0.put_in(world));
    }
    for way in WAYS {
        let (mut world, mut game) = played(schedule::<(load, Game)>);
        let kept = Kept::of(&world, way);
        run(&mut game, &mut world, 3);
        take_log(&mut world);
        world.insert_resource(ToLoad(kept));
        run(&mut game, &mut world, 1);
        assert_eq!(take_log(&mut world), "2 wound3");
        run(&mut game, &mut world, 1);
        assert_eq!((frame(&world), &*take_log(&mut world)), (101, ""));
    }
}

#[test]
fn a_system_can_rebuild_its_own_schedule() {
    #[derive(Resource)]
    #[resource(transient)]
    struct Next(std::sync::Mutex<Schedule>);
    #[system(manual, stage = First)]
    fn rebuild(world: &mut World) {
        let next = named::<Game>("game", world);
        world.insert_resource(Next(next.into()));
    }
    let (mut world, _game) = played(|world| named::<Game>("game", world));
    assert_goes_on(&mut named::<(rebuild, Game)>("game", &mut world), &mut world);
    let mut next = world.remove_resource::<Next>().unwrap().0.into_inner().unwrap();
    run(&mut next, &mut world, 1);
    assert_eq!((frame(&world), &*take_log(&mut world)), (102, ""));
}
