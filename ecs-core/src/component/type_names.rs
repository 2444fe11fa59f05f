//! The names of a component, a resource or an event.
//!
//! Saves, checksums and the order of types rest on what the user wrote: the derive gives the type's name and module,
//! and a `register_*!` macro the arguments of a generic instance. `std::any::type_name` may change with the compiler,
//! so it is only the last resort, for a generic instance that nobody has registered.

use std::any::{TypeId, type_name};
use std::cmp::Ordering;

use super::optional_traits::SaveOptions;
use super::type_set::key::Key;
use crate::util::names::{short_name_of, tidy_type, with_arguments};

/// What a `register_*!` macro leaves about how its type was spelled.
pub struct WrittenType {
    /// The type.
    pub kind: TypeId,
    /// Its spelling in the call of the macro.
    pub text: &'static str,
    /// The module of that call.
    pub module: &'static str,
}

inventory::collect!(WrittenType);

pub(crate) struct TypeNames {
    /// Such as `Handle<Mesh>`, or what the `name` option gives.
    pub(crate) short: String,
    /// What the `alias` options give, with its arguments.
    pub(crate) aliases: Vec<String>,
    /// Its other spellings, and the names by which the compiler's spelling of its arguments makes save format 1 know it.
    other_spellings: Vec<String>,
    /// The module that defines it, or that registers a generic instance.
    pub(crate) module: &'static str,
    /// That of the crate that defines it.
    pub(super) release: &'static str,
    /// Its definition's module and name, with its arguments.
    source_path: String,
    /// What `type_name` gives.
    pub(crate) compiler_path: &'static str,
    pub(crate) doc: &'static str,
}

impl TypeNames {
    pub(crate) fn of<T: 'static>(key: &Key, options: &SaveOptions) -> Self {
        let mut names = Self::new(TypeId::of::<T>(), type_name::<T>(), key, options);
        // No derive has named it, so it is in no save.
        if options.name.is_empty() {
            names.short = short_name_of::<T>();
        }
        names
    }

    fn new(kind: TypeId, compiler_path: &'static str, key: &Key, options: &SaveOptions) -> Self {
        let name = options.name;
        let compiler_arguments = with_arguments("", compiler_path);
        let mut spellings = if key.generic { spellings_of(kind) } else { Vec::new() }.into_iter();
        let (written, module) = spellings.next().unwrap_or((format!("{}{compiler_arguments}", key.name), key.module));

        // A type alias is known by its own name, since it may hide some of the arguments.
        let own_arguments = written.strip_prefix(key.name).filter(|rest| rest.is_empty() || rest.starts_with('<'));
        let short = own_arguments.map_or_else(|| written.clone(), |arguments| format!("{name}{arguments}"));
        let arguments = own_arguments.unwrap_or(&compiler_arguments);

        let mut other_spellings: Vec<_> = spellings.map(|(text, _)| text).collect();
        other_spellings.extend(options.aliases.iter().chain([&name]).map(|name| format!("{name}{compiler_arguments}")));
        Self {
            aliases: options.aliases.iter().map(|alias| format!("{alias}{arguments}")).collect(),
            other_spellings,
            module,
            release: key.release,
            source_path: format!("{}::{}{}", key.module, key.name, own_arguments.unwrap_or(&format!("<{short}>"))),
            short,
            compiler_path,
            doc: key.doc,
        }
    }

    /// The short name, after its module.
    pub(crate) fn with_module(&self) -> String {
        format!("{}::{}", self.module, self.short)
    }

    /// [`with_module`](Self::with_module) and its crate's release, as in `physics::Mass@0.3`.
    pub(crate) fn with_release(&self) -> String {
        format!("{}@{}", self.with_module(), self.release)
    }

    /// Every name by which it can be found, other than the two above. Some may be repeated.
    pub(crate) fn all(&self) -> impl Iterator<Item = &str> {
        let short = [&self.short].into_iter().chain(&self.aliases).chain(&self.other_spellings);
        short.map(String::as_str).chain([self.compiler_path])
    }

    /// Orders by module and name. `site` is each type's position in the source, for two that a function or a macro hides.
    pub(crate) fn order(&self, site: (u32, u32), other: &Self, other_site: (u32, u32)) -> Ordering {
        let own = (&self.source_path, site, self.module, self.compiler_path, self.release);
        own.cmp(&(&other.source_path, other_site, other.module, other.compiler_path, other.release))
    }
}

/// Each spelling under which the type is registered, with the module that does so. They are sorted, since the linker's
/// order is arbitrary.
fn spellings_of(kind: TypeId) -> Vec<(String, &'static str)> {
    let registered = inventory::iter::<WrittenType>().filter(|written| written.kind == kind);
    let mut spellings: Vec<_> = registered.map(|written| (tidy_type(written.text), written.module)).collect();
    spellings.sort();
    spellings
}
