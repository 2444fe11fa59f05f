use super::*;

#[system(manual, down = ChildOf)]
fn place(placed: &mut B, offset: &A, parent: Option<Via<ChildOf, &B>>) {
    placed.0 = parent.map_or(0, |parent| parent.0) + offset.0;
}

#[system(manual, up = ChildOf)]
fn weigh(weight: &mut A, mut parent: Via<ChildOf, &mut A>) {
    parent.0 += weight.0;
}

#[system(manual, down = ChildOf)]
fn list_down(a: &A, mut log: ResMut<Log>) {
    log.add(a.0);
}

#[system(manual, up = ChildOf)]
fn list_up(a: &A, mut log: ResMut<Log>) {
    log.add(a.0);
}

#[test]
fn one_run_goes_the_whole_way_down_or_up_a_deep_chain() {
    for children_first in [false, true] {
        let mut world = World::new();
        let all = chain(&mut world, DEEP, children_first);
        world.run_system::<place>().unwrap();
        assert!(all.iter().zip(1..).all(|(&entity, depth)| world.get(entity) == Some(&B(depth))));
        world.run_system::<weigh>().unwrap();
        assert_eq!(world.get(all[0]), Some(&A(DEEP as i32)));
    }
}

#[test]
fn the_order_is_the_querys_with_ancestors_moved_ahead() {
    let mut world = logging_world();
    let (root, gap) = (world.spawn(A(0)), world.spawn(()));
    let [one, _, three, _] = [1, 2, 3, 4].map(|number| world.spawn((A(number), ChildOf(root))));
    assert_eq!(log_of_frame::<(list_down, list_up)>(&mut world), "0 1 2 3 4 4 3 2 1 0");

    // The order passes through an entity that the system does not visit, and through a disabled link.
    world.insert(gap, ChildOf(three)).unwrap();
    world.insert(one, ChildOf(gap)).unwrap();
    world.disable::<ChildOf>(one).unwrap();
    assert_eq!(log_of_frame::<(list_down, list_up)>(&mut world), "0 3 1 2 4 4 2 1 3 0");
    world.disable::<A>(three).unwrap();
    world.disable_entity(root).unwrap();
    assert_eq!(log_of_frame::<(list_down, list_up)>(&mut world), "1 2 4 4 2 1");
}

#[test]
fn it_holds_over_more_runs_than_a_byte_can_count() {
    let mut world = World::new();
    let (all, mut game) = (chain(&mut world, 3, true), schedule::<place>(&mut world));
    for offset in 0..600 {
        world.get_mut::<A>(all[0]).unwrap().0 = offset;
        game.run(&mut world, FRAME).unwrap();
        assert_eq!(world.get(all[2]), Some(&B(offset + 2)));
    }
}

#[test]
fn a_change_in_this_run_is_seen_further_down() {
    #[system(manual, down = ChildOf)]
    fn spread(mut own: Mut<Health>, parent: Via<ChildOf, &Health, Changed<Health>>, mut log: ResMut<Log>) {
        own.0 = parent.0;
        log.add(own.0);
    }
    let mut world = logging_world();
    let (all, mut game) = (chain(&mut world, 4, true), schedule::<spread>(&mut world));
    all.iter().for_each(|&entity| world.insert(entity, Health(0)).unwrap());
    game.run(&mut world, FRAME).unwrap();
    world.get_mut::<Health>(all[1]).unwrap().0 = 7;
    game.run(&mut world, FRAME).unwrap();
    assert_eq!(take_log(&mut world), "0 0 0 7 7");
}

#[test]
fn a_behaviour_can_go_down_a_named_link() {
    #[derive(Component)]
    struct Bone {
        #[entity_link(acyclic, name = JoinedTo)]
        joint: Option<Entity>,
        #[entity_link]
        _twin: Option<Entity>,
    }
    #[derive(Component)]
    struct Depth(i32);
    #[behaviour(manual, down = JoinedTo)]
    impl Depth {
        fn on_update(&mut self, parent: Option<Via<JoinedTo, &Depth>>) {
            self.0 = parent.map_or(0, |parent| parent.0 + 1);
        }
    }
    let mut world = World::new();
    let [hand, arm, spine] = [(); 3].map(|()| world.spawn((Depth(9), Bone { joint: None, _twin: None })));
    world.insert(hand, Bone { joint: Some(arm), _twin: None }).unwrap();
    world.insert(arm, Bone { joint: Some(spine), _twin: Some(hand) }).unwrap();
    schedule::<Depth>(&mut world).run(&mut world, FRAME).unwrap();
    assert_eq!([hand, arm, spine].map(|bone| world.get::<Depth>(bone).unwrap().0), [2, 1, 0]);
}
