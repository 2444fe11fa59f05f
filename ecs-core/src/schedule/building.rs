//! Makes a schedule of what a builder has gathered.
//!
//! `build` runs the plugins, which may change the world, and then checks everything before it makes any change of its own.

use std::any::TypeId;

use foldhash::{HashMap, HashSet};

use super::builder::{AddedPlugin, Configured, ScheduleBuilder};
use super::frame::Schedule;
use super::names::find_named;
use super::order::{Order, order};
use super::scheduled::ScheduledSystem;
use super::stage::StagePlan;
use super::warnings;
use crate::check::signature::BAD_RATE;
use crate::error::kinds::Error;
use crate::system::function::description::{Description, Identity, Validated};
use crate::system::function::instance::SystemInstance;
use crate::system::function::placement::{StageKey, Target};
use crate::system::time::rate::Rate;
use crate::util::panics::Panics;
use crate::util::workers::Workers;
use crate::world::state::World;

/// A system or an observer that has passed its checks, with its rate if it has one.
type Checked = (Validated, Option<Rate>);

/// By the hash of a stage, a system that does nothing and has that stage's conditions.
type Gates = HashMap<u64, Validated>;

impl ScheduleBuilder {
    /// Puts the systems in order and prepares them for `world`, in which it installs the observers.
    ///
    /// # Errors
    /// If a discovery found nothing, the order is contradictory, the parameters of a closure or a generic
    /// system conflict, a name fits no system or several, a handler's resource is missing, or a setting is zero or empty.
    /// The world then has only the changes that plugins made.
    pub fn build(mut self, world: &mut World) -> Result<Schedule, Error> {
        self = self.run_plugins(world, &mut HashSet::default());
        self.remove_repeated_systems();
        self.check_closure_names();
        self.apply_configs();
        self.check_prerequisites(world);
        self.check_settings();
        let state_warnings = self.state_warnings();
        let gates = self.check_gates();
        let checked = self.check_systems();
        Error::report(self.mistakes)?;

        let (observers, systems): (Vec<_>, Vec<_>) =
            checked.into_iter().partition(|(system, _)| system.description().trigger.is_some());
        let order = order(&systems.iter().map(|(system, _)| system.description()).collect::<Vec<_>>())?;
        let workers =
            Workers::new(self.threads).map_err(|reason| Error::InvalidSetting { setting: "threads", reason })?;

        // Everything has been checked, so the world may be changed from here on.
        for (observer, _) in observers {
            world.install_observer(observer)?;
        }
        let mut schedule =
            Schedule::new(self.name, into_stages(systems, gates, order, world), workers, self.max_catch_up, world);
        schedule.non_sends = self.non_sends;
        schedule.state_warnings = state_warnings;
        world.finish(Panics::default());
        Ok(schedule)
    }

    /// Runs each plugin that is not in `built`, and the plugins that it adds. A plugin's systems go where it was added.
    fn run_plugins(mut self, world: &mut World, built: &mut HashSet<TypeId>) -> Self {
        // What was added directly is set aside, and is put back around what the plugins add.
        let mut own_systems = std::mem::take(&mut self.systems).into_iter();
        let own_configs = std::mem::take(&mut self.configs);
        let own_threads = self.threads;
        let own_name = self.name.clone();
        let mut put_back = 0;
        for AddedPlugin { position, id, plugin } in std::mem::take(&mut self.plugins) {
            self.systems.extend(own_systems.by_ref().take(position - put_back));
            put_back = position;
            if built.insert(id) {
                self = plugin.build(self, world).run_plugins(world, built);
            }
        }
        self.systems.extend(own_systems);
        self.configs.extend(own_configs);
        Self { threads: own_threads.or(self.threads), name: own_name.or(self.name), ..self }
    }

    /// Keeps only the first of a system that was added several times.
    fn remove_repeated_systems(&mut self) {
        let mut seen = HashSet::default();
        self.systems.retain(|system| system.is_closure || seen.insert(system.id));
    }

    /// A closure has only its name, so that must be its own.
    fn check_closure_names(&mut self) {
        let mut names: HashSet<_> =
            self.systems.iter().filter(|system| !system.is_closure).map(|system| system.name).collect();
        for name in self.systems.iter().filter(|system| system.is_closure).map(|system| system.name) {
            let reason = if name.trim().is_empty() {
                "a closure's name cannot be empty".to_owned()
            } else if !names.insert(name) {
                format!("the schedule already has a system named `{name}`; give the closure another name")
            } else {
                continue;
            };
            self.mistakes.push(Error::InvalidSetting { setting: "with_fn", reason });
        }
    }

    /// Applies to each system the changes to its sets, and then its own. A change that applies to nothing is a mistake.
    fn apply_configs(&mut self) {
        // For each config that goes by name, the index of its system.
        let mut by_name = vec![None; self.configs.len()];
        for (config, found) in self.configs.iter().zip(&mut by_name) {
            if let Target::Name(name) = config.target {
                let names = self.systems.iter().map(|system| (system.name, system.module));
                *found = find_named(names, name, "configure_named").map_err(|mistake| self.mistakes.push(mistake)).ok();
            }
        }
        let mut used = HashSet::default();
        for (index, mut system) in std::mem::take(&mut self.systems).into_iter().enumerate() {
            let (own_type, is_observer) = (Target::Type(system.id), system.trigger.is_some());
            let is_own =
                |&(config, found): &(&Configured, &Option<usize>)| config.target == own_type || *found == Some(index);
            let own_configs =
                self.configs.iter().zip(&by_name).filter(|_| !is_observer).filter(is_own).map(|(config, _)| config);
            let mut sets = system.placement.sets.clone();
            sets.extend(own_configs.clone().flat_map(|config| config.changes.sets()));
            let set_configs =
                self.configs.iter().filter(|config| sets.iter().any(|&set| config.target == Target::Type(set)));
            for config in set_configs.chain(own_configs) {
                used.insert(config.target);
                system = config.changes.apply(system);
            }
            self.systems.push(system);
        }
        for (config, found) in self.configs.iter().zip(by_name).filter(|(config, _)| !used.contains(&config.target)) {
            let reason = match config.target {
                Target::Type(_) => {
                    format!("the schedule has no system that is `{0}` or is in `{0}`; add it first", config.name)
                }
                Target::Name(name) if found.is_some() => {
                    format!("`{name}` is an observer, which runs when its event comes")
                }
                Target::Name(_) => continue,
            };
            self.mistakes.push(Error::InvalidSetting { setting: "configure", reason });
        }
    }

    fn state_warnings(&self) -> Vec<String> {
        let of_system = |system: &Description| {
            let of_stage =
                if let StageKey::Custom(_, conditions) = system.placement.stage { conditions() } else { Vec::new() };
            warnings::of_states(system.name, system.conditions.iter().chain(&of_stage))
        };
        self.systems.iter().filter(|system| system.trigger.is_none()).filter_map(of_system).collect()
    }

    /// Gives the gate of each stage that has conditions, and notes a mistake for each that fails its checks.
    fn check_gates(&mut self) -> Gates {
        let (mut gates, mut seen) = (Gates::default(), HashSet::default());
        for system in &self.systems {
            let StageKey::Custom(stage, conditions) = system.placement.stage else { continue };
            let stage = stage.get();
            if !seen.insert(stage.hash) {
                continue;
            }
            let mut gate =
                Description::new::<false, (), (), ()>(Identity::named(stage.name, stage.module), &[], |()| {});
            gate.conditions = conditions();
            if !gate.conditions.is_empty() {
                match Validated::new(gate) {
                    Ok(gate) => _ = gates.insert(stage.hash, gate),
                    Err(mistake) => self.mistakes.push(mistake),
                }
            }
        }
        gates
    }

    /// Notes a mistake for each handler whose resource the world lacks.
    fn check_prerequisites(&mut self, world: &World) {
        let mut missing: Vec<_> = self.systems.iter().filter_map(|system| (system.prerequisite)(world).err()).collect();
        // Each method of a handler reports the same resource.
        missing.dedup();
        self.mistakes.extend(missing);
    }

    fn check_settings(&mut self) {
        let is_zero = |setting| Error::InvalidSetting { setting, reason: "it must be at least 1".into() };
        if self.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
            self.mistakes.push(Error::InvalidSetting { setting: "name", reason: "it cannot be empty".into() });
        }
        if self.threads == Some(0) {
            self.mistakes.push(is_zero("threads"));
        }
        if self.max_catch_up == 0 {
            self.mistakes.push(is_zero("max_catch_up"));
        }
    }

    /// Takes the systems out, gives those that pass their checks, and notes a mistake for each of the others.
    fn check_systems(&mut self) -> Vec<Checked> {
        let mut checked = Vec::new();
        for system in std::mem::take(&mut self.systems) {
            match check_system(system) {
                Ok(system) => checked.push(system),
                Err(mistake) => self.mistakes.push(mistake),
            }
        }
        checked
    }
}

fn check_system(system: Description) -> Result<Checked, Error> {
    let refusal = || Error::InvalidSystem { system: system.name, reason: BAD_RATE.to_owned() };
    let rate = system.placement.rate.map(|rate| Rate::new(rate).ok_or_else(refusal)).transpose()?;
    Ok((Validated::new(system)?, rate))
}

/// Gives each system its state in `world`, in the order in which they run, and groups them by stage.
fn into_stages(systems: Vec<Checked>, mut gates: Gates, order: Order, world: &mut World) -> Vec<StagePlan> {
    let stage_of: Vec<_> = systems.iter().map(|(system, _)| system.description().placement.stage).collect();
    let mut systems: Vec<_> = systems.into_iter().map(Some).collect();
    // By a system's index, its position in its stage. It is set before any system that follows it is reached.
    let mut position_of = vec![0; systems.len()];
    let mut stages = Vec::new();
    for members in order.sequence.chunk_by(|&a, &b| order.stage_ranks[a] == order.stage_ranks[b]) {
        let mut scheduled = Vec::with_capacity(members.len());
        for (position, &index) in members.iter().enumerate() {
            position_of[index] = position;
            let (system, rate) = systems[index].take().expect("the order has each system once");
            let follows = order.follows[index].iter().map(|&earlier| position_of[earlier]).collect();
            let main_thread = system.description().placement.main_thread;
            scheduled.push(ScheduledSystem::new(SystemInstance::new(system, world), follows, main_thread, rate));
        }
        let stage = stage_of[members[0]].node().get();
        let gate = gates.remove(&stage.hash).map(|gate| SystemInstance::new(gate, world));
        // The derive has checked the rate.
        stages.push(StagePlan::new(stage_of[members[0]], stage.rate.and_then(Rate::new), gate, scheduled));
    }
    stages
}
