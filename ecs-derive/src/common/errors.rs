//! Collects the errors of one macro call, so that expansion can go on after the first.
//!
//! A macro that stopped at an error would leave out its impls, and each use of the user's type would then fail too.
//! Errors are emitted in the order in which they were added, before the generated code.

use std::fmt::Display;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

#[derive(Default)]
pub(crate) struct Errors {
    errors: Vec<syn::Error>,
    /// Items for which the compiler warns.
    warnings: TokenStream,
}

impl Errors {
    /// Runs `expand`, and returns a `compile_error!` for each error that it added, followed by its output.
    pub(crate) fn collect(expand: impl FnOnce(&mut Self) -> TokenStream) -> TokenStream {
        let mut errors = Self::default();
        let expansion = expand(&mut errors);
        let mut output: TokenStream = errors.errors.into_iter().map(syn::Error::into_compile_error).collect();
        output.extend([errors.warnings, expansion]);
        output
    }

    /// Adds an error that points at `tokens`.
    pub(crate) fn add(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }

    /// Adds an error that points at the macro's own attribute.
    pub(crate) fn add_at_call_site(&mut self, message: impl Display) {
        self.push(syn::Error::new(Span::call_site(), message));
    }

    /// Adds a warning that points at `span`. A macro has no way to give one but to use something deprecated.
    pub(crate) fn warn(&mut self, span: Span, message: String) {
        let name = Ident::new("IGNORED", span);
        self.warnings.extend(quote!(const _: () = { #[deprecated = #message] const IGNORED: () = (); #name };));
    }

    pub(crate) fn push(&mut self, error: syn::Error) {
        self.errors.push(error);
    }

    pub(crate) fn count(&self) -> usize {
        self.errors.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }
}
