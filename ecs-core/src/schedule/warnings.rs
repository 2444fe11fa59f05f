//! What a schedule accepts, and is most likely a mistake.

use super::frame::Schedule;
use super::scheduled::ScheduledSystem;
use crate::system::function::condition::{AllowedStates, Condition};
use crate::system::function::placement::StageKey;

const USE_A_STAGE: &str = "a `#[derive(Stage)]` with a `rate`";

impl Schedule {
    /// What is likely to give a wrong result, each with its remedy. A test can assert that there is nothing.
    ///
    /// - In the built-in stages, two rates over the same data, or a system that runs once a frame and is ordered after one
    ///   with a `rate`. Their result depends on the length of the frames.
    /// - A system whose `in_state`s have no state in common.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.state_warnings.clone();
        // Each with the index of its stage.
        let mut rated: Vec<(usize, &ScheduledSystem)> = Vec::new();
        for (index, stage) in self.stages.iter().enumerate() {
            if stage.is_startup() || matches!(stage.key, StageKey::Custom(..)) {
                continue;
            }
            for later in &stage.systems {
                if later.rate.is_some() {
                    let keeps_other_time = |&&(its_stage, earlier): &&(usize, &ScheduledSystem)| {
                        its_stage != index || earlier.rate != later.rate
                    };
                    warnings.extend(
                        rated.iter().filter(keeps_other_time).filter_map(|(_, earlier)| of_two_rates(earlier, later)),
                    );
                    rated.push((index, later));
                } else if let Some(earlier) =
                    later.follows.iter().map(|&it| &stage.systems[it]).find(|it| it.rate.is_some())
                {
                    warnings.push(format!(
                        "`{}` runs once a frame, after only the first of that frame's runs of `{}`; move the one with the `rate` into {USE_A_STAGE}, before `{}`",
                        later.system.name, earlier.system.name, stage.name()
                    ));
                }
            }
        }
        warnings
    }
}

fn of_two_rates(earlier: &ScheduledSystem, later: &ScheduledSystem) -> Option<String> {
    let (a, b) = (&earlier.system, &later.system);
    let shared = a.access().conflicting_write(b.access()).or_else(|| b.access().conflicting_write(a.access()))?;
    Some(format!(
        "`{}` and `{}` share `{shared}` and catch up apart, so the result depends on the length of the frames; move both into {USE_A_STAGE}",
        a.name, b.name
    ))
}

/// The warning for a system whose conditions, with those of its stage, ask for no state that can be.
pub(super) fn of_states<'a>(system: &str, conditions: impl Iterator<Item = &'a Condition>) -> Option<String> {
    let all: Vec<&AllowedStates> = conditions.filter_map(|condition| condition.states.as_ref()).collect();
    let is_impossible = |states: &&&AllowedStates| {
        let lists: Vec<_> =
            all.iter().filter(|other| other.info == states.info).map(|other| other.values.slice()).collect();
        !(states.have_one_in_common)(&lists)
    };
    let state = all.iter().find(is_impossible)?.info.name();
    Some(format!(
        "`{system}` never runs: each `in_state` must hold, and no `{state}` is in all of them; for any of several, use `in_any_state`"
    ))
}
