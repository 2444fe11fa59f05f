//! A link type that changes behind a shared reference can make the loops that `acyclic` refuses.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use ecs_core::prelude::*;

struct Fickle(Mutex<Option<Entity>>);

impl EntityLinks for Fickle {
    const SINGLE: bool = true;

    fn for_each_link(&self, visit: &mut dyn FnMut(Entity)) {
        self.0.lock().unwrap().for_each_link(visit);
    }

    fn update_links(&mut self, update: &mut dyn FnMut(Entity) -> Option<Entity>) -> bool {
        self.0.get_mut().unwrap().update_links(update)
    }
}

#[derive(Component)]
struct Under(#[entity_link(acyclic)] Fickle);

#[derive(Component)]
struct Visits(u32);

#[derive(Component)]
struct Absent;

#[derive(Event)]
#[event(bubbles = Under)]
struct Ping;

#[system(manual, down = Under)]
fn one_hop(own: &mut Visits, parent: Option<Via<Under, &mut Visits>>) {
    assert!(parent.is_none_or(|parent| !std::ptr::eq(*parent, own)));
    own.0 += 1;
}

#[system(manual, up = Under)]
fn climbing(own: &mut Visits, above: Option<Nearest<Under, &Visits>>, never: Option<Nearest<Under, &Absent>>) {
    assert!(never.is_none() && above.is_none_or(|above| !std::ptr::eq(*above, own)));
    own.0 += 1;
}

#[test]
fn no_entity_is_lent_twice_and_every_walk_ends() {
    let mut world = World::new();
    let all = [(); 3].map(|()| world.spawn((Visits(0), Under(Fickle(Mutex::new(None))))));
    for (from, to) in [(0, 0), (1, 2), (2, 1)] {
        *world.get::<Under>(all[from]).unwrap().0.0.lock().unwrap() = Some(all[to]);
    }
    world.run_system::<one_hop>().unwrap();
    world.run_system::<climbing>().unwrap();
    world.trigger_on(all[1], Ping).unwrap();
    assert!(world.query::<&Visits>().iter().all(|visits| visits.0 == 2));
}

#[test]
fn a_panic_while_a_loop_is_ordered_leaves_no_row_for_the_next_run() {
    #[system(manual, down = Under)]
    fn walk(own: &mut Visits, mut others: Query<EvenDisabled<&mut Visits>, Disabled<Visits>>) {
        assert!(others.iter_mut().all(|other| !std::ptr::eq(other, own)));
        own.0 += 1;
    }
    let mut world = World::new();
    let parent = world.spawn(Visits(0));
    let child = world.spawn((Visits(0), Under(Fickle(Mutex::new(Some(parent))))));
    let link = &world.get::<Under>(child).unwrap().0.0;
    catch_unwind(|| {
        let _held = link.lock();
        panic!("poisons the lock, so that reading the link panics");
    })
    .unwrap_err();
    catch_unwind(AssertUnwindSafe(|| world.run_system::<walk>())).unwrap_err();

    world.get::<Under>(child).unwrap().0.0.clear_poison();
    world.disable::<Visits>(parent).unwrap();
    world.run_system::<walk>().unwrap();
    let visits = world.query::<EvenDisabled<&Visits>>();
    assert_eq!([parent, child].map(|entity| visits.get(entity).unwrap().0), [0, 1]);
}

#[test]
fn a_link_that_claims_to_be_acyclic_is_not_climbed_while_it_can_be_written() {
    use ecs_core::__private as private;

    struct Loose(Option<Entity>);
    impl private::Identified for Loose {
        type Rules = private::NoRules;
        type Hash = private::Generic;
        const TYPE_KEY: private::Key = private::Key::new(77, "Loose");
    }
    impl Bundle for Loose {
        type Parts = private::Single;
    }
    impl private::LinkFields<ecs_core::ComponentInfo> for Loose {
        const LINKS: &'static [private::LinkField] = &[private::LinkField {
            name: "0",
            on_dead: None,
            single: true,
            keyed: false,
            acyclic: true,
            exclusive: false,
        }];
        fn visit_field(&self, _: u16, visit: &mut impl FnMut(Entity)) {
            self.0.into_iter().for_each(visit);
        }
    }
    impl Component for Loose {}
    impl Mutable for Loose {}
    impl ecs_core::SingleLink for Loose {
        type Holder = Loose;
    }

    let mut world = World::new();
    let refusal = catch_unwind(AssertUnwindSafe(|| _ = world.query_mut::<(&mut Loose, Nearest<Loose, &Visits>)>()));
    assert!(refusal.unwrap_err().downcast::<String>().unwrap().contains("is not `immutable`"));
}
