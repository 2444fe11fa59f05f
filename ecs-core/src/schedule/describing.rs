//! What a tool can learn of each system in a schedule.

use super::frame::Schedule;
use crate::system::function::instance::SystemInstance;

/// One system of a schedule, from [`Schedule::describe`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SystemInfo {
    /// Its name, as [`Schedule::systems`] lists it.
    pub name: &'static str,
    /// The module that defines it. [`Schedule::set_enabled`] takes the two joined by `::`.
    pub module: &'static str,
    /// The name of its stage.
    pub stage: &'static str,
    /// Whether [`Schedule::set_enabled`] lets it run.
    pub enabled: bool,
    /// The components and resources that it or its conditions read and do not write, in order of name. `&World` is `World`.
    pub reads: Vec<&'static str>,
    /// Those that it can write, other than by commands. `&mut World` is `World`.
    pub writes: Vec<&'static str>,
    /// Whether it can queue commands or send events.
    pub issues_commands: bool,
}

impl SystemInfo {
    fn of(system: &SystemInstance, stage: &'static str) -> Self {
        let names = |are_written: bool| {
            let borrows = system.access().borrows().filter(|(_, mode)| mode.writes() == are_written);
            let mut names: Vec<_> = borrows.map(|(name, _)| name).collect();
            names.sort_unstable();
            names.dedup();
            names
        };
        let (mut reads, writes) = (names(false), names(true));
        reads.retain(|name| !writes.contains(name));
        let (name, module, enabled) = (system.name, system.module, system.is_enabled);
        Self { name, module, stage, enabled, reads, writes, issues_commands: system.access().issues_commands() }
    }
}

impl Schedule {
    /// Each system with its stage and what it borrows, in the order of [`systems`](Self::systems).
    ///
    /// ```
    /// # use ecs_core::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Poison(u32);
    /// #[system]
    /// fn sicken(health: &mut Health, poison: &Poison) {
    ///     health.0 -= poison.0;
    /// }
    ///
    /// let sicken = Schedule::builder().with::<sicken>().build(&mut World::new())?.describe().remove(0);
    /// assert_eq!((sicken.stage, sicken.reads, sicken.writes), ("Update", vec!["Poison"], vec!["Health"]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn describe(&self) -> Vec<SystemInfo> {
        let mut all = Vec::new();
        for stage in &self.stages {
            all.extend(stage.systems.iter().map(|scheduled| SystemInfo::of(&scheduled.system, stage.name())));
        }
        all
    }
}
