//! Steps that each make one call. Some are meant to be refused.

use std::any::type_name;
use std::time::Duration;

use ecs_core::prelude::*;

use super::cast::*;
use super::fuse::{Code, Probe, Roster, trip};

pub struct Scene {
    pub world: World,
    pub schedule: Schedule,
    /// Where entities move to.
    pub other: World,
    /// The entities that the steps name by number.
    ids: [Entity; 5],
    template: Template,
    snapshot: Snapshot,
    format: Format,
    save: Vec<u8>,
}

impl Scene {
    /// Unobserved tables take other paths through the world.
    pub fn new(is_observed: bool, threads: usize) -> Self {
        let mut world = World::new();
        let mut builder = Schedule::builder().with::<(load, launch, signal, survey)>().threads(threads);
        if is_observed {
            builder = builder
                .with::<(watch<OnSpawn>, watch<OnDespawn>, watch<OnAdd<Ship>>, watch<OnRemove<Cargo>>)>()
                .with::<(watch<OnReplace<Cargo>>, watch<OnLink<Escorts>>, watch<OnEnter<Laden>>, watch<OnExit<Laden>>)>(
                )
                .with::<(watch<Signal>, watch<OnRestore>, watch<OnInsert<Flag>>, watch<OnDiscard<Flag>>)>()
                .with::<(watch<OnStateExit<Voyage>>, watch<OnStateEnter<Voyage>>)>();
        }
        let (schedule, ids) = (builder.build(&mut world).unwrap(), [Entity::DANGLING; 5]);
        Self {
            world,
            schedule,
            other: World::new(),
            ids,
            template: Template::new(),
            snapshot: Snapshot::new(),
            format: Format::Binary,
            save: Vec::new(),
        }
    }

    pub fn play(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| step.1(self));
    }

    fn escorts(&self, numbers: &[usize]) -> Escorts {
        Escorts(Roster(numbers.iter().map(|&number| self.ids[number]).collect()), Probe::new(0))
    }

    fn spawn(&mut self, number: usize, bundle: impl Bundle) {
        self.ids[number] = self.world.try_spawn(bundle).unwrap_or(Entity::DANGLING);
    }

    fn batch<B: Bundle>(&mut self, make: fn(u32) -> B) {
        _ = self.world.try_spawn_batch((0..3).inspect(|_| trip(Code::Iterator)).map(make));
    }

    /// A schedule that takes over from any earlier one from here.
    fn named_schedule(&mut self) -> Schedule {
        let held = Probe::new(6);
        let builder = Schedule::builder().name("voyage").with::<launch>().threads(1);
        let builder = builder.with_fn("stow", move |mut commands: Commands| {
            commands.spawn(Hull(held.clone()));
            trip(Code::System);
        });
        builder.configure_named("stow", |config| config.run_if(is_calm)).build(&mut self.world).unwrap()
    }

    pub fn frame(&mut self) -> Result<(), Error> {
        self.schedule.run(&mut self.world, Duration::from_millis(10))
    }
}

fn cargo(number: u32) -> Cargo {
    Cargo(Probe::new(number))
}

fn flag(number: u32) -> Flag {
    Flag(Probe::new(number))
}

fn name(number: u32) -> Name {
    Name(Probe::new(number))
}

fn voyage(number: u32) -> Voyage {
    Voyage(Probe::new(number))
}

pub type Step = (&'static str, fn(&mut Scene));

/// Gives the world some of everything.
pub const OPENING: &[Step] = &[
    ("spawn plain", |s| s.spawn(0, (cargo(1), Hull(Probe::new(0))))),
    ("spawn with defaults", |s| s.spawn(1, (Ship, flag(1), name(1)))),
    ("spawn with links", |s| s.spawn(2, (Ship, cargo(1), s.escorts(&[0, 1])))),
    ("spawn with a hook", |s| s.spawn(3, (Engine(Probe::new(0)), ChildOf(s.ids[1]), Berth(s.ids[0], Probe::new(0))))),
    ("spawn built", |s| {
        let builder = EntityBuilder::new().with((Ship, flag(1), s.escorts(&[1, 2, 3])));
        s.ids[4] = s.world.spawn_built(builder).unwrap_or(Entity::DANGLING);
    }),
    ("insert a resource", |s| s.world.insert_resource(Fleet(Roster(s.ids[..4].to_vec()), Probe::new(0)))),
];

/// Each follows the opening. They are apart because every panic replays all that comes before it.
pub const ACTS: &[&[Step]] = &[
    &[
        ("insert a name that is taken", |s| _ = s.world.insert(s.ids[2], (flag(3), name(1)))),
        ("insert with defaults", |s| _ = s.world.insert(s.ids[3], (Ship, name(2)))),
        ("replace", |s| _ = s.world.insert(s.ids[1], (cargo(1), flag(2), name(3)))),
        ("replace links", |s| _ = s.world.insert(s.ids[2], s.escorts(&[1, 3]))),
        ("displace", |s| _ = s.world.insert(s.ids[2], Berth(s.ids[0], Probe::new(0)))),
        ("write", |s| s.world.query_mut::<&mut Escorts>().for_each(|escorts| escorts.0.0.push(s.ids[4]))),
        ("read links", |s| _ = s.world.sources::<Escorts>(s.ids[4]).count()),
        ("update", |s| _ = s.world.update()),
        ("exchange", |s| _ = s.world.exchange::<(Ship, Cargo)>(s.ids[2], Wreck)),
        ("remove", |s| _ = s.world.remove_bundle::<(Flag, Name)>(s.ids[1])),
    ],
    &[
        ("plain batch", |s| s.batch(|number| (cargo(number), Hull(Probe::new(0))))),
        ("batch with defaults and names", |s| s.batch(|number| (Ship, name(10 + number)))),
        ("make a template", |s| {
            let boat = Template::new().with((Ship, s.escorts(&[0])));
            s.template = Template::new().with((cargo(1), flag(2))).child("boat", &boat);
        }),
        ("spawn a template", |s| _ = s.template.spawn_with(&mut s.world, cargo(3))),
        ("template batch", |s| _ = Template::new().with((cargo(0), Hull(Probe::new(0)))).spawn_batch(&mut s.world, 2)),
        ("clone", |s| _ = s.world.clone_entity(s.ids[2])),
    ],
    &[
        ("frame", |s| _ = s.frame()),
        ("snapshot again", |s| _ = s.world.snapshot()),
        ("ask for removals", |s| s.world.remove_later::<Engine>(s.ids[3])),
        ("frame with removals", |s| _ = s.frame()),
    ],
    &[
        ("observe an entity", |s| {
            let held = Probe::new(8);
            _ = s.world.on_entity(s.ids[1], move |_: &Targeted<Signal>, _, commands| {
                commands.spawn(Hull(held.clone()));
                trip(Code::Observer);
            });
        }),
        ("trigger on an entity", |s| _ = s.world.trigger_on(s.ids[3], Signal(Probe::new(9)))),
        ("disable an entity", |s| _ = s.world.disable_entity(s.ids[2])),
        ("enable an entity", |s| _ = s.world.enable_entity(s.ids[2])),
        ("sort", |s| {
            _ = s.world.query_mut::<&mut Cargo>().iter_sorted_by_key_mut(|cargo| cargo.0.clone().number).count()
        }),
        ("step through fixed steps", |s| {
            let mut schedule = Schedule::builder().with::<tow>().build(&mut s.world).unwrap();
            let mut frame = schedule.begin(&mut s.world, Duration::from_millis(10)).unwrap();
            while frame.step(&mut s.world).is_ok_and(|step| step.is_some()) {}
        }),
        ("despawn an observed entity", |s| _ = s.world.despawn(s.ids[1])),
    ],
    &[
        ("mark for a state's end", |s| _ = s.world.insert(s.ids[0], DespawnOnExit(voyage(1)))),
        ("mark for a state's start", |s| _ = s.world.insert(s.ids[1], DespawnOnEnter(voyage(2)))),
        ("set a state", |s| s.world.set_state(voyage(1))),
        ("enter it", |s| _ = s.world.update()),
        ("set another", |s| s.world.set_state(voyage(3))),
        ("set a third in its place", |s| s.world.set_state(voyage(2))),
        ("change state", |s| _ = s.world.update()),
    ],
    &[
        ("remove if present", |s| _ = s.world.remove_if_present::<Engine>(s.ids[3])),
        ("write pairs", |s| {
            s.world.query_mut::<&mut Escorts>().for_each_pair(|a, b| {
                std::mem::swap(&mut a.0, &mut b.0);
                trip(Code::System);
            });
        }),
        ("run a system for a time", |s| _ = s.world.run_system_for::<launch>(Duration::from_millis(5))),
        ("run a closure", |s| _ = s.named_schedule().run(&mut s.world, Duration::ZERO)),
        ("drop a paused schedule", |s| {
            let mut schedule = s.named_schedule();
            _ = schedule.begin(&mut s.world, Duration::ZERO).unwrap().step(&mut s.world);
        }),
        ("apply what it has left", |s| _ = s.world.update()),
        ("forget it", |s| _ = s.world.forget_schedule("voyage")),
    ],
    &[("spawn from a file", |s| {
        let text = r#"{"raft": {"arguments": ["Cargo"], "meta": 4, "components": {"Escorts": [["@root"], 2]}}}"#;
        let set = Templates::parse(text, Format::Json).unwrap();
        set.meta::<Probe>("raft").unwrap();
        set.get("raft").unwrap().spawn_with(&mut s.world, cargo(1)).unwrap();
    })],
    &[
        ("despawn a parent", |s| _ = s.world.despawn(s.ids[1])),
        ("shrink", |s| s.world.shrink_to_fit()),
        ("take", |s| _ = s.world.take(s.ids[2])),
        ("clear", |s| s.world.clear()),
    ],
    &[
        ("write", |s| s.world.query_mut::<&mut Escorts>().for_each(|escorts| escorts.0.0.push(s.ids[4]))),
        ("snapshot", |s| _ = s.world.snapshot_into(&mut s.snapshot)),
        ("despawn a target", |s| _ = s.world.despawn(s.ids[0])),
        ("restore", |s| _ = s.world.restore(&s.snapshot)),
        ("snapshot", |s| _ = s.world.snapshot_into(&mut s.snapshot)),
        ("checksum", |s| _ = s.world.checksum()),
    ],
    &[
        ("send", |s| s.world.send(Signal(Probe::new(6)))),
        ("save", |s| _ = s.world.save(&mut s.save, s.format)),
        ("load", |s| _ = s.world.load(&s.save[..], s.format)),
        ("merge", |s| _ = s.world.merge(&s.save[..], s.format)),
        ("remove a name", |s| _ = s.world.remove::<Name>(s.ids[1])),
        ("merge with no name taken", |s| _ = s.world.merge(&s.save[..], s.format)),
    ],
    &[
        ("choose a format", |s| s.format = Format::Json),
        ("send", |s| s.world.send(Signal(Probe::new(6)))),
        ("save", |s| _ = s.world.save(&mut s.save, s.format)),
        ("load", |s| _ = s.world.load(&s.save[..], s.format)),
    ],
    &[
        ("choose a format", |s| s.format = Format::Ron),
        ("save", |s| _ = s.world.save(&mut s.save, s.format)),
        ("remove a name", |s| _ = s.world.remove::<Name>(s.ids[1])),
        ("merge", |s| _ = s.world.merge(&s.save[..], s.format)),
    ],
    &[
        ("get by name", |s| _ = s.world.get_by_name::<Probe>(s.ids[2], "Escorts.1")),
        ("set by name", |s| _ = s.world.set_by_name(s.ids[2], "Escorts.1", 7)),
        ("set a unique value by name", |s| _ = s.world.set_by_name(s.ids[1], type_name::<Name>(), 2)),
        ("insert by name", |s| _ = s.world.insert_by_name(s.ids[3], "Hull", 3)),
        ("set beside a skipped field", |s| {
            _ = s.world.insert(s.ids[0], Logbook::default());
            _ = s.world.set_by_name(s.ids[0], "Logbook.entry", 4);
        }),
        ("set a resource by name", |s| _ = s.world.set_resource_by_name("Fleet.1", 5)),
        ("diff", |s| _ = s.world.diff(&s.other)),
    ],
    &[
        ("save a part", |s| _ = s.world.save_entities([s.ids[2], s.ids[3], s.ids[0]], &mut s.save, s.format)),
        ("merge a part", |s| _ = s.other.merge(&s.save[..], s.format)),
        ("move out", |s| _ = s.world.move_to(&mut s.other, [s.ids[3], s.ids[1], s.ids[2]])),
        ("move in", |s| {
            let all: Vec<_> = s.other.query::<Entity>().iter().collect();
            _ = s.other.move_to(&mut s.world, all);
        }),
    ],
    &[("verify", |s| {
        // Alone, since each look at the world serialises and clones all of it.
        s.world.clear();
        s.world.spawn(cargo(1));
        _ = Schedule::builder().with::<load>().build(&mut s.world).unwrap().verify(&mut s.world, Duration::ZERO, 1);
    })],
];
