//! `#[behaviour]` and `#[handler]`, which go on the `impl` block of a component and of a resource: the owner.
//!
//! `parse` gives each method a role, and `check` holds the rules for it. What `expand` then writes depends on the role:
//!
//! | Methods | Become | In |
//! |---|---|---|
//! | `on_update`, `tick` | a system | `systems` |
//! | `register`, `unregister`, a handler's `#[observer]` | an observer | `systems` |
//! | `#[action]` | a function `name_on` that calls it for one entity | `entity_calls` |
//! | `on_added`, `on_removed`, `on_insert`, `on_discard`, a behaviour's `#[observer]` | a hook that calls it for one entity | `entity_calls` |

mod check;
mod entity_calls;
mod expand;
mod forwarder;
mod model;
mod parse;
mod systems;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ItemImpl, Type};

use self::model::Owner;
use crate::common::errors::Errors;
use crate::common::generics::is_generic;
use crate::common::lints::allows_for_caller;
use crate::common::substitute::replace_self;
use crate::system::{AttributeKind, SystemOptions};

pub(crate) fn attribute(
    kind: AttributeKind,
    options: TokenStream,
    item: TokenStream,
    errors: &mut Errors,
) -> TokenStream {
    let mut block = match syn::parse2::<ItemImpl>(item.clone()) {
        Ok(block) if block.trait_.is_none() && !matches!(*block.self_ty, Type::TraitObject(_) | Type::ImplTrait(_)) => {
            block
        }
        _ => {
            errors.add_at_call_site(format!("`#[{}]` belongs on a plain `impl` block", kind.name()));
            return item;
        }
    };
    let options = SystemOptions::parse(kind, replace_self(&options, &block.self_ty), errors);
    check::check_block_is_not_generic(&block, kind, errors);
    // This runs even after an error, because it removes the attributes that the compiler would not know.
    let mut methods = parse::parse_methods(&mut block, &options, errors);

    if is_generic(&block.generics) {
        return quote!(#block);
    }
    // After an error the owner still gets its impls, with no systems, so that a schedule that names it compiles.
    if !errors.is_empty() {
        methods.clear();
    }
    let impls = expand::expand(&Owner { ty: &block.self_ty, options: &options }, &methods, errors);
    let allows = allows_for_caller(&block.attrs);
    quote!(#block #allows #impls)
}
