//! Gives one error, in our words, for a type that is not `Send + Sync`.
//!
//! Left alone, the compiler reports both traits for each impl that needs them. So those impls are bounded by
//! `__ThreadSafe: Send + Sync`, where `__ThreadSafe` is the user's type, reached through a constant that checks it. If
//! that constant fails, the compiler takes the bound as met, both in the impls and wherever the type is used.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Generics, Type, parse_quote};

use super::fields::{FieldInfo, all_fields};
use super::generics::{add_bound, is_generic, uses_generics};
use super::library::Library;
use super::named_type::{NamedType, is_primitive, unwrapped};
use super::text::{quoted_list, to_text};

/// The types that are `Send + Sync` if their arguments are.
const PLAIN_TYPES: [&str; 12] = [
    "Entity", "String", "Duration", "Option", "Box", "Arc", "Vec", "VecDeque", "HashSet", "HashMap", "BTreeSet",
    "BTreeMap",
];

/// Adds the bound to `generics`, and returns the item that defines `__ThreadSafe`. `what` is as in "a component".
///
/// It does neither if the fields are plainly safe. Nor does it for a generic type, whose instances are checked where
/// they are used, or for one that names itself, where the check could depend on the very impl that it bounds.
pub(crate) fn require_thread_safety(
    input: &DeriveInput,
    what: &str,
    library: &Library,
    generics: &mut Generics,
) -> Option<TokenStream> {
    let name = &input.ident;
    let mut suspects = all_fields(&input.data);
    suspects.retain(|field| !is_plain(field.ty));
    let first = suspects.first()?;
    let own_name: Generics = parse_quote!(<#name>);
    if is_generic(&input.generics) || suspects.iter().any(|field| uses_generics(field.ty, &own_name)) {
        return None;
    }
    add_bound(generics, quote!(__ThreadSafe), quote!(::core::marker::Send + ::core::marker::Sync));

    let private = library.private();
    let span = if suspects.len() == 1 { first.ty.span() } else { name.span() };
    let message = message(name, what, &suspects);
    let check = quote_spanned!(span=> __refuse_if(!__Probe::<#name>::IS_THREAD_SAFE, #message));
    Some(quote! {
        type __ThreadSafe = <#private::Checked<#name, {
            use #private::refuse_if as __refuse_if;
            #check;
            true
        }> as #private::Passed>::Type;
    })
}

fn message(name: impl ToTokens, what: &str, suspects: &[FieldInfo<'_>]) -> String {
    let members: Vec<_> = suspects.iter().map(|field| to_text(&field.member)).collect();
    let list = quoted_list(&members.iter().map(String::as_str).collect::<Vec<_>>());
    let fields = if members.len() == 1 { "field" } else { "fields" };
    format!(
        "`{}` is not `Send + Sync`, as {what} must be: in its {fields} {list}, use `Arc` for `Rc`, `Mutex` for `Cell` \
         or `RefCell`, and `dyn Trait + Send + Sync`; or keep the value in the schedule, with `insert_non_send`",
        to_text(name)
    )
}

fn is_plain(ty: &Type) -> bool {
    match unwrapped(ty) {
        Type::Array(array) => is_plain(&array.elem),
        Type::Reference(reference) => is_plain(&reference.elem),
        Type::Tuple(tuple) => tuple.elems.iter().all(is_plain),
        other if is_primitive(other) => true,
        other => NamedType::of(other)
            .is_some_and(|named| named.is_one_of(&PLAIN_TYPES) && named.arguments.into_iter().all(is_plain)),
    }
}
