//! Every macro, with awkward names, in a library that forbids what a careful crate does.
//!
//! The one lint that cannot be forbidden is `non_upper_case_globals`, which `inventory` allows in what it writes.
#![forbid(absolute_paths_not_starting_with_crate, dead_code, deprecated, elided_lifetimes_in_paths)]
#![forbid(explicit_outlives_requirements, irrefutable_let_patterns, let_underscore_drop, macro_use_extern_crate)]
#![forbid(meta_variable_misuse, missing_abi, missing_debug_implementations, missing_docs, non_camel_case_types)]
#![forbid(non_local_definitions, non_shorthand_field_patterns, non_snake_case, private_bounds, private_interfaces)]
#![forbid(redundant_imports, redundant_lifetimes, single_use_lifetimes, trivial_casts, trivial_numeric_casts)]
#![forbid(unexpected_cfgs, unit_bindings, unnameable_types, unreachable_code, unreachable_pub, unsafe_code)]
#![forbid(unsafe_op_in_unsafe_fn, unused, unused_import_braces, unused_lifetimes, unused_macro_rules)]
#![forbid(unused_qualifications, unused_results, variant_size_differences)]
#![forbid(clippy::allow_attributes, clippy::as_conversions, clippy::expect_used, clippy::indexing_slicing)]
#![forbid(clippy::inline_always, clippy::missing_safety_doc, clippy::panic, clippy::undocumented_unsafe_blocks)]
#![forbid(clippy::shadow_reuse, clippy::shadow_same, clippy::unreachable, clippy::unwrap_used)]
#![deny(warnings, non_upper_case_globals, clippy::pedantic)]

use std::collections::BTreeSet;
use std::marker::PhantomData;

use ecs_core::prelude::*;

/// A component with a raw name.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[component(r#tracked, index)]
pub struct r#Tag;

/// One with fields of every sort of name.
#[derive(Component, Clone, Debug, Default)]
#[component(name = "größe", alias = "Size", version = 2, from(1 = u8))]
#[required(r#Tag = default)]
#[excludes(Ghost)]
pub struct Größe {
    /// Raw.
    #[entity_link(on_dead = r#clear)]
    pub r#type: Option<Entity>,
    /// Not ASCII.
    pub 高さ: u8,
    #[entity_link]
    _hidden: BTreeSet<Entity>,
    _unknown: PhantomData<Ghost>,
}

impl From<u8> for Größe {
    fn from(高さ: u8) -> Self {
        Self { 高さ, ..Self::default() }
    }
}

/// One that is an enum.
#[derive(Component, Debug, Default)]
pub enum Ghost {
    /// No link.
    #[default]
    r#Idle,
    /// A link.
    Haunting(#[entity_link] r#Haunt, u8),
}

/// A type with links.
#[derive(EntityLinks, Debug, Default)]
pub struct r#Haunt {
    r#in: Option<Entity>,
    _count: u8,
}

/// A bundle.
#[derive(Bundle, Debug)]
pub struct r#Kit(pub Größe, pub r#Tag);

/// An archetype.
#[derive(Archetype, Debug)]
pub struct r#Unit {
    _tag: Tag,
    #[archetype(argument)]
    r#ref: Door,
    #[archetype(default = Größe::from(r#ref.0))]
    größe_: Größe,
}

/// One with nothing to fill in.
#[derive(Archetype, Debug)]
pub struct Plain {
    #[archetype(argument)]
    _tag: Tag,
}

/// Query data.
#[derive(QueryData, Debug)]
pub struct r#Row<'a> {
    /// Raw.
    pub r#fn: &'a mut Größe,
    /// Not ASCII.
    pub 有: (Has<Ghost>, Option<(Entity, Has<Tag>)>),
    _door: Option<&'a Door>,
}

/// A resource.
#[derive(Resource, Clone, Copy, Debug, Default)]
#[resource(default)]
pub struct r#Zähler(pub u32, #[entity_link] pub Option<Entity>);

/// An event.
#[derive(Event, Clone, Copy, Debug)]
pub struct r#Läuten(pub PhantomData<Tag>);

/// A state.
#[derive(State, Clone, Copy, Debug, PartialEq)]
pub enum r#Mode {
    /// The only one.
    r#On,
}

/// A set.
#[derive(SystemSet, Clone, Copy, Debug)]
pub struct r#Physik;

/// A family.
#[derive(Family, Clone, Copy, Debug)]
#[family(all(Größe), any(r#Tag, Door), none(Ghost), filter = |size: &Größe| size.高さ > 0)]
pub struct r#Große;

/// A system.
#[system(stage = r#First, set = Physik, in_state = Mode::On, rate = 60, run_if = r#if, filter = Without<Ghost>)]
pub fn r#move(r#in: Row<'_>, _door: &Door, mut zähler: ResMut<'_, Zähler>) {
    zähler.0 += u32::from(r#in.r#fn.高さ);
}

fn r#if() -> bool {
    true
}

/// One with a query.
///
/// # Errors
/// If there is not exactly one.
#[system(after = r#move, type_name = r#Wachsen)]
pub fn 育つ(mut r#for: Query<'_, (&mut Größe, Option<&Door>, Has<Ghost>), (With<Tag>, Without<Ghost>)>) -> Result<(), Error> {
    r#for.single_mut()?.0.高さ += 1;
    Ok(())
}

#[system(parallel)]
fn _private_(Door(height): &mut Door, _: Entity) {
    *height += 1;
}

#[system(manual)]
fn never_named() {}

#[system]
fn never_instantiated<r#T: Component>(_: &T) {}

/// An observer.
#[observer(field = r#type)]
pub fn r#try(_event: &OnLink<Größe>, members: Members<'_, Große>, mut zähler: ResMut<'_, Zähler>) {
    zähler.0 += u32::from(members.is_empty());
}

/// A behaviour.
#[derive(Component, Clone, Copy, Debug)]
pub struct r#Door(pub u8);

#[behaviour(filter = Without<Ghost>, run_if = Self::is_oiled)]
impl r#Door {
    fn r#on_added(&self, _: Entity) {}

    fn on_update(&mut self, r#in: Option<&Größe>, all: Query<'_, &Tag>) {
        self.0 += u8::from(r#in.is_some() && all.is_empty());
    }

    fn on_removed(&self, _tag: Option<&Tag>) {}

    /// A raw action.
    #[action]
    pub fn r#move(&mut self, #[arg] r#by: u8, #[arg] _unused: u8, #[arg] (a, b): (u8, u8)) {
        self.0 += r#by + a + b;
    }

    #[action]
    fn _öffnen_(&self, zähler: Res<'_, Zähler>) -> u32 {
        zähler.0
    }
}

impl Door {
    fn is_oiled() -> bool {
        true
    }
}

#[handler(listens(Door))]
impl r#Zähler {
    fn register(&mut self, _event: &OnAnyAdd) {
        self.0 += 1;
    }

    fn tick(&self) {}

    #[observer]
    fn r#loop(&mut self, _: &Läuten, doors: Query<'_, &Door>) {
        self.0 += u32::from(doors.is_empty());
    }
}

/// Bounds that name `Self`.
pub mod own_bounds {
    use ecs_core::prelude::*;

    /// What the bounds ask for.
    pub trait Marked<T: ?Sized = ()> {}

    impl<T: ?Sized, U: ?Sized> Marked<U> for T {}

    macro_rules! derive_each {
        ($($Derive:ident $Plain:ident $Generic:ident;)*) => {$(
            /// Not generic.
            #[derive($Derive, Clone, Debug, PartialEq)]
            pub struct $Plain where Self: Marked {}

            /// Generic.
            #[derive($Derive, Clone, Debug, PartialEq)]
            pub struct $Generic<T: Marked<Self> + Component + Clone + PartialEq, const N: usize = 1>
            where
                Self: Marked,
            {
                /// A field.
                pub value: T,
            }
        )*};
    }

    derive_each! {
        Component A GenericA;
        Bundle B GenericB;
        Archetype C GenericC;
        Resource D GenericD;
        State E GenericE;
        Event F GenericF;
        SystemSet G GenericG;
        Family H GenericH;
        EntityLinks I GenericI;
    }

    /// Query data.
    #[derive(QueryData, Debug)]
    pub struct Row<'a, T: Marked<Self>>
    where
        Self: Marked,
    {
        /// A field.
        pub value: &'a T,
    }
}

/// Deprecated types, fields and variants, which only their users may be warned of.
pub mod old {
    use ecs_core::prelude::*;

    macro_rules! derive_each {
        ($($Derive:ident $Name:ident { $($field:tt)* })*) => {$(
            #[derive($Derive)]
            #[deprecated]
            pub(crate) struct $Name { $($field)* }
        )*};
    }

    derive_each! {
        Component _A { #[entity_link] link: Entity, _other: super::Tag }
        Bundle _B { tag: super::Tag }
        Archetype _C { tag: super::Tag }
        Resource _D { #[entity_link] link: Entity }
        Event _F { _other: super::Tag }
        SystemSet _G {}
        Family _H {}
        EntityLinks _I { link: Entity }
        QueryData _J { _entity: Entity }
    }

    /// In part.
    #[derive(Component, Debug)]
    #[required(super::Tag)]
    pub enum Partly {
        /// A variant.
        #[deprecated]
        Gone(#[entity_link] Entity),
        /// A field.
        Here {
            /// It.
            #[deprecated]
            #[entity_link]
            link: Entity,
        },
    }
}

/// What an engine is made of.
pub mod engine {
    use std::collections::BTreeMap;
    use std::fmt::Debug;

    use ecs_core::prelude::*;

    /// A stage.
    #[derive(Stage, Debug)]
    #[stage(after = First, before = r#Update, rate = 60, run_if = is_on)]
    pub struct r#Fixed;

    fn is_on() -> bool {
        true
    }

    /// A component with a named link, links in a map's values, and a trait.
    #[derive(Component, Debug)]
    #[component(implements(Debug))]
    pub struct Bone {
        #[entity_link(acyclic, name = r#JoinedTo)]
        joint: Option<Entity>,
        #[entity_link]
        _sockets: BTreeMap<u8, (Entity, u8)>,
    }

    /// A resource.
    #[derive(Resource, Debug)]
    #[resource(tracked)]
    pub struct Wind;

    /// An event that bubbles.
    #[derive(Event, Debug)]
    #[event(bubbles = JoinedTo)]
    pub struct Jolt;

    /// A parameter.
    #[derive(SystemParam, Debug)]
    pub struct r#Tools<'w> {
        r#in: Res<'w, Wind>,
        _jolts: EventReader<'w, Jolt>,
    }

    /// A generic one.
    #[derive(SystemParam, Debug)]
    pub struct All<'w, T: Component>(pub Query<'w, &'static T>);

    /// A system that goes down.
    #[system(stage = Fixed, down = JoinedTo)]
    pub fn sway(_own: &Bone, _parent: Via<JoinedTo, Each<'_, dyn Debug>>, _all: All<'_, Bone>) {}

    /// One that runs once.
    #[system]
    pub fn blow(tools: Tools<'_>, _all: All<'_, Bone>) {
        let _changed = std::hint::black_box(tools.r#in.is_changed());
    }

    #[behaviour]
    impl Bone {
        fn on_discard(&self) {}

        #[observer]
        fn r#loop(&self, jolt: &Targeted<Jolt>, _wind: Res<'_, Wind>) {
            jolt.stop();
        }
    }
}
