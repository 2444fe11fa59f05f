//! The typed bundles, behind pointers so that dice can choose one.

use std::sync::LazyLock;

use ecs_core::Issued;
use ecs_core::prelude::*;

use super::cast::*;
use super::terms::{KINDS, Kind, Value};

type Refusable<T> = Result<T, Error>;

pub struct Spawner {
    pub given: Vec<Kind>,
    pub one: fn(&mut World, &[Value]) -> Refusable<Entity>,
    pub batch: fn(&mut World, &[Vec<Value>]) -> Refusable<Entities>,
    pub command: fn(&mut Commands, &[Value]) -> Entity,
}

fn spawner<B: Shape + Bundle>() -> Spawner {
    Spawner {
        given: B::kinds(),
        one: |world, values| world.try_spawn(B::build(values)),
        batch: |world, rows| world.try_spawn_batch(rows.iter().map(|values| B::build(values))),
        command: |commands, values| commands.try_spawn(B::build(values)),
    }
}

pub static SPAWNERS: LazyLock<Vec<Spawner>> = LazyLock::new(|| {
    vec![
        spawner::<(Tag, (Wide, Text))>(),
        spawner::<(Mass, Driver)>(),
        spawner::<(Car, (Driver, Mass))>(),
        spawner::<(Car, Text)>(),
        spawner::<(Wreck, Mass)>(),
        spawner::<(Eyes, Clan)>(),
        spawner::<(Collar, (Leash, Mass))>(),
        spawner::<(Name, Spouse)>(),
        spawner::<(ChildOf, Seat)>(),
        spawner::<(Lamp, Tenant)>(),
        spawner::<(Outlaw, Tag)>(),
        spawner::<(Beam, Mass)>(),
    ]
});

pub struct Exchanger {
    pub removed: Vec<Kind>,
    pub given: Vec<Kind>,
    pub call: fn(&mut World, Entity, &[Value]) -> Refusable<Vec<Value>>,
    pub command: for<'a> fn(&'a mut Commands, Entity, &[Value]) -> Issued<'a>,
}

fn exchanger<Removed: Shape + Bundle, Given: Shape + Bundle>() -> Exchanger {
    Exchanger {
        removed: Removed::kinds(),
        given: Given::kinds(),
        call: |world, entity, values| world.exchange::<Removed>(entity, Given::build(values)).map(|old| old.values()),
        command: |commands, entity, values| commands.exchange::<Removed>(entity, Given::build(values)),
    }
}

fn inserter<Given: Shape + Bundle>() -> Exchanger {
    Exchanger {
        removed: Vec::new(),
        given: Given::kinds(),
        call: |world, entity, values| world.insert(entity, Given::build(values)).map(|()| Vec::new()),
        command: |commands, entity, values| commands.insert(entity, Given::build(values)),
    }
}

fn remover<T: Piece>() -> Exchanger {
    Exchanger {
        removed: vec![T::KIND],
        given: Vec::new(),
        call: |world, entity, _| world.remove::<T>(entity).map(|old| vec![old.read()]),
        command: |commands, entity, _| commands.remove::<T>(entity),
    }
}

fn bundle_remover<Removed: Shape + Bundle>() -> Exchanger {
    Exchanger {
        removed: Removed::kinds(),
        given: Vec::new(),
        call: |world, entity, _| world.remove_bundle::<Removed>(entity).map(|old| old.values()),
        command: |commands, entity, _| commands.remove_bundle::<Removed>(entity),
    }
}

pub static EXCHANGERS: LazyLock<Vec<Exchanger>> = LazyLock::new(|| {
    let singles = KINDS.into_iter().flat_map(|kind| typed!(kind, T => [inserter::<T>(), remover::<T>()]));
    let groups = [
        inserter::<(Leash, Collar)>(),
        inserter::<(Beam, Mass)>(),
        inserter::<(Driver, (Mass, Car))>(),
        inserter::<(Eyes, (Spouse, Mass))>(),
        inserter::<(ChildOf, (Name, Text))>(),
        bundle_remover::<(Collar, Leash)>(),
        exchanger::<Car, Wreck>(),
        exchanger::<Wreck, (Driver, Mass)>(),
        exchanger::<Eyes, (Eyes, Tag)>(),
        exchanger::<Name, Name>(),
        exchanger::<(Text, Tag), (Seat, Clan)>(),
    ];
    singles.chain(groups).collect()
});
