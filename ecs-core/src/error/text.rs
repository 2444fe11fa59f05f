//! The message of each error. It says what went wrong, with which entity or type, and what to do about it.

use std::fmt;

use super::kinds::Error;
use crate::entity::id::Entity;
use crate::util::names::shorten;

/// How a message refers to an entity, or to one that was being spawned.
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
            Self::UnknownComponent { name, suggestion: Some(meant) } => {
                write!(f, "no component is named `{name}`; did you mean `{meant}`?")
            }
            Self::UnknownComponent { name, suggestion: None } => write!(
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
            Self::UnknownResource { name, suggestion: Some(meant) } => {
                write!(f, "no resource is named `{name}`; did you mean `{meant}`?")
            }
            Self::UnknownResource { name, suggestion: None } => write!(
                f,
                "no resource is named `{name}`; check the spelling, and register a generic type with `register_resource!`"
            ),
            Self::AmbiguousResource { name, paths } => write!(
                f,
                "several resources are named `{name}`: `{}`; use the full path, or rename one with \
                 `#[resource(name = \"..\")]`",
                paths.join("`, `")
            ),
            Self::InvalidPath { path, reason } => write!(f, "cannot find `{path}`: {reason}"),
            Self::CannotRead { path, reason } => write!(f, "cannot read `{path}` as this type: {reason}"),
            Self::InvalidMatcher { column, reason } => {
                write!(f, "cannot read this matcher at column {column}: {reason}")
            }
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
                 by name, link a crate that nothing else names with `use the_crate as _;`, and link a `staticlib` \
                 with `--whole-archive` or its like"
            ),
            Self::InvalidSetting { setting, reason } => write!(f, "cannot use this `{setting}`: {reason}"),
            Self::WrongWorld => f.write_str("this schedule was built for another world; build one for each world"),
            Self::ScheduleReplaced { name } => {
                write!(f, "a newer schedule has taken over the name `{name}`; run that one, or give it another name")
            }
            Self::SystemFailed { system, entity: None, message } => write!(f, "system `{system}` failed: {message}"),
            Self::SystemFailed { system, entity: Some(entity), message } => {
                write!(f, "system `{system}` failed on entity {entity}: {message}")
            }
            Self::InSystem { system, error } => write!(f, "in system `{system}`: {error}"),
            Self::Diverged { divergence } => divergence.fmt(f),
            Self::MissingTrait { name, derive } => write!(
                f,
                "`{name}` needs `#[derive({derive})]` for this; add that, or keep it out of copies and saves as `transient`, \
                 as in `#[component(transient)]`"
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
