//! `#[system]`.

mod check;
mod expand;
mod parse;

use proc_macro2::TokenStream;
use syn::ItemFn;

use crate::common::mistakes::Mistakes;

pub(crate) fn attribute(options: TokenStream, item: TokenStream, mistakes: &mut Mistakes) -> TokenStream {
    let function = match syn::parse2::<ItemFn>(item.clone()) {
        Ok(function) if function.sig.receiver().is_none() => function,
        Ok(function) => {
            mistakes.add(
                function.sig.receiver(),
                "a system is a free function, not a method; take the value as `Res` or `ResMut`",
            );
            return item;
        }
        Err(_) => {
            mistakes
                .keep::<()>(Err(syn::Error::new(proc_macro2::Span::call_site(), "`#[system]` belongs on a function")));
            return item;
        }
    };
    let options = parse::SystemOptions::parse(options, mistakes);
    check::check(&function, &options, mistakes);
    expand::expand(function, &options, !mistakes.any())
}
