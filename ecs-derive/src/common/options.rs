//! Parses the options of an attribute, so that all macros accept the same forms and give the same errors.
//!
//! An [`OptionSpec`] lists the names that an attribute takes. It reports unknown and repeated names, and passes each
//! other option to a callback as an [`OptionInput`], whose methods parse the forms `name`, `name = a`,
//! `name = (a, b)` and `name(a, b)`. After an error, parsing resumes at the next known option.

use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, Error, Ident, Meta, Result, Token, parenthesized, token};

use super::errors::Errors;
use super::fields::{all_fields, variant_attributes};
use super::other_libraries::advice_for_option;
use super::text::quoted_list;

/// One option, whose name has been parsed and whose value has not. Each `example` is a value to show in an error.
pub(crate) struct OptionInput<'a> {
    pub(crate) name: Ident,
    input: ParseStream<'a>,
}

impl OptionInput<'_> {
    /// Parses `name` with no value. Returns the name, so that a later error can point at it.
    pub(crate) fn flag(&self) -> Result<Ident> {
        if !self.is_at_end() {
            return Err(self.error(format!("`{0}` takes no value: write just `{0}`", self.name)));
        }
        Ok(self.name.clone())
    }

    /// Parses `name = a`.
    pub(crate) fn value<T: Parse>(&self, example: &str) -> Result<T> {
        self.equals_sign(example)?;
        self.input
            .parse()
            .map_err(|error| Error::new(error.span(), format!("{error}, as in `{} = {example}`", self.name)))
    }

    /// Parses `name = a` or `name = (a, b)`.
    pub(crate) fn values<T: Parse>(&self, example: &str) -> Result<Vec<T>> {
        // The next token is the `=`, so the value starts at the second.
        if self.input.peek2(token::Bracket) {
            return Err(self.error(format!("write several values in parentheses, as in `{} = (a, b)`", self.name)));
        }
        if !self.input.peek2(token::Paren) {
            return Ok(vec![self.value(example)?]);
        }
        self.equals_sign(example)?;
        self.list(example)
    }

    /// Parses `name(a, b)`.
    pub(crate) fn list<T: Parse>(&self, example: &str) -> Result<Vec<T>> {
        if !self.input.peek(token::Paren) {
            return Err(self.error(format!("`{0}` takes a list, as in `{0}({example})`", self.name)));
        }
        let list;
        parenthesized!(list in self.input);
        Ok(Punctuated::<T, Token![,]>::parse_terminated(&list)?.into_iter().collect())
    }

    /// An error that points at the option's name.
    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        Error::new(self.name.span(), message.into())
    }

    /// For the last arm of a callback's `match`. A user cannot reach it, since unknown names never get to a callback.
    pub(crate) fn unhandled(&self) -> ! {
        unreachable!("the option `{}` is listed as known, but nothing parses it", self.name)
    }

    /// Parses the `=`, and checks that something follows it.
    fn equals_sign(&self, example: &str) -> Result<()> {
        let has_equals_sign = self.input.parse::<Token![=]>().is_ok();
        if !has_equals_sign || self.is_at_end() {
            return Err(self.error(format!("`{0}` needs a value, as in `{0} = {example}`", self.name)));
        }
        Ok(())
    }

    fn is_at_end(&self) -> bool {
        self.input.is_empty() || self.input.peek(Token![,])
    }
}

/// The options that one attribute takes.
pub(crate) struct OptionSpec<'a> {
    /// The attribute's name.
    pub(crate) attribute: &'a str,
    /// The names of the options, in the order in which errors list them.
    pub(crate) known: &'a [&'a str],
    /// The known options that may be given more than once.
    pub(crate) repeatable: &'a [&'a str],
    /// The known options that errors do not list, since they have no effect.
    pub(crate) unlisted: &'a [&'a str],
}

impl<'a> OptionSpec<'a> {
    pub(crate) const fn new(attribute: &'a str, known: &'a [&'a str]) -> Self {
        Self { attribute, known, repeatable: &[], unlisted: &[] }
    }

    /// Calls `parse_value` with each known option in those of `attributes` that have this spec's name.
    pub(crate) fn parse_attributes(
        &self,
        attributes: &[Attribute],
        errors: &mut Errors,
        parse_value: impl FnMut(&OptionInput<'_>) -> Result<()>,
    ) {
        let mut lists = Vec::new();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(self.attribute)) {
            match &attribute.meta {
                Meta::List(list) => lists.push(list.tokens.clone()),
                other => errors.add(other, format!("write options in parentheses; {}", self.help())),
            }
        }
        self.parse_lists(lists, errors, parse_value);
    }

    /// Calls `parse_value` with each known option in `lists`, each of which is what one attribute has in parentheses.
    pub(crate) fn parse_lists(
        &self,
        lists: Vec<TokenStream>,
        errors: &mut Errors,
        mut parse_value: impl FnMut(&OptionInput<'_>) -> Result<()>,
    ) {
        let mut seen = Vec::new();
        for list in lists {
            let parser = |input: ParseStream<'_>| {
                while !input.is_empty() {
                    if let Err(error) = self.parse_option(input, &mut seen, &mut parse_value) {
                        errors.push(error);
                        self.skip_to_next_option(input)?;
                    }
                }
                Ok(())
            };
            if let Err(error) = parser.parse2(list) {
                errors.push(error);
            }
        }
    }

    /// Parses one option and the comma after it.
    fn parse_option(
        &self,
        input: ParseStream<'_>,
        seen: &mut Vec<String>,
        parse_value: &mut impl FnMut(&OptionInput<'_>) -> Result<()>,
    ) -> Result<()> {
        // `parse_any`, because `crate` is a keyword.
        let name = Ident::parse_any(input)
            .map(|name| name.unraw())
            .map_err(|error| Error::new(error.span(), format!("expected an option; {}", self.help())))?;
        let text = name.to_string();
        let option = OptionInput { name, input };
        if !self.known.contains(&text.as_str()) {
            let advice = advice_for_option(self.attribute, &text).map_or_else(|| self.help(), str::to_owned);
            return Err(option.error(format!("unknown option `{text}`; {advice}")));
        }
        if seen.contains(&text) && !self.repeatable.contains(&text.as_str()) {
            return Err(option.error(format!("`{text}` is given twice; {}", self.help())));
        }
        seen.push(text);

        parse_value(&option)?;
        if input.is_empty() {
            return Ok(());
        }
        if let Err(error) = input.parse::<Token![,]>() {
            let hint = "a function is named without a call, and a generic one as `name::<T>`";
            return Err(Error::new(error.span(), format!("expected `,` after the value of `{}`; {hint}", option.name)));
        }
        Ok(())
    }

    /// Skips to the next known name that follows a comma. A comma alone is not enough: it may be inside `<A, B>`.
    fn skip_to_next_option(&self, input: ParseStream<'_>) -> Result<()> {
        while !input.is_empty() {
            let skipped: TokenTree = input.parse()?;
            let skipped_comma = matches!(skipped, TokenTree::Punct(punct) if punct.as_char() == ',');
            if skipped_comma && self.is_at_known_name(input) {
                break;
            }
        }
        Ok(())
    }

    fn is_at_known_name(&self, input: ParseStream<'_>) -> bool {
        input.cursor().ident().is_some_and(|(name, _)| self.known.iter().any(|known| name == known))
    }

    /// The end of an error message, which lists the known options.
    fn help(&self) -> String {
        let listed: Vec<_> = self.known.iter().copied().filter(|name| !self.unlisted.contains(name)).collect();
        format!("`#[{}]` takes {}", self.attribute, quoted_list(&listed))
    }
}

/// Reports each attribute with one of `names` that is on a variant or a field.
pub(crate) fn check_only_on_type(data: &Data, names: &[&str], errors: &mut Errors) {
    let mut attributes = variant_attributes(data);
    for field in all_fields(data) {
        attributes.extend(field.attrs);
    }
    for attribute in attributes {
        if let Some(name) = names.iter().find(|name| attribute.path().is_ident(name)) {
            errors.add(attribute, format!("`#[{name}]` belongs on the type, not on a field or a variant"));
        }
    }
}

/// Whether a `#[name(..)]` among `attributes` has one of `options`. It is for the attributes that others read, such as
/// `serde` and `repr`.
pub(crate) fn has_option(attributes: &[Attribute], name: &str, options: &[&str]) -> bool {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let mut tokens = lists.filter(|list| list.path.is_ident(name)).flat_map(|list| list.tokens.clone());
    tokens.any(|token| options.contains(&token.to_string().as_str()))
}
