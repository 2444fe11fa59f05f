//! Lists the types that are nested in a field's type, going by syntax alone.
//!
//! Asking the compiler whether a type implements `EntityLinks` sees through aliases, but finds an entity only in the
//! containers that can be links. To find one in a map's values or behind a lock too, the macro looks into the standard
//! containers by name, and asks about each type in them.

use syn::Type;

use crate::common::named_type::NamedType;

const CONTAINERS: [&str; 14] = [
    "Option",
    "Result",
    "Box",
    "Arc",
    "Mutex",
    "RwLock",
    "Vec",
    "VecDeque",
    "LinkedList",
    "BinaryHeap",
    "HashSet",
    "BTreeSet",
    "HashMap",
    "BTreeMap",
];

/// `ty` and the types in it, at any depth, outermost first. A slice gives only its element, and a trait object nothing.
pub(super) fn nested_types(ty: &Type) -> Vec<&Type> {
    let children = match ty {
        Type::Group(group) => return nested_types(&group.elem),
        Type::Paren(paren) => return nested_types(&paren.elem),
        Type::Slice(slice) => return nested_types(&slice.elem),
        Type::TraitObject(_) => return Vec::new(),
        Type::Array(array) => vec![&*array.elem],
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        _ => as_container(ty).map_or_else(Vec::new, |container| container.arguments),
    };
    let mut types = vec![ty];
    for child in children {
        types.extend(nested_types(child));
    }
    types
}

/// For each map in `ty`, the types in its keys and those in its values.
pub(super) fn maps_in(ty: &Type) -> Vec<[Vec<&Type>; 2]> {
    let mut maps = Vec::new();
    for nested in nested_types(ty) {
        if let Some(container) = as_container(nested)
            && container.is_one_of(&["HashMap", "BTreeMap"])
            && let [key, value, ..] = container.arguments[..]
        {
            maps.push([nested_types(key), nested_types(value)]);
        }
    }
    maps
}

/// The types in the values of each map in `ty`.
pub(super) fn types_in_map_values(ty: &Type) -> Vec<&Type> {
    maps_in(ty).into_iter().flat_map(|[_, values]| values).collect()
}

fn as_container(ty: &Type) -> Option<NamedType<'_>> {
    NamedType::of(ty).filter(|named| named.is_one_of(&CONTAINERS))
}
