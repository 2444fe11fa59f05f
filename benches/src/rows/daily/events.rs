//! One system sends events, and another reads them.

use crate::race::Entrant;

pub const EVENTS: usize = 10_000;

#[derive(ecs_core::Event, bevy_ecs::message::Message)]
#[cfg_attr(feature = "flecs", derive(flecs_ecs::macros::Component))]
struct Hit {
    victim: u32,
    damage: u32,
}

impl Hit {
    fn score(&self) -> u64 {
        u64::from(self.victim + self.damage)
    }
}

fn hits() -> impl Iterator<Item = Hit> {
    (0..EVENTS as u32).map(|victim| Hit { victim, damage: victim % 8 })
}

pub fn entrants() -> Vec<Entrant> {
    vec![
        ours::entrant(),
        bevy::singly(),
        bevy::in_a_batch(),
        #[cfg(feature = "flecs")]
        flecs::entrant(),
    ]
}

mod ours {
    use ecs_core::prelude::*;

    use super::{Entrant, Hit, hits};
    use crate::rows::one_thread;
    use crate::rows::resources::{Total, our_total};

    #[system]
    fn send(mut writer: EventWriter<Hit>) {
        for hit in hits() {
            writer.send(hit);
        }
    }

    #[system(after = send)]
    fn read(mut reader: EventReader<Hit>, mut total: ResMut<Total>) {
        total.0 += reader.read().map(Hit::score).sum::<u64>();
    }

    pub fn entrant() -> Entrant {
        one_thread::ours::<(send, read)>("EventWriter, EventReader", World::new(), our_total)
    }
}

mod bevy {
    use bevy_ecs::message::{MessageRegistry, message_update_system};
    use bevy_ecs::prelude::*;

    use super::{Entrant, Hit, hits};
    use crate::rows::resources::{Total, bevy_total};
    use crate::rows::{filled, one_thread};

    fn send(mut writer: MessageWriter<Hit>) {
        for hit in hits() {
            writer.write(hit);
        }
    }

    fn send_batch(mut writer: MessageWriter<Hit>) {
        writer.write_batch(hits());
    }

    fn read(mut reader: MessageReader<Hit>, mut total: ResMut<Total>) {
        total.0 += reader.read().map(Hit::score).sum::<u64>();
    }

    fn world() -> World {
        filled(MessageRegistry::register_message::<Hit>)
    }

    pub fn singly() -> Entrant {
        one_thread::bevy("write", world(), (message_update_system, send, read).chain(), bevy_total)
    }

    pub fn in_a_batch() -> Entrant {
        one_thread::bevy("write_batch", world(), (message_update_system, send_batch, read).chain(), bevy_total)
    }
}

/// flecs has no readers, so an observer takes each event.
#[cfg(feature = "flecs")]
mod flecs {
    use super::{Entrant, Hit, hits};
    use crate::flecs::*;
    use crate::rows::one_thread;

    pub fn entrant() -> Entrant {
        let world = crate::flecs::world!(Hit);
        let total = SharedTotal::default();
        let observed = total.clone();
        // An event is sent to an entity, and is about one of its ids.
        let mail = *world.entity();
        let inbox = *world.entity().add(mail);
        world.observer::<Hit, ()>().with(mail).each_iter(move |event, _, ()| observed.add(event.param().score()));
        let send = task(&world, move |world| {
            for hit in hits() {
                world.event().add(mail).entity(inbox).emit(&hit);
            }
        });
        one_thread::flecs("emit, to an observer", world, vec![send], move |_| total.get())
    }
}
