//! Keeps a wrong parameter, such as `Query<Position>`, from giving more errors in the body that uses it.
//!
//! The compiler would report the loop over that query first, as "not an iterator". So the body gets such an argument
//! from a `let` that makes the same call as the descriptor does. The two errors are alike, and are shown as one. For a
//! type that is right, the `let` only moves the argument.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{FnArg, Ident, Pat, Signature};

use crate::common::expect::{CHECKED_HANDLES, expect_param};
use crate::common::generics::uses_type_params;
use crate::common::library::Library;
use crate::common::named_type::NamedType;

/// Hides each such parameter of `signature` from the body, and returns the statements that must start the body.
pub(crate) fn guard_params(
    signature: &mut Signature,
    library: &Library,
    is_injected: impl Fn(&Ident) -> bool,
) -> TokenStream {
    let private = library.private();
    let mut statements = TokenStream::new();
    for input in &mut signature.inputs {
        let FnArg::Typed(param) = input else { continue };
        let Pat::Ident(pattern) = &mut *param.pat else { continue };
        let is_handle = NamedType::of(&param.ty).is_some_and(|named| named.is_one_of(&CHECKED_HANDLES));
        let is_unused = pattern.ident.to_string().starts_with('_');
        // A generic function may lack the `'static` bounds that its system has.
        if !is_handle || is_unused || !is_injected(&pattern.ident) || uses_type_params(&param.ty, &signature.generics) {
            continue;
        }
        let users_pattern = pattern.clone();
        // It keeps its name, for the docs, but only this macro can refer to it.
        pattern.ident.set_span(pattern.ident.span().resolved_at(Span::mixed_site()));
        (pattern.by_ref, pattern.mutability, pattern.subpat) = (None, None, None);

        let (name, expectation) = (&pattern.ident, expect_param(library, &param.ty));
        // Those about lints are about the user's binding.
        let attributes: Vec<_> = param.attrs.extract_if(.., |attribute| !attribute.path().is_ident("cfg")).collect();
        let cfgs = &param.attrs;
        statements.extend(quote! {
            #(#cfgs)* #(#attributes)*
            let #users_pattern = { use #private::names::*; #expectation.pass(#name) };
        });
    }
    statements
}
