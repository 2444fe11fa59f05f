//! A link type that changes behind a shared reference can make the loops that `acyclic` refuses.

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
