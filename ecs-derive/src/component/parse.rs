//! Reads a component's attributes.

use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, DeriveInput, Expr, Generics, Ident, Meta, Result, Token, Type, parse_quote, parse_quote_spanned};

use crate::links::{Holder, Links};
use crate::old_common::generics::{mentions, storable};
use crate::old_common::library::Library;
use crate::old_common::mistakes::Mistakes;
use crate::old_common::options::{Options, refuse_on_members};
use crate::old_common::saving::Saving;

const OPTIONS: Options<'_> = Options {
    attribute: "component",
    known: &["name", "alias", "tracked", "immutable", "index", "unique", "transient", "version", "from", "crate"],
    repeatable: &["alias"],
};

pub(super) struct Component<'a> {
    pub(super) input: &'a DeriveInput,
    pub(super) generics: Generics,
    pub(super) library: Library,
    pub(super) saving: Saving,
    pub(super) tracked: Option<Ident>,
    pub(super) immutable: Option<Ident>,
    pub(super) index: Option<Ident>,
    pub(super) unique: Option<Ident>,
    pub(super) links: Links<'a>,
    pub(super) required: Vec<Requirement>,
    pub(super) excluded: Vec<Type>,
}

/// `T`, `T = default` or `T = expression`.
pub(super) struct Requirement {
    pub(super) ty: Type,
    pub(super) default: Option<Expr>,
}

impl Parse for Requirement {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let ty: Type = input.parse()?;
        if input.peek(syn::token::Paren) || input.peek(syn::token::Brace) {
            return Err(input.error("name the type before its default, as in `#[required(Mass = Mass(1.0))]`"));
        }
        let default = match input.parse::<Option<Token![=]>>()? {
            None => None,
            Some(_) => Some(match ungroup(input.parse()?) {
                Expr::Path(word) if word.path.is_ident("default") => {
                    parse_quote_spanned!(word.path.segments[0].ident.span()=> <#ty as ::core::default::Default>::default())
                }
                expression => expression,
            }),
        };
        Ok(Self { ty, default })
    }
}

impl<'a> Component<'a> {
    pub(super) fn parse(input: &'a DeriveInput, mistakes: &mut Mistakes) -> Self {
        let mut component = Self {
            input,
            generics: storable(input, "a component", mistakes),
            library: Library::default(),
            saving: Saving::default(),
            tracked: None,
            immutable: None,
            index: None,
            unique: None,
            links: Links::parse(input, Holder::Component, mistakes),
            required: list(&input.attrs, "required", mistakes),
            excluded: list(&input.attrs, "excludes", mistakes),
        };
        OPTIONS.read_attributes(&input.attrs, mistakes, |entry| {
            match entry.name.to_string().as_str() {
                "tracked" => component.tracked = entry.flag()?,
                "immutable" => component.immutable = entry.flag()?,
                "index" => component.index = entry.flag()?,
                "unique" => component.unique = entry.flag()?,
                _ => component.saving.read(entry, &mut component.library)?,
            }
            Ok(())
        });
        refuse_on_members(&input.data, &["component", "required", "excludes"], mistakes);
        if component.is_indexed() && !input.generics.params.is_empty() {
            let (name, arguments) = (&input.ident, input.generics.split_for_impl().1);
            let key = quote::quote!(::core::clone::Clone + ::core::cmp::Eq + ::core::hash::Hash);
            component.generics.make_where_clause().predicates.push(parse_quote!(#name #arguments: #key));
        }
        let Self { library, generics, links, required, excluded, .. } = &mut component;
        links.bound(library, generics);
        // What a derived generic component needs. Asking for `Component` itself would send the
        // compiler round in a circle on mutual requirements.
        let rules = required.iter().map(|rule| &rule.ty).chain(&*excluded);
        for ty in rules.filter(|ty| mentions(ty, &input.generics)) {
            generics
                .make_where_clause()
                .predicates
                .push(parse_quote!(#ty: ::core::marker::Send + ::core::marker::Sync));
        }
        component
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.index.is_some() || self.unique.is_some()
    }

    pub(super) fn is_immutable(&self) -> bool {
        self.immutable.is_some() || self.is_indexed() || self.links.imply_immutable()
    }
}

/// The items of every `#[name(a, b)]`.
fn list<T: Parse>(attributes: &[Attribute], name: &str, mistakes: &mut Mistakes) -> Vec<T> {
    let mut items = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(name)) {
        match &attribute.meta {
            Meta::List(list) => {
                items.extend(
                    mistakes
                        .keep(list.parse_args_with(Punctuated::<T, Token![,]>::parse_terminated))
                        .into_iter()
                        .flatten(),
                );
            }
            other => mistakes.add(other, format!("list components in parentheses, as in `#[{name}(Position)]`")),
        }
    }
    items
}

/// Looks through the invisible brackets that a `macro_rules!` puts round an `$expr`.
fn ungroup(expression: Expr) -> Expr {
    match expression {
        Expr::Group(group) => ungroup(*group.expr),
        other => other,
    }
}
