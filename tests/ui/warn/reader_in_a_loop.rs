use ecs_core::prelude::*;

#[derive(Component)]
struct Health(i32);

#[derive(Event)]
struct Blast;

#[system]
fn hurt(_health: &mut Health, _blasts: EventReader<Blast>) {}

#[system]
fn hurt_any<T: Component>(_own: &T, _blasts: EventReader<Blast>) {}

#[derive(SystemParam)]
struct Senses<'w>(EventReader<'w, Blast>);

#[behaviour]
impl Health {
    fn on_update(&mut self, _senses: Senses) {}
}

#[system]
#[allow(deprecated)]
fn hurt_the_one_player(_health: &mut Health, _blasts: EventReader<Blast>) {}

#[system]
fn count(_world: &World, _senses: Senses, _blasts: EventReader<Blast>) {}

#[system]
fn hurt_all(_health: &mut Health, _blasts: Inbox<Blast>) {}

fn main() {}
