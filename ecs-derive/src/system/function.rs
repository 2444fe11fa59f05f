//! A function of which only the part before the body is parsed.
//!
//! No macro needs to look into the body, and parsing it would be the largest part of their cost to a user's build.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, FnArg, PatType, Signature, Visibility};

pub(crate) struct Function {
    /// The whole item, with its attributes and its body.
    pub(super) tokens: TokenStream,
    /// Whether it has an `#[inline]` attribute of any form.
    pub(super) has_inline: bool,
    pub(super) visibility: Visibility,
    pub(super) signature: Signature,
}

impl Function {
    /// A private function with no attributes.
    pub(crate) fn new(signature: Signature, body: TokenStream) -> Self {
        Self { tokens: quote!(#signature { #body }), has_inline: false, visibility: Visibility::Inherited, signature }
    }

    /// `None` if `tokens` are some other item.
    pub(super) fn parse(tokens: TokenStream) -> Option<Self> {
        let mut head: Vec<_> = tokens.clone().into_iter().collect();
        let TokenTree::Group(body) = head.pop()? else { return None };
        // A `macro_rules!` wraps an `$item` in a group with invisible delimiters.
        if head.is_empty() && body.delimiter() == Delimiter::None {
            return Self::parse(body.stream());
        }
        let parser = |input: ParseStream<'_>| {
            let attributes = Attribute::parse_outer(input)?;
            let has_inline = attributes.iter().any(|attribute| attribute.path().is_ident("inline"));
            Ok(Self { tokens, has_inline, visibility: input.parse()?, signature: input.parse()? })
        };
        parser.parse2(head.into_iter().collect()).ok()
    }
}

/// The parameters other than `self`.
pub(super) fn typed_params(signature: &Signature) -> impl Iterator<Item = &PatType> {
    signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(param) => Some(param),
        FnArg::Receiver(_) => None,
    })
}
