//! The path by which generated code reaches `ecs-core`.
//!
//! A user who has the crate under another name gives that with the `crate` option, so no other file spells the path.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{DeriveInput, Path, Result};

use super::errors::Errors;
use super::options::{OptionInput, OptionSpec, check_only_on_type};

/// `::ecs_core`, or what the `crate` option says.
#[derive(Clone)]
pub(crate) struct Library(TokenStream);

impl Default for Library {
    fn default() -> Self {
        Self(quote!(::ecs_core))
    }
}

impl Library {
    /// Parses the value of the `crate` option.
    pub(crate) fn from_option(option: &OptionInput<'_>) -> Result<Self> {
        let path: Path = option.value("my::ecs")?;
        if path.segments.iter().any(|segment| !segment.arguments.is_none()) {
            return Err(option.error("`crate` takes the path of a crate or a module, as in `crate = my::ecs`"));
        }
        Ok(Self(path.into_token_stream()))
    }

    /// Parses the type's `#[attribute(..)]`, for a derive whose only option there is `crate`.
    pub(crate) fn from_type_attribute(attribute: &str, input: &DeriveInput, errors: &mut Errors) -> Self {
        let mut library = Self::default();
        let spec = OptionSpec::new(attribute, &["crate"]);
        spec.parse_attributes(&input.attrs, errors, |option| {
            library = Self::from_option(option)?;
            Ok(())
        });
        library
    }

    /// As `from_type_attribute`, for an attribute that is an error on a field or a variant.
    pub(crate) fn from_attribute(attribute: &str, input: &DeriveInput, errors: &mut Errors) -> Self {
        let library = Self::from_type_attribute(attribute, input, errors);
        check_only_on_type(&input.data, &[attribute], errors);
        library
    }

    /// Puts `items` in an unnamed `const` block that imports the library's short names, such as `__Probe`. Generated
    /// code can use those names only inside such a block.
    pub(crate) fn scope(&self, items: TokenStream) -> TokenStream {
        self.scope_with(quote!(names), items)
    }

    /// As `scope`, with the names of another of the modules in `__private`.
    pub(crate) fn scope_with(&self, module: TokenStream, items: TokenStream) -> TokenStream {
        quote! {
            const _: () = {
                use #self::__private::#module::*;

                #items
            };
        }
    }

    /// The path of `__private`, the module that the library exports for generated code alone.
    pub(crate) fn private(&self) -> TokenStream {
        quote!(#self::__private)
    }
}

impl ToTokens for Library {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}
