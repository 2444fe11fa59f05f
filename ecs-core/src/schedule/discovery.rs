//! Finds the systems under a module path.

use crate::identity::error::Error;
use crate::world::system::description::Description;

/// What `#[system]` leaves for discovery.
pub struct Discoverable {
    /// The module that it is in.
    pub module: &'static str,
    /// Line and column.
    pub site: (u32, u32),
    /// The function's name, which orders systems that one macro call writes.
    pub name: &'static str,
    /// Describes it.
    pub describe: fn() -> Description,
}

inventory::collect!(Discoverable);

/// The systems in the module `path` and below it, by module path and then by line.
pub(super) fn discover(path: &str) -> Result<impl Iterator<Item = Description>, Error> {
    let is_under =
        |module: &str| module.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"));
    let mut found: Vec<_> = inventory::iter::<Discoverable>().filter(|entry| is_under(entry.module)).collect();
    if found.is_empty() {
        return Err(Error::NothingDiscovered { path: path.to_owned() });
    }
    // The linker's order means nothing.
    found.sort_by_key(|entry| (entry.module.split("::").collect::<Vec<_>>(), entry.site, entry.name));
    Ok(found.into_iter().map(|entry| (entry.describe)()))
}
