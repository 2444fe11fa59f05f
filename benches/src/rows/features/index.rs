//! Units move between the cells of a grid, ten to a cell, and each frame looks up who is in a tenth of the cells.

use ecs_core::prelude::*;
use foldhash::HashMap;

use super::with_roster;
use crate::data::{Bounty, shuffled};
use crate::race::Entrant;
use crate::rows::one_thread::{by_hand, ours};
use crate::rows::resources::{Roster, Total, our_total};

#[derive(Resource, Clone, Copy)]
struct Grid {
    cells: u32,
}

impl Grid {
    /// Each unit has a stride of its own, so that those who share a cell do not stay together.
    fn next_cell(self, cell: u32, bounty: &Bounty) -> u32 {
        (cell + 1 + bounty.0 % 97) % self.cells
    }

    fn searched_cells(self) -> impl Iterator<Item = u32> {
        (0..self.cells).step_by(10)
    }
}

fn sum_of_bounties(units: impl Iterator<Item = Entity>, bounties: &Query<&Bounty>) -> u64 {
    units.map(|unit| u64::from(bounties.get(unit).unwrap().0)).sum()
}

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(index)]
struct Cell(u32);

#[system]
fn move_few(
    mut roster: ResMut<Roster<Entity>>,
    units: Query<(&Cell, &Bounty)>,
    grid: Res<Grid>,
    mut commands: Commands,
) {
    for &mut unit in roster.pick_one_percent() {
        let (cell, bounty) = units.get(unit).unwrap();
        commands.insert(unit, Cell(grid.next_cell(cell.0, bounty)));
    }
}

#[system]
fn move_all(unit: Entity, cell: &Cell, bounty: &Bounty, grid: Res<Grid>, mut commands: Commands) {
    commands.insert(unit, Cell(grid.next_cell(cell.0, bounty)));
}

#[system(after = (move_few, move_all))]
fn search(index: Lookup<Cell>, bounties: Query<&Bounty>, grid: Res<Grid>, mut total: ResMut<Total>) {
    for cell in grid.searched_cells() {
        total.0 += sum_of_bounties(index.lookup(&Cell(cell)), &bounties);
    }
}

#[derive(Component)]
struct PlainCell(u32);

#[derive(Resource, Default)]
struct Occupants(#[entity_link(skip)] HashMap<u32, Vec<Entity>>);

impl Occupants {
    fn add(&mut self, cell: u32, unit: Entity) {
        self.0.entry(cell).or_default().push(unit);
    }

    fn remove(&mut self, cell: u32, unit: Entity) {
        let units = self.0.get_mut(&cell).unwrap();
        let place = units.iter().position(|&other| other == unit).unwrap();
        units.swap_remove(place);
    }
}

#[system]
fn move_few_plain(
    mut roster: ResMut<Roster<Entity>>,
    mut units: Query<(&mut PlainCell, &Bounty)>,
    grid: Res<Grid>,
    mut occupants: ResMut<Occupants>,
) {
    for &mut unit in roster.pick_one_percent() {
        let (cell, bounty) = units.get_mut(unit).unwrap();
        occupants.remove(cell.0, unit);
        cell.0 = grid.next_cell(cell.0, bounty);
        occupants.add(cell.0, unit);
    }
}

#[system]
fn move_all_plain(
    mut units: Query<(Entity, &mut PlainCell, &Bounty)>,
    grid: Res<Grid>,
    mut occupants: ResMut<Occupants>,
) {
    occupants.0.values_mut().for_each(Vec::clear);
    units.for_each(|(unit, cell, bounty)| {
        cell.0 = grid.next_cell(cell.0, bounty);
        occupants.add(cell.0, unit);
    });
}

#[system(after = (move_few_plain, move_all_plain))]
fn search_plain(occupants: Res<Occupants>, bounties: Query<&Bounty>, grid: Res<Grid>, mut total: ResMut<Total>) {
    for cell in grid.searched_cells() {
        total.0 += sum_of_bounties(occupants.0[&cell].iter().copied(), &bounties);
    }
}

fn world<C>(count: usize, cell: fn(u32) -> C) -> World
where
    (C, Bounty): Spawnable,
{
    let grid = Grid { cells: count as u32 / 10 };
    let numbers = shuffled((0..count as u32).collect());
    let mut world =
        with_roster(World::new(), numbers.into_iter().map(|number| (cell(number % grid.cells), Bounty(number))));
    world.insert_resource(grid);
    world
}

fn plain_world(count: usize) -> World {
    let mut world = world(count, PlainCell);
    let mut occupants = Occupants::default();
    world.query::<(Entity, &PlainCell)>().for_each(|(unit, cell)| occupants.add(cell.0, unit));
    world.insert_resource(occupants);
    world
}

pub fn few_written(count: usize) -> Vec<Entrant> {
    vec![
        ours::<(move_few, search)>("insert, Lookup", world(count, Cell), our_total),
        by_hand::<(move_few_plain, search_plain)>("a map, kept up at each write", plain_world(count), our_total),
    ]
}

pub fn all_written(count: usize) -> Vec<Entrant> {
    vec![
        ours::<(move_all, search)>("insert, Lookup", world(count, Cell), our_total),
        by_hand::<(move_all_plain, search_plain)>("a map, refilled each frame", plain_world(count), our_total),
    ]
}
