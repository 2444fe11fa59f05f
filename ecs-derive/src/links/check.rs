//! The checks on link fields. They need types, so they are written as constants for the compiler.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericArgument, PathArguments, Type};

use super::parse::{Holder, Links, Marking};
use crate::old_common::generics::{FieldOf, mentions, spelled};
use crate::old_common::library::Library;

/// The trait sees through aliases, but only into the containers that can be links. To warn of an
/// entity in a map's values or behind a lock too, the macro looks into these by name.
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

impl Links<'_> {
    /// A constant for each field, which fails if the field is wrong. With `unique`, none may be emptied.
    pub(crate) fn checks(&self, library: &Library, unique: bool) -> TokenStream {
        let checks = self.fields.iter().map(|(field, marking)| {
            let refusals =
                self.refusals(library, field, marking.as_ref(), unique).into_iter().map(|(mistaken, remedy)| {
                    let span = field.field.ident.as_ref().map_or(field.field.ty.span(), Spanned::span);
                    let message =
                        format!("field `{}` of `{}` {remedy}", spelled(&field.member), spelled(&self.input.ident));
                    quote_spanned!(span=> __refuse_if(#mistaken, #message);)
                });
            let refusals: Vec<_> = refusals.collect();
            (!refusals.is_empty()).then(|| quote!(const _: () = { #(#refusals)* };))
        });
        quote!(#(#checks)*)
    }

    /// Each condition under which the field is refused, with the rest of the sentence.
    fn refusals(
        &self,
        library: &Library,
        field: &FieldOf<'_>,
        marking: Option<&Marking>,
        unique: bool,
    ) -> Vec<(TokenStream, String)> {
        let ty = &field.field.ty;
        let is_link = |ty: &Type| (!mentions(ty, &self.input.generics)).then(|| quote!(__Probe::<#ty>::IS_LINKS));
        let holds_entity = |parts: Vec<&Type>| {
            let probes: Vec<_> = parts.into_iter().filter(|ty| !is_primitive(ty)).filter_map(is_link).collect();
            (!probes.is_empty()).then(|| quote!(#(#probes)||*))
        };
        let hidden = "holds an `Entity` where no link can follow it: give it a type that implements `EntityLinks`, or add `#[entity_link(skip)]`";
        let mut refusals = Vec::new();
        match (marking, is_link(ty)) {
            (Some(Marking { skipped: true, .. }), _) => return refusals,
            (None, whole) if self.holder == Holder::Container => {
                let whole = whole.unwrap_or(quote!(false));
                refusals
                    .extend(holds_entity(parts_of(ty)).map(|holds| (quote!(!#whole && (#holds)), hidden.to_owned())));
            }
            (None, _) => {
                let remedy = "holds an `Entity`: add `#[entity_link]` or `#[entity_link(skip)]`";
                refusals.extend(holds_entity(parts_of(ty)).map(|holds| (holds, remedy.to_owned())));
            }
            (Some(_), None) => {}
            (Some(marking), Some(is_link)) => {
                let remedy =
                    "use `Entity` or a standard container of them, or add `#[derive(EntityLinks)]` to its type";
                refusals.push((
                    quote!(!#is_link),
                    format!("is a `{}`, which `#[entity_link]` cannot follow: {remedy}", spelled(ty)),
                ));
                let access = self.access(library, ty);
                let (clearable, asked) =
                    (quote!(#access::CLEARABLE), marking.on_dead.as_ref().map(ToString::to_string));
                if asked.as_deref() == Some("clear") {
                    let remedy = "cannot be emptied by `on_dead = clear`: make it an `Option<Entity>`, or use `on_dead = remove`";
                    refusals.push((quote!(!#clearable), remedy.to_owned()));
                }
                if unique && !marking.unfollowed && asked.is_none_or(|asked| asked == "clear") {
                    let remedy = "cannot be emptied, since two `unique` values could become equal: use `on_dead = remove` or `despawn`";
                    refusals.push((clearable, remedy.to_owned()));
                }
            }
        }
        let map_values = parts_of(ty).into_iter().filter_map(map_value).flat_map(parts_of).collect();
        refusals.extend(holds_entity(map_values).map(|holds| (holds, hidden.to_owned())));
        refusals
    }
}

/// The name and type arguments of a standard container.
fn container(ty: &Type) -> Option<(String, Vec<&Type>)> {
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last().filter(|last| CONTAINERS.iter().any(|name| last.ident == name))?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    let types = arguments
        .args
        .iter()
        .filter_map(|argument| if let GenericArgument::Type(ty) = argument { Some(ty) } else { None });
    Some((last.ident.to_string(), types.collect()))
}

fn map_value(ty: &Type) -> Option<&Type> {
    container(ty).filter(|(name, _)| name.ends_with("Map"))?.1.get(1).copied()
}

/// `ty`, and the types that it contains.
fn parts_of(ty: &Type) -> Vec<&Type> {
    let inner = match ty {
        Type::Group(group) => return parts_of(&group.elem),
        Type::Paren(paren) => return parts_of(&paren.elem),
        Type::Slice(slice) => return parts_of(&slice.elem),
        Type::TraitObject(_) => return Vec::new(),
        Type::Array(array) => vec![&*array.elem],
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        _ => container(ty).map_or_else(Vec::new, |(_, arguments)| arguments),
    };
    [ty].into_iter().chain(inner.into_iter().flat_map(parts_of)).collect()
}

/// Most fields are numbers, and asking about each would only lengthen the build.
fn is_primitive(ty: &Type) -> bool {
    let name = spelled(ty);
    let is_number = name.strip_prefix(['i', 'u', 'f']).is_some_and(|bits| bits == "size" || bits.parse::<u8>().is_ok());
    is_number || ["bool", "char", "str"].contains(&name.as_str())
}
