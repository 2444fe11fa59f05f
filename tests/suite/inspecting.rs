use std::sync::{Arc, Mutex};

use ecs_core::prelude::*;
use tracing::{Id, Metadata, span};

use crate::support::*;

#[test]
fn an_inspection_has_values_links_both_ways_and_families() {
    #[derive(Component)]
    struct Secret;
    #[derive(Family)]
    #[family(all(A))]
    struct Lettered;
    let mut world = World::new();
    world.track_family::<Lettered>();
    let root = world.spawn(());
    let middle = world.spawn((A(7), Secret, ChildOf(root)));
    world.spawn(ChildOf(middle));
    world.disable::<Secret>(middle).unwrap();
    let expected = "entity 1v1
  ChildOf: ChildOf(0v1)
  Secret (disabled)
  A: A(7)
  links to 0v1 by ChildOf.0
  linked from 2v1 by ChildOf.0
  in Lettered";
    assert_eq!(world.inspect(middle).unwrap().to_string(), expected);
    assert_error(world.inspect(Entity::DANGLING), "not alive");
}

#[test]
fn stats_count_across_tables() {
    let mut world = logging_world();
    world.spawn_batch([A(1), A(2)]);
    world.spawn((A(3), Marker));
    world.on(|_: &OnDespawn, _, _| {});
    let expected = "entities: 3, tables: 2, component bytes: 12
resources: 1, families: 0, observers: 1, queued events: 0
  A: 3
  Marker: 1";
    assert_eq!(world.stats().to_string(), expected);
}

#[system]
fn write(_: &mut A, _: Deferred) {}

#[system]
fn aside(_: &mut B) {}

#[system]
fn read(_: &A) {}

#[system(after = write)]
fn follow() {}

#[test]
fn a_schedules_chart_shows_order_overlap_and_commands() {
    let expected = r#"flowchart TD
    subgraph Update
        Update1["1: write"]
        Update2["2: aside"]
        Update3["3: read"]
        Update1 --> Update3
        Update_apply1{{"apply commands"}}
        Update2 --> Update_apply1
        Update3 --> Update_apply1
        Update4["4: follow"]
        Update_apply1 --> Update4
        Update_apply3{{"apply commands"}}
        Update4 --> Update_apply3
    end
"#;
    assert_eq!(schedule::<(write, aside, read, follow)>(&mut World::new()).to_mermaid(), expected);
}

#[test]
fn the_registrys_chart_shows_links() {
    assert!(Registry::global().to_mermaid().contains(r#"== "0: despawn" ==> entity((Entity))"#));
}

/// Keeps the fields of each span that is made.
struct Spans(Arc<Mutex<Vec<String>>>);

impl tracing::Subscriber for Spans {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }
    fn new_span(&self, span: &span::Attributes<'_>) -> Id {
        self.0.lock().unwrap().push(span.values().to_string());
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &tracing::Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn each_system_has_a_span() {
    let spans = Arc::default();
    // With one subscriber alone, `tracing` lets a thread that has none switch a span off for all.
    let _second = tracing::Dispatch::new(Spans(Arc::default()));
    tracing::subscriber::with_default(
        Spans(Arc::clone(&spans)),
        || log_of_frame::<(write, read)>(&mut logging_world()),
    );
    assert_eq!(*spans.lock().unwrap(), [r#"{name: "write"}"#, r#"{name: "read"}"#]);
}
