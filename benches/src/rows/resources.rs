//! The resources that the `daily` and `feature` rows share, for both ecs-core and bevy_ecs.

use crate::data::shuffled;

/// What the systems have added up, which shows in the checksum that they did their work.
#[derive(ecs_core::Resource, bevy_ecs::resource::Resource)]
pub struct Total(pub u64);

pub fn our_total(world: &mut ecs_core::World) -> u64 {
    world.resource::<Total>().unwrap().0
}

pub fn bevy_total(world: &mut bevy_ecs::world::World) -> u64 {
    world.resource::<Total>().0
}

/// Ids in a random order, which take turns to be picked. The order is the same for every library.
#[derive(ecs_core::Resource, bevy_ecs::resource::Resource)]
pub struct Roster<Id: Send + Sync + 'static> {
    #[entity_link(skip)]
    ids: Vec<Id>,
    next: usize,
}

impl<Id: Send + Sync + 'static> Roster<Id> {
    pub fn new(ids: impl IntoIterator<Item = Id>) -> Self {
        Self { ids: shuffled(ids.into_iter().collect()), next: 0 }
    }

    /// The next `count` ids. It starts again when fewer are left.
    pub fn pick(&mut self, count: usize) -> &mut [Id] {
        if self.next + count > self.ids.len() {
            self.next = 0;
        }
        let start = self.next;
        self.next += count;
        &mut self.ids[start..self.next]
    }

    pub fn pick_one_percent(&mut self) -> &mut [Id] {
        self.pick(self.ids.len() / 100)
    }
}
