//! An entity-component-system library in which you declare the rules and the library keeps them:
//! the compiler refuses what it can see, the world refuses the rest, and system loops vectorise.
//!
//! ```
//! use ecs_core::prelude::*;
//! use std::time::Duration;
//!
//! #[derive(Component, Default)]
//! struct Position { x: f32, y: f32 }
//!
//! #[derive(Component)]
//! #[required(Position)]
//! struct Lift { speed: f32 }
//!
//! #[system]
//! fn rise(position: &mut Position, lift: &Lift, time: Res<Time>) {
//!     position.y += lift.speed * time.delta_secs();
//! }
//!
//! fn main() -> Result<(), Error> {
//!     let mut world = World::new();
//!     let mut schedule = Schedule::discover(&mut world, module_path!())?;
//!     let lift = world.spawn((Position::default(), Lift { speed: 2.0 }));
//!
//!     schedule.run(&mut world, Duration::from_millis(500))?;
//!     assert_eq!(world.get::<Position>(lift).unwrap().y, 1.0);
//!     Ok(())
//! }
//! ```
//!
//! Start with [`World`], [`Component`](macro@Component), [`system`] and [`Schedule`].
#![deny(unsafe_code)]

// From the ground up. A module imports only from those above it in this list.
mod base;

mod format;

mod identity;

mod storage;

mod view;

mod world;

mod builtin;
mod inspect;
mod save;
mod schedule;
mod template;

mod probe;

#[doc(hidden)]
#[path = "macro_support.rs"]
pub mod __private;

/// Everything that a program usually needs: `use ecs_core::prelude::*;`.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Added, Archetype, Bundle, Changed, ChildOf, Commands, Component, CpuPath, Deferred, DespawnOnExit, Disabled,
        Entities, Entity, EntityBuilder, EntityLinks, Error, Event, EventReader, EventWriter, Family, FamilyId, Has,
        In, Indexed, LinkChange, Links, Local, Lookup, Matcher, Mediator, Members, Mistake, Mut, Mutable, MutableData,
        NonSend, NonSendMut, Observer, ObserverId, OnAdd, OnAnyAdd, OnAnyRemove, OnDespawn, OnEnter, OnExit, OnLink,
        OnRemove, OnReplace, OnRestore, OnSpawn, OnStateEnter, OnStateExit, Or, ParamSet, Plugin, Query, QueryData,
        QueryFilter, Registry, Res, ResMut, Resource, Schedule, ScheduleBuilder, Snapshot, Spawnable, StableId, Stage,
        State, System, SystemSet, Template, Time, Tracked, With, Without, World, behaviour, handler, observer,
        register_component, register_event, register_resource, system,
    };
    #[cfg(feature = "serde")]
    #[doc(no_inline)]
    pub use crate::{Format, LoadOptions, Templates};
}

/// The types that queries and lookups give, for the rare signature that has to name them.
pub mod query {
    pub use crate::view::family::members::MemberIter;
    pub use crate::view::index::Group;
    pub use crate::view::links::walk::{Ancestors, Descendants, Sources};
    pub use crate::view::query::data::{Chunk, Item, SharedChunk, SharedItem};
    pub use crate::view::query::iter::{Chunks, ChunksMut, Iter, IterMut};
}

#[doc = include_str!("macro_docs/archetype.md")]
pub use ecs_derive::Archetype;
#[doc = include_str!("macro_docs/bundle.md")]
pub use ecs_derive::Bundle;
#[doc = include_str!("macro_docs/component.md")]
pub use ecs_derive::Component;
#[doc = include_str!("macro_docs/entity_links.md")]
pub use ecs_derive::EntityLinks;
#[doc = include_str!("macro_docs/event.md")]
pub use ecs_derive::Event;
#[doc = include_str!("macro_docs/family.md")]
pub use ecs_derive::Family;
#[doc = include_str!("macro_docs/query_data.md")]
pub use ecs_derive::QueryData;
#[doc = include_str!("macro_docs/resource.md")]
pub use ecs_derive::Resource;
#[doc = include_str!("macro_docs/state.md")]
pub use ecs_derive::State;
#[doc = include_str!("macro_docs/system_set.md")]
pub use ecs_derive::SystemSet;
#[doc = include_str!("macro_docs/behaviour.md")]
pub use ecs_derive::behaviour;
#[doc = include_str!("macro_docs/handler.md")]
pub use ecs_derive::handler;
#[doc = include_str!("macro_docs/observer.md")]
pub use ecs_derive::observer;
#[doc = include_str!("macro_docs/system.md")]
pub use ecs_derive::system;

pub use crate::base::cpu::CpuPath;
pub use crate::builtin::components::{ChildOf, StableId};
pub use crate::builtin::state::{DespawnOnExit, OnStateEnter, OnStateExit, State};
#[cfg(feature = "serde")]
pub use crate::format::kind::Format;
pub use crate::identity::bundle::{Bundle, Spawnable};
pub use crate::identity::checks::order::Ordered;
pub use crate::identity::component::{Component, ComponentInfo, Indexed, Mutable, Tracked};
pub use crate::identity::declaration::Field;
pub use crate::identity::entities::{Entities, EntitiesIter};
pub use crate::identity::entity::Entity;
pub use crate::identity::error::Error;
pub use crate::identity::links::EntityLinks;
pub use crate::identity::mistake::Mistake;
pub use crate::identity::registry::{Registration, Registry};
pub use crate::identity::resource::Resource;
pub use crate::inspect::entity::{InspectedComponent, InspectedLink, Inspection};
pub use crate::inspect::stats::Stats;
#[cfg(feature = "serde")]
pub use crate::save::files::{LoadOptions, LoadReport};
pub use crate::save::snapshot::{OnRestore, Snapshot};
pub use crate::schedule::builder::{Plugin, ScheduleBuilder};
pub use crate::schedule::config::Config;
pub use crate::schedule::frame::Schedule;
pub use crate::template::archetype::Archetype;
pub use crate::template::cloneable::CloneBundle;
#[cfg(feature = "serde")]
pub use crate::template::files::set::Templates;
pub use crate::template::recipe::Template;
pub use crate::view::family::derived::Family;
pub use crate::view::family::matcher::Matcher;
pub use crate::view::family::tracked::FamilyId;
pub use crate::view::family::value_filter::ValueFilter;
pub use crate::view::links::store::LinkChange;
pub use crate::view::query::data::{Has, MutableData, QueryData, ReadOnlyData};
pub use crate::view::query::filter::{Added, Changed, Disabled, In, Or, QueryFilter, With, Without};
pub use crate::view::query::handle::Query;
pub use crate::view::query::write::Mut;
pub use crate::world::builder::EntityBuilder;
pub use crate::world::command::commands::Commands;
pub use crate::world::command::deferred::{Deferred, Issued};
pub use crate::world::event::mediator::{Mediator, SubscriptionId};
pub use crate::world::observer::events::{
    OnAdd, OnAnyAdd, OnAnyRemove, OnDespawn, OnEnter, OnExit, OnLink, OnRemove, OnReplace, OnSpawn,
};
pub use crate::world::observer::install::Observer;
pub use crate::world::observer::list::ObserverId;
pub use crate::world::observer::topic::Event;
pub use crate::world::param::derived::{Links, Lookup, Members};
pub use crate::world::param::local::Local;
pub use crate::world::param::messages::{EventReader, EventWriter};
pub use crate::world::param::non_send::{NonSend, NonSendMut};
pub use crate::world::param::resource::{Res, ResMut};
pub use crate::world::param::set::ParamSet;
pub use crate::world::param::source::SystemParam;
pub use crate::world::state::World;
pub use crate::world::system::description::{Stage, System};
pub use crate::world::system::list::{SystemSet, Systems};
pub use crate::world::system::output::SystemOutput;
pub use crate::world::time::view::Time;
