//! Reads `name`, `name = value` and `name = (a, b)` options, with one set of errors for all macros.

use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Ident, Meta, Result, Token, parenthesized, token};

use super::mistakes::Mistakes;

/// One option, whose value has yet to be read.
pub(crate) struct Entry<'a> {
    pub(crate) name: Ident,
    input: ParseStream<'a>,
}

impl Entry<'_> {
    /// Accepts the option with no value.
    pub(crate) fn flag(&self) -> Result<Option<Ident>> {
        if self.input.is_empty() || self.input.peek(Token![,]) {
            return Ok(Some(self.name.clone()));
        }
        Err(Error::new(self.name.span(), format!("`{0}` takes no value: write just `{0}`", self.name)))
    }

    fn equals(&self, example: &str) -> Result<()> {
        let missing =
            || Error::new(self.name.span(), format!("`{0}` needs a value, as in `{0} = {example}`", self.name));
        self.input.parse::<Token![=]>().map_err(|_| missing())?;
        if self.input.is_empty() || self.input.peek(Token![,]) { Err(missing()) } else { Ok(()) }
    }

    pub(crate) fn value<T: Parse>(&self, example: &str) -> Result<T> {
        self.equals(example)?;
        self.input
            .parse()
            .map_err(|error| Error::new(error.span(), format!("{error}, as in `{} = {example}`", self.name)))
    }

    /// `name(a, b)`.
    pub(crate) fn list<T: Parse>(&self, example: &str) -> Result<Vec<T>> {
        if !self.input.peek(token::Paren) {
            return Err(Error::new(self.name.span(), format!("`{0}` takes a list, as in `{0}({example})`", self.name)));
        }
        let list;
        parenthesized!(list in self.input);
        Ok(Punctuated::<T, Token![,]>::parse_terminated(&list)?.into_iter().collect())
    }

    /// One value, or several in parentheses.
    pub(crate) fn values<T: Parse>(&self, example: &str) -> Result<Vec<T>> {
        if self.input.peek2(token::Bracket) {
            return Err(Error::new(
                self.name.span(),
                format!("write several values in parentheses, as in `{} = (a, b)`", self.name),
            ));
        }
        if !self.input.peek2(token::Paren) {
            return Ok(vec![self.value(example)?]);
        }
        self.equals(example)?;
        self.list(example)
    }
}

/// The options of one attribute.
pub(crate) struct Options<'a> {
    /// The attribute's name.
    pub(crate) attribute: &'a str,
    pub(crate) known: &'a [&'a str],
    /// Those that may be given more than once.
    pub(crate) repeatable: &'a [&'a str],
}

impl Options<'_> {
    /// Calls `read` with each known option in the attributes of this name.
    pub(crate) fn read_attributes(
        &self,
        attributes: &[Attribute],
        mistakes: &mut Mistakes,
        read: impl FnMut(&Entry<'_>) -> Result<()>,
    ) {
        let mut lists = Vec::new();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(self.attribute)) {
            match &attribute.meta {
                Meta::List(list) => lists.push(list.tokens.clone()),
                other => mistakes.add(other, format!("write options in parentheses; {}", self.listing())),
            }
        }
        self.read(lists, mistakes, read);
    }

    pub(crate) fn read(
        &self,
        lists: Vec<TokenStream>,
        mistakes: &mut Mistakes,
        mut read: impl FnMut(&Entry<'_>) -> Result<()>,
    ) {
        let mut seen = Vec::new();
        for list in lists {
            let each = |input: ParseStream<'_>| {
                while !input.is_empty() {
                    if mistakes.keep(self.read_one(input, &mut seen, &mut read)).is_none() {
                        self.skip_to_next(input)?;
                    }
                }
                Ok(())
            };
            let outcome = each.parse2(list);
            mistakes.keep(outcome);
        }
    }

    fn read_one(
        &self,
        input: ParseStream<'_>,
        seen: &mut Vec<String>,
        read: &mut impl FnMut(&Entry<'_>) -> Result<()>,
    ) -> Result<()> {
        let name = Ident::parse_any(input)
            .map_err(|error| Error::new(error.span(), format!("expected an option; {}", self.listing())))?;
        let text = name.to_string();
        if !self.known.contains(&text.as_str()) {
            return Err(Error::new(name.span(), format!("unknown option `{text}`; {}", self.listing())));
        }
        if seen.contains(&text) && !self.repeatable.contains(&text.as_str()) {
            return Err(Error::new(name.span(), format!("`{text}` is given twice; {}", self.listing())));
        }
        seen.push(text);
        let entry = Entry { name, input };
        read(&entry)?;
        if !input.is_empty() {
            let hint = "a function is named without a call, and a generic one as `name::<T>`";
            let message = |error: Error| {
                Error::new(error.span(), format!("expected `,` after the value of `{}`; {hint}", entry.name))
            };
            input.parse::<Token![,]>().map_err(message)?;
        }
        Ok(())
    }

    /// A comma may be inside `<..>`, so the next option is the next known name after one.
    fn skip_to_next(&self, input: ParseStream<'_>) -> Result<()> {
        while !input.is_empty() {
            let is_comma = matches!(input.parse()?, TokenTree::Punct(punct) if punct.as_char() == ',');
            if is_comma && input.cursor().ident().is_some_and(|(name, _)| self.known.iter().any(|known| name == known))
            {
                break;
            }
        }
        Ok(())
    }

    fn listing(&self) -> String {
        format!("`#[{}]` takes {}", self.attribute, listed(self.known))
    }
}

/// "`a`, `b` and `c`".
pub(crate) fn listed(names: &[&str]) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => format!("`{}` and `{last}`", others.join("`, `")),
        _ => format!("`{}`", names.concat()),
    }
}

/// Reports each of the attributes `names` that stands on a field or a variant.
pub(crate) fn refuse_on_members(data: &syn::Data, names: &[&str], mistakes: &mut Mistakes) {
    let variants = if let syn::Data::Enum(data) = data { data.variants.iter().collect() } else { Vec::new() };
    let on_fields = super::generics::fields_of(data).into_iter().flat_map(|field| &field.field.attrs);
    for attribute in variants.into_iter().flat_map(|variant| &variant.attrs).chain(on_fields) {
        if let Some(name) = names.iter().find(|name| attribute.path().is_ident(name)) {
            mistakes.add(attribute, format!("`#[{name}]` belongs on the type, not on a field or a variant"));
        }
    }
}
