//! Combines a list of any length into one type or pattern: a set of components, or a tuple.

use proc_macro2::TokenStream;
use quote::quote;

use super::library::Library;

/// The longest tuple that the library implements its traits for.
pub(crate) const MAX_TUPLE_LEN: usize = 16;

/// The type that is the union of the component sets `sets`. It is a balanced tree, to keep trait recursion shallow.
pub(crate) fn set_union(library: &Library, sets: &[TokenStream]) -> TokenStream {
    let private = library.private();
    match sets {
        [] => quote!(#private::Empty),
        [only] => only.clone(),
        _ => {
            let (left, right) = sets.split_at(sets.len() / 2);
            let left = set_union(library, left);
            let right = set_union(library, right);
            quote!(#private::Both<#left, #right>)
        }
    }
}

/// A tuple of `items`, nested if it would be longer than [`MAX_TUPLE_LEN`].
pub(crate) fn nested_tuple(items: &[TokenStream]) -> TokenStream {
    if items.len() <= MAX_TUPLE_LEN {
        return quote!((#(#items,)*));
    }
    let inner_tuples: Vec<_> = items.chunks(MAX_TUPLE_LEN).map(nested_tuple).collect();
    nested_tuple(&inner_tuples)
}
