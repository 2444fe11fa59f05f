use super::*;

#[system(manual)]
fn fire(damage: &A, mut victim: Via<AimsAt, &mut Health, Without<Marker>>) {
    victim.0 -= damage.0;
}

fn seen(world: &World) -> Vec<i32> {
    world.query::<Via<AimsAt, &Health>>().iter().map(|health| health.0).collect()
}

#[test]
fn an_entity_is_skipped_unless_its_link_leads_to_a_match() {
    let mut world = World::new();
    let targets = [
        world.spawn(Health(1)),
        world.spawn(()),
        world.spawn(Health(3)),
        world.spawn(Health(4)),
        world.spawn(Health(5)),
    ];
    let turrets = targets.map(|target| world.spawn(aiming_at(target)));
    let idle = world.spawn(Turret { target: None, mount: Some(targets[0]) });
    world.disable::<Health>(targets[2]).unwrap();
    world.disable_entity(targets[3]).unwrap();
    world.disable::<Turret>(turrets[4]).unwrap();

    let query = world.query::<Via<AimsAt, &Health>>();
    assert_eq!((seen(&world), query.count(), query.is_empty(), query.single().unwrap().0), (vec![1], 1, false, 1));
    assert_eq!(turrets.map(|turret| query.contains(turret)), [true, false, false, false, false]);
    assert!(matches!(query.get(idle), Err(Error::QueryMismatch { .. })));
    assert_eq!(query.iter().size_hint().0, 0);
    assert_eq!(world.query::<Via<MountedOn, &Health>>().get(idle).unwrap().0, 1);

    let optional = world.query::<(Has<Turret>, Option<Via<AimsAt, EvenDisabled<&Health>>>)>();
    let found: Vec<_> =
        optional.iter().filter(|(has, _)| *has).map(|(_, health)| health.map(|health| health.0)).collect();
    assert_eq!(found, [Some(1), None, Some(3), Some(4), None, None]);
}

#[test]
fn two_sources_write_one_target_in_turn_and_that_counts_as_its_change() {
    let mut world = World::new();
    let (alien, shielded, bystander) =
        (world.spawn(Health(10)), world.spawn((Health(10), Marker)), world.spawn(Health(10)));
    world.spawn_batch([(A(4), aiming_at(alien)), (A(6), aiming_at(alien)), (A(9), aiming_at(shielded))]);
    let deaths = Recorder::new(&mut world, |event: &OnEnter<Dying>, _| event.entity);
    world.update().unwrap();
    world.run_system::<fire>().unwrap();
    assert_eq!([alien, shielded, bystander].map(|entity| world.get::<Health>(entity).unwrap().0), [0, 10, 10]);
    assert_eq!(world.query::<Entity>().filtered::<Changed<Health>>().iter().collect::<Vec<_>>(), [alien]);
    assert_eq!(deaths.take(), [alien]);
}

#[test]
fn a_link_to_oneself_gives_ones_own_data() {
    let mut world = World::new();
    let lonely = world.spawn((A(3), Health(10)));
    world.insert(lonely, aiming_at(lonely)).unwrap();
    world.run_system::<fire>().unwrap();
    assert_eq!(seen(&world), [7]);
}

#[test]
fn a_pending_target_does_not_match_until_it_is_spawned() {
    #[system(manual)]
    fn summon(turret: &mut Turret, mut commands: Commands) {
        turret.target.get_or_insert_with(|| commands.spawn(Health(8)));
    }
    #[system(manual)]
    fn look(_: &Turret, target: Option<Via<AimsAt, &Health>>, mut log: ResMut<Log>) {
        log.add(format!("{:?}", target.map(|health| health.0)));
    }
    let mut world = logging_world();
    world.spawn(Turret { target: None, mount: None });
    assert_eq!([(); 2].map(|()| log_of_frame::<(summon, look)>(&mut world)), ["None", "Some(8)"]);
}

#[test]
fn a_link_is_read_just_before_its_entity_is_visited() {
    #[system(manual)]
    fn swing(turret: &mut Turret, target: Via<AimsAt, &Health>, mut log: ResMut<Log>) {
        turret.target = turret.mount;
        log.add(target.0);
    }
    #[system(manual)]
    fn order_all(target: Via<AimsAt, (Entity, &Health)>, mut turrets: Query<&mut Turret>, mut log: ResMut<Log>) {
        let (entity, health) = *target;
        turrets.for_each(|turret| turret.target = Some(entity));
        log.add(health.0);
    }
    let mut world = logging_world();
    let [a, b, c] = [1, 2, 3].map(|health| world.spawn(Health(health)));
    world.spawn_batch([Turret { target: Some(a), mount: Some(b) }, Turret { target: Some(b), mount: Some(c) }]);
    assert_eq!(log_of_frame::<swing>(&mut world), "1 2");
    assert_eq!((seen(&world), world.sources_by::<Turret>(a, "target").count()), (vec![2, 3], 0));
    assert_eq!(log_of_frame::<order_all>(&mut world), "2 2");
}

#[test]
fn it_nests_and_takes_any_filter() {
    #[system(manual, parallel)]
    fn copy(b: &mut B, far: Via<MountedOn, (Has<Marker>, JustHurt)>) {
        b.0 += far.1.0 + i32::from(*far.0);
    }
    let mut world = World::new();
    let mut game = schedule::<copy>(&mut world);
    let targets = [world.spawn(Health(-5)), world.spawn(Health(5))];
    let guns = targets.map(|target| {
        let mount = world.spawn((aiming_at(target), Marker));
        world.spawn((B(0), Turret { target: None, mount: Some(mount) }))
    });
    (0..2).for_each(|_| game.run(&mut world, FRAME).unwrap());
    world.get_mut::<Health>(targets[1]).unwrap().0 = -9;
    game.run(&mut world, FRAME).unwrap();
    assert_eq!(guns.map(|gun| world.get::<B>(gun).unwrap().0), [-4, -8]);
}

#[test]
fn it_is_a_field_of_derived_data_and_a_parameter_of_a_behaviour() {
    #[derive(QueryData)]
    struct Shot<'a> {
        damage: &'a A,
        victim: Via<AimsAt, &'a Health>,
    }
    #[derive(Component)]
    #[required(Turret)]
    struct Gunner;
    #[behaviour(manual)]
    impl Gunner {
        #[action]
        fn shoot(&self, mut victim: Via<AimsAt, &mut Health>) {
            victim.0 -= 1;
        }
    }
    let mut world = World::new();
    let alien = world.spawn(Health(10));
    let gunner = world.spawn((Gunner, A(2), aiming_at(alien)));
    Gunner::shoot_on(&mut world, gunner).unwrap();
    assert_eq!(world.query::<Shot>().iter().map(|shot| shot.victim.0 * shot.damage.0).sum::<i32>(), 18);
    world.despawn(alien).unwrap();
    assert_error(Gunner::shoot_on(&mut world, gunner), "does not match");
}

#[test]
fn a_query_that_writes_its_own_entities_may_read_through_their_links() {
    let mut world = World::new();
    let alien = world.spawn(Health(7));
    let turrets: Vec<_> = world.spawn_batch((0..5000).map(|_| (A(0), aiming_at(alien)))).collect();
    world.get_mut::<Turret>(turrets[1]).unwrap().target = None;
    let mut query = world.query_mut::<(&mut A, &mut Turret, Via<AimsAt, &Health>)>();
    query.par_for_each(|(a, _, health)| a.0 += health.0);
    assert!(query.get_many_mut([turrets[0], turrets[1]]).is_err());
    let all: Vec<_> = query.iter_mut().collect();
    for (a, turret, health) in all {
        (a.0, turret.target) = (a.0 + health.0, None);
    }
    assert_eq!((all_a(&world).iter().sum::<i32>(), seen(&world).len()), (4999 * 14, 0));
}

#[test]
fn a_generic_component_can_name_its_link() {
    #[derive(Component)]
    struct Holds<T: Send + Sync + 'static>(#[entity_link(name = Held)] Entity, T);

    let mut world = World::new();
    let [a, b] = [1, 2].map(|health| world.spawn(Health(health)));
    let holder = world.spawn((Holds(a, 0_u8), Holds(b, 'b')));
    let query = world.query::<(Via<Held<u8>, &Health>, Via<Holds<char>, &Health>)>();
    assert_eq!(query.get(holder).map(|(first, second)| (first.0, second.0)), Ok((1, 2)));
}

type JustHurt<'a> = Via<AimsAt, &'a Health, (In<Dying>, Changed<Health>)>;
