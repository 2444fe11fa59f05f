//! Parses a component's attributes into a [`Component`], and works out the bounds that its impls need.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, DeriveInput, Expr, Generics, Ident, Meta, Result, Token, Type};

use crate::common::errors::Errors;
use crate::common::generics::{add_bound, is_generic, self_type, uses_generics, with_send_sync_bounds};
use crate::common::library::Library;
use crate::common::options::{OptionInput, OptionSpec, check_only_on_type};
use crate::common::save_options::SaveOptions;
use crate::links::{Links, OwnerKind};

const OPTIONS: OptionSpec<'_> = OptionSpec {
    repeatable: &["alias", "implements"],
    ..OptionSpec::new(
        "component",
        &[
            "name",
            "alias",
            "tracked",
            "immutable",
            "index",
            "unique",
            "implements",
            "transient",
            "version",
            "from",
            "crate",
        ],
    )
};

pub(super) struct Component<'a> {
    pub(super) input: &'a DeriveInput,
    /// The input's generics, with the bounds under which the type is a component.
    pub(super) generics: Generics,
    pub(super) library: Library,
    pub(super) save_options: SaveOptions,
    pub(super) tracked: Option<Ident>,
    pub(super) immutable: Option<Ident>,
    pub(super) index: Option<Ident>,
    pub(super) unique: Option<Ident>,
    pub(super) implements: Vec<TokenStream>,
    pub(super) links: Links<'a>,
    pub(super) required: Vec<Requirement>,
    pub(super) excluded: Vec<Type>,
}

impl<'a> Component<'a> {
    pub(super) fn parse(input: &'a DeriveInput, errors: &mut Errors) -> Self {
        let mut component = Self {
            input,
            generics: with_send_sync_bounds(input),
            library: Library::default(),
            save_options: SaveOptions::of(input),
            tracked: None,
            immutable: None,
            index: None,
            unique: None,
            implements: Vec::new(),
            links: Links::parse(input, OwnerKind::Component, errors),
            required: parse_rule_lists(&input.attrs, "required", errors),
            excluded: parse_rule_lists(&input.attrs, "excludes", errors),
        };
        OPTIONS.parse_attributes(&input.attrs, errors, |option| component.parse_option(option));
        check_only_on_type(&input.data, &["component", "required", "excludes"], errors);
        component.add_bounds();
        component
    }

    fn parse_option(&mut self, option: &OptionInput<'_>) -> Result<()> {
        match option.name.to_string().as_str() {
            "tracked" => self.tracked = Some(option.flag()?),
            "immutable" => self.immutable = Some(option.flag()?),
            "index" => self.index = Some(option.flag()?),
            "unique" => self.unique = Some(option.flag()?),
            "implements" if is_generic(&self.input.generics) => {
                return Err(option.error("a generic component cannot use `implements`, as nothing lists its instances; wrap each in a component of its own"));
            }
            "implements" => self.implements.extend(option.list("Tooltip")?.into_iter().map(without_dyn)),
            "crate" => self.library = Library::from_option(option)?,
            _ => self.save_options.parse_option(option)?,
        }
        Ok(())
    }

    /// Adds the bounds that the index, the links and the rules of a generic component need.
    fn add_bounds(&mut self) {
        let input = self.input;
        if self.is_indexed() && is_generic(&input.generics) {
            let key_traits = quote!(::core::clone::Clone + ::core::cmp::Eq + ::core::hash::Hash);
            add_bound(&mut self.generics, self_type(input), key_traits);
        }
        self.links.add_bounds(&self.library, &mut self.generics);
        // A generic type in a rule must be a component. That bound would be a cycle for two components that require
        // each other, so this asks for what a derived generic component needs in order to be one.
        let required = self.required.iter().map(|requirement| &requirement.ty);
        for ty in required.chain(&self.excluded) {
            if uses_generics(ty, &input.generics) {
                add_bound(&mut self.generics, ty, quote!(::core::marker::Send + ::core::marker::Sync));
            }
        }
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.index.is_some() || self.unique.is_some()
    }

    /// An index and some link options imply `immutable`, since a write in place would bypass them.
    pub(super) fn is_immutable(&self) -> bool {
        self.immutable.is_some() || self.is_indexed() || self.links.imply_immutable()
    }
}

/// `Trait`, from that or from `dyn Trait`.
fn without_dyn(ty: Type) -> TokenStream {
    if let Type::TraitObject(object) = ty { object.bounds.into_token_stream() } else { ty.into_token_stream() }
}

/// One entry of `#[required(..)]`: `T`, `T = default` or `T = expression`.
pub(super) struct Requirement {
    pub(super) ty: Type,
    /// The value to insert if the component is missing.
    pub(super) default: Option<Expr>,
}

impl Parse for Requirement {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let ty: Type = input.parse()?;
        if input.peek(syn::token::Paren) || input.peek(syn::token::Brace) {
            return Err(input.error("name the type before its default, as in `#[required(Mass = Mass(1.0))]`"));
        }
        if !input.peek(Token![=]) {
            return Ok(Self { ty, default: None });
        }
        input.parse::<Token![=]>()?;
        let default = match ungroup(input.parse()?) {
            Expr::Path(word) if word.path.is_ident("default") => {
                let span = word.path.segments[0].ident.span();
                Expr::Verbatim(quote_spanned!(span=> <#ty as ::core::default::Default>::default()))
            }
            expression => expression,
        };
        Ok(Self { ty, default: Some(default) })
    }
}

/// The entries of every `#[name(a, b)]`.
fn parse_rule_lists<T: Parse>(attributes: &[Attribute], name: &str, errors: &mut Errors) -> Vec<T> {
    let mut entries = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(name)) {
        let Meta::List(list) = &attribute.meta else {
            errors.add(&attribute.meta, format!("list components in parentheses, as in `#[{name}(Position)]`"));
            continue;
        };
        match list.parse_args_with(Punctuated::<T, Token![,]>::parse_terminated) {
            Ok(parsed) => entries.extend(parsed),
            Err(error) => errors.push(error),
        }
    }
    entries
}

/// Removes the invisible delimiters in which a `macro_rules!` wraps an `$expr`.
fn ungroup(expression: Expr) -> Expr {
    match expression {
        Expr::Group(group) => ungroup(*group.expr),
        other => other,
    }
}
