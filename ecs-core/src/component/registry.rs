//! Every component type in the program, found by name, with the optional traits that it has.
//!
//! The derive submits a [`Registration`] through `inventory`. The [`Registry`] collects them on first use, and never
//! changes afterwards. Saves, templates and inspection use it. Spawning and querying by type do not.

use std::fmt::{self, Write};
use std::ops::Deref;
use std::sync::OnceLock;

#[cfg(feature = "serde")]
use super::codec::Codec;
use super::codec::{Decoder, Encoder};
use super::info::{Component, ComponentInfo};
use super::name_table::{NameTable, NamedType};
use super::optional_traits::OptionalTraits;
use super::type_names::TypeNames;
use crate::error::kinds::{Error, MissingTraits};
use crate::util::erased::{Cloner, ErasedVec};
use crate::util::grow::position_or_push;
use crate::util::names::mermaid_label;

/// A component type in the [`Registry`]. It dereferences to the type's [`ComponentInfo`].
pub struct Registration {
    info: fn() -> &'static ComponentInfo,
    pub(crate) traits: OptionalTraits,
}

inventory::collect!(Registration);

impl Registration {
    #[doc(hidden)]
    pub const fn new<T: Component>(
        clone: Option<Cloner>,
        debug: bool,
        default: Option<fn(&mut ErasedVec)>,
        encode: Option<Encoder>,
        decode: Option<Decoder>,
    ) -> Self {
        let traits = OptionalTraits { clone, clone_to_vec: None, debug, default, encode, decode };
        Self { info: ComponentInfo::of::<T>, traits }
    }

    /// The type's name, fields and rules.
    pub fn info(&self) -> &'static ComponentInfo {
        (self.info)()
    }

    /// Whether the type implements `Clone`.
    pub fn is_clone(&self) -> bool {
        self.traits.clone.is_some()
    }

    /// Whether the type implements `Debug`.
    pub fn is_debug(&self) -> bool {
        self.traits.debug
    }

    /// Whether the type implements `Default`.
    pub fn is_default(&self) -> bool {
        self.traits.default.is_some()
    }

    /// Whether the type implements `Serialize`. Always `false` without the `serde` feature.
    pub fn is_serialize(&self) -> bool {
        self.traits.encode.is_some()
    }

    /// Whether the type implements `DeserializeOwned`. Always `false` without the `serde` feature.
    pub fn is_deserialize(&self) -> bool {
        self.traits.decode.is_some()
    }
}

impl NamedType for Registration {
    fn number(&self) -> usize {
        self.id().index()
    }

    fn names(&self) -> &'static TypeNames {
        &self.info().names
    }
}

impl ComponentInfo {
    /// Its entry in the registry. An instance of a generic type has one only if it was registered by hand.
    pub(crate) fn registration(&'static self) -> Result<&'static Registration, Error> {
        let found = Registry::global().names.numbered(self.id().index());
        found.ok_or(Error::NotRegistered { name: self.name(), kind: "component" })
    }

    pub(crate) fn cloner(&'static self) -> Result<Cloner, Error> {
        self.registration()?.traits.clone.ok_or_else(|| Error::missing_traits(self.name(), MissingTraits::CLONE))
    }

    #[cfg(feature = "serde")]
    pub(crate) fn codec(&'static self) -> Result<Codec, Error> {
        let codec = self.registration()?.traits.codec(self.name())?;
        Ok(Codec { same_variant: self.declaration.save_options.same_variant, ..codec })
    }

    /// The name to give to template files and to the calls that take one: its [`name`](Self::name), or its path if
    /// another component has that name too.
    pub fn label(&'static self) -> &'static str {
        self.registration().map_or(self.name(), |registration| Registry::global().names.label(registration))
    }
}

impl Deref for Registration {
    type Target = ComponentInfo;

    fn deref(&self) -> &ComponentInfo {
        self.info()
    }
}

impl fmt::Debug for Registration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info().fmt(f)
    }
}

/// Every component type in the program, by name.
///
/// `#[derive(Component)]` registers a type. An instance of a generic type is registered by
/// [`register_component!`](crate::register_component).
#[derive(Debug)]
pub struct Registry {
    pub(crate) names: NameTable<Registration>,
}

impl Registry {
    /// The program's registry.
    pub fn global() -> &'static Self {
        static GLOBAL: OnceLock<Registry> = OnceLock::new();
        GLOBAL.get_or_init(|| Self::new(inventory::iter::<Registration>().collect()))
    }

    fn new(mut types: Vec<&'static Registration>) -> Self {
        types.sort_by(|a, b| a.stable_order(b));
        Self { names: NameTable::new(types) }
    }

    /// The type with this name, alias or full path.
    ///
    /// # Errors
    /// If no type has the name, or several have.
    pub fn get(&self, name: &str) -> Result<&'static Registration, Error> {
        match self.names.named(name) {
            [entry] => Ok(entry),
            [] => Err(Error::UnknownComponent { name: name.to_owned(), suggestion: self.names.suggestion(name) }),
            several => {
                // The compiler's path does not tell two releases of a crate apart.
                let is_shared = |entry: &Registration| self.names.named(entry.path()).len() > 1;
                let path = |entry| if is_shared(entry) { Self::global().names.path(entry) } else { entry.path() };
                let paths = several.iter().copied().map(path).collect();
                Err(Error::AmbiguousComponent { name: name.to_owned(), paths })
            }
        }
    }

    /// Every registered type, ordered by path.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &'static Registration> {
        self.names.types.iter().copied()
    }

    /// The rules between components, and their links, as a [Mermaid](https://mermaid.js.org) flowchart.
    pub fn to_mermaid(&self) -> String {
        let mut nodes: Vec<&ComponentInfo> = self.iter().map(Registration::info).collect();
        let mut edges = String::new();
        self.draw_rules(&mut nodes, &mut edges);
        self.draw_links(&mut edges);

        let mut chart = String::from("flowchart LR\n");
        for (index, node) in nodes.iter().enumerate() {
            let is_name_shared = self.names.named(node.name()).len() > 1;
            let label = mermaid_label(if is_name_shared { node.path() } else { node.name() });
            _ = writeln!(chart, "    c{index}[\"{label}\"]");
        }
        chart + &edges
    }

    /// Writes an edge for each `#[required]` and `#[excludes]`. `nodes` starts as the registered types, in order.
    fn draw_rules(&self, nodes: &mut Vec<&'static ComponentInfo>, edges: &mut String) {
        for (from, entry) in self.iter().enumerate() {
            let required = entry.declaration.required.iter().map(|rule| {
                let arrow = if rule.default.is_some() { "-. default .->" } else { "-- requires -->" };
                (arrow, rule.component())
            });
            for (arrow, other) in required.chain(entry.excluded().map(|other| ("-- excludes --x", other))) {
                // A rule may name an instance of a generic type that nobody registered.
                let to = position_or_push(nodes, |node| *node == other, || other);
                _ = writeln!(edges, "    c{from} {arrow} c{to}");
            }
        }
    }

    /// Writes an edge for each link field, labelled with what happens when its target dies.
    fn draw_links(&self, edges: &mut String) {
        for (from, entry) in self.iter().enumerate() {
            for link in entry.links() {
                let on_dead = link.on_dead().unwrap_or("not followed");
                _ = writeln!(edges, "    c{from} == \"{}: {on_dead}\" ==> entity((Entity))", link.field());
            }
        }
    }
}
