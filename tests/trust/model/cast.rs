//! The real types that the terms describe, and the way from one to the other.

use std::cell::Cell;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use super::terms::{Field, Kind, Value};

thread_local!(pub static LIVING: Cell<isize> = const { Cell::new(0) });

/// Zero-sized, and counted in [`LIVING`].
#[derive(Serialize, Deserialize)]
#[serde(from = "u8", into = "u8")]
pub struct Token(());

impl Default for Token {
    fn default() -> Self {
        LIVING.set(LIVING.get() + 1);
        Self(())
    }
}

impl Clone for Token {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl From<u8> for Token {
    fn from(_: u8) -> Self {
        Self::default()
    }
}

impl From<Token> for u8 {
    fn from(_: Token) -> Self {
        0
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        LIVING.set(LIVING.get() - 1);
    }
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Tag(Token);

#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[repr(align(128))]
pub struct Wide(i32);

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Text(String, Token);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(tracked)]
pub struct Mass(pub i32);

#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[required(Mass, Wide = default)]
#[excludes(Wreck)]
pub struct Car;

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Car = default, Wide = Wide(7), Text = Text("9".into(), Token::default()))]
pub struct Driver;

#[derive(Component, Clone, Serialize, Deserialize)]
#[repr(align(256))]
pub struct Wreck;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[component(tracked)]
pub struct Eyes {
    #[entity_link(name = LooksAt)]
    target: Option<Entity>,
    #[entity_link]
    seen: Vec<Entity>,
    #[entity_link(on_dead = despawn)]
    host: Option<Entity>,
    #[entity_link(policy = check_source)]
    last: Option<Entity>,
    #[entity_link(skip)]
    maker: Option<Entity>,
}

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Leash(#[entity_link] Entity);

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Leash, Tag = default)]
pub struct Collar;

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Spouse(#[entity_link(exclusive)] Option<Entity>);

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Seat(#[entity_link(exclusive)] Entity);

#[derive(Component, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(index)]
pub struct Clan(pub i32);

#[derive(Component, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(unique)]
pub struct Name(String);

#[derive(State, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    Menu,
    Playing,
    Over,
}

pub const MODES: [Mode; 3] = [Mode::Menu, Mode::Playing, Mode::Over];

pub type Tenant = DespawnOnExit<Mode>;
pub type Outlaw = DespawnOnEnter<Mode>;

#[derive(Component, Clone, Serialize, Deserialize)]
#[required(Glow = Glow(2))]
pub struct Lamp;

#[derive(Component, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(transient, index)]
pub struct Glow(i32);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(transient)]
#[required(Mass)]
#[excludes(Clan)]
pub struct Beam {
    #[entity_link]
    target: Option<Entity>,
    #[entity_link]
    anchor: Entity,
    token: Token,
}

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Chosen(#[entity_link] pub Vec<Entity>);

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Leader(#[entity_link] pub Entity);

#[derive(Resource)]
#[resource(transient)]
pub struct Cursor(#[entity_link] pub Option<Entity>);

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[resource(tracked, default)]
pub struct Score(pub i32);

#[derive(Event, Clone, Serialize, Deserialize)]
pub struct Bell(pub i32);

#[derive(Family)]
#[family(all(Glow), none(Beam))]
pub struct Lit;

#[derive(Family)]
#[family(all(Wreck), filter = |mass: &Mass| mass.0 <= 0)]
pub struct Spent;

#[derive(Family)]
#[family(any(Clan, Tag), filter = |eyes: &Eyes| eyes.target.is_none())]
pub struct Idle;

pub fn free() -> Matcher {
    Matcher::new()
        .none::<Collar>()
        .filter(|mass: &Mass, spouse: Option<&Spouse>| mass.0 > 0 && spouse.is_none_or(|spouse| spouse.0.is_none()))
}

pub trait Piece: Component + Clone + Serialize {
    const KIND: Kind;
    fn make(value: &Value) -> Self;
    fn read(&self) -> Value;
}

/// A bundle of pieces.
pub trait Shape: Sized {
    fn kinds() -> Vec<Kind>;
    fn build(values: &[Value]) -> Self;
    fn values(&self) -> Vec<Value>;
}

impl Shape for () {
    fn kinds() -> Vec<Kind> {
        Vec::new()
    }
    fn build(_: &[Value]) {}
    fn values(&self) -> Vec<Value> {
        Vec::new()
    }
}

impl<A: Shape, B: Shape> Shape for (A, B) {
    fn kinds() -> Vec<Kind> {
        [A::kinds(), B::kinds()].concat()
    }
    fn build(values: &[Value]) -> Self {
        (A::build(values), B::build(values))
    }
    fn values(&self) -> Vec<Value> {
        [self.0.values(), self.1.values()].concat()
    }
}

macro_rules! pieces {
    ($($name:ident: |$value:pat_param| $make:expr, |$this:pat_param| $read:expr;)*) => {$(
        impl Piece for $name {
            const KIND: Kind = Kind::$name;
            fn make($value: &Value) -> Self {
                $make
            }
            fn read(&self) -> Value {
                assert!(std::hint::black_box(std::ptr::from_ref(self)).is_aligned());
                let $this = self;
                let (number, links) = $read;
                Value { kind: Self::KIND, number, links }
            }
        }

        impl Shape for $name {
            fn kinds() -> Vec<Kind> {
                vec![Self::KIND]
            }
            fn build(values: &[Value]) -> Self {
                Self::make(values.iter().find(|value| value.kind == Self::KIND).unwrap())
            }
            fn values(&self) -> Vec<Value> {
                vec![self.read()]
            }
        }
    )*};
}

fn only(value: &Value) -> Entity {
    value.one(Field::Only).unwrap()
}

fn links(fields: &[(Field, &[Entity])]) -> (i32, Vec<(Field, Entity)>) {
    (0, fields.iter().flat_map(|&(field, targets)| targets.iter().map(move |&target| (field, target))).collect())
}

pieces! {
    Tag: |_| Tag::default(), |_| (0, vec![]);
    Wide: |value| Wide(value.number), |this| (this.0, vec![]);
    Text: |value| Text(value.number.to_string(), Token::default()), |this| (this.0.parse().unwrap(), vec![]);
    Mass: |value| Mass(value.number), |this| (this.0, vec![]);
    Car: |_| Car, |_| (0, vec![]);
    Driver: |_| Driver, |_| (0, vec![]);
    Wreck: |_| Wreck, |_| (0, vec![]);
    Eyes: |value| Eyes {
        target: value.one(Field::Target),
        seen: value.all(Field::Seen).collect(),
        host: value.one(Field::Host),
        last: value.one(Field::Last),
        maker: value.one(Field::Maker),
    }, |this| links(&[
        (Field::Target, this.target.as_slice()),
        (Field::Seen, &this.seen),
        (Field::Host, this.host.as_slice()),
        (Field::Last, this.last.as_slice()),
        (Field::Maker, this.maker.as_slice()),
    ]);
    Leash: |value| Leash(only(value)), |this| links(&[(Field::Only, &[this.0])]);
    Collar: |_| Collar, |_| (0, vec![]);
    Spouse: |value| Spouse(value.one(Field::Only)), |this| links(&[(Field::Only, this.0.as_slice())]);
    Seat: |value| Seat(only(value)), |this| links(&[(Field::Only, &[this.0])]);
    ChildOf: |value| ChildOf(only(value)), |this| links(&[(Field::Only, &[this.0])]);
    Clan: |value| Clan(value.number), |this| (this.0, vec![]);
    Name: |value| Name(value.number.to_string()), |this| (this.0.parse().unwrap(), vec![]);
    StableId: |value| StableId(u128::MAX - value.number as u128), |this| ((u128::MAX - this.0) as i32, vec![]);
    Tenant: |value| DespawnOnExit(MODES[value.number as usize]), |this| (this.0 as i32, vec![]);
    Outlaw: |value| DespawnOnEnter(MODES[value.number as usize]), |this| (this.0 as i32, vec![]);
    Lamp: |_| Lamp, |_| (0, vec![]);
    Glow: |value| Glow(value.number), |this| (this.0, vec![]);
    Beam: |value| Beam {
        target: value.one(Field::Target),
        anchor: value.one(Field::Anchor).unwrap(),
        token: Token::default(),
    }, |this| links(&[(Field::Target, this.target.as_slice()), (Field::Anchor, &[this.anchor])]);
}

/// Evaluates `$body` with `$T` as the type of a kind.
macro_rules! typed {
    ($kind:expr, $T:ident => $body:expr) => {
        typed!($kind, $T in [
            Tag Wide Text Mass Car Driver Wreck Eyes Leash Collar Spouse Seat ChildOf Clan Name StableId
            Tenant Outlaw Lamp Glow Beam
        ] => $body)
    };
    ($kind:expr, $T:ident in [$($name:ident)*] => $body:expr) => {
        match $kind {
            $(Kind::$name => {
                type $T = $name;
                $body
            })*
            #[allow(unreachable_patterns)]
            other => unreachable!("{other:?}"),
        }
    };
}
pub(super) use typed;

pub fn value_of(world: &World, entity: Entity, kind: Kind) -> Option<Value> {
    typed!(kind, T => world.get::<T>(entity).map(T::read))
}

pub fn mode_of(world: &World) -> Option<i32> {
    world.resource::<Mode>().map(|&mode| mode as i32)
}

pub fn builder(values: &[Value]) -> EntityBuilder {
    values.iter().fold(EntityBuilder::new(), |builder, value| typed!(value.kind, T => builder.with(T::make(value))))
}

pub fn template(base: Template, values: &[Value]) -> Template {
    values.iter().fold(base, |template, value| typed!(value.kind, T => template.with(T::make(value))))
}
