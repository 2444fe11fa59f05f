//! What the spelling of a field's type says about it: its bounds, its mistakes, and how it is made from an item.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Generics, Ident, Type};

use crate::common::errors::Errors;
use crate::common::generics::add_bound;
use crate::common::library::Library;
use crate::common::named_type::{NamedType, unwrapped};
use crate::common::text::to_text;

/// The data in a tuple or an `Option`.
fn parts(ty: &Type) -> Vec<&Type> {
    match unwrapped(ty) {
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        other => {
            NamedType::of(other).filter(|named| named.name == "Option").map_or_else(Vec::new, |named| named.arguments)
        }
    }
}

/// `ty`, and the data in it at any depth.
fn all_parts(ty: &Type) -> Vec<&Type> {
    let mut all = vec![ty];
    all.extend(parts(ty).into_iter().flat_map(all_parts));
    all
}

/// The type parameter that `ty` is, if it is one.
fn as_type_param<'a>(ty: &'a Type, generics: &Generics) -> Option<&'a Ident> {
    let Type::Path(path) = unwrapped(ty) else { return None };
    path.path.get_ident().filter(|name| generics.type_params().any(|param| param.ident == **name))
}

/// Adds `T: Component` for each type parameter that the field borrows or asks about.
pub(super) fn add_component_bounds(ty: &Type, library: &Library, generics: &mut Generics) {
    for part in all_parts(ty) {
        let component = match unwrapped(part) {
            Type::Reference(reference) => Some(&*reference.elem),
            other => NamedType::of(other)
                .filter(|named| named.is_one_of(&["Has", "Mut"]))
                .and_then(|named| named.arguments.first().copied()),
        };
        if let Some(param) = component.and_then(|component| as_type_param(component, generics)) {
            add_bound(generics, param, quote!(#library::Component));
        }
    }
}

/// Refuses a type parameter that stands for data, whose lifetime the struct could not shorten to that of a borrow.
/// Returns whether the field passed.
pub(super) fn check_data_is_known(ty: &Type, generics: &Generics, errors: &mut Errors) -> bool {
    let Some(param) = all_parts(ty).into_iter().find_map(|part| as_type_param(part, generics)) else { return true };
    // A bound that converts the item to the parameter makes it work, for data that borrows nothing.
    let where_clause = &generics.where_clause;
    if quote!(#generics #where_clause).to_string().contains("From") {
        return true;
    }
    let name = to_text(param);
    let message = format!(
        "a field cannot be generic query data: make `{name}` a component and write `&'a {name}`, or put the data beside \
         the struct in a tuple"
    );
    errors.add(param, message);
    false
}

/// An expression that makes a field of type `ty` from the query's `item`. The two differ only in that the item has
/// no wrapper for `Has<T>` and `EvenDisabled<D>`, so a tuple or an `Option` that has one is taken apart.
/// `checked` is the field's checked type.
pub(super) fn item_to_field(ty: &Type, checked: &TokenStream, item: &TokenStream) -> TokenStream {
    let is_wrapper = |part: &&Type| NamedType::of(part).is_some_and(|named| named.is_one_of(&["Has", "EvenDisabled"]));
    let parts = parts(ty);
    if !all_parts(ty)[1..].iter().any(is_wrapper) {
        return quote_spanned!(ty.span()=> <#checked>::field(#item));
    }
    let names: Vec<_> = (0..parts.len()).map(|index| format_ident!("__part{index}").into_token_stream()).collect();
    let fields = parts.iter().zip(&names).map(|(part, name)| item_to_field(part, checked, name));
    // If the field is not query data, this gives the item whatever shape the pattern asks for.
    let item = quote!(<#checked>::item(#item));
    match unwrapped(ty) {
        Type::Tuple(_) => quote!({ let (#(#names,)*) = #item; (#(#fields,)*) }),
        _ => quote!(::core::option::Option::map(#item, |#(#names),*| #(#fields),*)),
    }
}
