//! Builds the types that stand for sets of components, and tuples of any length.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, Ident, parse_quote};

use super::library::Library;

/// The union of `sets`, as a tree of the least depth.
pub(crate) fn union(library: &Library, sets: &[TokenStream]) -> TokenStream {
    let private = library.private();
    match sets {
        [] => quote!(#private::Empty),
        [one] => one.clone(),
        _ => {
            let (left, right) = sets.split_at(sets.len() / 2);
            let (left, right) = (union(library, left), union(library, right));
            quote!(#private::Both<#left, #right>)
        }
    }
}

/// Adds the parameter `name: bound` to an impl and makes it equal `ty`. An associated type can then
/// be `name` although `ty` has private parts, which it could not name directly.
pub(crate) fn bind(library: &Library, generics: &mut Generics, name: &Ident, bound: TokenStream, ty: TokenStream) {
    let private = library.private();
    generics.params.push(parse_quote!(#name: #bound));
    generics.make_where_clause().predicates.push(parse_quote!(#ty: #private::Is<This = #name>));
}

/// A tuple of `items`, nested where there are more than the library's tuples hold.
pub(crate) fn nested_tuple(items: &[TokenStream]) -> TokenStream {
    const LONGEST: usize = 16;
    if items.len() <= LONGEST {
        return quote!((#(#items,)*));
    }
    nested_tuple(&items.chunks(LONGEST).map(nested_tuple).collect::<Vec<_>>())
}
