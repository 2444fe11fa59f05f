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
    Behaviour,
    Handler,
}

impl Kind {
    fn options(self) -> Options<'static> {
        let like_a_system = |attribute, known| Options { attribute, known, repeatable: &[] };
        match self {
            Self::System => like_a_system("system", &NAMES[..NAMES.len() - 1]),
            Self::Behaviour => like_a_system("behaviour", &NAMES[..NAMES.len() - 1]),
            Self::Handler => like_a_system("handler", NAMES),
            Self::Observer => OBSERVER,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.options().attribute
    }
}

const OBSERVER: Options<'_> =
    Options { attribute: "observer", known: &["field", "manual", "type_name", "crate"], repeatable: &[] };

/// Those of a system, and then the one that a handler adds.
const NAMES: &[&str] = &[
    "stage",
    "after",
    "before",
    "set",
    "filter",
    "rate",
    "run_if",
    "in_state",
    "parallel",
    "main_thread",
    "manual",
    "type_name",
    "crate",
    "listens",
];

const STAGES: [&str; 4] = ["Startup", "First", "Update", "Last"];

#[derive(Clone, Default)]
pub(crate) struct SystemOptions {
    /// The name for messages, if the function only forwards to a method.
    pub(crate) label: Option<String>,
    /// Whether the first parameter is a behaviour, whose siblings the others are.
    pub(crate) injects: bool,
    pub(crate) listens: Option<Vec<Type>>,
    pub(crate) sets: Vec<Type>,
    pub(crate) in_state: Vec<Expr>,
    pub(crate) kind: Kind,
    pub(crate) field: Option<Member>,
    pub(crate) library: Library,
    pub(crate) stage: Option<Ident>,
    pub(crate) after: Vec<Type>,
    pub(crate) before: Vec<Type>,
    pub(crate) filter: Option<Type>,
    pub(crate) rate: Option<Expr>,
    pub(crate) run_if: Vec<ExprPath>,
    pub(crate) parallel: Option<Ident>,
    pub(crate) main_thread: Option<Ident>,
    pub(crate) manual: Option<Ident>,
    pub(crate) type_name: Option<Ident>,
}

impl SystemOptions {
    pub(crate) fn parse(kind: Kind, tokens: TokenStream, mistakes: &mut Mistakes) -> Self {
        let mut options = Self { kind, ..Self::default() };
        kind.options().read(vec![tokens], mistakes, |entry| options.read(entry));
        options
    }

    fn read(&mut self, entry: &Entry<'_>) -> Result<()> {
        match entry.name.to_string().as_str() {
            "stage" => self.stage = Some(stage(&entry.value("Update")?)?),
            "field" => self.field = Some(entry.value("target")?),
            "listens" => self.listens = Some(entry.list("Body, Collider")?),
            "set" => self.sets = entry.values("Physics")?,
            "in_state" => self.in_state = entry.values("Mode::Playing")?,
            "type_name" if matches!(self.kind, Kind::Behaviour | Kind::Handler) => {
                return Err(Error::new(
                    entry.name.span(),
                    "`type_name` is for a function; this is named by its own type",
                ));
            }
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
