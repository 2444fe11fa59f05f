//! Saves and loads worlds that have the `Mass` of one release of `physics`, of the other, and of both.

use ecs_core::prelude::*;

fn main() -> Result<(), Error> {
    for (has_old, has_new) in [(true, false), (false, true), (true, true)] {
        let mut world = World::new();
        let entity = world.spawn(());
        if has_old {
            world.insert(entity, old::Mass(1))?;
            world.insert_resource(old::Mass(10));
        }
        if has_new {
            world.insert(entity, new::Mass(2))?;
            world.insert_resource(new::Mass(20));
        }
        for format in [Format::Json, Format::Ron, Format::Binary] {
            let (mut save, mut loaded) = (Vec::new(), World::new());
            world.save(&mut save, format)?;
            loaded.load(&save[..], format)?;
            assert_eq!(
                (loaded.get::<old::Mass>(entity), loaded.get::<new::Mass>(entity)),
                (world.get(entity), world.get(entity))
            );
            assert_eq!(
                (loaded.resource::<old::Mass>(), loaded.resource::<new::Mass>()),
                (world.resource(), world.resource())
            );
        }
    }
    let ambiguous = Templates::parse(r#"{ "t": { "components": { "Mass": 5 } } }"#, Format::Json).unwrap_err();
    assert!(ambiguous.to_string().contains("`physics::Mass@0.3`, `physics::Mass@2`"), "{ambiguous}");
    let templates = Templates::parse(r#"{ "t": { "components": { "physics::Mass@2": 5 } } }"#, Format::Json)?;
    println!("{:?}", templates.get("t").and_then(Template::get::<new::Mass>));
    Ok(())
}
