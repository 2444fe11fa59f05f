//! A function of which only the part before the body is parsed.
//!
//! No macro needs to look into the body, and parsing it would be the largest part of their cost to a user's build.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, FnArg, Ident, PatType, Signature, Visibility};

pub(crate) struct Function {
    pub(super) attributes: Vec<Attribute>,
    pub(super) visibility: Visibility,
    pub(super) signature: Signature,
    pub(super) body: Group,
    /// For a function that forwards to a method: the method's own names for the parameters, which messages show.
    pub(super) shown_names: Vec<Ident>,
}

impl Function {
    /// A private function that forwards to a method.
    pub(crate) fn forwarder(
        attributes: Vec<Attribute>,
        signature: Signature,
        shown_names: Vec<Ident>,
        body: TokenStream,
    ) -> Self {
        let body = Group::new(Delimiter::Brace, body);
        Self { attributes, visibility: Visibility::Inherited, signature, body, shown_names }
    }

    /// `None` if `tokens` are some other item.
    pub(super) fn parse(tokens: TokenStream) -> Option<Self> {
        let mut head: Vec<_> = tokens.into_iter().collect();
        let TokenTree::Group(body) = head.pop()? else { return None };
        // A `macro_rules!` wraps an `$item` in a group with invisible delimiters.
        if head.is_empty() && body.delimiter() == Delimiter::None {
            return Self::parse(body.stream());
        }
        let parser = |input: ParseStream<'_>| {
            let attributes = Attribute::parse_outer(input)?;
            Ok(Self {
                attributes,
                visibility: input.parse()?,
                signature: input.parse()?,
                body,
                shown_names: Vec::new(),
            })
        };
        parser.parse2(head.into_iter().collect()).ok()
    }

    /// The attributes on the function and on its parameters.
    pub(super) fn all_attributes(&self) -> Vec<&Attribute> {
        self.attributes.iter().chain(typed_params(&self.signature).flat_map(|param| &param.attrs)).collect()
    }

    /// The body, with `statements` at its start.
    pub(super) fn body_starting_with(&self, statements: TokenStream) -> Group {
        if statements.is_empty() {
            return self.body.clone();
        }
        let mut tokens = Vec::from_iter(self.body.stream());
        // A `$body:block` is wrapped as an `$item` is.
        let mut span = self.body.span();
        if let (Delimiter::None, [TokenTree::Group(block)]) = (self.body.delimiter(), &tokens[..]) {
            (span, tokens) = (block.span(), Vec::from_iter(block.stream()));
        }
        // Inner attributes must stay first. Each is three tokens, as in `#![allow(..)]`.
        let is_attribute = |tokens: &&[TokenTree]| {
            matches!(&tokens[0], TokenTree::Punct(hash) if hash.as_char() == '#')
                && matches!(&tokens[1], TokenTree::Punct(_))
        };
        let start = 3 * tokens.chunks_exact(3).take_while(is_attribute).count();
        tokens.splice(start..start, statements);
        let mut body = Group::new(Delimiter::Brace, tokens.into_iter().collect());
        body.set_span(span);
        body
    }
}

/// The parameters other than `self`.
pub(crate) fn typed_params(signature: &Signature) -> impl Iterator<Item = &PatType> {
    signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(param) => Some(param),
        FnArg::Receiver(_) => None,
    })
}
