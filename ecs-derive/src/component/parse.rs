//! Reads a component's attributes.

use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, DeriveInput, Expr, Generics, LitStr, Meta, Result, Token, Type, parse_quote_spanned};

use crate::common::generics::storable;
use crate::common::library::Library;
use crate::common::mistakes::Mistakes;
use crate::common::options::{Options, refuse_on_members};

const OPTIONS: Options<'_> =
    Options { attribute: "component", known: &["name", "alias", "crate"], repeatable: &["alias"] };

pub(super) struct Component<'a> {
    pub(super) input: &'a DeriveInput,
    pub(super) generics: Generics,
    pub(super) library: Library,
    pub(super) name: Option<LitStr>,
    pub(super) aliases: Vec<LitStr>,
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
            Some(_) => Some(match input.parse()? {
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
            name: None,
            aliases: Vec::new(),
            required: list(&input.attrs, "required", mistakes),
            excluded: list(&input.attrs, "excludes", mistakes),
        };
        OPTIONS.read_attributes(&input.attrs, mistakes, |entry| {
            match entry.name.to_string().as_str() {
                "name" => component.name = Some(entry.value("\"car\"")?),
                "alias" => component.aliases.extend(entry.values("\"Auto\"")?),
                _ => component.library = Library::read(entry)?,
            }
            Ok(())
        });
        refuse_on_members(&input.data, &["component", "required", "excludes"], mistakes);
        component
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
