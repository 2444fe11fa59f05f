//! The schedule, whose systems write down the changes and events that they see.

use std::time::Duration;

use ecs_core::prelude::*;

use super::calendar::FRAMES_A_SECOND;
use super::cast::*;
use super::ops::Pace;
use super::pair::{Pair, failures};
use super::terms::{Asker, Kind, News};

#[derive(Resource, Default)]
#[resource(transient)]
pub struct Notes {
    to_send: Option<i32>,
    #[entity_link(skip)]
    pub seen: Vec<(Asker, News)>,
}

type Those<'w, F> = Query<'w, Entity, F>;

fn listed(masses: impl Iterator<Item = Entity>, eyes: impl Iterator<Item = Entity>) -> Vec<(Entity, Kind)> {
    let mut all: Vec<_> = masses.map(|entity| (entity, Kind::Mass)).collect();
    all.extend(eyes.map(|entity| (entity, Kind::Eyes)));
    all.sort();
    all
}

/// What is new to a query outside any system.
pub fn look(world: &World) -> News {
    let all = || world.query::<Entity>();
    News {
        added: listed(all().filtered::<Added<Mass>>().iter(), all().filtered::<Added<Eyes>>().iter()),
        changed: listed(all().filtered::<Changed<Mass>>().iter(), all().filtered::<Changed<Eyes>>().iter()),
        ..News::default()
    }
}

macro_rules! askers {
    ($(#[$options:meta] $name:ident is $asker:ident reading $bells:ident;)*) => {$(
        #[$options]
        pub fn $name(
            added_masses: Those<Added<Mass>>,
            added_eyes: Those<Added<Eyes>>,
            changed_masses: Those<Changed<Mass>>,
            changed_eyes: Those<Changed<Eyes>>,
            mut $bells: EventReader<Bell>,
            score: Res<Score>,
            mut notes: ResMut<Notes>,
        ) {
            let news = News {
                added: listed(added_masses.iter(), added_eyes.iter()),
                changed: listed(changed_masses.iter(), changed_eyes.iter()),
                bells: $bells.read().map(|bell| bell.0).collect(),
                score: score.is_changed().then_some(score.0),
            };
            notes.seen.push((Asker::$asker, news));
        }
    )*};
}

askers! {
    #[system(manual)] alone is Alone reading bells;
    #[system(manual)] every_frame is EveryFrame reading bells;
    #[system(manual, rate = 1)] slow is Slow reading bells;
    #[system(manual, in_state = Mode::Playing)] in_mode is InMode reading bells;
}

#[system(manual)]
fn ring(mut notes: ResMut<Notes>, mut bells: EventWriter<Bell>) {
    notes.to_send.take().into_iter().for_each(|bell| bells.send(Bell(bell)));
}

pub fn schedule(world: &mut World, is_named: bool) -> Schedule {
    let builder = if is_named { Schedule::builder().name("game") } else { Schedule::builder() };
    builder.with::<(every_frame, ring, slow, in_mode)>().threads(1).build(world).unwrap()
}

pub fn take_seen(world: &mut World) -> Vec<(Asker, News)> {
    std::mem::take(&mut world.resource_mut::<Notes>().unwrap().seen)
}

/// Pauses the frame after each step.
fn step_through(schedule: &mut Schedule, world: &mut World, delta: Duration) -> Result<(), Error> {
    drop(schedule.begin(world, delta)?);
    while let Some(mut frame) = schedule.resume() {
        frame.step(world)?;
    }
    Ok(())
}

impl Pair {
    pub fn frame(&mut self, bell: Option<i32>, pace: Pace) {
        let (world, reference) = (&mut self.real.world, &mut self.reference);
        world.resource_mut::<Notes>().unwrap().to_send = bell;
        let (schedule, delta) = (&mut self.real.schedule, Duration::from_secs(1) / FRAMES_A_SECOND);
        schedule.set_enabled("every_frame", pace != Pace::FirstHeldOff).unwrap();
        let result =
            if pace == Pace::Stepped { step_through(schedule, world, delta) } else { schedule.run(world, delta) };
        reference.calendar.insert_default_score();
        assert_eq!(failures(&result), reference.update(), "{result:?}");
        assert_eq!(take_seen(world), reference.run_systems(bell, pace));
    }

    pub fn ask(&mut self) {
        self.real.world.run_system::<alone>().unwrap();
        self.reference.calendar.insert_default_score();
        assert_eq!(take_seen(&mut self.real.world), [(Asker::Alone, self.reference.ask(Asker::Alone))]);
        self.reference.settle();
    }
}
