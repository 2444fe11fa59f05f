//! Writes the same programs for both libraries.

use std::collections::BTreeSet;

/// A system names up to four different components.
pub const SMALLEST_GAME: usize = 4;

#[derive(Clone, Copy)]
pub enum Library {
    Ours,
    Bevy,
}

pub fn trivial(library: Library) -> String {
    let system = match library {
        Library::Ours => "#[system]\nfn system_0(count: &mut Count) { count.0 += 1; }",
        Library::Bevy => "fn system_0(mut query: Query<&mut Count>) { for mut count in &mut query { count.0 += 1; } }",
    };
    let items = format!("#[derive(Component)]\nstruct Count(u32);\n{system}\n");
    program(library, &items, "    world.spawn(Count(0));\n", 1)
}

/// `size` each of components, spawn sites and systems. `edit` changes a constant in the first system.
pub fn game(library: Library, size: usize, edit: usize) -> String {
    let mut items = "#[derive(Resource)]\nstruct Step(f32);\n".to_owned();
    let mut setup = "    world.insert_resource(Step(0.5));\n".to_owned();
    for index in 0..size {
        let names = [0, 1, 2, 3].map(|offset| format!("C{}", (index + offset) % size));
        items += &component(library, index, size);
        items += &spawn_site(index, size);
        items += &system(library, index, &names, if index == 0 { edit } else { index });
        setup += &format!("    spawn_{index}(&mut world);\n");
    }
    program(library, &items, &setup, size)
}

/// Every tenth component requires the next, so that our compile-time checks have work to do.
fn required_by(index: usize, size: usize) -> Option<usize> {
    (index.is_multiple_of(10) && index + 1 < size).then_some(index + 1)
}

fn component(library: Library, index: usize, size: usize) -> String {
    let rule = required_by(index, size).map_or_else(String::new, |next| match library {
        Library::Ours => format!("#[required(C{next})]\n"),
        Library::Bevy => format!("#[require(C{next})]\n"),
    });
    format!("\n#[derive(Component, Default)]\n{rule}struct C{index} {{ x: f32, y: f32 }}\n")
}

/// Spawns two to four neighbouring components, and any that they require.
fn spawn_site(index: usize, size: usize) -> String {
    let chosen = (index..index + 2 + index % 3).map(|part| part % size);
    let parts: BTreeSet<_> = chosen.flat_map(|part| [Some(part), required_by(part, size)]).flatten().collect();
    let values: Vec<_> = parts.iter().map(|part| format!("C{part} {{ x: {index}.0, y: 1.0 }}")).collect();
    format!("fn spawn_{index}(world: &mut World) {{ world.spawn(({})); }}\n", values.join(", "))
}

/// The systems take four shapes in turn: plain, filtered, with optional data, and with commands.
fn system(library: Library, index: usize, [a, b, c, d]: &[String; 4], constant: usize) -> String {
    let mut data = vec![("a", format!("&mut {a}")), ("b", format!("&{b}"))];
    let mut body = format!("a.x += b.x * step.0; a.y += b.y * {constant}.5;");
    let (mut filter, mut parameters) = (None, "step: Res<Step>");
    match index % 4 {
        0 => {}
        1 => filter = Some(format!("Without<{d}>")),
        2 => {
            data.push(("c", format!("Option<&{c}>")));
            body += " a.x += c.map_or(0.0, |c| c.y);";
        }
        _ => {
            data.push(("entity", "Entity".to_owned()));
            parameters = "step: Res<Step>, mut commands: Commands";
            body += match library {
                Library::Ours => " if a.x < 0.0 { commands.despawn(entity); }",
                Library::Bevy => " if a.x < 0.0 { commands.entity(entity).despawn(); }",
            };
        }
    }
    match library {
        Library::Ours => {
            let options = filter.map_or_else(String::new, |filter| format!("(filter = {filter})"));
            let data: String = data.iter().map(|(name, kind)| format!("{name}: {kind}, ")).collect();
            format!("#[system{options}]\nfn system_{index}({data}{parameters}) {{ {body} }}\n")
        }
        Library::Bevy => {
            let (names, kinds): (Vec<_>, Vec<_>) = data.into_iter().unzip();
            let query = format!("Query<({}), {}>", kinds.join(", "), filter.as_deref().unwrap_or("()"));
            let each = format!("for (mut {}) in &mut query {{ {body} }}", names.join(", "));
            format!("fn system_{index}(mut query: {query}, {parameters}) {{ {each} }}\n")
        }
    }
}

/// A program that runs one frame of `system_0` and those after it.
fn program(library: Library, items: &str, setup: &str, systems: usize) -> String {
    let (name, frame) = match library {
        Library::Ours => (
            "ecs_core",
            "    let mut schedule = Schedule::discover(&mut world, module_path!()).unwrap();\n    \
             schedule.run(&mut world, std::time::Duration::ZERO).unwrap();\n"
                .to_owned(),
        ),
        Library::Bevy => {
            let added: String =
                (0..systems).map(|index| format!("    schedule.add_systems(system_{index});\n")).collect();
            ("bevy_ecs", format!("    let mut schedule = Schedule::default();\n{added}    schedule.run(&mut world);\n"))
        }
    };
    format!("use {name}::prelude::*;\n\n{items}\nfn main() {{\n    let mut world = World::new();\n{setup}{frame}}}\n")
}
