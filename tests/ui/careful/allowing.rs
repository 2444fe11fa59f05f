//! An item's own `allow` or `expect` covers what the macros write for it, and a deprecated item raises no warning.
#![deny(warnings, unused, nonstandard_style, elided_lifetimes_in_paths, unused_qualifications, clippy::pedantic)]

use ecs_core::prelude::*;

#[derive(Component, Default)]
#[deprecated]
pub struct Old;

#[derive(Component, Default)]
pub struct New;

#[derive(Component)]
#[expect(non_camel_case_types, non_snake_case, reason = "a C header names them")]
#[allow(deprecated)]
#[required(Old = default)]
pub struct c_body<t> {
    #[entity_link]
    pub Target: Entity,
    pub Value: t,
}

#[derive(Component, serde::Serialize)]
pub enum Cached {
    Warm(#[serde(skip)] u8),
    Cold {
        #[serde(skip)]
        r#for: u8,
    },
}

#[derive(Bundle)]
pub struct Kit(#[allow(deprecated)] pub Old, #[allow(unused_qualifications)] pub self::New);

#[derive(Archetype)]
#[allow(non_snake_case)]
pub struct Unit {
    #[archetype(argument)]
    pub Fresh: New,
    #[expect(deprecated)]
    pub Stale: Old,
}

#[derive(QueryData)]
#[allow(non_snake_case, deprecated)]
pub struct Row<'Borrow> {
    pub Stale: &'Borrow Old,
}

#[derive(Resource)]
pub enum Stock {
    #[allow(deprecated)]
    Stale(Option<Old>),
}

#[derive(Family)]
#[allow(deprecated)]
#[family(all(Old))]
pub struct Aged;

#[derive(State, Clone, PartialEq)]
#[deprecated]
#[allow(deprecated)]
pub struct Era;

#[system(filter = With<Old>)]
#[expect(non_snake_case, deprecated, elided_lifetimes_in_paths)]
pub fn Age(_: &Old, All: Query<&New>) {
    _ = All.count();
}

#[system]
pub fn age_one(#[allow(non_snake_case)] _Own: &New, #[expect(unused_variables)] all: Query<'_, &New>) {}

#[system]
pub fn age_inside(mut all: Query<'_, &New>) {
    #![allow(unused_mut)]
    _ = all.count();
}

#[system]
#[deprecated]
pub fn retired() {}

#[deprecated]
#[observer]
pub fn retired_observer(_: &OnSpawn) {}

#[behaviour]
#[allow(deprecated)]
impl Old {
    fn on_update(&self) {}
}

#[behaviour]
impl New {
    #[allow(deprecated)]
    fn on_added(&self, _: Option<&Old>) {}

    #[deprecated]
    fn on_update(&self) {}

    #[action]
    #[deprecated]
    #[expect(non_snake_case)]
    pub fn Renew(&self, #[arg] Years: u8, Own: Entity) {
        _ = (Years, Own);
    }
}

#[handler]
impl Stock {
    #[observer]
    #[allow(deprecated, non_snake_case)]
    fn Count(&self, _: &OnAdd<Old>) {}
}
