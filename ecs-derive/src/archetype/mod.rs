//! `#[derive(Archetype)]`: a bundle that makes a valid entity by itself, with a constructor and setters.

mod expand;
mod parse;

use proc_macro2::TokenStream;
use syn::{Data, DeriveInput, Fields};

use crate::bundle;
use crate::common::errors::Errors;
use crate::common::generics::check_no_lifetimes;
use crate::common::library::Library;

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let library = Library::from_type_attribute("archetype", input, errors);
    if !is_named_or_unit_struct(input) {
        errors.add(&input.ident, "an archetype is a struct with named fields, which name its `with_` methods");
        // It is still made a bundle, so that spawning it gives no further error.
        return bundle::expand(input, &library);
    }
    check_no_lifetimes(input, "an archetype", errors);
    let fields = parse::parse_fields(input, errors);
    expand::expand(input, &library, &fields)
}

fn is_named_or_unit_struct(input: &DeriveInput) -> bool {
    matches!(&input.data, Data::Struct(data) if matches!(data.fields, Fields::Named(_) | Fields::Unit))
}
