//! Archetypes, templates, and sets of templates from files.

use std::fs;

use ecs_core::ComponentInfo;

use crate::*;

#[derive(Archetype)]
struct Unit {
    #[archetype(argument)]
    position: Position,
    #[archetype(default = Health(50 + position.x))]
    health: Health,
}

#[derive(Archetype)]
struct Yeti {
    #[archetype(default = Unit::new(Position::default()).with_health(Health(100)))]
    unit: Unit,
    frozen: Frozen,
}

#[derive(Component, Clone, Serialize, Deserialize)]
struct Holds(#[entity_link] Vec<Entity>);

const UNITS: &str = r#"{
  "base": { "abstract": true, "components": { "Position": { "x": 1 }, "Frozen": {} } },
  "unit": { "parent": "base", "without": ["Frozen"], "components": { "Position": { "y": 2 }, "Holds": ["@gun"] },
            "children": { "gun": { "components": { "Health": 3, "Holds": ["@owner", "@root"] } } } }
}"#;
const MOD: &str = r#"{ "base": (components: { "Position": (x: 9) }) }"#;

#[test]
fn an_archetype_has_a_constructor_and_a_matcher() {
    let mut world = World::new();
    let (unit, yeti): (Unit, Yeti) = (Unit::new(Position { x: 1, y: 0 }), Yeti::new().with_frozen(Frozen));
    let (unit, yeti) = (world.spawn(unit), world.spawn(yeti));
    assert_eq!((world.get(unit), world.get(yeti)), (Some(&Health(51)), Some(&Health(100))));
    let (units, yetis): (Matcher, Matcher) = (Unit::matcher(), <Yeti as Archetype>::matcher());
    assert!(units.matches(&world, yeti) && !yetis.matches(&world, unit));
    assert!(Template::new().with(Yeti::default()).has::<Frozen>());
}

#[test]
fn a_template_inherits_and_spawns() -> Outcome {
    let gun: Template = Template::new().with_default::<Position>();
    let base: Template = Template::new().with((Health(1), Frozen)).child("gun", &gun).child("hat", &gun);
    let unit: Template = Template::new().parent(&base).without::<Frozen>().without_child("hat");
    is::<(Option<&Health>, bool, bool)>(
        (unit.get::<Health>(), unit.has::<Frozen>(), unit.is_abstract()),
        (Some(&Health(1)), false, false),
    );
    gives::<&'static ComponentInfo>(unit.components(), &[ComponentInfo::of::<Health>()]);
    gives(unit.children().map(|(name, _): (&str, &Template)| name), &["gun"]);
    let moved: Outcome<Template> = gun.set("x", 3)?.set("Position.y", 4);
    assert_eq!(moved?.get(), Some(&Position { x: 3, y: 4 }));

    let mut world = World::new();
    let plain: Outcome<Entity> = unit.spawn(&mut world);
    let strong: Outcome<Entity> = unit.spawn_with(&mut world, Health(9));
    let batch: Outcome<Entities> = unit.spawn_batch(&mut world, 2_usize);
    assert_eq!((world.sources::<ChildOf>(plain?).count(), batch?.len(), world.len()), (1, 2, 8));
    let copy: Outcome<Entity> = world.clone_entity(strong?);
    let template: Outcome<Template> = Template::of(&world, copy?);
    assert_eq!(template?.get(), Some(&Health(9)));
    Ok(())
}

#[test]
fn a_set_is_read_from_text() -> Outcome {
    let parsed: [Outcome<Templates>; 2] =
        [Templates::parse(UNITS, Format::Json), Templates::parse_files([("units.json", UNITS)])];
    for set in parsed {
        let mut set = set?;
        is::<Outcome>(set.overlay_text(MOD, Format::Ron), Ok(()));
        let text: Outcome<String> = set.to_text(Format::Ron);
        let set = Templates::parse(&text?, Format::Ron)?;
        gives::<&str>(set.names().clone(), &["base", "unit"]);
        is::<(usize, usize, bool)>((set.len(), set.names().len(), set.is_empty()), (2, 2, false));
        let base: Option<&Template> = set.get("base");
        assert!(base.unwrap().is_abstract());

        let mut world = World::new();
        let spawned: Outcome<Entity> = set.spawn("unit", &mut world);
        let unit = spawned?;
        let gun = world.get::<Holds>(unit).unwrap().0[0];
        assert_eq!((world.get(unit), world.has::<Frozen>(unit)), (Some(&Position { x: 9, y: 2 }), false));
        assert_eq!(world.get::<Holds>(gun).unwrap().0, [unit, unit]);
        world.insert_resource(set);
        let named: Outcome<Entity> = world.spawn_named("unit", Frozen);
        assert!(world.has::<Frozen>(named?));
    }
    Ok(())
}

#[test]
fn a_set_is_read_from_files() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let (units, patch) = (folder.path().join("units.json"), folder.path().join("mod.ron"));
    let (empty, mut watched): (Templates, Templates) = (Templates::new(), Templates::unloaded(&units));
    fs::write(&units, UNITS)?;
    is::<(bool, Outcome, bool)>(
        (watched.is_outdated(), watched.reload(), watched.is_outdated()),
        (true, Ok(()), false),
    );
    let loaded: Outcome<Templates> = Templates::load(folder.path());
    assert_eq!((empty.len(), watched.len(), loaded?.len()), (0, 2, 2));
    fs::write(&patch, MOD)?;
    is::<Outcome>(watched.overlay(patch), Ok(()));
    assert_eq!(watched.get("unit").unwrap().get(), Some(&Position { x: 9, y: 2 }));
    Ok(())
}
