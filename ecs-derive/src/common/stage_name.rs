//! A stage as an option names it: a built-in one, or a type that derives `Stage`.

use syn::ext::IdentExt;
use syn::{Error, Ident, Path, Result};

use super::text::quoted_list;

/// In their order.
pub(crate) const BUILT_IN_STAGES: [&str; 4] = ["Startup", "First", "Update", "Last"];

#[derive(Clone)]
pub(crate) enum StageName {
    /// With its place in `BUILT_IN_STAGES`.
    BuiltIn(Ident, usize),
    Custom(Path),
}

impl StageName {
    pub(crate) fn is_startup(&self) -> bool {
        matches!(self, Self::BuiltIn(_, 0))
    }

    /// The last name of its path.
    pub(crate) fn ident(&self) -> &Ident {
        match self {
            Self::BuiltIn(name, _) => name,
            Self::Custom(path) => &path.segments[path.segments.len() - 1].ident,
        }
    }

    /// A built-in stage is known by the last name of the path, so `Update` and `Stage::Update` are the same.
    pub(crate) fn from_path(path: Path) -> Result<Self> {
        let mut names = path.segments.iter().rev().map(|segment| &segment.ident);
        let name = &names.next().expect("a path has a name").unraw();
        if let Some(index) = BUILT_IN_STAGES.iter().position(|stage| name == stage) {
            return Ok(Self::BuiltIn(name.clone(), index));
        }
        if names.next().is_some_and(|owner| owner == "Stage") {
            let known = quoted_list(&BUILT_IN_STAGES);
            let message = format!("unknown stage `{name}`; the stages are {known}, and types with `#[derive(Stage)]`");
            return Err(Error::new(name.span(), message));
        }
        Ok(Self::Custom(path))
    }
}
