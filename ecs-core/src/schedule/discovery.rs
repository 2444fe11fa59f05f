//! Finds the systems under a module path, or in a set.
//!
//! The macros submit a [`Discoverable`] through `inventory` for each system that is neither `manual` nor generic. The
//! linker's order of those is arbitrary, so they are always sorted before use.

use crate::error::kinds::Error;
use crate::system::function::description::Description;
use crate::system::function::descriptor::Descriptor;
use crate::system::function::list::{Systems, descriptor_of};

/// The record that `#[system]` and the related macros submit for discovery.
pub struct Discoverable {
    /// The module that it is in.
    module: &'static str,
    /// Line and column.
    site: (u32, u32),
    /// The function's name, which orders systems that one macro call writes.
    name: &'static str,
    /// Appends its description, or several for a behaviour or a handler.
    describe: fn(&mut Vec<Description>),
}

impl Discoverable {
    /// Stands for a behaviour or a handler.
    pub const fn new<S: Systems>(name: &'static str, module: &'static str, line: u32, column: u32) -> Self {
        Self { module, site: (line, column), name, describe: S::describe_each }
    }

    /// Stands for a function.
    pub const fn function<S: Systems>() -> Self {
        let Descriptor { signature, module, site, .. } = descriptor_of::<S>();
        Self::new::<S>(signature.system, module, site.line(), site.column())
    }
}

inventory::collect!(Discoverable);

/// The wanted records, by module path and then by position in the source.
fn in_order(is_wanted: impl Fn(&Discoverable) -> bool) -> Vec<&'static Discoverable> {
    let mut found: Vec<_> = inventory::iter::<Discoverable>().filter(|entry| is_wanted(entry)).collect();
    found.sort_by_key(|entry| (entry.module.split("::").collect::<Vec<_>>(), entry.site, entry.name));
    found
}

/// Adds the systems in the module `path` and below it.
pub(super) fn discover(path: &str, systems: &mut Vec<Description>) -> Result<(), Error> {
    let found =
        in_order(|entry| entry.module.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with("::")));
    if found.is_empty() {
        return Err(Error::NothingDiscovered { path: path.to_owned() });
    }
    for entry in found {
        (entry.describe)(systems);
    }
    Ok(())
}

/// Adds the systems anywhere in the program that have joined the set `S`.
pub fn discover_set<S: 'static>(systems: &mut Vec<Description>) {
    systems.extend(
        describe_all().into_iter().filter(|system| system.placement.sets.contains(&std::any::TypeId::of::<S>())),
    );
}

/// Every system that can be discovered.
pub(crate) fn describe_all() -> Vec<Description> {
    let mut all = Vec::new();
    for entry in in_order(|_| true) {
        (entry.describe)(&mut all);
    }
    all
}
