//! Running a frame with a look at the world after each thing that may have changed it.
//!
//! The commands of several systems are applied in one step. To tell their effects apart without changing when they are
//! applied, each system gets one more command, which takes the look.

use std::sync::Arc;
use std::time::Duration;

use super::frame::Schedule;
use super::stage::Step;
use crate::error::kinds::Error;
use crate::world::state::World;

/// A system of a schedule. They are ordered as they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SystemRef {
    position: usize,
    pub(crate) name: &'static str,
}

/// What has just happened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checkpoint {
    /// The frame is about to begin.
    Start,
    /// A sync or an `update`, in which only observers run.
    Update,
    /// The system has run, and has issued so many commands.
    Ran(SystemRef, usize),
    /// The system's commands have been applied.
    Commands(SystemRef),
}

pub(crate) type AtCheckpoint = Arc<dyn Fn(Checkpoint, &mut World) + Send + Sync>;

impl Schedule {
    /// [`run`](Self::run) on one thread, with a `look` at each checkpoint.
    pub(crate) fn run_with_checkpoints(
        &mut self,
        world: &mut World,
        delta: Duration,
        look: &AtCheckpoint,
    ) -> Result<(), Error> {
        look(Checkpoint::Start, world);
        drop(self.begin(world, delta)?);
        look(Checkpoint::Update, world);
        while let Some(step) = self.resume().map_or(Ok(None), |mut frame| frame.step(world))? {
            let checkpoint = match step {
                Step::System(name) => self.follow_commands(name, look),
                Step::Commands => Checkpoint::Update,
            };
            look(checkpoint, world);
        }
        Ok(())
    }

    /// For the system that has just run: asks for a look after its commands.
    fn follow_commands(&mut self, name: &'static str, look: &AtCheckpoint) -> Checkpoint {
        // By address, since systems of different modules may share a name.
        let mut all = self.scheduled_mut().map(|scheduled| &mut scheduled.system).enumerate();
        let (position, instance) = all.find(|(_, system)| std::ptr::eq(system.name, name)).expect("it has just run");
        let (system, count) = (SystemRef { position, name }, instance.commands_mut().len());
        if instance.access().issues_commands() {
            let look = look.clone();
            instance.commands_mut().push(move |world| {
                world.run_user_command(|world| look(Checkpoint::Commands(system), world));
                Ok(())
            });
        }
        Checkpoint::Ran(system, count)
    }
}
