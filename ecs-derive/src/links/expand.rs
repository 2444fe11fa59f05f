//! Writes the impls through which the library reads and empties link fields.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, Type};

use super::parse::{Holder, Links};
use crate::old_common::checked::Expected;
use crate::old_common::generics::{FieldOf, mentions, spelled};
use crate::old_common::library::Library;

/// Runs `statement` with the field as `__field`, if the value is of the field's variant.
fn with_field(field: &FieldOf<'_>, statement: TokenStream) -> TokenStream {
    let (variant, member) = (field.variant.iter(), &field.member);
    quote! {
        #[allow(irrefutable_let_patterns)]
        if let Self #(::#variant)* { #member: __field, .. } = self {
            #statement
        }
    }
}

impl Links<'_> {
    /// The path through which a field of type `ty` is reached, which has no links if `ty` cannot.
    pub(super) fn access(&self, library: &Library, ty: &Type) -> TokenStream {
        let (private, checked) = (library.private(), Expected::LINKS.check(library, ty, &self.input.generics));
        quote!(<#checked as #private::LinkAccess<#ty>>)
    }

    /// The `LinkFields` impl of a component or a resource.
    pub(crate) fn expand_fields(&self, library: &Library, generics: &Generics) -> TokenStream {
        let (private, name) = (library.private(), &self.input.ident);
        let (impl_generics, arguments, bounds) = generics.split_for_impl();
        let (mut described, mut visits, mut updates) = (Vec::new(), Vec::new(), Vec::new());
        for (number, (field, marking)) in (0_u16..).zip(self.marked()) {
            let (access, label) = (self.access(library, &field.field.ty), spelled(&field.member));
            let action = match marking.on_dead.as_ref().map(ToString::to_string).as_deref() {
                Some("despawn") => quote!(#private::OnDead::Despawn),
                Some("remove") => quote!(#private::OnDead::Remove),
                _ => quote!(if #access::CLEARABLE { #private::OnDead::Clear } else { #private::OnDead::Remove }),
            };
            let on_dead = if marking.unfollowed {
                quote!(::core::option::Option::None)
            } else {
                quote!(::core::option::Option::Some(#action))
            };
            let (acyclic, exclusive) = (marking.acyclic.is_some(), marking.exclusive.is_some());
            described.push(quote! {
                #private::LinkField { name: #label, on_dead: #on_dead, single: #access::SINGLE, acyclic: #acyclic, exclusive: #exclusive }
            });
            visits.push(with_field(
                field,
                quote!(#access::for_each_link(__field, &mut |__target| __visit(#number, __target));),
            ));
            updates.push(with_field(
                field,
                quote!(if __number == #number { return #access::update_links(__field, __update); }),
            ));
        }
        let kind =
            if self.holder == Holder::Resource { quote!(#private::ResourceInfo) } else { quote!(__ComponentInfo) };
        let body = self.any().then(|| {
            quote! {
                const LINKS: &'static [#private::LinkField] = &[#(#described),*];

                #[inline]
                fn for_each_link(&self, __visit: &mut impl ::core::ops::FnMut(u16, #library::Entity)) {
                    #(#visits)*
                }

                #[inline]
                fn update_field(
                    &mut self,
                    __number: u16,
                    __update: &mut impl ::core::ops::FnMut(#library::Entity) -> ::core::option::Option<#library::Entity>,
                ) -> bool {
                    #(#updates)*
                    true
                }
            }
        });
        let derived = self.any().then(|| quote!(#[automatically_derived]));
        quote! {
            #derived
            impl #impl_generics __LinkFields<#kind> for #name #arguments #bounds {
                #body
            }
        }
    }

    /// The `EntityLinks` impl of a type of the user's.
    pub(super) fn expand_container(&self, library: &Library) -> TokenStream {
        let (name, mut generics) = (&self.input.ident, self.input.generics.clone());
        self.bound(library, &mut generics);
        let (impl_generics, arguments, bounds) = generics.split_for_impl();
        let counted = self.fields.iter().filter(|(field, marking)| match marking {
            Some(marking) => !marking.skipped,
            None => !mentions(&field.field.ty, &self.input.generics),
        });
        let (fields, access): (Vec<_>, Vec<_>) =
            counted.map(|(field, _)| (field, self.access(library, &field.field.ty))).unzip();
        let each = || fields.iter().zip(&access);
        let visits = each().map(|(field, access)| with_field(field, quote!(#access::for_each_link(__field, __visit);)));
        let updates = each()
            .map(|(field, access)| with_field(field, quote!(__whole &= #access::update_links(__field, __update);)));
        // It names at most one entity if each variant has at most one link field, which names one.
        let variants = fields.chunk_by(|a, b| a.variant == b.variant).map(|fields| {
            let access = fields.iter().map(|field| self.access(library, &field.field.ty));
            quote!(0 #(+ if #access::SINGLE { 1 } else { 2 * #access::HOLDS_LINKS as usize })* <= 1_usize)
        });
        let checks = self.checks(library, false);
        library.scope(quote! {
            #[automatically_derived]
            impl #impl_generics #library::EntityLinks for #name #arguments #bounds {
                const SINGLE: bool = true #(&& #variants)*;
                const CLEARABLE: bool = true #(&& #access::CLEARABLE)*;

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
}
