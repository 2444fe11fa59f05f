//! Signatures that look like conflicts, and are not.
#![deny(warnings)]
#![forbid(unsafe_code)]

use ecs_core::prelude::*;

#[derive(Component)]
struct Position;

#[derive(Component)]
#[required(Position)]
struct Lift;

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Ally;

#[derive(Component)]
struct Handle<T>(T);

#[derive(Component, Resource)]
struct Both;

type Movers<'w> = Query<'w, &'w mut Position, With<Player>>;
type Others<'w> = Query<'w, &'static Position, Without<Player>>;

#[system]
fn aliases(_movers: Movers, _others: Others) {}

#[system]
fn lifetimes<'a>(_position: &'a mut Position, _players: Query<'a, &'a Player>) {}

#[system]
fn every_branch(
    _friends: Query<&mut Position, Or<(With<Player>, With<Ally>)>>,
    _foes: Query<&mut Position, (Without<Player>, Without<Ally>)>,
) {
}

#[system]
fn by_requirement(_lifts: Query<&mut Ally, With<Lift>>, _loose: Query<&mut Ally, Without<Position>>) {}

#[system(filter = Without<Player>)]
fn by_filter(_own: &mut Position, _players: Query<(&Position, &Player)>) {}

#[system]
fn instances(_a: &mut Handle<u8>, _b: Query<&Handle<i8>, Without<Handle<u8>>>) {}

#[system]
fn kinds(_component: &mut Both, _resource: Option<ResMut<Both>>, _asked: Has<Both>) {}

#[system]
fn one_branch(_rows: Query<&Player, Or<(Without<Player>, With<Ally>)>>) {}

#[system(parallel)]
fn shared(_own: &mut Position, _all: Query<&Player>, _time: Res<Time>, _deferred: Deferred) {}

#[derive(Component)]
#[component(tracked)]
struct Health(i32);

#[derive(Family)]
#[family(any(Player, Ally), filter = |health: &Health| health.0 <= 0)]
struct Dying;

fn anyone<'w>(_time: Res<'w, Time>, _players: Query<'w, &Player>) -> bool {
    true
}

#[derive(QueryData)]
struct Friend<'a> {
    _ally: &'a Ally,
}

#[system(filter = (In<Dying>, Changed<Health>), run_if = anyone)]
fn own_filter(_health: &mut Health, _friend: Option<Friend>) {}

#[system]
fn own_query(_dying: Query<Mut<Health>, In<Dying>>, _parents: Links<ChildOf>) {}

mod movement {}

#[system(type_name = Movement, after = (aliases, kinds), before = r#loop)]
fn movement() {}

#[system(after = (aliases, Movement))]
fn r#loop() {}

macro_rules! wrapped {
    ($item:item, $name:ident $body:block) => {
        #[system]
        $item

        #[system]
        fn $name() $body
    };
}
wrapped!(fn given_whole() {}, given_a_body {});

fn main() {
    let mut world = World::new();
    let mut schedule = Schedule::discover(&mut world, module_path!()).unwrap();
    schedule.run(&mut world, std::time::Duration::ZERO).unwrap();
    assert_eq!(schedule.systems().count(), 15);
}
