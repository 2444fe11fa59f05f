//! Gathers systems, plugins and settings for a schedule.
//!
//! These methods only record what they are given. `building` checks it, and makes the schedule.

use std::any::TypeId;
use std::fmt;

use super::config::Config;
use super::discovery::discover;
use super::frame::Schedule;
use crate::check::order::Ordered;
use crate::error::kinds::Error;
use crate::system::function::closure::SystemFn;
use crate::system::function::description::Description;
use crate::system::function::list::Systems;
use crate::system::function::placement::Target;
use crate::system::param::non_send::NonSends;
use crate::util::names::intern;
use crate::world::state::World;

/// A part of a game that brings its own systems, observers and resources.
///
/// ```
/// # use ecs_core::prelude::*;
/// #[derive(Resource)]
/// struct Score(u32);
///
/// #[system]
/// fn earn(mut score: ResMut<Score>) {
///     score.0 += 1;
/// }
///
/// struct Scoring;
///
/// impl Plugin for Scoring {
///     fn build(&self, builder: ScheduleBuilder, world: &mut World) -> ScheduleBuilder {
///         world.insert_resource(Score(0));
///         builder.with::<earn>()
///     }
/// }
///
/// let schedule = Schedule::builder().plugin(Scoring).build(&mut World::new())?;
/// assert!(schedule.systems().eq(["earn"]));
/// # Ok::<(), Error>(())
/// ```
pub trait Plugin: 'static {
    /// Adds its part. [`ScheduleBuilder::build`] calls this once.
    fn build(&self, builder: ScheduleBuilder, world: &mut World) -> ScheduleBuilder;
}

/// One call of `configure`.
pub(super) struct Configured {
    /// The system or the set to change.
    pub(super) target: Target,
    pub(super) name: &'static str,
    pub(super) changes: Config,
}

/// One call of `plugin`.
pub(super) struct AddedPlugin {
    /// How many systems had been added before it.
    pub(super) position: usize,
    pub(super) id: TypeId,
    pub(super) plugin: Box<dyn Plugin>,
}

/// Makes a [`Schedule`]. Mistakes are reported by [`build`](Self::build).
#[must_use]
pub struct ScheduleBuilder {
    pub(super) name: Option<String>,
    pub(super) systems: Vec<Description>,
    pub(super) plugins: Vec<AddedPlugin>,
    pub(super) configs: Vec<Configured>,
    pub(super) non_sends: NonSends,
    pub(super) threads: Option<usize>,
    pub(super) max_catch_up: u32,
    pub(super) mistakes: Vec<Error>,
}

impl Schedule {
    /// A builder with no systems.
    pub fn builder() -> ScheduleBuilder {
        ScheduleBuilder {
            name: None,
            systems: Vec::new(),
            plugins: Vec::new(),
            configs: Vec::new(),
            non_sends: NonSends::default(),
            threads: None,
            max_catch_up: 240,
            mistakes: Vec::new(),
        }
    }

    /// A schedule of the systems under a module path, such as `module_path!()`.
    ///
    /// # Errors
    /// As [`ScheduleBuilder::build`].
    pub fn discover(world: &mut World, path: &str) -> Result<Self, Error> {
        Self::builder().discover(path).build(world)
    }
}

impl ScheduleBuilder {
    /// Names the schedule. The world keeps its clock, which of its `Startup` systems have run, and what each system has
    /// read and seen, under this name and the system's. So do snapshots and saves.
    ///
    /// A schedule that is built under a name in use takes all that over, and the old one gives an error from then on.
    /// That is how to add systems to a running game. [`World::forget_schedule`] starts afresh.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// # use std::time::Duration;
    /// #[system(stage = Startup)]
    /// fn spawn_hero(mut commands: Commands) {
    ///     commands.spawn(());
    /// }
    /// # #[system] fn weather() {}
    ///
    /// let mut world = World::new();
    /// let game = || Schedule::builder().name("game").with::<spawn_hero>();
    /// game().build(&mut world)?.run(&mut world, Duration::ZERO)?;
    /// game().with::<weather>().build(&mut world)?.run(&mut world, Duration::ZERO)?;
    /// assert_eq!((world.len(), world.resource::<Time>().unwrap().frame()), (1, 2));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Adds a system, an observer, a behaviour, a handler, a set's members, or a tuple of these.
    /// One that is added again keeps its first place.
    pub fn with<S: Systems>(mut self) -> Self {
        S::describe_each(&mut self.systems);
        self
    }

    /// Adds a closure, or a plain function, as a system of this name. It runs once a turn, so it takes a `Query` and no
    /// per-entity data. Its parameters are checked by [`build`](Self::build).
    ///
    /// What it captures lasts from run to run, and like a [`Local`](crate::Local), is in no snapshot or save.
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// let (mut world, amount) = (World::new(), 5);
    /// let hero = world.spawn(Health(10));
    /// let mut schedule = Schedule::builder()
    ///     .with_fn("regenerate", move |mut all: Query<&mut Health>| all.for_each(|health| health.0 += amount))
    ///     .configure_named("regenerate", |config| config.stage(Stage::Last))
    ///     .build(&mut world)?;
    /// schedule.run(&mut world, std::time::Duration::ZERO)?;
    /// assert_eq!(world.get::<Health>(hero).unwrap().0, 15);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn with_fn<Params, Output>(mut self, name: impl AsRef<str>, system: impl SystemFn<Params, Output>) -> Self {
        self.systems.push(system.describe(intern(name.as_ref())));
        self
    }

    /// Adds the systems and observers in the module `path` and below it, by module path and then by line.
    /// Those that are `manual` or generic are left out, and finding none is an error.
    pub fn discover(mut self, path: &str) -> Self {
        if let Err(mistake) = discover(path, &mut self.systems) {
            self.mistakes.push(mistake);
        }
        self
    }

    /// Adds what a plugin adds, at this place in the order. One that is added again is ignored.
    pub fn plugin<P: Plugin>(mut self, plugin: P) -> Self {
        let position = self.systems.len();
        self.plugins.push(AddedPlugin { position, id: TypeId::of::<P>(), plugin: Box::new(plugin) });
        self
    }

    /// Changes a system, a behaviour, a handler, or each member of a set.
    ///
    /// A set's changes come before a system's own, and a plugin's before those of whoever added it.
    pub fn configure<S: Ordered>(mut self, changes: impl FnOnce(Config) -> Config) -> Self {
        self.configs.push(Configured {
            target: Target::Type(TypeId::of::<S>()),
            name: S::SYSTEM_NAME,
            changes: changes(Config::new()),
        });
        self
    }

    /// [`configure`](Self::configure) for the system of this name, such as a closure.
    pub fn configure_named(mut self, system: impl AsRef<str>, changes: impl FnOnce(Config) -> Config) -> Self {
        let name = intern(system.as_ref());
        self.configs.push(Configured { target: Target::Name(name), name, changes: changes(Config::new()) });
        self
    }

    /// [`Schedule::insert_non_send`], ahead of time.
    pub fn insert_non_send<T: 'static>(mut self, value: T) -> Self {
        self.non_sends.insert(value);
        self
    }

    /// Sets how many threads work on a frame, the caller's included. The result is the same for any.
    ///
    /// By default the schedule shares rayon's global pool, which has a thread for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Sets how many times a system or a stage with a `rate` may run in one frame. The default is 240.
    pub fn max_catch_up(mut self, passes: u32) -> Self {
        self.max_catch_up = passes;
        self
    }
}

impl fmt::Debug for ScheduleBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.systems.iter().map(|system| system.name).collect();
        f.debug_struct("ScheduleBuilder").field("systems", &names).finish_non_exhaustive()
    }
}
