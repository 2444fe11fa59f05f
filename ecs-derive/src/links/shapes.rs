//! Writes the *shape* of a marked field whose links are in tuples or in a map's values, going by how its type is spelled.
//!
//! Those types have no `EntityLinks`. The library has a shape for each standard container, and wherever a part of the type
//! does have that trait, the shape gives way to it.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, Type};

use super::containers::{nested_types, types_in_map_values};
use crate::common::checked::link_access;
use crate::common::generics::uses_generics;
use crate::common::library::Library;
use crate::common::named_type::{NamedType, is_primitive, unwrapped};
use crate::common::type_lists::MAX_TUPLE_LEN;

/// Whether `ty` has a tuple, or a map whose values could hold a link.
pub(super) fn needs_shape(ty: &Type, generics: &Generics) -> bool {
    let has_tuple = nested_types(ty).iter().any(|part| matches!(part, Type::Tuple(tuple) if !tuple.elems.is_empty()));
    let values = types_in_map_values(ty);
    if !uses_generics(ty, generics) {
        return has_tuple || values.iter().any(|value| !is_primitive(value));
    }
    // The compiler cannot be asked about a generic type, so it must be plain that its links need no bound.
    let is_entity = |part: &&Type| NamedType::of(part).is_some_and(|named| named.name == "Entity");
    let in_tuples = nested_types(ty).into_iter().filter(|part| matches!(part, Type::Tuple(_))).flat_map(nested_types);
    values.iter().any(is_entity) || Vec::from_iter(in_tuples).iter().any(is_entity)
}

/// The path to the `LinkAccess` items of a field that has `#[entity_link]`.
pub(super) fn marked_access(library: &Library, ty: &Type, generics: &Generics) -> TokenStream {
    if !needs_shape(ty, generics) {
        return link_access(library, ty, generics);
    }
    let (private, shape) = (library.private(), shape_of(library, ty, generics));
    quote!(<#shape as #private::LinkAccess<#ty>>)
}

/// The name of the library's shape for `ty`, and the types directly in it. `None` if it has none.
fn container(ty: &Type) -> Option<(&'static str, Vec<&Type>)> {
    match unwrapped(ty) {
        Type::Tuple(tuple) if (1..=MAX_TUPLE_LEN).contains(&tuple.elems.len()) => {
            Some(("InTuple", tuple.elems.iter().collect()))
        }
        Type::Array(array) => Some(("InArray", vec![&array.elem])),
        other => {
            let named = NamedType::of(other)?;
            let (shape, parts) = match named.name.to_string().as_str() {
                "Option" => ("InOption", 1),
                "Box" if !matches!(named.arguments.first()?, Type::Slice(_) | Type::TraitObject(_)) => ("InBox", 1),
                "Vec" | "VecDeque" => ("InList", 1),
                "HashSet" | "BTreeSet" => ("InSet", 1),
                "HashMap" | "BTreeMap" => ("InMap", 2),
                _ => return None,
            };
            Some((shape, named.arguments.get(..parts)?.to_vec()))
        }
    }
}

/// The types in `ty` at which its shape ends.
pub(super) fn leaves(ty: &Type) -> Vec<&Type> {
    container(ty).map_or_else(|| vec![ty], |(_, parts)| parts.into_iter().flat_map(leaves).collect())
}

fn shape_of(library: &Library, ty: &Type, generics: &Generics) -> TokenStream {
    let private = library.private();
    let has_trait = if uses_generics(ty, generics) || is_primitive(ty) {
        quote!(false)
    } else {
        quote!({ __Probe::<#ty>::IS_LINKS })
    };
    // A container of nothing but primitives may be any crate's.
    let Some((name, parts)) = container(ty).filter(|_| !leaves(ty).into_iter().all(is_primitive)) else {
        return quote!(#private::Checked<#ty, #has_trait>);
    };
    let shapes = parts.iter().map(|part| shape_of(library, part, generics));
    let shape = if name == "InTuple" {
        quote!(#private::InTuple<(#((::core::marker::PhantomData<#parts>, #shapes),)*)>)
    } else {
        let name = quote::format_ident!("{name}");
        quote!(#private::#name<#(#shapes),*>)
    };
    quote!(#private::Spelled<#shape, #has_trait>)
}
