//! Plain writes to components and resources, which wait for a sync.

use ecs_core::prelude::*;

use super::cast::*;
use super::ops::{Handing, Reach, Stroke};
use super::pair::{Pair, agree};
use super::terms::{Field, Kind, Value};

/// Gives whether it reached the component.
pub fn write(world: &mut World, entity: Entity, value: &Value, reach: Reach) -> bool {
    typed!(value.kind, T in [Eyes Mass Leash Text] => match reach {
        Reach::GetMut => world.get_mut::<T>(entity).map(|old| *old = T::make(value)).is_some(),
        Reach::Mut => world.query_mut::<Mut<T>>().get_mut(entity).map(|mut old| *old = T::make(value)).is_ok(),
        Reach::Unwritten => world.query_mut::<Mut<T>>().get_mut(entity).map(|old| old.read()).is_ok(),
    })
}

fn swept(mut value: Value) -> Value {
    value.number = -value.number;
    value.links.iter().rposition(|link| link.0 == Field::Seen).map(|last| value.links.remove(last));
    value
}

pub fn sweep(world: &mut World, stroke: Stroke) {
    for kind in [Kind::Mass, Kind::Eyes] {
        typed!(kind, T in [Mass Eyes] => {
            let visit = |old: &mut T| *old = T::make(&swept(old.read()));
            match stroke {
                Stroke::ForEach => world.query_mut::<&mut T>().for_each(visit),
                Stroke::Parallel => world.query_mut::<&mut T>().par_for_each(visit),
                Stroke::Chunks => world.query_mut::<&mut T>().chunks_mut().flatten().for_each(visit),
                Stroke::Sparing => {
                    let all = world.query_mut::<Mut<T>>().into_iter();
                    all.filter(|old| swept(old.read()) != old.read()).for_each(|mut old| visit(&mut old));
                }
            }
        });
    }
}

impl Pair {
    pub fn write(&mut self, entity: Entity, value: &Value, reach: Reach) -> Option<()> {
        let is_reached = (self.reference.rows.get(&entity))
            .is_some_and(|row| row.enabled(value.kind).is_some() || reach == Reach::GetMut && row.has(value.kind));
        assert_eq!(write(&mut self.real.world, entity, value, reach), is_reached);
        (is_reached && reach != Reach::Unwritten).then(|| self.reference.write(entity, value.clone()))
    }

    pub fn sweep(&mut self, stroke: Stroke) {
        sweep(&mut self.real.world, stroke);
        for (entity, row) in self.reference.rows.clone() {
            for old in [Kind::Mass, Kind::Eyes].into_iter().filter_map(|kind| row.enabled(kind)) {
                let new = swept(old.clone());
                if stroke != Stroke::Sparing || new != *old {
                    self.reference.write(entity, new);
                }
            }
        }
    }

    pub fn choose(&mut self, entities: &[Entity], handing: Handing) {
        let (world, reference) = (&mut self.real.world, &mut self.reference);
        reference.chosen = entities.to_vec();
        match handing {
            Handing::Write => {
                world.resource_mut::<Chosen>().unwrap().0 = entities.to_vec();
                reference.is_written |= entities.iter().any(|&entity| reference.is_dead(entity));
            }
            Handing::Insert => world.insert_resource(Chosen(entities.to_vec())),
            Handing::Scope(doomed) => {
                let real = world.resource_scope(|world, chosen: &mut Chosen| {
                    chosen.0 = entities.to_vec();
                    world.despawn(doomed)
                });
                agree(real.unwrap(), reference.despawn(doomed));
            }
        }
    }
}
