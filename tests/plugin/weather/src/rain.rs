//! What an engine exports: a stage, a parameter whose insides are private, and a trait that it queries by.

use ecs_core::prelude::*;

#[derive(Stage)]
#[stage(after = First, before = Update, rate = 4)]
pub struct Shower;

#[derive(Resource, Default)]
#[resource(default)]
struct Rainfall(u32);

#[derive(SystemParam)]
pub struct Gauge<'w> {
    rainfall: Res<'w, Rainfall>,
}

impl Gauge<'_> {
    pub fn read(&self) -> u32 {
        self.rainfall.0
    }
}

pub trait Soak {
    fn soak(&mut self);
    fn water(&self) -> u32;
}

#[derive(Component)]
#[component(implements(Soak))]
pub struct Puddle(pub u32);

impl Soak for Puddle {
    fn soak(&mut self) {
        self.0 += 1;
    }

    fn water(&self) -> u32 {
        self.0
    }
}

#[system(stage = Shower)]
fn fall(mut rainfall: ResMut<Rainfall>) {
    rainfall.0 += 1;
}

#[system(stage = Shower)]
fn soak(mut things: EachMut<dyn Soak>) {
    things.iter_mut().for_each(Soak::soak);
}
