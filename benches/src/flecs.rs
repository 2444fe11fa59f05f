//! What the flecs entrants of several rows share.

use std::cell::Cell;
use std::rc::Rc;

pub use flecs_ecs::core::flecs::{CanToggle, DontFragment, Exclusive, OnAdd, OnSet};
pub use flecs_ecs::core::{
    Builder as _, EntityViewGet as _, ParSystemAPI as _, QueryAPI as _, QueryBuilderImpl as _, SystemAPI as _,
    TermBuilderImpl as _,
};
use flecs_ecs::core::{ComponentId, ComponentOrPairId, Query, QueryTuple};
pub use flecs_ecs::core::{Entity, World};

use crate::data::{Position, checksum, mover};

/// A world and a cached query. The query comes first, since flecs panics if it outlives the world.
pub struct Queried<Q: QueryTuple> {
    pub query: Query<Q>,
    pub world: World,
}

impl<Q: QueryTuple> Queried<Q> {
    pub fn new(world: World) -> Self {
        let query = world.query::<Q>().set_cached().build();
        Self { query, world }
    }
}

/// A world that has met these components already, as a sparsey world has.
macro_rules! world {
    ($($Component:ty),*) => {{
        let world = $crate::flecs::World::new();
        $(world.component::<$Component>();)*
        world
    }};
}
pub(crate) use world;

pub fn spawn_movers(world: &World, count: usize) -> Vec<Entity> {
    let (positions, velocities): (Vec<_>, Vec<_>) = (0..count).map(mover).unzip();
    world.entity_bulk(count as u32).set(&positions).set(&velocities).build()
}

pub fn movers(count: usize) -> (World, Vec<Entity>) {
    let world = World::new();
    let ids = spawn_movers(&world, count);
    (world, ids)
}

/// Every `T`, prefabs aside.
pub fn all<T: ComponentId + ComponentOrPairId<CastType = T> + Copy>(world: &World) -> Vec<T> {
    let mut values = Vec::new();
    world.each::<&T>(|value| values.push(*value));
    values
}

pub fn positions(world: &mut World) -> u64 {
    checksum(all::<Position>(world).into_iter().flat_map(|position| position.0))
}

/// A sum that the closures of systems and observers share. A clone is another handle to it.
#[derive(Clone, Default)]
pub struct SharedTotal(Rc<Cell<u64>>);

impl SharedTotal {
    pub fn add(&self, amount: u64) {
        self.0.set(self.0.get() + amount);
    }

    pub fn get(&self) -> u64 {
        self.0.get()
    }
}

/// A system that matches no entity, and calls `body` once each time it runs.
pub fn task(world: &World, mut body: impl FnMut(&World) + 'static) -> Entity {
    let system = world.system::<()>().run(move |mut run| {
        while run.next() {
            body(&run.world());
        }
    });
    **system
}
