//! Reads a system's options.

use proc_macro2::TokenStream;
use syn::{Error, Expr, ExprPath, Ident, Member, Path, Result, Type};

use crate::common::library::Library;
use crate::common::mistakes::Mistakes;
use crate::common::options::{Entry, Options, listed};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Kind {
    #[default]
    System,
    Observer,
}

impl Kind {
    fn options(self) -> Options<'static> {
        if self == Self::System { SYSTEM } else { OBSERVER }
    }

    pub(super) fn name(self) -> &'static str {
        self.options().attribute
    }
}

const OBSERVER: Options<'_> =
    Options { attribute: "observer", known: &["field", "manual", "type_name", "crate"], repeatable: &[] };

const SYSTEM: Options<'_> = Options {
    attribute: "system",
    known: &[
        "stage",
        "after",
        "before",
        "filter",
        "rate",
        "run_if",
        "parallel",
        "main_thread",
        "manual",
        "type_name",
        "crate",
    ],
    repeatable: &[],
};

const STAGES: [&str; 4] = ["Startup", "First", "Update", "Last"];

#[derive(Default)]
pub(super) struct SystemOptions {
    pub(super) kind: Kind,
    pub(super) field: Option<Member>,
    pub(super) library: Library,
    pub(super) stage: Option<Ident>,
    pub(super) after: Vec<Type>,
    pub(super) before: Vec<Type>,
    pub(super) filter: Option<Type>,
    pub(super) rate: Option<Expr>,
    pub(super) run_if: Vec<ExprPath>,
    pub(super) parallel: Option<Ident>,
    pub(super) main_thread: Option<Ident>,
    pub(super) manual: Option<Ident>,
    pub(super) type_name: Option<Ident>,
}

impl SystemOptions {
    pub(super) fn parse(kind: Kind, tokens: TokenStream, mistakes: &mut Mistakes) -> Self {
        let mut options = Self { kind, ..Self::default() };
        kind.options().read(vec![tokens], mistakes, |entry| options.read(entry));
        options
    }

    fn read(&mut self, entry: &Entry<'_>) -> Result<()> {
        match entry.name.to_string().as_str() {
            "stage" => self.stage = Some(stage(&entry.value("Update")?)?),
            "field" => self.field = Some(entry.value("target")?),
            "after" => self.after = entry.values("input")?,
            "before" => self.before = entry.values("(draw, sound)")?,
            "filter" => self.filter = Some(entry.value("Without<Frozen>")?),
            "rate" => self.rate = Some(entry.value("60")?),
            "run_if" => self.run_if = entry.values("playing")?,
            "parallel" => self.parallel = entry.flag()?,
            "main_thread" => self.main_thread = entry.flag()?,
            "manual" => self.manual = entry.flag()?,
            "type_name" => self.type_name = Some(entry.value("Movement")?),
            _ => self.library = Library::read(entry)?,
        }
        Ok(())
    }
}

/// `Update`, or `Stage::Update`.
fn stage(path: &Path) -> Result<Ident> {
    let name = &path.segments[path.segments.len() - 1].ident;
    if STAGES.iter().any(|stage| name == stage) {
        return Ok(name.clone());
    }
    Err(Error::new(name.span(), format!("unknown stage `{name}`; the stages are {}", listed(&STAGES))))
}
