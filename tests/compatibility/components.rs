//! The options of `#[derive(Component)]`, the registry, and the bounds that generic code takes.

use ecs_core::query::Group;
use ecs_core::{ComponentInfo, Field, Registration};

use crate::*;

#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
#[required(Position, Frozen = default, Health = Health(7))]
#[excludes(Wreck)]
#[component(name = "car", alias = "Auto", alias = ("Motor", "Wagon"), tracked, immutable, transient)]
struct Car {
    seats: u8,
}

#[derive(Component)]
struct Wreck;

#[derive(Component, Clone)]
struct Handle<T>(T);
register_component!(Handle<u8>, Handle<Position>);

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(index)]
enum Team {
    Red,
    Blue,
}

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(unique)]
struct Captain;

#[test]
fn the_rules_hold() {
    let mut world = World::new();
    let car = world.spawn((Car { seats: 2 }, Position::default()));
    assert_eq!((world.get(car), world.get(car)), (Some(&Health(7)), Some(&Frozen)));
    assert!(world.try_spawn(Car { seats: 2 }).is_err());
    assert!(world.remove::<Position>(car).is_err() && world.insert(car, Wreck).is_err());
}

#[test]
fn the_registry_describes_a_type() -> Outcome {
    let registry: &'static Registry = Registry::global();
    let found: Outcome<&'static Registration> = registry.get("Auto");
    let car = found?;
    is::<[bool; 5]>(
        [car.is_clone(), car.is_debug(), car.is_default(), car.is_serialize(), car.is_deserialize()],
        [true; 5],
    );
    let info: &'static ComponentInfo = car.info();
    is::<(&str, &str, bool)>((car.name(), info.name(), info.is_transient()), ("car", "car", true));
    is::<&'static str>(info.path(), "compatibility::components::Car");
    gives::<String>(info.aliases(), &["Auto", "Motor", "Wagon"].map(String::from));
    let fields: &[Field] = info.fields();
    is::<(&'static str, &'static str)>((fields[0].name(), fields[0].type_name()), ("seats", "u8"));

    let required = [ComponentInfo::of::<Position>(), ComponentInfo::of::<Frozen>(), ComponentInfo::of::<Health>()];
    gives::<&'static ComponentInfo>(info.required(), &required);
    gives::<&'static ComponentInfo>(info.defaulted(), &required[1..]);
    gives::<&'static ComponentInfo>(info.excluded(), &[ComponentInfo::of::<Wreck>()]);

    let chart: String = registry.to_mermaid();
    assert!(chart.contains("car") && registry.iter().len() > 3 && registry.get(info.path()).is_ok());
    assert!(registry.iter().any(|kind: &'static Registration| kind.name() == "Handle<Position>"));
    Ok(())
}

#[test]
fn entities_are_found_by_value() {
    let mut world = World::new();
    let (ada, bob) = (world.spawn((Team::Red, Captain, StableId(7_u128))), world.spawn(Team::Red));
    let reds: Group<'_> = world.lookup(&Team::Red);
    gives::<Entity>(reds, &[ada, bob]);
    is::<[Option<Entity>; 2]>([world.find(&Captain), world.find::<StableId>(&StableId(7))], [Some(ada); 2]);
    assert!(world.insert(bob, Captain).is_err() && world.lookup::<Team>(&Team::Blue).len() == 0);
    let random: StableId = StableId::random();
    assert_ne!(random.0, StableId::random().0);
}

#[test]
fn generic_code_needs_only_these_bounds() {
    fn place<B: Bundle>(world: &mut World, bundle: B) -> Entity
    where
        (B, Position): Spawnable,
    {
        world.spawn((bundle, Position::default()))
    }
    fn reset<T: Mutable + Default>(world: &mut World, entity: Entity) {
        *world.get_mut::<T>(entity).unwrap() = T::default();
        world.query_mut::<&mut T>().for_each(|value| *value = T::default());
    }
    fn count<T: Tracked, I: Indexed, D: ecs_core::ReadOnlyData, M: MutableData, F: QueryFilter>(
        world: &mut World,
        key: &I,
    ) -> [usize; 3] {
        let changed = world.query::<D>().filtered::<Changed<T>>().count();
        [changed, world.query_mut::<M>().filtered::<F>().count(), world.lookup(key).len()]
    }
    let mut world = World::new();
    let entity = place(&mut world, (Health(3), Team::Blue, Handle(0_u8)));
    reset::<Health>(&mut world, entity);
    assert_eq!(world.get(entity), Some(&Health(0)));
    assert_eq!(count::<Health, _, Entity, &mut Position, With<Handle<u8>>>(&mut world, &Team::Blue), [1; 3]);
}

#[test]
fn a_component_may_have_a_method_named_put() {
    #[derive(Component)]
    struct Bag(Vec<u8>);
    impl Bag {
        fn put(&mut self, item: u8) {
            self.0.push(item);
        }
    }
    let mut bag = Bag(Vec::new());
    bag.put(1);
    assert_eq!(bag.0, [1]);
}

#[test]
fn a_users_trait_may_have_items_with_common_names() {
    trait Stored {
        const KEY: u8 = 1;
        const TRANSIENT: u8 = 2;
        fn topic() -> u8 {
            3
        }
    }
    #[derive(Component, Resource, Event)]
    struct All;
    impl Stored for All {}
    fn items<T: Component + Resource + Event + Stored>() -> [u8; 3] {
        [T::KEY, T::TRANSIENT, T::topic()]
    }
    assert_eq!(items::<All>(), [1, 2, 3]);
}
