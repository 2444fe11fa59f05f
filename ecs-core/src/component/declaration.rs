//! What `#[derive(Component)]` says about a type: its name, fields, rules and options.
//!
//! A [`Declaration`] is built through typed, safe calls, so even a hand-written one cannot make storage misread a
//! value.

use std::any::Any;
use std::panic::Location;

use super::info::{Component, ComponentInfo};
use super::link_fields::LinkField;
use super::optional_traits::SaveOptions;
use crate::util::erased::{Constructor, ErasedSlice};
use crate::util::type_cache::IdCell;

/// A field of a component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    name: &'static str,
    type_name: &'static str,
}

impl Field {
    /// `x` for a named field, `0` for one of a tuple struct, `Chasing.target` for one of a variant.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The type, as the source spells it.
    pub fn type_name(&self) -> &'static str {
        self.type_name
    }
}

/// One component that `#[required]` names.
pub(crate) struct Requirement {
    /// A function, called only when needed, because two components may require each other.
    component: fn() -> &'static ComponentInfo,
    /// Makes a value of that component, if the rule has a default.
    pub(crate) default: Option<Constructor>,
}

impl Requirement {
    pub(crate) fn component(&self) -> &'static ComponentInfo {
        (self.component)()
    }
}

/// Prints the one value in a slice, if the type implements `Debug`.
pub type Show = Option<fn(ErasedSlice<'_>) -> String>;

/// The static in which a component's id is cached.
pub type ComponentIdCell<T> = IdCell<T, ComponentInfo>;

/// What the derive says about every component, as one constant. Only one with options needs a function besides.
pub struct ComponentDescriptor<T: 'static> {
    fields: &'static [(&'static str, &'static str)],
    /// A generic type has none.
    pub(super) id_cell: Option<&'static ComponentIdCell<T>>,
    pub(crate) show: Show,
    site: &'static Location<'static>,
}

impl<T> ComponentDescriptor<T> {
    /// Each field is a name and a type.
    #[track_caller]
    pub const fn new(
        fields: &'static [(&'static str, &'static str)],
        show: Show,
        id_cell: &'static ComponentIdCell<T>,
    ) -> Self {
        Self { id_cell: Some(id_cell), ..Self::generic(fields, show) }
    }

    /// For a generic type.
    #[track_caller]
    pub const fn generic(fields: &'static [(&'static str, &'static str)], show: Show) -> Self {
        Self { fields, id_cell: None, show, site: Location::caller() }
    }
}

/// The attributes and fields of a component type.
pub struct Declaration {
    pub(crate) save_options: SaveOptions,
    pub(crate) fields: Vec<Field>,
    /// Line and column, which tell apart two types of one path.
    pub(crate) site: (u32, u32),
    pub(crate) required: Vec<Requirement>,
    pub(crate) excluded: Vec<fn() -> &'static ComponentInfo>,
    pub(crate) tracked: bool,
    pub(crate) immutable: bool,
    pub(crate) links: &'static [LinkField],
    pub(crate) show: Show,
    /// What the upper layers need to know of the type, each under a type of its own.
    extras: Vec<Box<dyn Any + Send + Sync>>,
}

impl Declaration {
    /// A component with no options. Each field is a name and a type.
    #[track_caller]
    pub fn new(name: &'static str, fields: &[(&'static str, &'static str)]) -> Self {
        let place = Location::caller();
        Self {
            save_options: SaveOptions::named(name),
            fields: fields.iter().map(|&(name, type_name)| Field { name, type_name }).collect(),
            site: (place.line(), place.column()),
            required: Vec::new(),
            excluded: Vec::new(),
            tracked: false,
            immutable: false,
            links: &[],
            show: None,
            extras: Vec::new(),
        }
    }

    /// What the descriptor of `T` says, with no options.
    pub fn of<T: Component>() -> Self {
        let ComponentDescriptor { fields, show, site, .. } = T::COMPONENT_DESCRIPTOR;
        Self { site: (site.line(), site.column()), show, ..Self::new(T::TYPE_KEY.name, fields) }
    }

    /// The options about its name and its saves.
    pub fn save_options(self, save_options: SaveOptions) -> Self {
        Self { save_options, ..self }
    }

    /// `#[required(T)]`, or with `make`, `#[required(T = ..)]`.
    pub fn requires<T: Component>(mut self, make: Option<fn() -> T>) -> Self {
        let default = make.map(Constructor::of);
        self.required.push(Requirement { component: ComponentInfo::of::<T>, default });
        self
    }

    /// Attaches a value that a higher layer defines, and later finds by its type.
    pub fn with(mut self, extra: impl Any + Send + Sync) -> Self {
        self.extras.push(Box::new(extra));
        self
    }

    pub(crate) fn extra<T: Any>(&self) -> Option<&T> {
        self.extras.iter().find_map(|extra| extra.downcast_ref())
    }

    /// `#[excludes(T)]`.
    pub fn excludes<T: Component>(mut self) -> Self {
        self.excluded.push(ComponentInfo::of::<T>);
        self
    }
}
