//! `#[behaviour]` and `#[handler]`. Each method that the library calls becomes a system or an
//! observer on a small function that forwards to it, or, for one entity, a call into the library.

mod expand;
mod parse;

use proc_macro2::{Span, TokenStream};
use syn::ItemImpl;

use crate::common::mistakes::Mistakes;
use crate::system::{Kind, SystemOptions};

pub(crate) fn attribute(kind: Kind, options: TokenStream, item: TokenStream, mistakes: &mut Mistakes) -> TokenStream {
    let Some(mut block) = syn::parse2::<ItemImpl>(item.clone()).ok().filter(|block| block.trait_.is_none()) else {
        let message = format!("`#[{}]` belongs on a plain `impl` block", kind.name());
        mistakes.keep::<()>(Err(syn::Error::new(Span::call_site(), message)));
        return item;
    };
    let options = SystemOptions::parse(kind, options, mistakes);
    if !block.generics.params.is_empty() {
        let message =
            format!("a `#[{}]` cannot be generic; write it for one instance, as in `impl Handle<Mesh>`", kind.name());
        mistakes.add(&block.generics, message);
    }
    let methods = parse::methods(&mut block, &options, mistakes);
    expand::expand(&block, if mistakes.count() == 0 { &methods } else { &[] }, options, mistakes)
}
