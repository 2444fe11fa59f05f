//! `arguments` and `meta` in template files.

use crate::*;

#[test]
fn arguments_and_meta() -> Outcome {
    let text = r#"{ "$format": 2, "t": { "arguments": ["ChildOf"], "meta": { "$u8": 3 } } }"#;
    let templates = Templates::parse(text, Format::Json)?;
    let meta: Option<u8> = templates.meta::<u8>("t")?;
    let arguments: Vec<&'static ecs_core::ComponentInfo> = templates.get("t").unwrap().arguments().collect();
    assert_eq!((meta, arguments[0].name()), (Some(3), "ChildOf"));
    Ok(())
}

#[test]
fn an_heir_needs_its_parents_arguments() -> Outcome {
    let text = r#"{ "rat": { "arguments": ["Position"] }, "giant": { "parent": "rat" } }"#;
    let mut world = World::new();
    world.insert_resource(Templates::parse(text, Format::Json)?);
    assert!(world.spawn_named("giant", ()).is_err());
    let giant = world.spawn_named("giant", Position { x: 3, y: 4 })?;
    assert_eq!(world.get(giant), Some(&Position { x: 3, y: 4 }));
    is::<Outcome<Option<u8>>>(world.resource::<Templates>().unwrap().meta("giant"), Ok(None));
    Ok(())
}
