//! Writes the checks on fields that need their types, as `const` items that `cargo check` evaluates.
//!
//! Each rule is a function that gives a [`Check`], or `None` if the syntax already shows that the field passes. A free
//! `const` item cannot name generic parameters, so the types that use one are not checked.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use super::containers::{maps_in, nested_types, types_in_map_values};
use super::parse::{LinkOptions, Links, OwnerKind};
use super::shapes::{leaves, marked_access, needs_shape};
use crate::common::fields::FieldInfo;
use crate::common::generics::uses_generics;
use crate::common::library::Library;
use crate::common::named_type::is_primitive;
use crate::common::text::to_text;

const UNREACHABLE_ENTITY: &str = "holds an `Entity` where no link can follow it: give it a type that implements \
                                  `EntityLinks`, or add `#[entity_link(skip)]`";

/// Whether the type is a `unique` component.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Uniqueness {
    Unique,
    NotUnique,
}

struct Check {
    /// A constant `bool` expression.
    fails_if: TokenStream,
    /// The message, which follows "field `name` of `Type` ".
    problem: String,
}

impl Links<'_> {
    /// A `const` item for each field that has something to check.
    pub(crate) fn const_checks(&self, library: &Library, uniqueness: Uniqueness) -> TokenStream {
        let mut items = TokenStream::new();
        for (field, options) in &self.fields {
            let checks = self.field_checks(library, field.ty, options.as_ref(), uniqueness);
            if !checks.is_empty() {
                let statements = checks.iter().map(|check| self.check_statement(field, check));
                // The import makes the function a single name, which can take the span of the field.
                items.extend(
                    quote!(const _: () = { use #library::__private::refuse_if as __refuse_if; #(#statements)* };),
                );
            }
        }
        items
    }

    fn check_statement(&self, field: &FieldInfo<'_>, Check { fails_if, problem }: &Check) -> TokenStream {
        let span = match field.ident {
            Some(ident) => ident.span(),
            None => field.ty.span(),
        };
        let message = format!("field `{}` of `{}` {problem}", to_text(&field.member), to_text(&self.input.ident));
        quote_spanned!(span=> __refuse_if(#fails_if, #message);)
    }

    /// Evaluation stops at the first check that fails, so their order decides which error the user sees.
    fn field_checks(
        &self,
        library: &Library,
        ty: &Type,
        options: Option<&LinkOptions>,
        uniqueness: Uniqueness,
    ) -> Vec<Check> {
        let mut checks = Vec::new();
        match options {
            Some(options) if options.skip => {}
            Some(options) => {
                checks.extend(self.check_no_map_has_entities_twice(ty));
                checks.extend(self.check_no_entity_is_out_of_reach(ty));
                if !uses_generics(ty, &self.input.generics) {
                    let access = marked_access(library, ty, &self.input.generics);
                    checks.push(check_type_can_link(ty, &access));
                    checks.extend(check_clear_is_possible(&access, options));
                    checks.extend(check_named_link_is_single(&access, options));
                    if uniqueness == Uniqueness::Unique {
                        checks.extend(check_unique_is_never_cleared(&access, options));
                    }
                }
            }
            None if self.owner == OwnerKind::EntityLinks => checks.extend(self.check_entities_are_reachable(ty)),
            None => checks.extend(self.check_no_unmarked_entity(ty)),
        }
        checks
    }

    /// For a field of an `EntityLinks` type: if it holds an entity, its type as a whole implements `EntityLinks`.
    fn check_entities_are_reachable(&self, ty: &Type) -> Option<Check> {
        let holds_entity = self.any_holds_entity(nested_types(ty))?;
        let is_link = if uses_generics(ty, &self.input.generics) { quote!(false) } else { implements_entity_links(ty) };
        // The `EntityLinks` impl of a map visits only its keys.
        let in_map_values = self.any_holds_entity(types_in_map_values(ty)).unwrap_or(quote!(false));
        Some(Check {
            fails_if: quote!((!#is_link && (#holds_entity)) || #in_map_values),
            problem: UNREACHABLE_ENTITY.to_owned(),
        })
    }

    fn check_no_unmarked_entity(&self, ty: &Type) -> Option<Check> {
        let fails_if = self.any_holds_entity(nested_types(ty))?;
        let problem = "holds an `Entity`: add `#[entity_link]` or `#[entity_link(skip)]`";
        Some(Check { fails_if, problem: problem.to_owned() })
    }

    fn check_no_map_has_entities_twice(&self, ty: &Type) -> Option<Check> {
        let in_both = |[keys, values]: [Vec<&Type>; 2]| {
            let (in_keys, in_values) = (self.any_holds_entity(keys)?, self.any_holds_entity(values)?);
            Some(quote!((#in_keys) && (#in_values)))
        };
        let maps = Vec::from_iter(maps_in(ty).into_iter().filter_map(in_both));
        (!maps.is_empty()).then(|| Check { fails_if: quote!(#(#maps)||*), problem: UNREACHABLE_ENTITY.to_owned() })
    }

    /// Where a field's shape ends at a type such as `Mutex<Entity>`, the entity in that would not be followed.
    fn check_no_entity_is_out_of_reach(&self, ty: &Type) -> Option<Check> {
        let leaves = if needs_shape(ty, &self.input.generics) { leaves(ty) } else { Vec::new() };
        let inside = leaves.into_iter().flat_map(|leaf| nested_types(leaf).into_iter().skip(1)).collect();
        Some(Check { fails_if: self.any_holds_entity(inside)?, problem: UNREACHABLE_ENTITY.to_owned() })
    }

    /// An expression for whether one of `types` implements `EntityLinks`, or `None` if there is no type to ask about.
    fn any_holds_entity(&self, types: Vec<&Type>) -> Option<TokenStream> {
        let mut probes = Vec::new();
        for ty in types {
            // Most fields are primitives, and asking about each would only lengthen the build.
            if !is_primitive(ty) && !uses_generics(ty, &self.input.generics) {
                probes.push(implements_entity_links(ty));
            }
        }
        if probes.is_empty() { None } else { Some(quote!(#(#probes)||*)) }
    }
}

fn check_named_link_is_single(access: &TokenStream, options: &LinkOptions) -> Option<Check> {
    let problem =
        "can name several entities, so it cannot have a `name`: that is for an `Entity` or an `Option<Entity>`";
    options.name.as_ref().map(|_| Check { fails_if: quote!(!#access::SINGLE), problem: problem.to_owned() })
}

fn check_type_can_link(ty: &Type, access: &TokenStream) -> Check {
    let hint = "use `Entity` or a standard container of them, or add `#[derive(EntityLinks)]` to its type";
    let problem = format!("is a `{}`, which `#[entity_link]` cannot follow: {hint}", to_text(ty));
    Check { fails_if: quote!(!#access::HOLDS_LINKS), problem }
}

fn check_clear_is_possible(access: &TokenStream, options: &LinkOptions) -> Option<Check> {
    if !options.on_dead_is("clear") {
        return None;
    }
    let problem = "cannot be emptied by `on_dead = clear`: make it an `Option<Entity>`, or use `on_dead = remove`";
    Some(Check { fails_if: quote!(!#access::CLEARABLE), problem: problem.to_owned() })
}

fn check_unique_is_never_cleared(access: &TokenStream, options: &LinkOptions) -> Option<Check> {
    // With no `on_dead`, a field is cleared if its type allows that.
    let clears_if_possible = options.on_dead.is_none() || options.on_dead_is("clear");
    if options.check_source_only || !clears_if_possible {
        return None;
    }
    let problem =
        "cannot be emptied, since two `unique` values could become equal: use `on_dead = remove` or `despawn`";
    Some(Check { fails_if: quote!(#access::CLEARABLE), problem: problem.to_owned() })
}

fn implements_entity_links(ty: &Type) -> TokenStream {
    quote!(__Probe::<#ty>::IS_LINKS)
}
