//! Collects errors, so that expansion can go on after one.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
pub(crate) struct Mistakes(Vec<syn::Error>);

impl Mistakes {
    /// The output of `expand`, with an error for each mistake that it noted.
    pub(crate) fn beside(expand: impl FnOnce(&mut Self) -> TokenStream) -> TokenStream {
        let mut mistakes = Self::default();
        let output = expand(&mut mistakes);
        mistakes.0.into_iter().map(syn::Error::into_compile_error).chain([output]).collect()
    }

    pub(crate) fn add(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.keep::<()>(Err(syn::Error::new_spanned(tokens, message)));
    }

    pub(crate) fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }
}
