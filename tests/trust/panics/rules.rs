//! What must be true of a world after a panic, found by looking at every entity.

use std::collections::BTreeSet;

use ecs_core::prelude::*;

use super::cast::*;
use super::fuse::{Probe, Roster};
use super::scenario::Scene;

macro_rules! require {
    ($condition:expr, $text:literal) => {
        if !$condition {
            return Err($text);
        }
    };
}

type Finding = Result<(), &'static str>;

fn those<T: Component>(world: &World, is_wanted: impl Fn(&T) -> bool) -> BTreeSet<Entity> {
    world.query::<(Entity, &T)>().iter().filter(|row| is_wanted(row.1)).map(|row| row.0).collect()
}

fn every<T: Component>(world: &World, holds: impl Fn(&T) -> bool) -> bool {
    world.query::<&T>().iter().all(holds)
}

fn structure_holds(world: &World) -> Finding {
    require!(world.query::<Entity>().count() == world.len(), "the count of entities is wrong");
    require!(world.query::<Entity>().iter().all(|entity| world.is_alive(entity)), "a row has no entity");
    let ships = world.query::<(Has<Cargo>, Has<Hull>, Has<Wreck>)>().filtered::<With<Ship>>();
    require!(ships.iter().all(|row| row == (true, true, false)), "a ship breaks its rules");
    let is_whole = every(world, |it: &Cargo| it.0.is_alive())
        && every(world, |it: &Hull| it.0.is_alive())
        && every(world, |it: &Flag| it.0.is_alive())
        && every(world, |it: &Name| it.0.is_alive())
        && every(world, |it: &Engine| it.0.is_alive())
        && every(world, |it: &Escorts| it.1.is_alive())
        && every(world, |it: &Berth| it.1.is_alive());
    require!(is_whole, "the world has a value that was dropped");
    Ok(())
}

fn indexes_hold(world: &World) -> Finding {
    for number in [1, 2, 3, 10, 11, 12, 13] {
        let (flag, name) = (Flag(Probe::new(number)), Name(Probe::new(number)));
        require!(world.lookup(&flag).eq(those(world, |its: &Flag| *its == flag)), "an index differs from the entities");
        require!(
            world.find(&name).into_iter().eq(those(world, |its: &Name| *its == name)),
            "a unique value is lost or shared"
        );
    }
    Ok(())
}

fn links_hold(world: &World) -> Finding {
    let escorted = world.query::<&Escorts>().into_iter().flat_map(|escorts| &escorts.0.0);
    require!(escorted.into_iter().all(|&target| world.is_alive(target)), "a component's link dangles");
    require!(every(world, |it: &Berth| world.is_alive(it.0)), "a bare link dangles");
    require!(every(world, |it: &ChildOf| world.is_alive(it.0)), "a child outlives its parent");
    let mut listed = world.resource::<Fleet>().into_iter().flat_map(|fleet| &fleet.0.0);
    require!(listed.all(|&target| world.is_alive(target)), "a resource's link dangles");
    sources_hold(world)
}

fn sources_hold(world: &World) -> Finding {
    for target in world.query::<Entity>() {
        let (escorts, berths) =
            (those(world, |it: &Escorts| it.0.0.contains(&target)), those(world, |it: &Berth| it.0 == target));
        require!(escorts == world.sources::<Escorts>(target).collect(), "sources differ from the links");
        require!(berths.len() <= 1 && world.sources::<Berth>(target).eq(berths), "an exclusive link is lost or shared");
    }
    Ok(())
}

fn family_holds(world: &mut World, filter_panicked: bool) -> Finding {
    // The entity whose filter panicked counts as failing it until its next change.
    if filter_panicked {
        world.query_mut::<&mut Cargo>().for_each(|_| {});
    }
    let laden = those(world, |cargo: &Cargo| cargo.0.number % 2 == 1).into_iter().filter(|&it| world.has::<Ship>(it));
    require!(world.members::<Laden>().eq(laden), "a family differs from the entities");
    Ok(())
}

/// A filter that has panicked counts as failed, so its family may then lack an entity.
fn invariants_hold(world: &World, filter_panicked: bool) {
    if let Err(flaw) = world.__check_invariants() {
        assert!(filter_panicked && flaw.contains("wrongly in it or out of it"), "{flaw}");
    }
}

pub fn hold(world: &mut World, filter_panicked: bool) -> Finding {
    invariants_hold(world, filter_panicked);
    // The rules below look through queries, which pass over a disabled entity.
    for entity in world.query::<(Entity, Option<EvenDisabled<&Hull>>)>().iter().map(|row| row.0).collect::<Vec<_>>() {
        _ = world.enable_entity(entity);
    }
    structure_holds(world)?;
    indexes_hold(world)?;
    sources_hold(world)?;
    // Links that were written by hand are mended at a sync. This also reports what failed before.
    _ = world.update();
    invariants_hold(world, filter_panicked);
    structure_holds(world)?;
    links_hold(world)?;
    family_holds(world, filter_panicked)
}

/// Ends every entity in turn, which shows up a link that the world has lost track of.
pub fn survive_every_death(world: &mut World) -> Finding {
    for entity in world.query::<Entity>().iter().collect::<Vec<_>>() {
        _ = world.despawn(entity);
        world.__check_invariants().unwrap();
        links_hold(world)?;
    }
    Ok(())
}

pub fn goes_on_working(scene: &mut Scene) -> Finding {
    let world = &mut scene.world;
    let ship = world.spawn((Ship, Engine(Probe::new(0)), Name(Probe::new(13))));
    let escort = world.spawn(Escorts(Roster(vec![ship]), Probe::new(0)));
    require!(world.get::<Hull>(ship).is_some_and(|hull| hull.0.number == 1), "a hook's command is not applied");
    require!(world.sources::<Escorts>(ship).eq([escort]), "a new link is not followed");
    let (snapshot, sum, before) = (world.snapshot().unwrap(), world.checksum(), world.len());
    require!(scene.frame().is_ok() && scene.world.len() == before + 2, "a frame goes wrong");
    require!(scene.world.restore(&snapshot).is_ok() && scene.world.checksum() == sum, "a restore goes wrong");
    Ok(())
}
