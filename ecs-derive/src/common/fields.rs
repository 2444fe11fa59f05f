//! Lists the fields of a derive's input, so that structs and enums can be treated alike.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Data, Field, Fields, Ident, Member, Type};

/// A field of a struct, or of one variant of an enum.
pub(crate) struct FieldInfo<'a> {
    /// `None` in a struct.
    pub(crate) variant: Option<&'a Ident>,
    /// The field's name, or its index if it has no name.
    pub(crate) member: Member,
    pub(crate) ident: Option<&'a Ident>,
    pub(crate) ty: &'a Type,
    pub(crate) attrs: &'a [Attribute],
}

impl FieldInfo<'_> {
    /// A pattern for a `Self` that has the field, which gives the field the name `binding`.
    pub(crate) fn pattern(&self, binding: TokenStream) -> TokenStream {
        let (variant, member) = (self.variant.map(|variant| quote!(::#variant)), &self.member);
        quote!(Self #variant { #member: #binding, .. })
    }
}

/// The fields of a struct, or of every variant of an enum, in the order of declaration. A union gives none.
pub(crate) fn all_fields(data: &Data) -> Vec<FieldInfo<'_>> {
    match data {
        Data::Struct(data) => list_fields(None, &data.fields),
        Data::Enum(data) => {
            data.variants.iter().flat_map(|variant| list_fields(Some(&variant.ident), &variant.fields)).collect()
        }
        Data::Union(_) => Vec::new(),
    }
}

fn list_fields<'a>(variant: Option<&'a Ident>, fields: &'a Fields) -> Vec<FieldInfo<'a>> {
    let mut list = Vec::new();
    for (member, Field { ident, ty, attrs, .. }) in fields.members().zip(fields) {
        list.push(FieldInfo { variant, member, ident: ident.as_ref(), ty, attrs });
    }
    list
}

/// The attributes on the variants of an enum, without those on their fields.
pub(crate) fn variant_attributes(data: &Data) -> Vec<&Attribute> {
    match data {
        Data::Enum(data) => data.variants.iter().flat_map(|variant| &variant.attrs).collect(),
        Data::Struct(_) | Data::Union(_) => Vec::new(),
    }
}
