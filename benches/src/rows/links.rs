//! Deaths that other entities must hear of.

use ecs_core::Entity;
use shipyard::{EntitiesView, IntoIter, View, ViewMut};

use crate::data::{Health, shuffled, sparsey_world};
use crate::race::Library::*;
use crate::race::{Entrant, Library};

const SOURCES: usize = 100_000;
const TARGETS: usize = 10_000;
const FRAMES: usize = 10;
const DEATHS_A_FRAME: usize = 100;
pub const DEATHS: usize = FRAMES * DEATHS_A_FRAME;

type BevyWorld = bevy_ecs::world::World;
type BevyEntity = bevy_ecs::entity::Entity;

#[derive(ecs_core::Component)]
struct Aim(#[entity_link] Option<Entity>);

/// For the libraries that leave it to the user.
#[derive(shipyard::Component)]
pub struct PlainAim<Id: Send + Sync + 'static>(pub Option<Id>);

#[derive(bevy_ecs::component::Component)]
#[relationship(relationship_target = AimedAtBy)]
struct AimsAt(BevyEntity);

#[derive(bevy_ecs::component::Component)]
#[relationship_target(relationship = AimsAt)]
struct AimedAtBy(Vec<BevyEntity>);

/// Each step kills targets at random for some frames. `end_frame` gets those that have just died.
fn deaths<W: 'static, Id: Copy + 'static>(
    (library, api): (Library, &'static str),
    new: impl Fn() -> W + 'static,
    target: impl Fn(&mut W) -> Id + 'static,
    source: impl Fn(&mut W, Id) + 'static,
    end_frame: impl Fn(&mut W, &[Id]) + 'static,
    links_left: impl Fn(&mut W) -> usize + 'static,
) -> Entrant {
    let aims = shuffled((0..SOURCES).map(|source| source % TARGETS).collect());
    let fresh = move || {
        let mut world = new();
        let targets: Vec<_> = (0..TARGETS).map(|_| target(&mut world)).collect();
        aims.iter().for_each(|&aim| source(&mut world, targets[aim]));
        (world, shuffled(targets))
    };
    let step = move |(world, targets): &mut (W, Vec<Id>)| {
        targets[..DEATHS].chunks(DEATHS_A_FRAME).for_each(|dying| end_frame(world, dying))
    };
    library.enter_afresh(api, fresh, step, move |(world, _)| links_left(world) as u64)
}

pub fn entrants() -> Vec<Entrant> {
    type Lists = (Vec<Option<u32>>, Vec<Vec<u32>>);
    type SparseAim = PlainAim<sparsey::Entity>;
    type YardAim = PlainAim<shipyard::EntityId>;
    vec![
        deaths(
            (Ours, "#[entity_link]"),
            ecs_core::World::new,
            |world| world.spawn(Health(1.0)),
            |world, target| _ = world.spawn(Aim(Some(target))),
            |world, dying| dying.iter().for_each(|&target| world.despawn(target).unwrap()),
            |world| world.query::<&Aim>().iter().filter(|aim| aim.0.is_some()).count(),
        ),
        deaths(
            (Plain, "a list of sources for each target"),
            Lists::default,
            |(_, sources)| {
                sources.push(Vec::new());
                sources.len() as u32 - 1
            },
            |(aims, sources), target| {
                sources[target as usize].push(aims.len() as u32);
                aims.push(Some(target));
            },
            |(aims, sources), dying| {
                for &target in dying {
                    sources[target as usize].drain(..).for_each(|source| aims[source as usize] = None);
                }
            },
            |(aims, _)| aims.iter().flatten().count(),
        ),
        deaths(
            (Hecs, "a scan each frame"),
            hecs::World::new,
            |world| world.spawn((Health(1.0),)),
            |world, target| _ = world.spawn((PlainAim(Some(target)),)),
            |world, dying| {
                dying.iter().for_each(|&target| world.despawn(target).unwrap());
                for aim in &mut world.query::<&mut PlainAim<hecs::Entity>>() {
                    aim.0.take_if(|target| !world.contains(*target));
                }
            },
            |world| world.query_mut::<&PlainAim<hecs::Entity>>().into_iter().filter(|aim| aim.0.is_some()).count(),
        ),
        deaths(
            (Sparsey, "a scan each frame"),
            || sparsey_world!(Health, SparseAim),
            |world| world.create((Health(1.0),)),
            |world, target| _ = world.create((PlainAim(Some(target)),)),
            |world, dying| {
                dying.iter().for_each(|&target| assert!(world.destroy(target)));
                for aim in world.borrow_mut::<SparseAim>().as_mut_slice() {
                    aim.0.take_if(|target| !world.contains_entity(*target));
                }
            },
            |world| world.borrow::<SparseAim>().as_slice().iter().filter(|aim| aim.0.is_some()).count(),
        ),
        deaths(
            (Bevy, "a relationship"),
            BevyWorld::new,
            |world| world.spawn(Health(1.0)).id(),
            |world, target| _ = world.spawn(AimsAt(target)),
            |world, dying| dying.iter().for_each(|&target| assert!(world.despawn(target))),
            |world| world.query::<&AimsAt>().iter(world).count(),
        ),
        deaths(
            (Shipyard, "a scan each frame"),
            shipyard::World::new,
            |world| world.add_entity(Health(1.0)),
            |world, target| _ = world.add_entity(PlainAim(Some(target))),
            |world, dying| {
                dying.iter().for_each(|&target| assert!(world.delete_entity(target)));
                world.run(|entities: EntitiesView, mut aims: ViewMut<YardAim>| {
                    (&mut aims).iter().for_each(|aim| _ = aim.0.take_if(|target| !entities.is_alive(*target)))
                });
            },
            |world| world.run(|aims: View<YardAim>| aims.iter().filter(|aim| aim.0.is_some()).count()),
        ),
        #[cfg(feature = "flecs")]
        flecs_relationship("a relationship", |_| {}),
        #[cfg(feature = "flecs")]
        flecs_relationship("a relationship that does not fragment", |aims| {
            _ = aims.add_trait::<crate::flecs::DontFragment>()
        }),
    ]
}

#[cfg(feature = "flecs")]
fn flecs_relationship(api: &'static str, configure: fn(flecs_ecs::core::EntityView)) -> Entrant {
    use crate::flecs::*;
    let new = move || {
        let world = World::new();
        let aims = world.entity().add_trait::<Exclusive>();
        configure(aims);
        (*aims, world, Vec::new())
    };
    deaths(
        (Flecs, api),
        new,
        |(_, world, _)| *world.entity().set(Health(1.0)),
        |(aims, world, sources), target| sources.push(*world.entity().add((*aims, target))),
        |(_, world, _), dying| dying.iter().for_each(|&target| world.entity_from_id(target).destruct()),
        |(aims, world, sources)| {
            sources.iter().filter(|&&source| world.entity_from_id(source).target(*aims, 0).is_some()).count()
        },
    )
}
