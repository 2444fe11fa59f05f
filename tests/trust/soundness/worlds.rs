//! State that was made for one world, or for its earlier contents, meeting other tables.

use std::cell::RefCell;
use std::rc::Rc;

use super::*;

/// Its first table has texts.
fn wordy() -> World {
    let mut world = World::new();
    world.spawn(text("wordy"));
    world.spawn(Number(1));
    world
}

/// As many tables, in the other order.
fn numeric() -> World {
    let mut world = World::new();
    world.spawn_batch([Number(2); 9]);
    world.spawn(text("numeric"));
    world
}

#[system(manual)]
fn shout(text: &mut Text) {
    text.0.push('!');
}

#[test]
fn a_schedule_follows_a_restore_to_as_many_other_tables() {
    let mut world = wordy();
    let mut schedule = Schedule::builder().with::<shout>().build(&mut world).unwrap();
    schedule.run(&mut world, FRAME).unwrap();
    world.restore(&numeric().snapshot().unwrap()).unwrap();
    schedule.run(&mut world, FRAME).unwrap();
    assert_eq!(texts(&world), ["numeric!"]);
}

#[test]
fn a_remembered_insert_follows_a_restore_to_as_many_other_tables() {
    let insert = |world: &mut World| {
        let first = world.query::<Entity>().iter().next().unwrap();
        world.insert(first, text("new")).unwrap();
    };
    let mut world = wordy();
    insert(&mut world);
    world.restore(&numeric().snapshot().unwrap()).unwrap();
    insert(&mut world);
    assert_eq!(texts(&world), ["numeric", "new"]);
}

#[test]
fn a_restore_in_the_middle_of_a_frame_is_seen_by_the_next_system() {
    #[system(manual, after = shout)]
    fn rewind(world: &mut World) {
        world.restore(&numeric().snapshot().unwrap()).unwrap();
    }
    #[system(manual, after = rewind)]
    fn ask(mut all: ParamSet<(Query<&mut Text>,)>) {
        all.p0().for_each(|text| text.0.push('?'));
    }
    let mut world = wordy();
    let mut schedule = Schedule::builder().with::<(shout, rewind, ask)>().build(&mut world).unwrap();
    schedule.run(&mut world, FRAME).unwrap();
    assert_eq!(texts(&world), ["numeric?"]);
}

#[test]
fn a_command_that_restores_leaves_no_spawn_to_a_living_id() {
    #[system(manual)]
    fn rewind(mut commands: Commands) {
        commands.queue(|world| world.restore(&numeric().snapshot().unwrap()).unwrap());
        commands.spawn(text("late"));
    }
    let mut world = wordy();
    world.run_system::<rewind>().unwrap();
    assert_eq!((world.len(), texts(&world)), (10, vec!["numeric"]));
}

#[test]
fn a_system_that_swaps_the_world_leaves_no_state_in_the_new_one() {
    #[system(manual)]
    fn swap(mut commands: Commands, mut all: Query<&mut Text>) {
        all.for_each(|text| text.0.push('!'));
        if all.single().is_ok_and(|text| text.0 == "wordy!") {
            commands.queue(|world| *world = numeric());
        }
    }
    let mut world = wordy();
    world.run_system::<swap>().unwrap();
    world.run_system::<swap>().unwrap();
    assert_eq!(texts(&world), ["numeric!"]);
}

#[test]
fn a_plugin_that_swaps_the_world_builds_for_the_new_one() {
    struct Swap;
    impl Plugin for Swap {
        fn build(&self, builder: ScheduleBuilder, world: &mut World) -> ScheduleBuilder {
            *world = numeric();
            builder
        }
    }
    let mut world = wordy();
    let mut schedule = Schedule::builder().with::<shout>().plugin(Swap).build(&mut world).unwrap();
    schedule.run(&mut world, FRAME).unwrap();
    assert_eq!(texts(&world), ["numeric!"]);
}

#[test]
fn a_scope_that_swaps_the_world_keeps_its_resource() {
    let mut world = wordy();
    world.insert_resource(Holder(text("lent")));
    let swap = |world: &mut World, held: &mut Holder<Text>| {
        *world = numeric();
        held.0.0.push('!');
    };
    world.resource_scope(swap).unwrap();
    assert_eq!(world.resource(), Some(&Holder(text("lent!"))));
}

#[test]
fn a_removal_gives_its_value_though_an_observer_swaps_the_world() {
    let mut world = wordy();
    world.on(|_: &OnRemove<Text>, _: &World, commands: &mut Commands| commands.queue(|world| *world = numeric()));
    let entity = world.spawn(text("gone"));
    assert_eq!(world.remove(entity), Ok(text("gone")));
    assert_eq!(texts(&world), ["numeric"]);
}

#[test]
fn a_batch_goes_on_in_the_world_that_an_observer_swaps_in() {
    let mut world = wordy();
    world.on(|_: &OnAdd<Text>, _: &World, commands: &mut Commands| commands.queue(|world| *world = numeric()));
    world.spawn_batch([text("lost"), text("second")]);
    assert_eq!(texts(&world), ["numeric", "second"]);
}

#[test]
fn a_system_that_runs_itself_gets_another_local() {
    #[system(manual)]
    fn again(mut depth: Local<Vec<u8>>, mut commands: Commands) {
        depth.push(0);
        commands.spawn(Text(depth.len().to_string()));
        commands.queue(|world| {
            if world.len() < 3 {
                world.run_system::<again>().unwrap();
            }
        });
    }
    let mut world = World::new();
    world.run_system::<again>().unwrap();
    assert_eq!(texts(&world), ["1"; 3]);
}

#[test]
fn a_schedule_inside_a_frame_may_move_the_columns() {
    #[system(manual)]
    fn grow(mut commands: Commands) {
        commands.spawn_batch((0..99).map(|_| text("")));
    }
    #[system(manual, before = shout)]
    fn nest(world: &mut World) -> Result<(), Error> {
        Schedule::builder().with::<grow>().build(world)?.run(world, FRAME)
    }
    let mut world = wordy();
    Schedule::builder().with::<(nest, shout)>().build(&mut world).unwrap().run(&mut world, FRAME).unwrap();
    assert_eq!(texts(&world).iter().filter(|text| text.ends_with('!')).count(), 100);
}

#[test]
fn a_template_is_planned_anew_for_each_world() {
    let template = Template::new().with(text("copy"));
    template.spawn(&mut wordy()).unwrap();
    let mut world = numeric();
    template.spawn_batch(&mut world, 2).unwrap();
    assert_eq!(texts(&world), ["numeric", "copy", "copy"]);
}

#[test]
fn a_forged_id_finds_no_row() {
    #[system(manual)]
    fn forge(mut commands: Commands, all: Query<Entity>) {
        let slots = [0, 1, 2, commands.spawn(Number(0)).slot().into(), u32::MAX.into()];
        let generations = [0, 1, 2, 0xfff, 0x1000, 0x1001, 0xffff_f000, 0xffff_ffff];
        let forged = slots.into_iter().flat_map(|slot: u64| generations.map(|generation| slot << 32 | generation));
        let found: Vec<_> = forged.filter_map(Entity::from_bits).filter(|&entity| all.contains(entity)).collect();
        assert_eq!(found, all.iter().collect::<Vec<_>>());
    }
    let mut world = wordy();
    let freed = [text(""), text("")].map(|text| world.spawn(text));
    freed.into_iter().for_each(|entity| world.despawn(entity).unwrap());
    world.run_system::<forge>().unwrap();
}

#[test]
fn a_non_send_value_does_not_reach_a_system_that_is_run_by_itself() {
    #[system(manual)]
    fn touch(_: NonSendMut<Rc<RefCell<u8>>>) {}
    #[system(manual)]
    fn nest(world: &mut World) -> Result<(), Error> {
        world.run_system::<touch>()
    }
    let mut world = World::new();
    let builder = Schedule::builder().with::<nest>().insert_non_send(Rc::new(RefCell::new(0_u8)));
    assert_refused(builder.build(&mut world).unwrap().run(&mut world, FRAME), "insert_non_send");
}
