//! Names a user's type in a way that cannot fail, whether or not it has the trait that it should.
//!
//! The macro reports a missing trait once, elsewhere. Without this, every place that names the type,
//! and every use of the item that holds it, would fail too.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Generics, Type};

use super::generics::mentions;
use super::library::Library;

/// What a type should be: the `Probe` constant that asks, and the trait that reads the answer.
#[derive(Clone, Copy)]
pub(crate) struct Expected(&'static str, &'static str);

impl Expected {
    /// Gives the set of that one component.
    pub(crate) const COMPONENT: Self = Self("IS_COMPONENT", "AsComponent");
    /// Gives the bundle's set.
    pub(crate) const BUNDLE: Self = Self("IS_BUNDLE", "AsBundle");
    /// Gives the data's fetch.
    pub(crate) const QUERY_DATA: Self = Self("IS_QUERY_DATA", "AsQueryData");

    /// Is read through `LinkAccess`, and gives no type.
    pub(crate) const LINKS: Self = Self("IS_LINKS", "LinkAccess");

    /// `ty` with its answer. The compiler cannot ask about a generic type, which is taken to pass.
    pub(crate) fn check(self, library: &Library, ty: &Type, generics: &Generics) -> TokenStream {
        let (private, question) = (library.private(), format_ident!("{}", self.0));
        let answer = if mentions(ty, generics) { quote!(true) } else { quote!({ __Probe::<#ty>::#question }) };
        quote!(#private::Checked<#ty, #answer>)
    }

    /// What this kind of type gives, or a stand-in.
    pub(crate) fn of(self, library: &Library, ty: &Type, generics: &Generics) -> TokenStream {
        let (private, checked, reader) =
            (library.private(), self.check(library, ty, generics), format_ident!("{}", self.1));
        quote!(<#checked as #private::#reader>::Type)
    }
}
