//! Parses the options of `#[system]`, `#[observer]`, `#[behaviour]` and `#[handler]`.
//!
//! One struct holds the options of all four. Each attribute has its own list of names, and an option that is not on
//! that list keeps its default.

use proc_macro2::TokenStream;
use syn::{Error, Expr, ExprPath, Ident, Member, Path, Result, Type};

use crate::common::errors::Errors;
use crate::common::library::Library;
use crate::common::options::{OptionInput, OptionSpec};
use crate::common::text::quoted_list;

/// The options of a system, and then `listens`, which must stay last: see `SYSTEM_OPTIONS`.
const HANDLER_OPTIONS: &[&str] = &[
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
/// Those of a handler without `listens`. A behaviour takes the same.
const SYSTEM_OPTIONS: &[&str] = HANDLER_OPTIONS.split_last().unwrap().1;
const OBSERVER_OPTIONS: &[&str] = &["field", "manual", "type_name", "crate"];

const STAGES: [&str; 4] = ["Startup", "First", "Update", "Last"];

/// Which of the four attributes is being expanded.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum AttributeKind {
    #[default]
    System,
    Observer,
    Behaviour,
    Handler,
}

impl AttributeKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::Observer => "observer",
            Self::Behaviour => "behaviour",
            Self::Handler => "handler",
        }
    }

    fn option_spec(self) -> OptionSpec<'static> {
        let known = match self {
            Self::System | Self::Behaviour => SYSTEM_OPTIONS,
            Self::Observer => OBSERVER_OPTIONS,
            Self::Handler => HANDLER_OPTIONS,
        };
        OptionSpec { attribute: self.name(), known, repeatable: &[] }
    }
}

#[derive(Clone, Default)]
pub(crate) struct SystemOptions {
    pub(crate) kind: AttributeKind,

    // What the user wrote. A flag is kept as an `Ident` if an error may have to point at it.
    pub(crate) stage: Option<Ident>,
    pub(crate) after: Vec<Type>,
    pub(crate) before: Vec<Type>,
    pub(crate) sets: Vec<Type>,
    pub(crate) filter: Option<Type>,
    pub(crate) rate: Option<Expr>,
    pub(crate) run_if: Vec<ExprPath>,
    pub(crate) in_state: Vec<Expr>,
    pub(crate) parallel: Option<Ident>,
    pub(crate) main_thread: Option<Ident>,
    pub(crate) manual: Option<Ident>,
    pub(crate) type_name: Option<Ident>,
    pub(crate) library: Library,
    pub(crate) listens: Option<Vec<Type>>,
    pub(crate) field: Option<Member>,

    // What `methods` sets for a function that only forwards to a method.
    /// The name to show in place of the function's, such as `Door::on_update`.
    pub(crate) display_name: Option<String>,
    /// Whether the first parameter is a behaviour. The other components of its entity are then passed in even while
    /// they are disabled.
    pub(crate) is_behaviour_method: bool,
}

impl SystemOptions {
    pub(crate) fn parse(kind: AttributeKind, tokens: TokenStream, errors: &mut Errors) -> Self {
        let mut options = Self { kind, ..Self::default() };
        kind.option_spec().parse_lists(vec![tokens], errors, |option| options.parse_option(option));
        options
    }

    fn parse_option(&mut self, option: &OptionInput<'_>) -> Result<()> {
        match option.name.to_string().as_str() {
            "stage" => self.stage = Some(parse_stage(option)?),
            "after" => self.after = option.values("input")?,
            "before" => self.before = option.values("(draw, sound)")?,
            "set" => self.sets = option.values("Physics")?,
            "filter" => self.filter = Some(option.value("Without<Frozen>")?),
            "rate" => self.rate = Some(option.value("60")?),
            "run_if" => self.run_if = option.values("playing")?,
            "in_state" => self.in_state = option.values("Mode::Playing")?,
            "parallel" => self.parallel = Some(option.flag()?),
            "main_thread" => self.main_thread = Some(option.flag()?),
            "manual" => self.manual = Some(option.flag()?),
            "type_name" if matches!(self.kind, AttributeKind::Behaviour | AttributeKind::Handler) => {
                return Err(option.error("`type_name` is for a function; this is named by its own type"));
            }
            "type_name" => self.type_name = Some(option.value("Movement")?),
            "crate" => self.library = Library::from_option(option)?,
            "listens" => self.listens = Some(option.list("Body, Collider")?),
            "field" => self.field = Some(option.value("target")?),
            _ => option.unhandled(),
        }
        Ok(())
    }
}

/// Parses `stage = Update` or `stage = Stage::Update`, and returns the last name of the path.
fn parse_stage(option: &OptionInput<'_>) -> Result<Ident> {
    let path: Path = option.value("Update")?;
    let name = &path.segments[path.segments.len() - 1].ident;
    if !STAGES.iter().any(|stage| name == stage) {
        let message = format!("unknown stage `{name}`; the stages are {}", quoted_list(&STAGES));
        return Err(Error::new(name.span(), message));
    }
    Ok(name.clone())
}
