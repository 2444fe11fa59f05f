//! Render, unit and alien templates that inherit from each other: in code, from files, and with a mod. Then a raid,
//! whose members the files weigh and the program places.

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Position {
    x: i32,
    y: i32,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Position)]
struct Glyph(char);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Health(u32);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Human;

#[derive(Component, Clone, Serialize, Deserialize)]
struct Gun {
    damage: u32,
    range: u32,
}

/// What the files say under `meta`. It is no component.
#[derive(Deserialize)]
struct Spawning {
    per_raid: usize,
}

/// The compiler checks that this is a whole entity.
#[derive(Archetype)]
struct Render {
    #[archetype(argument)]
    glyph: Glyph,
    position: Position,
}

fn in_code() -> Result<Template, Error> {
    let render = Template::new().with(Render::new(Glyph('?')));
    let unit = Template::new().parent(&render).with((Glyph('@'), Health(50), Human)).set("x", 10)?.set("y", 10)?;
    let gun = Template::new().with(Gun { damage: 4, range: 6 });
    Ok(Template::new().parent(&unit).with((Glyph('A'), Health(100))).without::<Human>().child("gun", &gun))
}

fn show(origin: &str, world: &World, alien: Entity) -> Result<(), Error> {
    let (glyph, Position { x, y }, health, is_human) =
        world.query::<(&Glyph, &Position, &Health, Has<Human>)>().get(alien)?;
    let kind = if is_human { "human" } else { "not human" };
    print!("{origin}: {} stands at {x},{y} with {} health, {kind}", glyph.0, health.0);
    for gun in world.sources::<ChildOf>(alien).filter_map(|child| world.get::<Gun>(child)) {
        print!("; its gun does {} at range {}", gun.damage, gun.range);
    }
    println!();
    Ok(())
}

/// Spawns as many of each template as its `meta` asks for. They take their `Position` as an argument.
fn raid(templates: &Templates, world: &mut World) -> Result<(), Error> {
    print!("A raid:");
    let mut x = 0;
    for name in templates.names() {
        let (Some(template), Some(Spawning { per_raid })) = (templates.get(name), templates.meta(name)?) else {
            continue;
        };
        for _ in 0..per_raid {
            template.spawn_with(world, Position { x, y: 0 })?;
            print!(" {name} at {x},0;");
            x += 2;
        }
    }
    println!();
    if let Err(error) = templates.spawn("raider", world) {
        println!("A raider with no place is refused: {error}");
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let alien = in_code()?.spawn(&mut world)?;
    show("In code", &world, alien)?;

    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/aliens");
    let mut templates = Templates::load(folder.join("templates"))?;
    let alien = templates.spawn("alien", &mut world)?;
    show("From files", &world, alien)?;

    templates.overlay(folder.join("mod.json"))?;
    let alien = templates.spawn("alien", &mut world)?;
    show("With the mod", &world, alien)?;

    raid(&templates, &mut world)?;

    let slip = r#"{ "alien": { "components": { "Position": { "X": 3 }, "Helth": 1 } } }"#;
    if let Err(mistakes) = templates.overlay_text(slip, Format::Json) {
        println!("A mod with mistakes is refused, with {mistakes}");
    }
    Ok(())
}
