//! Parses the options of `#[system]`, `#[observer]`, `#[behaviour]` and `#[handler]`.
//!
//! One struct holds the options of all four. Each attribute has its own list of names, and an option that is not on
//! that list keeps its default.

use proc_macro2::TokenStream;
use syn::{Expr, ExprPath, Ident, Member, Result, Type};

use crate::common::errors::Errors;
use crate::common::library::Library;
use crate::common::options::{OptionInput, OptionSpec};
use crate::common::stage_name::StageName;

/// The options that say when and how a function runs.
const RUN_OPTIONS: [&str; 12] = [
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
    "down",
    "up",
];

/// The options that a handler's `#[observer]` accepts and cannot heed, each with what to do instead.
const IGNORED_ON_METHODS: [(&str, &str); 3] = [
    ("manual", "put it on the `#[handler]`, whose methods are discovered together"),
    ("type_name", "remove it, as the method has no type of its own"),
    ("crate", "put it on the `#[handler]`"),
];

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

    /// In the order in which errors list them.
    fn known_options(self) -> Vec<&'static str> {
        match self {
            Self::System => [&RUN_OPTIONS[..], &["manual", "type_name", "crate"]].concat(),
            Self::Behaviour => [&RUN_OPTIONS[..], &["manual", "crate"]].concat(),
            Self::Handler => [&RUN_OPTIONS[..], &["manual", "crate", "listens"]].concat(),
            Self::Observer => vec!["field", "manual", "type_name", "crate"],
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct SystemOptions {
    pub(crate) kind: AttributeKind,

    // What the user wrote. A flag is kept as an `Ident` if an error may have to point at it.
    pub(crate) stage: Option<StageName>,
    pub(crate) after: Vec<Type>,
    pub(crate) before: Vec<Type>,
    pub(crate) sets: Vec<Type>,
    pub(crate) filter: Option<Type>,
    pub(crate) rate: Option<Expr>,
    pub(crate) run_if: Vec<ExprPath>,
    pub(crate) in_state: Vec<Expr>,
    pub(crate) parallel: Option<Ident>,
    pub(crate) main_thread: Option<Ident>,
    pub(crate) down: Option<Type>,
    pub(crate) up: Option<Type>,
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
        let known = kind.known_options();
        OptionSpec::new(kind.name(), &known).parse_lists(vec![tokens], errors, |option| options.parse_option(option));
        options
    }

    /// Parses the options of an `#[observer]` on a handler's method.
    pub(crate) fn parse_for_method(tokens: TokenStream, errors: &mut Errors) -> Self {
        let kind = AttributeKind::Observer;
        let mut options = Self { kind, ..Self::default() };
        let (known, unlisted) = (kind.known_options(), IGNORED_ON_METHODS.map(|(name, _)| name));
        let spec = OptionSpec { unlisted: &unlisted, ..OptionSpec::new(kind.name(), &known) };
        let mut ignored = Vec::new();
        spec.parse_lists(vec![tokens], errors, |option| {
            let found = IGNORED_ON_METHODS.iter().find(|(name, _)| option.name == name);
            ignored.extend(found.map(|(_, advice)| (option.name.clone(), advice)));
            options.parse_option(option)
        });
        for (name, advice) in ignored {
            errors.warn(name.span(), format!("`{name}` has no effect on a method's `#[observer]`; {advice}"));
        }
        options
    }

    /// The link of `down` or `up`.
    pub(super) fn order_link(&self) -> Option<&Type> {
        self.down.as_ref().or(self.up.as_ref())
    }

    fn parse_option(&mut self, option: &OptionInput<'_>) -> Result<()> {
        match option.name.to_string().as_str() {
            "stage" => self.stage = Some(StageName::from_path(option.value("Update")?)?),
            "after" => self.after = option.values("input")?,
            "before" => self.before = option.values("(draw, sound)")?,
            "set" => self.sets = option.values("Physics")?,
            "filter" => self.filter = Some(option.value("Without<Frozen>")?),
            "rate" => self.rate = Some(option.value("60")?),
            "run_if" => self.run_if = option.values("playing")?,
            "in_state" => self.in_state = option.values("Mode::Playing")?,
            "parallel" => self.parallel = Some(option.flag()?),
            "main_thread" => self.main_thread = Some(option.flag()?),
            "down" => self.down = Some(option.value("ChildOf")?),
            "up" => self.up = Some(option.value("ChildOf")?),
            "manual" => self.manual = Some(option.flag()?),
            "type_name" => self.type_name = Some(option.value("Movement")?),
            "crate" => self.library = Library::from_option(option)?,
            "listens" => self.listens = Some(option.list("Body, Collider")?),
            "field" => self.field = Some(option.value("target")?),
            _ => option.unhandled(),
        }
        Ok(())
    }
}
