//! Inputs that are easy for a macro to get wrong, and names that only look like known mistakes.
#![deny(warnings)]

use ecs_core::prelude::*;

#[derive(Component, Default)]
struct Size(u8);

#[derive(Component, Default)]
struct Tag;

mod lookalikes {
    use ecs_core::{Component, Query, system};

    #[derive(Component)]
    pub struct Entity(pub u8);

    #[derive(Component)]
    pub struct Commands;

    /// Is `Send + Sync`, whatever its name.
    pub struct Rc;

    #[derive(Component)]
    pub struct Cell(pub Rc);

    pub type With<'a, T> = &'a T;

    #[system]
    pub fn grow(entity: &mut Entity, _commands: &Commands, _cell: With<Cell>, all: Query<With<Cell>>) {
        entity.0 += all.count() as u8;
    }
}

/// It is `Send` only because it is a component.
#[derive(Component)]
struct Recursive(Pointer<Recursive>);

struct Pointer<T>(std::marker::PhantomData<*const T>);
// SAFETY: it holds nothing.
unsafe impl<T: Component> Send for Pointer<T> {}
// SAFETY: it holds nothing.
unsafe impl<T: Component> Sync for Pointer<T> {}

#[derive(QueryData)]
struct Marks<'a, T> {
    r#type: (&'a T, Has<Tag>),
    nested: Option<(Entity, (Has<T>, Has<Recursive>))>,
}

#[derive(Archetype)]
struct Unit {
    _tag: Tag,
    r#box: Size,
}

#[behaviour(run_if = Self::is_awake)]
impl Size {
    #[action]
    fn r#move(&mut self, #[arg] r#by: u8, tags: Query<&Tag>) -> usize {
        self.0 += r#by;
        tags.count()
    }

    fn r#on_update(&mut self) {
        self.0 *= 2;
    }
}

impl Size {
    fn is_awake() -> bool {
        true
    }
}

macro_rules! system_from_parts {
    ($visibility:vis $name:ident($param:ident: $ty:ty) $body:block) => {
        #[system]
        $visibility fn $name(mut $param: $ty) $body
    };
}
system_from_parts!(pub(crate) reset(all: Query<&mut Size>) { all.for_each(|size| size.0 = 1) });

#[system]
const fn constant(all: Query<&Size>) {
    let _ = &all;
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let unit = world.spawn(Unit::new().with__tag(Tag).with_box(Size(2)));
    assert_eq!(Size::move_on(&mut world, unit, 3)?, 1);
    Schedule::builder().with::<Size>().build(&mut world)?.run(&mut world, std::time::Duration::ZERO)?;

    let Marks { r#type: (size, has_tag), nested } = world.query::<Marks<Size>>().single()?;
    let (entity, (has_size, has_other)) = nested.unwrap();
    assert_eq!((size.0, *has_tag, entity, *has_size, *has_other), (10, true, unit, true, false));

    world.run_system::<reset>()?;
    assert_eq!(world.get::<Size>(unit).unwrap().0, 1);

    let other = world.spawn((lookalikes::Entity(0), lookalikes::Commands, lookalikes::Cell(lookalikes::Rc)));
    world.run_system::<lookalikes::grow>()?;
    assert_eq!(world.get::<lookalikes::Entity>(other).unwrap().0, 1);
    Ok(())
}
