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

// From the ground up, which a test holds the imports to. docs/architecture.md says what each is for.
mod util;

mod entity;

mod error;

mod component;

mod check;

mod storage;

pub mod query;

mod derived;

mod world;

mod system;

mod builtin;

mod schedule;

mod inspect;
mod persist;
mod template;

mod reflect;

#[doc(hidden)]
#[path = "macro_support/mod.rs"]
pub mod __private;

/// Everything that a program usually needs: `use ecs_core::prelude::*;`.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Added, Archetype, Bundle, Changed, ChildOf, Commands, Component, CpuPath, CustomStage, Deferred,
        DespawnOnEnter, DespawnOnExit, Disabled, Each, EachMut, Entities, Entity, EntityBuilder, EntityLinks, Error,
        EvenDisabled, Event, EventReader, EventWriter, Family, FamilyId, Has, In, Inbox, Indexed, LinkChange, Links,
        Local, Lookup, Matcher, Mediator, Members, Mistake, Mut, Mutable, MutableData, Nearest, NonSend, NonSendMut,
        Observer, ObserverId, OnAdd, OnAnyAdd, OnAnyRemove, OnDespawn, OnDiscard, OnEnter, OnExit, OnInsert, OnLink,
        OnRemove, OnReplace, OnRestore, OnSpawn, OnStateEnter, OnStateExit, Or, ParamSet, Plugin, Query, QueryData,
        QueryFilter, Registry, Res, ResMut, Resource, Schedule, ScheduleBuilder, SingleLink, Snapshot, Spawnable,
        StableId, Stage, State, System, SystemParam, SystemSet, Targeted, Template, Time, Tracked, TrackedResource,
        Via, With, Without, World, behaviour, handler, observer, register_component, register_event, register_resource,
        system,
    };
    #[cfg(feature = "serde")]
    #[doc(no_inline)]
    pub use crate::{Difference, Format, LoadOptions, Templates};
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
#[doc = include_str!("macro_docs/stage.md")]
pub use ecs_derive::Stage;
#[doc = include_str!("macro_docs/state.md")]
pub use ecs_derive::State;
#[doc = include_str!("macro_docs/system_param.md")]
pub use ecs_derive::SystemParam;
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

pub use crate::builtin::components::{ChildOf, StableId};
pub use crate::builtin::state::{DespawnOnEnter, DespawnOnExit, OnStateEnter, OnStateExit, State};
pub use crate::check::order::Ordered;
pub use crate::component::bundle::{Bundle, Spawnable};
pub use crate::component::declaration::Field;
pub use crate::component::info::{Component, ComponentInfo, Indexed, Mutable, Tracked};
pub use crate::component::link_fields::LinkInfo;
pub use crate::component::registry::{Registration, Registry};
pub use crate::component::resource::{Resource, TrackedResource};
pub use crate::component::single_link::SingleLink;
pub use crate::derived::family::matcher::Matcher;
pub use crate::derived::family::named::{Family, In};
pub use crate::derived::family::tracked::FamilyId;
pub use crate::derived::family::value_filter::ValueFilter;
pub use crate::derived::links::change::LinkChange;
pub use crate::entity::id::Entity;
pub use crate::entity::links::EntityLinks;
pub use crate::entity::list::{Entities, EntitiesIter};
pub use crate::error::divergence::Divergence;
pub use crate::error::kinds::Error;
pub use crate::error::mistake::Mistake;
pub use crate::inspect::entity::{InspectedComponent, InspectedLink, Inspection};
pub use crate::inspect::stats::Stats;
#[cfg(feature = "serde")]
pub use crate::persist::files::{LoadOptions, LoadReport};
pub use crate::persist::snapshot::{OnRestore, Snapshot};
pub use crate::query::data::MutableData;
pub use crate::query::each::{Each, EachMut};
pub use crate::query::even_disabled::EvenDisabled;
pub use crate::query::fetch::{QueryData, ReadOnlyData};
pub use crate::query::filter::{Added, Changed, Disabled, Or, QueryFilter, With, Without};
pub use crate::query::handle::Query;
pub use crate::query::has::Has;
pub use crate::query::via::{Nearest, Via};
pub use crate::query::write::Mut;
pub use crate::reflect::catalogue::RegistryEntry;
#[cfg(feature = "serde")]
pub use crate::reflect::diff::Difference;
pub use crate::schedule::builder::{Plugin, ScheduleBuilder};
pub use crate::schedule::config::Config;
pub use crate::schedule::describing::SystemInfo;
pub use crate::schedule::frame::Schedule;
pub use crate::schedule::stage::Step;
pub use crate::schedule::stepping::Frame;
pub use crate::system::command::commands::Commands;
pub use crate::system::command::deferred::{Deferred, Issued};
pub use crate::system::event::definition::Event;
pub use crate::system::event::mediator::{Mediator, SubscriptionId};
pub use crate::system::function::closure::SystemFn;
pub use crate::system::function::description::SystemSet;
pub use crate::system::function::list::{System, Systems};
pub use crate::system::function::output::SystemOutput;
pub use crate::system::function::placement::{CustomStage, Stage};
pub use crate::system::observer::events::{
    OnAdd, OnAnyAdd, OnAnyRemove, OnDespawn, OnDiscard, OnEnter, OnExit, OnInsert, OnLink, OnRemove, OnReplace, OnSpawn,
};
pub use crate::system::observer::install::Observer;
pub use crate::system::observer::targeted::Targeted;
pub use crate::system::param::events::{EventReader, EventWriter};
pub use crate::system::param::inbox::{Inbox, InboxIter};
pub use crate::system::param::lookups::{Links, Lookup, Members};
pub use crate::system::param::non_send::{NonSend, NonSendMut};
pub use crate::system::param::own::Local;
pub use crate::system::param::resource::{Res, ResMut};
pub use crate::system::param::set::ParamSet;
pub use crate::system::param::source::SystemParam;
pub use crate::system::time::resource::Time;
pub use crate::template::archetype::Archetype;
pub use crate::template::cloneable::CloneBundle;
#[cfg(feature = "serde")]
pub use crate::template::files::set::Templates;
pub use crate::template::recipe::Template;
pub use crate::util::cpu::CpuPath;
pub use crate::world::builder::EntityBuilder;
pub use crate::world::parts::observers::ObserverId;
pub use crate::world::state::World;
#[cfg(feature = "serde")]
pub use ecs_format::Format;
