//! Values by name, matchers from text, the registry's lists, parts of a world, diffs, and verifying.

use std::collections::BTreeMap;

use ecs_core::{ComponentInfo, Divergence, Registration, RegistryEntry};

use crate::*;

/// Fuel.
#[derive(Component, Resource, Clone, Default, Serialize, Deserialize)]
struct Tank {
    litres: Vec<u8>,
}

#[test]
fn values_go_by_name() -> Outcome {
    let mut world = World::new();
    let car = world.spawn(());
    is::<Outcome>(world.insert_by_name(car, "Tank", Tank { litres: vec![1] }), Ok(()));
    is::<Outcome>(world.set_by_name(car, "Tank.litres.0", 2), Ok(()));
    is::<Outcome<u8>>(world.get_by_name::<u8>(car, "Tank.litres[0]"), Ok(2));
    is::<Outcome>(world.set_enabled_by_name(car, "Tank", true), Ok(()));
    is::<Outcome>(world.insert_resource_by_name("Tank", ()), Ok(()));
    is::<Outcome>(world.set_resource_by_name("Tank.litres", [3]), Ok(()));
    is::<Outcome<Vec<u8>>>(world.resource_by_name::<Vec<u8>>("Tank.litres"), Ok(vec![3]));
    let matcher: Matcher = Matcher::parse("Tank | ChildOf, !(StableId | ChildOf)")?;
    gives::<Entity>(matcher.entities(&world), &[car]);
    Ok(())
}

#[test]
fn each_mistake_by_name_has_its_variant() {
    let mut world = World::new();
    let car = world.spawn(Tank::default());
    let Err(Error::UnknownComponent { suggestion, .. }) = world.get_by_name::<u8>(car, "Tnak") else { panic!() };
    is::<Option<String>>(suggestion, Some("Tank".into()));
    let Err(Error::UnknownResource { name, suggestion, .. }) = world.resource_by_name::<u8>("Tnak") else { panic!() };
    is::<(String, Option<String>)>((name, suggestion), ("Tnak".into(), Some("Tank".into())));
    let Err(Error::InvalidPath { path, reason, .. }) = world.get_by_name::<u8>(car, "Tank.x") else { panic!() };
    let _: [String; 2] = [path, reason];
    let Err(Error::CannotRead { path, reason, .. }) = world.get_by_name::<u8>(car, "Tank") else { panic!() };
    let _: [String; 2] = [path, reason];
    let Err(Error::InvalidMatcher { column, reason, .. }) = Matcher::parse("|") else { panic!() };
    let _: (usize, String) = (column, reason);
    assert!(matches!(world.set_by_name(car, "Tank.litres", 1), Err(Error::InvalidField { .. })));
    if let Err(Error::AmbiguousResource { name, paths, .. }) = world.resource_by_name::<u8>("Tank") {
        let _: (String, Vec<&'static str>) = (name, paths);
    }
}

#[test]
fn the_registry_lists_each_kind() {
    let (registry, info) = (Registry::global(), ComponentInfo::of::<Tank>());
    is::<[&'static str; 2]>([info.label(), info.doc()], ["Tank", "Fuel."]);
    assert!(registry.components().any(|entry: &'static Registration| entry.info() == info));
    let tank: RegistryEntry = registry.resources().find(|entry| entry.name() == "Tank").unwrap();
    is::<[&'static str; 3]>([tank.label(), tank.module(), tank.doc()], ["Tank", module_path!(), "Fuel."]);
    let _: [Vec<RegistryEntry>; 3] =
        [registry.states().collect(), registry.events().collect(), registry.families().collect()];
    assert!(registry.systems().len() > 0);
    gives::<RegistryEntry>(World::new().resource_entries(), &[]);
}

#[test]
fn parts_of_a_world_move_and_differ() -> Outcome {
    let (mut here, mut there, mut bytes) = (World::new(), World::new(), Vec::new());
    let car = here.spawn(Tank::default());
    is::<Outcome>(here.save_entities([car], &mut bytes, Format::Json), Ok(()));
    is::<Outcome<BTreeMap<Entity, Entity>>>(here.move_to(&mut there, [car]), Ok([(car, car)].into()));
    let found: Vec<Difference> = here.diff(&there)?;
    is::<Option<Entity>>(found[0].entity(), Some(car));
    is::<&str>(found[0].path(), "(entity)");
    is::<[Option<&str>; 2]>([found[0].left(), found[0].right().map(|_| "")], [None, Some("")]);
    let _: String = found[0].to_string();
    is::<usize>(here.merge(&bytes[..], Format::Json)?.len(), 1);
    Ok(())
}

#[test]
fn verifying_names_a_system() -> Outcome {
    #[system(manual)]
    fn leak(tank: &mut Tank, mut drops: Local<u8>) {
        *drops += 1;
        tank.litres = vec![*drops];
    }
    let mut world = World::new();
    let car = world.spawn(Tank::default());
    let outcome: Outcome = Schedule::builder().with::<leak>().build(&mut world)?.verify(&mut world, SECOND, 1_usize);
    let Err(Error::Diverged { divergence, .. }) = outcome else { panic!() };
    let Divergence { frame, system, observer, entity, path, detail, .. } = *divergence;
    is::<(usize, Option<Entity>, String)>((frame, entity, path), (1, Some(car), "Tank.litres.0".into()));
    is::<[Option<&'static str>; 2]>([system, observer], [Some("leak"), None]);
    let _: String = detail;
    Ok(())
}

#[test]
fn a_tool_learns_what_systems_borrow_and_how_large_things_are() -> Outcome {
    #[system]
    fn settle(position: &mut Position, score: Res<Score>, commands: Commands) {}

    let mut world = World::new();
    let schedule = Schedule::builder().with::<settle>().build(&mut world)?;
    let system: ecs_core::SystemInfo = schedule.describe().remove(0);
    is::<[&'static str; 3]>([system.name, system.module, system.stage], ["settle", module_path!(), "Update"]);
    is::<[Vec<&'static str>; 2]>([system.reads, system.writes], [vec!["Score"], vec!["Position"]]);
    is::<[bool; 2]>([system.enabled, system.issues_commands], [true, true]);
    is::<Option<u64>>(schedule.time(&world).map(|time: Time| time.frame()), Some(0));
    is::<Vec<(&'static str, Duration)>>(schedule.total_timings(), vec![("settle", Duration::ZERO)]);

    let link: ecs_core::LinkInfo = ComponentInfo::of::<ChildOf>().links().next().unwrap();
    is::<(&'static str, Option<&'static str>)>((link.field(), link.on_dead()), ("0", Some("despawn")));
    is::<usize>(ComponentInfo::of::<Position>().size(), 8);
    world.spawn_batch((0..1000).map(|_| Position::default()));
    let bytes: usize = world.snapshot()?.bytes();
    assert!(bytes >= 8000);
    Ok(())
}

#[test]
fn a_matcher_lists_many_scattered_entities_in_order() {
    let mut world = World::new();
    let all = (0..6000).map(|index| match index % 3 {
        0 => world.spawn(Health(0)),
        1 => world.spawn((Health(0), Frozen)),
        _ => world.spawn(Frozen),
    });
    let mut healthy: Vec<Entity> = all.collect();
    healthy.retain(|&entity| world.has::<Health>(entity));
    healthy.sort();
    assert!(Matcher::new().all::<Health>().entities(&world).eq(healthy));
}
