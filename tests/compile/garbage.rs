//! No input makes a macro panic. Every macro is put on every kind of item, with every option in every shape.

use std::fs;

use crate::compiler::{compile, errors_of, scratch_folder};

/// Each derive, with the attribute for its options.
const DERIVES: [(&str, &str); 12] = [
    ("Component", "component"),
    ("Bundle", "bundle"),
    ("Archetype", "archetype"),
    ("Resource", "resource"),
    ("State", "state"),
    ("Event", "event"),
    ("QueryData", "query_data"),
    ("EntityLinks", "entity_links"),
    ("Family", "family"),
    ("SystemSet", "system_set"),
    ("SystemParam", "system_param"),
    ("Stage", "stage"),
];

const TYPES: [&str; 10] = [
    "struct r#fn;",
    "struct 名 {}",
    "pub(in crate) struct _0(#[entity_link] for<'a> fn(&'a u8), [u8; { 1 + 1 }], !, _, m!(), dyn A + B);",
    "struct A<'r#a, r#T: ?Sized = u8, const N: usize = { 1 }> where Self: Sized, { r#in: &'r#a mut r#T, é: Self }",
    "struct B<T>(#[entity_link] dyn A<T> + B, #[entity_link] impl A<T>, <T as A>::B, fn() -> T, Has<>, Option<Has<T>, T>);",
    "struct C<T:, U: A<Self> +> where T:, for<> Self: A, 'static: 'static { #[archetype(default = _)] __: ((Has<T>,),) }",
    "#[required(r#dyn = r#default, <A>::B, dyn A + B = default)] #[excludes()] struct D<A>(A);",
    "enum E {}",
    "#[deprecated] #[allow()] enum r#if { r#A = 1, B { #[serde(skip)] #[entity_link] r#do: u8 }, C() }",
    "union U { a: u8 }",
];

const FUNCTIONS: [&str; 10] = [
    "fn r#fn(r#in: &A) {}",
    "fn é(&self, _: impl A, [a, ..]: [u8], ref mut b @ _: Query<>, r#mut: Query<A>) -> ! { #![a] #[b] c }",
    "const async unsafe extern \"C\" fn f(self: Box<Self>, _: ...) {}",
    "fn on_update<'a: 'static, const N: u8>(&'a mut self, a: &'a Self, b: Self::B) -> Self where Self: {}",
    "fn register(&self) {}",
    "#[action] fn r#move<T>(&mut self, #[arg] r#in: T, #[arg] (a, b): _, #[cfg(any())] c: Query<A>) -> impl A {}",
    "#[observer(field = r#in, manual)] fn _(&self, _: &A) {}",
    "#[observer = 1] #[deprecated] fn __(&self, #[resource] é: &mut dyn A, all: m!()) {}",
    "#[action] #[inline] pub(self) fn 名_(&self, all: Query<(&Entity, With<&A>), Or<(With<&A>,)>>) {}",
    "fn tick(&self);",
];

const OPTIONS: &str = "name alias tracked unique transient version from default crate all filter stage after rate \
                       run_if in_state parallel type_name listens field on_dead policy down bubbles implements";

const VALUES: [&str; 13] = [
    "",
    "=",
    "()",
    "= ()",
    "(,)",
    "= r#fn",
    "= ::a::<B>",
    "= 0",
    "= 99999999999999999999",
    "= \"\\0\"x",
    "(1 = _, 1)",
    "= |a| a",
    "= 'a [] #",
];

fn program() -> String {
    let mut items = Vec::new();
    let every_option =
        VALUES.map(|value| OPTIONS.split_whitespace().map(|name| format!("{name} {value},")).collect::<String>());
    for (derive, attribute) in DERIVES {
        items.extend(TYPES.map(|item| format!("#[derive({derive})] {item}")));
        for options in &every_option {
            let field = format!("#[entity_link({options})] #[archetype({options})] a: A");
            items.push(format!("#[derive({derive})] #[{attribute}({options})] struct S {{ {field} }}"));
        }
    }
    for attribute in ["system", "observer", "behaviour", "handler"] {
        items.extend(TYPES.iter().chain(&FUNCTIONS).map(|item| format!("#[{attribute}] {item}")));
        for owner in ["r#fn", "A<'_, [u8; 1]>", "dyn A + B", "<T> A<T>", "A for B"] {
            items.extend(FUNCTIONS.map(|method| format!("#[{attribute}] impl {owner} {{ {method} }}")));
        }
        // One option at a time, since nothing is expanded after an error.
        for (name, value) in OPTIONS.split_whitespace().flat_map(|name| VALUES.map(|value| (name, value))) {
            let is_block = matches!(attribute, "behaviour" | "handler");
            let item = if is_block { "impl A { fn on_update(&self) {} }" } else { "fn f(_: &A) {}" };
            items.push(format!("#[{attribute}({name} {value})] {item}"));
        }
    }
    // The error on the last line shows that the macros got that far.
    items.push("#[derive(Component)] enum Last<'a> {}".to_owned());
    // A macro that never ends stops the compiler once the others have run. It would spend minutes on what they wrote.
    let start = "use ecs_core::prelude::*; macro_rules! endless { () => { endless!(); } } endless!();";
    format!("{start}\n{}\n", items.join("\n"))
}

#[test]
fn no_input_makes_a_macro_panic() {
    let folder = scratch_folder("garbage");
    let file = folder.join("garbage.rs");
    fs::write(&file, program()).unwrap();
    let flags = ["--crate-type=lib", "--emit=metadata", "--error-format=short"];
    let errors = errors_of(&compile(&file, &folder).args(flags).output().unwrap());

    let last_line = format!("garbage.rs:{}:", program().lines().count());
    assert!(errors.lines().any(|line| line.contains(&last_line) && line.contains("cannot borrow")), "{errors}");
    let panics: Vec<_> =
        errors.lines().filter(|line| line.contains("panicked") || line.contains("unparsable")).collect();
    assert!(panics.is_empty(), "{}", panics.join("\n"));
}
