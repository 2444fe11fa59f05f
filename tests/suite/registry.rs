use ecs_core::prelude::*;

use crate::support::*;

#[derive(Component, Clone, Debug, serde::Serialize)]
#[component(name = "tram", alias = "Streetcar", alias = ("Trolley", "Bim"))]
#[required(Position, Doors = default)]
#[excludes(Wreck)]
struct Tram {
    line: u32,
    stops: Vec<(String, [u8; 2])>,
}

#[derive(Component, Default, serde::Deserialize)]
#[expect(dead_code, reason = "only its description is read")]
enum Doors {
    #[default]
    Shut,
    Open(f32),
}

mod north {
    #[derive(ecs_core::Component)]
    pub struct Gate;
}

mod south {
    #[derive(ecs_core::Component)]
    pub struct Gate;
}

register_component!(Slot<Tram>, Slot<Tram>);

#[test]
fn a_type_is_found_by_name_alias_and_path() {
    for name in ["tram", "Streetcar", "Bim", "suite::registry::Tram"] {
        assert_eq!(Registry::global().get(name).unwrap().name(), "tram");
    }
    assert_error(Registry::global().get("Tarm"), "no component is named `Tarm`");
}

#[test]
fn the_derive_records_fields_and_rules() {
    let fields =
        |name| Registry::global().get(name).unwrap().fields().iter().map(|field| (field.name(), field.type_name()));
    assert!(fields("tram").eq([("line", "u32"), ("stops", "Vec<(String, [u8; 2])>")]));
    assert!(fields("Doors").eq([("Open.0", "f32")]));

    let tram = Registry::global().get("tram").unwrap();
    assert!(tram.required().map(|info| info.name()).eq(["Position", "Doors"]));
    assert!(tram.defaulted().map(|info| info.name()).eq(["Doors"]));
    assert!(tram.excluded().map(|info| info.name()).eq(["Wreck"]));
}

#[test]
fn the_derive_finds_the_traits_that_a_type_has() {
    let traits = |name| {
        let entry = Registry::global().get(name).unwrap();
        [entry.is_clone(), entry.is_debug(), entry.is_default(), entry.is_serialize(), entry.is_deserialize()]
    };
    assert_eq!(traits("tram"), [true, true, false, true, false]);
    assert_eq!(traits("Doors"), [false, false, true, false, true]);
    assert_eq!(traits("Slot<Tram>"), [false, true, false, false, false]);
}

#[test]
fn two_types_of_one_name_work_and_only_that_name_is_ambiguous() {
    let mut world = World::new();
    let entity = world.spawn((north::Gate, south::Gate));
    assert_error(
        world.remove_by_name(entity, "Gate"),
        "`suite::registry::north::Gate`, `suite::registry::south::Gate`",
    );
    world.remove_by_name(entity, "suite::registry::south::Gate").unwrap();
    assert!(world.has::<north::Gate>(entity) && !world.has::<south::Gate>(entity));
}

#[test]
fn a_generic_instance_has_a_name_only_once_it_is_registered() {
    let mut world = World::new();
    let entity = world.spawn((Slot(Tram { line: 1, stops: Vec::new() }), Slot(1_u128)));
    assert_error(world.remove_by_name(entity, "Slot<u128>"), "register_component!");
    world.remove_by_name(entity, "Slot<Tram>").unwrap();
    assert_eq!(names(&world, entity), ["Slot<u128>"]);
}

#[test]
fn the_registry_is_ordered_by_path() {
    assert!(Registry::global().iter().len() > 10);
    assert!(Registry::global().iter().map(|entry| entry.path()).is_sorted());
}

#[test]
fn the_chart_draws_each_rule() {
    let chart = Registry::global().to_mermaid();
    let node =
        |label: &str| chart.lines().find_map(|line| line.trim().strip_suffix(&format!("[\"{label}\"]"))).unwrap();
    assert!(chart.contains(&format!("{} -. default .-> {}\n", node("tram"), node("Doors"))));
    assert!(chart.contains(&format!("{} -- excludes --x {}\n", node("tram"), node("Wreck"))));
    assert!(chart.contains(&format!("{} -- requires --> ", node("tram"))));
    assert_ne!(node("Slot#lt;Tram#gt;"), node("suite::registry::north::Gate"));
}
