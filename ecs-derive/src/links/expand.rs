//! Writes the impls through which the library reads and updates link fields.
//!
//! A component or a resource gets `LinkFields`, which tells its fields apart by number, since each has its own options.
//! A type that derives `EntityLinks` gets that trait, which treats all of its links alike.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Generics;

use super::const_checks::Uniqueness;
use super::parse::{LinkOptions, Links, OwnerKind, is_entity_link};
use super::shapes::marked_access;
use crate::common::checked::link_access;
use crate::common::fields::FieldInfo;
use crate::common::generics::uses_generics;
use crate::common::library::Library;
use crate::common::text::to_text;

impl Links<'_> {
    /// The `LinkFields` impl of a component or a resource. With no link fields it is empty, and the defaults apply.
    pub(crate) fn link_fields_impl(&self, library: &Library, generics: &Generics) -> TokenStream {
        let private = library.private();
        let name = &self.input.ident;
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
        let link_fields = match self.owner {
            OwnerKind::Component => quote!(__LinkFields<__Info>),
            _ => quote!(#private::LinkFields<#private::ResourceInfo>),
        };
        let header = quote!(impl #impl_generics #link_fields for #name #type_generics #where_clause);
        if !self.has_link_fields() {
            return quote!(#header {});
        }

        let mut descriptions = Vec::new();
        let mut removals = Vec::new();
        let mut visits = Vec::new();
        let mut updates = Vec::new();
        for (number, (field, options)) in (0_u16..).zip(self.link_fields()) {
            let access = self.access(library, field);
            descriptions.push(describe_link_field(library, field, options, &access));
            visits
                .push(with_field(field, quote!(if __number == #number { #access::for_each_link(__field, __visit); })));
            let removal = quote!(if __number == #number { #access::remove_entity_key(__field, __key); });
            removals.push(with_field(field, removal));
            let update = quote!(if __number == #number { return #access::update_links(__field, __update); });
            updates.push(with_field(field, update));
        }
        quote! {
            #[automatically_derived]
            #header {
                const LINKS: &'static [#private::LinkField] = &[#(#descriptions),*];

                #[inline]
                fn visit_field(&self, __number: u16, __visit: &mut impl ::core::ops::FnMut(#library::Entity)) {
                    #(#visits)*
                }

                #[inline]
                fn remove_field_key(&mut self, __number: u16, __key: #library::Entity) {
                    #(#removals)*
                }

                #[inline]
                fn update_field(
                    &mut self,
                    __number: u16,
                    __update: &mut impl ::core::ops::FnMut(#library::Entity)
                        -> ::core::option::Option<#library::Entity>,
                ) -> bool {
                    #(#updates)*
                    true
                }
            }
        }
    }

    /// The output of `#[derive(EntityLinks)]`.
    pub(super) fn entity_links_impl(&self, library: &Library) -> TokenStream {
        let name = &self.input.ident;
        let mut generics = self.input.generics.clone();
        self.add_bounds(library, &mut generics);
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

        let fields = self.visited_fields();
        let mut clearable = Vec::new();
        let mut keyed = Vec::new();
        let mut removals = Vec::new();
        let mut visits = Vec::new();
        let mut updates = Vec::new();
        for field in &fields {
            let access = self.access(library, field);
            clearable.push(quote!(#access::CLEARABLE));
            keyed.push(quote!((#access::KEYED || !#access::HOLDS_LINKS)));
            removals.push(with_field(field, quote!(#access::remove_entity_key(__field, __key);)));
            visits.push(with_field(field, quote!(#access::for_each_link(__field, __visit);)));
            updates.push(with_field(field, quote!(__whole &= #access::update_links(__field, __update);)));
        }
        let variants = fields.chunk_by(|a, b| a.variant == b.variant);
        let single = variants.map(|fields| self.holds_at_most_one_link(library, fields));
        let checks = self.const_checks(library, Uniqueness::NotUnique);
        library.scope(quote! {
            #[automatically_derived]
            impl #impl_generics #library::EntityLinks for #name #type_generics #where_clause {
                const SINGLE: bool = true #(&& #single)*;
                const CLEARABLE: bool = true #(&& #clearable)*;
                const KEYED_BY_ENTITY: bool = true #(&& #keyed)*;

                fn remove_entity_key(&mut self, __key: #library::Entity) {
                    #(#removals)*
                }

                #[inline]
                fn for_each_link(&self, __visit: &mut dyn ::core::ops::FnMut(#library::Entity)) {
                    #(#visits)*
                }

                fn update_links(
                    &mut self,
                    __update: &mut dyn ::core::ops::FnMut(#library::Entity) -> ::core::option::Option<#library::Entity>,
                ) -> bool {
                    let mut __whole = true;
                    #(#updates)*
                    __whole
                }
            }

            #checks
        })
    }

    /// The path to the `LinkAccess` items of a field. Only a marked one is followed into tuples and maps' values.
    fn access(&self, library: &Library, field: &FieldInfo<'_>) -> TokenStream {
        let access = if field.attrs.iter().any(is_entity_link) { marked_access } else { link_access };
        access(library, field.ty, &self.input.generics)
    }

    /// The fields that an `EntityLinks` impl visits. Visiting one whose type holds no links does nothing.
    fn visited_fields(&self) -> Vec<&FieldInfo<'_>> {
        let mut visited = Vec::new();
        for (field, options) in &self.fields {
            let is_visited = match options {
                Some(options) => !options.skip,
                // The compiler cannot be asked whether a generic type holds links, so such a field must be marked.
                None => !uses_generics(field.ty, &self.input.generics),
            };
            if is_visited {
                visited.push(field);
            }
        }
        visited
    }

    /// A constant `bool` expression about the fields of one variant. It adds up 0 for a field with no links, 1 for a
    /// field with at most one, and 2 for a field that may have more.
    fn holds_at_most_one_link(&self, library: &Library, fields: &[&FieldInfo<'_>]) -> TokenStream {
        let access = fields.iter().map(|field| self.access(library, field));
        quote!(0 #(+ if #access::SINGLE { 1 } else { 2 * #access::HOLDS_LINKS as usize })* <= 1_usize)
    }
}

/// The library's `LinkField`: the field's name and options.
fn describe_link_field(
    library: &Library,
    field: &FieldInfo<'_>,
    options: &LinkOptions,
    access: &TokenStream,
) -> TokenStream {
    let private = library.private();
    let name = to_text(&field.member);
    let on_dead = on_dead(library, options, access);
    let acyclic = options.acyclic.is_some();
    let exclusive = options.exclusive.is_some();
    quote! {
        #private::LinkField {
            name: #name,
            on_dead: #on_dead,
            single: #access::SINGLE,
            keyed: #access::KEYED,
            acyclic: #acyclic,
            exclusive: #exclusive
        }
    }
}

/// An expression of type `Option<OnDead>`: what the library does when the link's target dies.
fn on_dead(library: &Library, options: &LinkOptions, access: &TokenStream) -> TokenStream {
    if options.check_source_only {
        return quote!(::core::option::Option::None);
    }
    let private = library.private();
    let action = if options.on_dead_is("despawn") {
        quote!(#private::OnDead::Despawn)
    } else if options.on_dead_is("remove") {
        quote!(#private::OnDead::Remove)
    } else {
        // The default. It serves for `clear` too, since `const_checks` rejects that on a type that cannot be cleared.
        quote!(if #access::CLEARABLE { #private::OnDead::Clear } else { #private::OnDead::Remove })
    };
    quote!(::core::option::Option::Some(#action))
}

/// Runs `statement` with the field bound to `__field`, if `self` is of the field's variant.
fn with_field(field: &FieldInfo<'_>, statement: TokenStream) -> TokenStream {
    let pattern = field.pattern(quote!(__field));
    quote! {
        if let #pattern = self {
            #statement
        }
    }
}
