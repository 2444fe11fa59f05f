//! The path by which generated code reaches `ecs-core`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{DeriveInput, Path, Result};

use super::mistakes::Mistakes;
use super::options::{Entry, Options, refuse_on_members};

/// `::ecs_core`, or what the `crate` option says.
#[derive(Clone)]
pub(crate) struct Library(TokenStream);

impl Default for Library {
    fn default() -> Self {
        Self(quote!(::ecs_core))
    }
}

impl Library {
    pub(crate) fn read(entry: &Entry<'_>) -> Result<Self> {
        Ok(Self(entry.value::<Path>("my::ecs")?.into_token_stream()))
    }

    /// For a derive whose attribute has no other option.
    pub(crate) fn from_attribute(attribute: &str, input: &DeriveInput, mistakes: &mut Mistakes) -> Self {
        let mut library = Self::default();
        Options { attribute, known: &["crate"], repeatable: &[] }
            .read_attributes(&input.attrs, mistakes, |entry| Self::read(entry).map(|read| library = read));
        refuse_on_members(&input.data, &[attribute], mistakes);
        library
    }

    /// `items`, in a block where the library's short names, such as `__Probe`, are known.
    pub(crate) fn scope(&self, items: TokenStream) -> TokenStream {
        quote! {
            const _: () = {
                use #self::__private::names::*;

                #items
            };
        }
    }

    /// The path of the hidden module.
    pub(crate) fn private(&self) -> TokenStream {
        quote!(#self::__private)
    }
}

impl ToTokens for Library {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}
