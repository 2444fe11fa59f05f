//! Whichever rows are disabled, every way through a query gives the same ones.

use std::sync::Mutex;

use ecs_core::prelude::*;

use crate::support::*;

/// The value of `A`, and that of `B` if it is enabled.
type Row = (i32, Option<i32>);

#[derive(Resource, Default)]
struct Visited(Mutex<Vec<Row>>);

#[system]
fn visit(a: &mut A, b: Option<&B>, visited: Res<Visited>) {
    visited.0.lock().unwrap().push((a.0, b.map(|b| b.0)));
}

#[system(parallel)]
fn visit_in_parallel(a: &mut A, b: Option<&B>, visited: Res<Visited>) {
    visited.0.lock().unwrap().push((a.0, b.map(|b| b.0)));
}

fn take_visited(world: &World) -> Vec<Row> {
    std::mem::take(&mut world.resource::<Visited>().unwrap().0.lock().unwrap())
}

fn sorted(mut rows: Vec<Row>) -> Vec<Row> {
    rows.sort_unstable();
    rows
}

/// Stretches of `true` and `false`, each at most `longest` long.
fn pattern(seed: &mut u64, longest: u64, len: usize) -> Vec<bool> {
    let mut flags = Vec::new();
    while flags.len() < len {
        *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        flags.extend(std::iter::repeat_n(*seed >> 63 == 1, (1 + (*seed >> 32) % longest) as usize));
    }
    flags
}

/// A world of two tables for each pattern, with the rows that a query should give.
fn for_each_pattern(mut check: impl FnMut(&mut World, &[Row])) {
    let mut seed = 1;
    for len in [1, 63, 64, 65, 128, 200, 1024, 1100, 2100] {
        for (longest_a, longest_b) in [(1, 1), (1, 300), (5, 40), (70, 3), (300, 300), (2000, 70)] {
            let (mut world, mut expected) = (World::new(), Vec::new());
            world.insert_resource(Visited::default());
            let (has_a, has_b) = (pattern(&mut seed, longest_a, len + 70), pattern(&mut seed, longest_b, len));
            for (row, n) in (0..len + 70).zip(0..) {
                let entity = if row < len { world.spawn((A(n), B(-n))) } else { world.spawn(A(n)) };
                if row < len && !has_b[row] {
                    world.disable::<B>(entity).unwrap();
                }
                if has_a[row] {
                    expected.push((n, (row < len && has_b[row]).then_some(-n)));
                } else {
                    world.disable::<A>(entity).unwrap();
                }
            }
            check(&mut world, &expected);
        }
    }
}

#[test]
fn systems_visit_the_enabled_rows() {
    for_each_pattern(|world, expected| {
        world.run_system::<visit>().unwrap();
        assert_eq!(take_visited(world), expected);
        world.run_system::<visit_in_parallel>().unwrap();
        assert_eq!(sorted(take_visited(world)), expected);
    });
}

#[test]
fn iterators_and_loops_give_the_enabled_rows() {
    for_each_pattern(|world, expected| {
        let mut query = world.query_mut::<(&mut A, Option<&B>)>();
        let row = |a: &A, b: Option<&B>| (a.0, b.map(|b| b.0));
        assert_eq!(query.iter().map(|(a, b)| row(a, b)).collect::<Vec<_>>(), expected);
        assert_eq!(query.iter_mut().map(|(a, b)| row(a, b)).collect::<Vec<_>>(), expected);

        let (mut folded, mut looped, shared) = (Vec::new(), Vec::new(), Mutex::new(Vec::new()));
        let mut rows = query.iter();
        folded.extend(rows.next().map(|(a, b)| row(a, b)));
        rows.for_each(|(a, b)| folded.push(row(a, b)));
        query.for_each(|(a, b)| looped.push(row(a, b)));
        query.par_for_each(|(a, b)| shared.lock().unwrap().push(row(a, b)));
        assert_eq!([folded, looped, sorted(shared.into_inner().unwrap())], [expected; 3]);
    });
}

#[test]
fn chunks_hold_the_enabled_rows() {
    for_each_pattern(|world, expected| {
        let rows = |a: &[A], b: Option<&[B]>| {
            assert!(!a.is_empty() && b.is_none_or(|b| b.len() == a.len()));
            a.iter().enumerate().map(|(row, a)| (a.0, b.map(|b| b[row].0))).collect::<Vec<_>>()
        };
        let mut query = world.query_mut::<(&mut A, Option<&B>)>();
        assert_eq!(query.chunks().flat_map(|(a, b)| rows(a, b)).collect::<Vec<_>>(), expected);
        assert_eq!(query.chunks_mut().flat_map(|(a, b)| rows(a, b)).collect::<Vec<_>>(), expected);
    });
}

#[test]
fn counts_and_size_hints_agree_with_the_rows_that_are_left() {
    for_each_pattern(|world, expected| {
        let query = world.query::<(&A, Option<&B>)>();
        assert_eq!((query.count(), query.is_empty()), (expected.len(), expected.is_empty()));
        let mut rows = query.iter();
        for left in (0..=expected.len()).rev() {
            let (least, most) = rows.size_hint();
            assert!(least <= left && left <= most.unwrap(), "{left} is not from {least} to {most:?}");
            if left % 37 == 0 {
                assert_eq!(rows.clone().count(), left);
            }
            assert_eq!(rows.next().is_some(), left > 0);
        }
    });
}
