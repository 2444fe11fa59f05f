//! `arguments`: the components that a template leaves to whoever spawns it.

use super::*;
use crate::support::assert_error;

const WALKERS: &str = r#"{
    "walker": { "arguments": ["Site"], "components": { "Walker": {} } },
    "heir":   { "parent": "walker", "arguments": "Title" },
    "placed": { "parent": "walker", "components": { "Site": { "x": 1, "y": 2 } } },
    "loose":  { "parent": "placed", "arguments": ["Site"] },
    "still":  { "parent": "walker", "without": ["Walker", "Site"] }
}"#;

const HERE: Site = Site { x: 3.0, y: 4.0 };

fn arguments(template: &Template) -> Vec<&str> {
    template.arguments().map(|info| info.name()).collect()
}

#[test]
fn an_argument_meets_a_requirement_and_must_be_given() {
    let mut world = World::new();
    world.insert_resource(json(WALKERS));
    let walker = world.spawn_named("walker", HERE).unwrap();
    assert_eq!(world.get(walker), Some(&HERE));

    let told = "it takes `Title` as an argument; give one among the overrides";
    assert_error(world.spawn_named("heir", HERE), told);
    assert_error(json(WALKERS).get("loose").unwrap().spawn_batch(&mut world, 3), "it takes `Site` as an argument");
    assert_error(json(r#"{"t": {"arguments": ["Title"]}}"#).spawn("t", &mut world), told);
    assert_eq!(world.len(), 1);
}

#[test]
fn arguments_are_inherited_until_a_value_or_without_ends_them() {
    let set = json(WALKERS);
    for set in
        [Format::Json, Format::Ron].map(|format| Templates::parse(&set.to_text(format).unwrap(), format).unwrap())
    {
        let taken = ["heir", "placed", "loose", "still"].map(|name| arguments(set.get(name).unwrap()).join(" "));
        assert_eq!(taken, ["Site Title", "", "Site", ""]);
        assert!(!set.get("loose").unwrap().has::<Site>());
    }
}

#[test]
fn a_mod_can_give_an_argument_a_value_and_make_a_value_an_argument() {
    let mut set = json(WALKERS);
    let patch =
        r#"{ "walker": { "components": { "Site": { "x": 0, "y": 0 } } }, "placed": { "arguments": ["Site"] } }"#;
    set.overlay_text(patch, Format::Json).unwrap();
    assert_eq!(["walker", "placed"].map(|name| arguments(set.get(name).unwrap()).join(" ")), ["", "Site"]);
}

#[test]
fn a_template_in_code_inherits_arguments() {
    let set = json(WALKERS);
    let (walker, placed) = (set.get("walker").unwrap(), set.get("placed").unwrap());
    let heir = Template::new().parent(walker);
    assert_eq!(arguments(&heir), ["Site"]);
    assert_eq!(arguments(&Template::new().parent(placed).parent(walker)), ["Site"]);
    let ended = [
        heir.clone().with(HERE),
        Template::new().with(HERE).parent(walker),
        heir.clone().without::<Site>(),
        heir.clone().parent(placed),
    ];
    assert!(ended.iter().all(|template| arguments(template).is_empty()));
    assert_error(Template::new().child("c", &heir).spawn(&mut World::new()), "a child takes `Site` as an argument");
}

#[test]
fn an_argument_needs_neither_clone_nor_serde() {
    #[derive(Component)]
    struct GpuHandle;
    let mut world = World::new();
    let entity = json(r#"{"t": {"arguments": ["GpuHandle"]}}"#).get("t").unwrap().spawn_with(&mut world, GpuHandle);
    assert!(world.has::<GpuHandle>(entity.unwrap()));
}

#[test]
fn a_wrong_argument_is_a_mistake() {
    for (body, told) in [
        (r#""arguments": ["Sight"], "components": {"Walker": {}}"#, "component `Sight`: the program has no such"),
        (r#""arguments": ["Title"], "components": {"Title": "a"}"#, "both an argument and under `components`"),
        (r#""arguments": ["Walker"]"#, "`Walker` requires `Site`"),
        (r#""arguments": ["Martian"], "components": {"Earthling": {}}"#, "`Martian` excludes `Earthling`"),
        (
            r#""children": {"c": {"arguments": ["Title"]}}"#,
            "template `t/c`, component `Title`: it is an argument, which no",
        ),
    ] {
        assert_error(Templates::parse(&format!(r#"{{"t": {{ {body} }} }}"#), Format::Json), told);
    }
}
