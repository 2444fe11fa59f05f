//! What to write here in place of the options and attributes of bevy_ecs, legion and specs.

use syn::{Attribute, Meta};

/// For an option that `#[attribute]` does not take.
pub(crate) fn advice_for_option(attribute: &str, option: &str) -> Option<&'static str> {
    Some(match (attribute, option) {
        ("component", "storage") => {
            "remove it, as every component is kept in tables; `disable` and `enable` move nothing"
        }
        ("component", "on_add" | "on_insert" | "on_replace" | "on_discard" | "on_remove" | "on_despawn") => {
            "write the hook as a method of a `#[behaviour]` block, such as `on_added`, or as an `#[observer]`"
        }
        ("component", "map_entities") => "put `#[entity_link]` on each field that holds an entity",
        ("component", "require" | "required") => "write `#[required(Position = default)]` as an attribute of its own",
        ("query_data", "mutable") => "remove it, as a `&mut` field needs no option",
        ("system", "for_each") => "remove it, as a system that takes `&T` or `&mut T` runs for each entity",
        ("system", "par_for_each") => "write `parallel`",
        ("system" | "behaviour" | "handler", "in_set") => "write `set = Physics`",
        ("behaviour" | "handler", "type_name") => "remove it, as the block is named by its own type",
        _ => return None,
    })
}

/// For an attribute on a system or on one of its parameters.
pub(crate) fn advice_for_attribute(attribute: &Attribute) -> Option<&'static str> {
    let name = attribute.path().get_ident()?.to_string();
    Some(match (name.as_str(), &attribute.meta) {
        ("resource", _) => "remove `#[resource]`, and take the resource as `Res<T>` or `ResMut<T>`",
        ("state", _) => "remove `#[state]`, and take the system's own state as `Local<T>`",
        ("read_component" | "write_component", _) => {
            "remove this attribute: a system's parameters, such as `Query<&mut T>`, say what it reads and writes"
        }
        // Another crate may have a macro of this name, so the contents must look like legion's too.
        ("filter", Meta::List(list))
            if ["component", "maybe_changed"].iter().any(|word| list.tokens.to_string().contains(word)) =>
        {
            "remove `#[filter]`, and write `#[system(filter = Without<T>)]`, with `With`, `Without` or `Changed`"
        }
        _ => return None,
    })
}
