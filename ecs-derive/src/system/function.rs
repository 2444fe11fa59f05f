//! A function whose body is left unread, since parsing it would cost the user's build more than all the rest.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Signature, Visibility};

pub(crate) struct Function {
    /// All of it, as it was written.
    pub(super) tokens: TokenStream,
    pub(super) has_inline: bool,
    pub(super) visibility: Visibility,
    pub(crate) signature: Signature,
}

impl Function {
    /// `None` if `tokens` are some other item.
    pub(crate) fn read(tokens: TokenStream) -> Option<Self> {
        let mut head: Vec<_> = tokens.clone().into_iter().collect();
        let TokenTree::Group(body) = head.pop()? else { return None };
        // A `macro_rules!` puts invisible brackets round an `$item`.
        if head.is_empty() && body.delimiter() == Delimiter::None {
            return Self::read(body.stream());
        }
        let parse = |input: ParseStream<'_>| {
            let has_inline = Attribute::parse_outer(input)?.iter().any(|attribute| attribute.path().is_ident("inline"));
            Ok(Self { tokens, has_inline, visibility: input.parse()?, signature: input.parse()? })
        };
        parse.parse2(head.into_iter().collect()).ok()
    }
}
