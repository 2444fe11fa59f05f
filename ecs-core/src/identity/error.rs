//! Everything that can go wrong at run time. Each text says what, which, and what to do.

#[cfg(feature = "serde")]
use std::path::Path;
use std::path::PathBuf;
use std::{fmt, io};

use super::entity::Entity;
use super::mistake::Mistake;
use crate::base::names::shorten;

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
    },
    /// Several registered components have the name.
    #[non_exhaustive]
    AmbiguousComponent {
        /// The name that was asked for.
        name: String,
        /// Their full paths.
        paths: Vec<&'static str>,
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
    /// A template has no such field, has several, or the value does not fit it.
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

    /// `lacks` is for `Clone`, `Serialize` and `Deserialize`.
    pub(crate) fn missing_traits(name: &'static str, lacks: [bool; 3]) -> Self {
        let derive = match lacks {
            [true, true, true] => "Clone, Serialize, Deserialize",
            [true, true, false] => "Clone, Serialize",
            [true, false, true] => "Clone, Deserialize",
            [false, true, true] => "Serialize, Deserialize",
            [false, true, false] => "Serialize",
            [false, false, true] => "Deserialize",
            [_, false, false] => "Clone",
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

fn subject(entity: &Option<Entity>) -> String {
    entity.map_or_else(|| "the new entity".to_owned(), |entity| format!("entity {entity}"))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DeadEntity { entity } => {
                write!(f, "entity {entity} is not alive in this world; check `is_alive` before using a stored entity")
            }
            Self::MissingComponent { entity, component } => {
                write!(f, "entity {entity} has no `{component}`; insert one, or check `has` first")
            }
            Self::MissingRequirement { entity, component, required } => write!(
                f,
                "`{component}` requires `{required}`, which {} lacks; add `{required}` to the bundle",
                subject(entity)
            ),
            Self::StillRequired { entity, component, required_by } => write!(
                f,
                "cannot remove `{component}` from entity {entity}: `{required_by}` requires `{component}`; \
                 remove `{required_by}` first, or both with `remove_bundle`"
            ),
            Self::Excluded { entity, component, excluded } => write!(
                f,
                "`{component}` excludes `{excluded}`, and {} would have both; \
                 leave one out, or swap them with `exchange`",
                subject(entity)
            ),
            Self::RepeatedComponent { entity, component } => {
                write!(f, "`{component}` appears twice in the bundle for {}; remove one", subject(entity))
            }
            Self::LinkCycle { entity, target, component } => write!(
                f,
                "`{component}` is acyclic, and linking entity {entity} to {target} would close a loop; \
                 link to another entity, or break the chain first"
            ),
            Self::DuplicateValue { component, holder } => write!(
                f,
                "`{component}` is unique, and {} has this value; choose another, or remove that one first",
                holder.map_or_else(|| "another bundle of the batch".to_owned(), |holder| format!("entity {holder}"))
            ),
            Self::UnknownFamily => {
                f.write_str("this family has been removed, or is of another world; add it with `add_family`")
            }
            Self::UnknownObserver => {
                f.write_str("this observer or subscriber has been removed already, or belongs elsewhere")
            }
            Self::CascadeCut { generations, observer } => write!(
                f,
                "a chain of observers was cut after {generations} generations, at `{observer}`; \
                 break the loop, or raise `max_cascade` with `set_max_cascade`"
            ),
            Self::UnknownComponent { name } => write!(
                f,
                "no component is named `{name}`; check the spelling, and register a generic type with \
                 `register_component!`"
            ),
            Self::AmbiguousComponent { name, paths } => write!(
                f,
                "several components are named `{name}`: `{}`; use the full path, or rename one with \
                 `#[component(name = \"..\")]`",
                paths.join("`, `")
            ),
            Self::MissingResource { resource } => {
                write!(f, "the world has no resource `{resource}`; add it with `insert_resource`")
            }
            Self::MissingNonSend { value } => write!(
                f,
                "the schedule has no `{value}` on this thread; call `insert_non_send` on the thread that runs it"
            ),
            Self::QueryMismatch { entity, query } => {
                write!(f, "entity {entity} does not match `{}`; check `contains` first", shorten(query))
            }
            Self::RepeatedEntity { entity } => {
                write!(f, "entity {entity} was asked for mutably twice at once; pass distinct entities")
            }
            Self::NotSingle { query, count } => write!(
                f,
                "`{}` matches {count} entities, not exactly one; iterate it, or change its filter",
                shorten(query)
            ),
            Self::InvalidSystem { system, reason } => write!(f, "system `{system}`: {reason}"),
            Self::OrderingCycle { systems } => {
                let circle: Vec<_> = systems.iter().chain(systems.first()).copied().collect();
                write!(f, "ordering cycle: `{}`; remove one `before` or `after`", circle.join("` after `"))
            }
            Self::NothingDiscovered { path } => write!(
                f,
                "no system to discover under `{path}`; check the module path, add `manual` and generic systems \
                 by name, and link a crate that nothing else names with `use the_crate as _;`"
            ),
            Self::InvalidSetting { setting, reason } => write!(f, "cannot use this `{setting}`: {reason}"),
            Self::WrongWorld => f.write_str("this schedule was built for another world; build one for each world"),
            Self::SystemFailed { system, entity: None, message } => write!(f, "system `{system}` failed: {message}"),
            Self::SystemFailed { system, entity: Some(entity), message } => {
                write!(f, "system `{system}` failed on entity {entity}: {message}")
            }
            Self::InSystem { system, error } => write!(f, "in system `{system}`: {error}"),
            Self::MissingTrait { name, derive } => write!(
                f,
                "`{name}` needs `#[derive({derive})]` for this; add that, or keep it out of copies and saves as `transient`"
            ),
            Self::NotRegistered { name, kind } => {
                write!(f, "`{name}` is generic, so its traits are not known; add `register_{kind}!({name});`")
            }
            Self::TransientRequired { component, required } => write!(
                f,
                "`{component}` requires `{required}`, which is transient and so is not kept; give it a default, \
                 as in `#[required({required} = default)]`"
            ),
            Self::CannotWrite { name, reason } => write!(f, "cannot write `{name}`: {reason}"),
            Self::UnknownTemplate { name, suggestion: Some(meant) } => {
                write!(f, "no template is named `{name}`; did you mean `{meant}`?")
            }
            Self::UnknownTemplate { name, suggestion: None } => {
                write!(f, "no template is named `{name}`; `Templates::names` lists those that are")
            }
            Self::InvalidTemplate { reason } => write!(f, "cannot spawn this template: {reason}"),
            Self::InvalidField { field, reason } => write!(f, "cannot set `{field}`: {reason}"),
            Self::InFile { mistake } => mistake.fmt(f),
            Self::InvalidSave { reason } => write!(f, "cannot load this save: {reason}"),
            Self::Io { path: Some(path), message, .. } => write!(f, "{}: {message}", path.display()),
            Self::Io { path: None, message, .. } => write!(f, "cannot read or write: {message}"),
            Self::Several { errors } => {
                write!(f, "{} failures:", errors.len())?;
                errors.iter().try_for_each(|error| write!(f, "\n- {error}"))
            }
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
