//! The `Error` type, with a variant for each kind of failure.
//!
//! A variant holds the facts as fields, and `text.rs` turns them into a message. Every variant is `#[non_exhaustive]`,
//! so that fields can be added.

use std::io;
#[cfg(feature = "serde")]
use std::path::Path;
use std::path::PathBuf;

use super::divergence::Divergence;
use super::mistake::Mistake;
use crate::entity::id::Entity;

/// A refused call, or what failed during a frame.
///
/// A call that is refused has changed nothing. `Debug` prints the same text as `Display`, so that
/// `unwrap` and `main` show it too.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The entity is not alive in this world.
    #[non_exhaustive]
    DeadEntity {
        /// The entity.
        entity: Entity,
    },
    /// The entity does not have the component.
    #[non_exhaustive]
    MissingComponent {
        /// The entity.
        entity: Entity,
        /// The component that it lacks.
        component: &'static str,
    },
    /// A component would arrive without one that it requires.
    #[non_exhaustive]
    MissingRequirement {
        /// The entity, unless it was being spawned.
        entity: Option<Entity>,
        /// The component with the rule.
        component: &'static str,
        /// The component that it requires.
        required: &'static str,
    },
    /// A component would leave while another requires it.
    #[non_exhaustive]
    StillRequired {
        /// The entity.
        entity: Entity,
        /// The component that was to be removed.
        component: &'static str,
        /// The component that requires it.
        required_by: &'static str,
    },
    /// Two components that exclude each other would meet.
    #[non_exhaustive]
    Excluded {
        /// The entity, unless it was being spawned.
        entity: Option<Entity>,
        /// The component with the rule.
        component: &'static str,
        /// The component that it excludes.
        excluded: &'static str,
    },
    /// A bundle holds one type twice.
    #[non_exhaustive]
    RepeatedComponent {
        /// The entity, unless it was being spawned.
        entity: Option<Entity>,
        /// The type.
        component: &'static str,
    },
    /// An `acyclic` link would close a loop.
    #[non_exhaustive]
    LinkCycle {
        /// The entity with the link.
        entity: Entity,
        /// The entity that it would name.
        target: Entity,
        /// The component with the link.
        component: &'static str,
    },
    /// Another entity has this value of a `unique` component.
    #[non_exhaustive]
    DuplicateValue {
        /// The component.
        component: &'static str,
        /// The entity that has it, unless both are in one batch.
        holder: Option<Entity>,
    },
    /// The family has been removed, or belongs to another world.
    #[non_exhaustive]
    UnknownFamily,
    /// The observer or subscriber has been removed, or belongs to another world or mediator.
    #[non_exhaustive]
    UnknownObserver,
    /// Observers kept setting each other off, and were stopped.
    #[non_exhaustive]
    CascadeCut {
        /// How many generations had run.
        generations: usize,
        /// The observer that ran last.
        observer: &'static str,
    },
    /// No registered component has the name.
    #[non_exhaustive]
    UnknownComponent {
        /// The name that was asked for.
        name: String,
        /// The name that was probably meant. There is none without the `serde` feature.
        suggestion: Option<String>,
    },
    /// Several registered components have the name.
    #[non_exhaustive]
    AmbiguousComponent {
        /// The name that was asked for.
        name: String,
        /// Their full paths.
        paths: Vec<&'static str>,
    },
    /// No registered resource has the name.
    #[non_exhaustive]
    UnknownResource {
        /// The name that was asked for.
        name: String,
        /// The name that was probably meant.
        suggestion: Option<String>,
    },
    /// Several registered resources have the name.
    #[non_exhaustive]
    AmbiguousResource {
        /// The name that was asked for.
        name: String,
        /// Their full paths.
        paths: Vec<&'static str>,
    },
    /// A path such as `Health.now` is malformed, or leads to no part of the value.
    #[non_exhaustive]
    InvalidPath {
        /// The path, or the start of a long one.
        path: String,
        /// What is wrong, and the remedy.
        reason: String,
    },
    /// What a path leads to is not of the type that was asked for.
    #[non_exhaustive]
    CannotRead {
        /// The path, or the start of a long one.
        path: String,
        /// What was expected, and what was found.
        reason: String,
    },
    /// The text of a [`Matcher`](crate::Matcher) is malformed.
    #[non_exhaustive]
    InvalidMatcher {
        /// The character at which it goes wrong, from 1.
        column: usize,
        /// What is wrong, and the remedy.
        reason: String,
    },
    /// The world does not have the resource.
    #[non_exhaustive]
    MissingResource {
        /// The resource.
        resource: &'static str,
    },
    /// The schedule has no such value for `NonSend` on this thread.
    #[non_exhaustive]
    MissingNonSend {
        /// The type.
        value: String,
    },
    /// The entity is alive, but the query does not match it.
    #[non_exhaustive]
    QueryMismatch {
        /// The entity.
        entity: Entity,
        /// The query's full type name.
        query: &'static str,
    },
    /// One entity was asked for mutably twice at once.
    #[non_exhaustive]
    RepeatedEntity {
        /// The entity.
        entity: Entity,
    },
    /// A query that should match exactly one entity does not.
    #[non_exhaustive]
    NotSingle {
        /// The query's full type name.
        query: &'static str,
        /// How many entities it matches.
        count: usize,
    },
    /// A system's parameters or options cannot work together.
    #[non_exhaustive]
    InvalidSystem {
        /// The system.
        system: &'static str,
        /// What is wrong, and the remedy.
        reason: String,
    },
    /// `before` and `after` go round in a circle.
    #[non_exhaustive]
    OrderingCycle {
        /// Each of these runs after the next, and the last after the first.
        systems: Vec<&'static str>,
    },
    /// There is no system to discover under a module path.
    #[non_exhaustive]
    NothingDiscovered {
        /// The module path.
        path: String,
    },
    /// A setting of a schedule cannot be used.
    #[non_exhaustive]
    InvalidSetting {
        /// The builder's method.
        setting: &'static str,
        /// What is wrong, and the remedy.
        reason: String,
    },
    /// A schedule was run on a world that it was not built for.
    #[non_exhaustive]
    WrongWorld,
    /// A schedule was run after another had been built under its name.
    #[non_exhaustive]
    ScheduleReplaced {
        /// The name.
        name: String,
    },
    /// A system returned an error.
    #[non_exhaustive]
    SystemFailed {
        /// The system.
        system: &'static str,
        /// The entity that it was visiting, if it runs for each.
        entity: Option<Entity>,
        /// The text of its error.
        message: String,
    },
    /// A system could not run, or one of its commands was refused.
    #[non_exhaustive]
    InSystem {
        /// The system.
        system: &'static str,
        /// The cause.
        error: Box<Error>,
    },
    /// A frame has given another result when it was played again.
    #[non_exhaustive]
    Diverged {
        /// The system, the entity and the field.
        divergence: Box<Divergence>,
    },
    /// A type cannot be copied, written or read, for lack of a trait.
    #[non_exhaustive]
    MissingTrait {
        /// The component, resource or event.
        name: &'static str,
        /// What to derive, such as `Clone, Serialize`.
        derive: &'static str,
    },
    /// An instance of a generic type cannot be copied or written, since nothing has registered it.
    #[non_exhaustive]
    NotRegistered {
        /// The type.
        name: &'static str,
        /// `component`, `resource` or `event`.
        kind: &'static str,
    },
    /// A value's `Serialize` has failed, or has written what cannot be read again.
    #[non_exhaustive]
    CannotWrite {
        /// The component or resource.
        name: &'static str,
        /// What went wrong.
        reason: String,
    },
    /// A restored or loaded entity would lack a `transient` component that it requires.
    #[non_exhaustive]
    TransientRequired {
        /// The component with the rule.
        component: &'static str,
        /// The transient one.
        required: &'static str,
    },
    /// No template has the name.
    #[non_exhaustive]
    UnknownTemplate {
        /// The name that was asked for.
        name: String,
        /// The name that was probably meant.
        suggestion: Option<String>,
    },
    /// A template cannot be spawned as it is.
    #[non_exhaustive]
    InvalidTemplate {
        /// What is wrong, and the remedy.
        reason: String,
    },
    /// A value does not fit the field that it is written to by name, or a template has no such field, or several.
    #[non_exhaustive]
    InvalidField {
        /// The name that was asked for.
        field: String,
        /// What is wrong, and the remedy.
        reason: String,
    },
    /// A template file or a text save has a mistake.
    #[non_exhaustive]
    InFile {
        /// What it is, and where.
        mistake: Box<Mistake>,
    },
    /// A save is damaged, is of a later format, or does not fit this program.
    #[non_exhaustive]
    InvalidSave {
        /// What is wrong, and the remedy.
        reason: String,
    },
    /// A file, a reader or a writer cannot be used.
    #[non_exhaustive]
    Io {
        /// The file, if there is one.
        path: Option<PathBuf>,
        /// The kind of failure.
        kind: io::ErrorKind,
        /// Its text.
        message: String,
    },
    /// More than one thing failed. [`Error::iter`] reads one failure and several alike.
    #[non_exhaustive]
    Several {
        /// The failures, in a deterministic order.
        errors: Vec<Error>,
    },
}

impl Error {
    /// Each failure in this error: those of [`Several`](Self::Several), or else itself.
    pub fn iter(&self) -> std::slice::Iter<'_, Error> {
        match self {
            Self::Several { errors } => errors.iter(),
            one => std::slice::from_ref(one).iter(),
        }
    }

    /// Those of its failures that are mistakes in a file.
    pub fn mistakes(&self) -> impl Iterator<Item = &Mistake> {
        self.iter().filter_map(|error| if let Self::InFile { mistake } = error { Some(&**mistake) } else { None })
    }

    /// The error for the type `name`, which lacks at least one of the traits.
    pub(crate) fn missing_traits(name: &'static str, missing: MissingTraits) -> Self {
        let derive = match (missing.clone, missing.serialize, missing.deserialize) {
            (true, true, true) => "Clone, Serialize, Deserialize",
            (true, true, false) => "Clone, Serialize",
            (true, false, true) => "Clone, Deserialize",
            (false, true, true) => "Serialize, Deserialize",
            (false, true, false) => "Serialize",
            (false, false, true) => "Deserialize",
            (_, false, false) => "Clone",
        };
        Self::MissingTrait { name, derive }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn cannot_write(name: &'static str, reason: impl ToString) -> Self {
        Self::CannotWrite { name, reason: reason.to_string() }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn io(path: Option<&Path>, error: &io::Error) -> Self {
        Self::Io { path: path.map(PathBuf::from), kind: error.kind(), message: error.to_string() }
    }

    /// Wraps the error with the name of the system in which it happened.
    pub(crate) fn in_system(self, system: &'static str) -> Self {
        Self::InSystem { system, error: Box::new(self) }
    }

    /// `Ok` for no failures, the failure itself for one, and `Several` for more.
    #[inline]
    pub(crate) fn report(mut errors: Vec<Error>) -> Result<(), Error> {
        match errors.len() {
            0 => Ok(()),
            1 => Err(errors.remove(0)),
            _ => Err(Self::Several { errors }),
        }
    }
}

impl<'a> IntoIterator for &'a Error {
    type Item = &'a Error;
    type IntoIter = std::slice::Iter<'a, Error>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl std::error::Error for Error {}

/// Which traits a type lacks, for [`Error::MissingTrait`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct MissingTraits {
    pub(crate) clone: bool,
    pub(crate) serialize: bool,
    pub(crate) deserialize: bool,
}

impl MissingTraits {
    pub(crate) const NONE: Self = Self { clone: false, serialize: false, deserialize: false };
    pub(crate) const CLONE: Self = Self { clone: true, ..Self::NONE };
    #[cfg(feature = "serde")]
    pub(crate) const SERIALIZE: Self = Self { serialize: true, ..Self::NONE };
}
