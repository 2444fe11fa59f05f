use ecs_core::prelude::*;
use serde_json::json;

use crate::game::*;
use crate::support::*;

#[test]
fn a_matcher_narrows_the_list() {
    let mut game = Session::new();
    assert_eq!(each(&game.get("entities").ok()["entities"], "name"), json!(["Hero", "Sword"]));
    let row = json!({"id": "0v1", "name": "Hero", "enabled": true, "components": ["Health", "Name", "Poison"], "children": 1});
    assert_eq!(game.get("entities?match=Name,+!ChildOf").ok(), json!({"total": 1, "entities": [row]}));
    assert!(game.get("entities?match=Helth").refused(422).contains("did you mean `Health`"));
}

#[test]
fn the_tree_has_roots_and_children() {
    let mut game = Session::new();
    assert_eq!(each(&game.get("entities?roots=true").ok()["entities"], "id"), json!(["0v1"]));
    assert_eq!(each(&game.get("entities?parent=0v1").ok()["entities"], "id"), json!(["1v1"]));
    assert_eq!(each(&game.get("entities?roots=true&match=Name").ok()["entities"], "id"), json!(["0v1"]));
    assert_eq!(game.get("entities?parent=0v1&match=Health").ok()["total"], 0);
}

#[test]
fn pages_are_in_order_across_tables() {
    let mut game = Session::new();
    for index in 0..20 {
        _ = if index % 2 == 0 { game.world.spawn(Ghost) } else { game.world.spawn(()) };
    }
    let mut ids = |query: &str| each(&game.get(&format!("entities?{query}")).ok()["entities"], "id");
    assert_eq!(ids("offset=5&limit=3"), json!(["5v1", "6v1", "7v1"]));
    assert_eq!(ids("offset=20&limit=3"), json!(["20v1", "21v1"]));
    assert_eq!(ids("limit=0"), json!([]));
    assert_eq!(ids(&format!("offset={}", usize::MAX)), json!([]));
    assert_eq!(game.get("entities?limit=501").refused(400), "`limit` is at most 500");
}

#[test]
fn what_is_sent_does_not_grow_with_the_world() {
    let sizes = |count: u32| {
        let mut game = Session::new();
        game.world.spawn_batch((0..count).map(|_| (Health::default(), ChildOf(hero()))));
        game.world.insert(hero(), Cargo(vec![7; count as usize])).unwrap();
        let routes = ["status", "entities", "entities?parent=0v1", "entity?entity=0v1", "types", "resources"];
        routes.map(|route| game.get(route).ok().to_string().len())
    };
    for (small, large) in sizes(2_000).into_iter().zip(sizes(40_000)) {
        // The counts have one more digit.
        assert!(large <= small + 8, "{small} bytes have become {large}");
    }
}

#[test]
fn an_entity_has_fields_links_both_ways_and_families() {
    let mut game = Session::new();
    let found = game.get("entity?entity=0v1").ok();
    let health = named(&found["components"], "Health");
    assert_eq!(health["doc"], "Hit points.");
    assert_eq!(each(&health["fields"], "path"), json!(["Health", "Health[\"now\"]", "Health[\"most\"]"]));
    assert_eq!(health["fields"][2]["json"], u64::MAX.to_string());
    assert_eq!(found["families"], json!(["Living"]));
    let link = |entity, name| json!({"total": 1, "first": [{"component": "ChildOf", "field": "0", "entity": entity, "name": name}]});
    assert_eq!(found["linked_from"], link("1v1", "Sword"));
    assert_eq!(game.get("entity?entity=1v1").ok()["links"], link("0v1", "Hero"));
    assert_eq!(game.get("value?entity=0v1&path=Health.now").ok(), json!({"value": 100}));
}

#[test]
fn a_component_without_serde_shows_its_debug_text_and_the_reason() {
    let mut game = Session::new();
    game.world.insert(hero(), Socket(80)).unwrap();
    let found = game.get("entity?entity=0v1").ok();
    let socket = named(&found["components"], "Socket");
    assert_eq!(socket["debug"], "Socket(80)");
    assert!(socket["unreadable"].as_str().unwrap().contains("Serialize"));
}

#[test]
fn resources_and_states_are_listed_and_read() {
    let mut game = Session::new();
    let resources = &game.get("resources").ok()["resources"];
    assert_eq!(named(resources, "Score")["doc"], "Points so far.");
    assert_eq!([&named(resources, "Score")["state"], &named(resources, "Screen")["state"]], [false, true]);
    assert_eq!(game.get("resource?name=Screen").ok()["fields"][0]["json"], "\"Menu\"");
}

#[test]
fn the_schedule_has_order_access_and_each_frames_time() {
    let mut game = Session::new();
    game.step("frame", 4);
    let systems = &game.get("schedule").ok()["systems"];
    assert_eq!(each(systems, "name"), json!(["sicken", "heal", "count", "churn"]));
    assert_eq!(each(systems, "stage"), json!(["Update", "Update", "Last", "Last"]));
    assert_eq!([&systems[0]["reads"], &systems[0]["writes"]], [&json!(["Poison"]), &json!(["Health"])]);
    assert_eq!(systems[0]["doc"], "Poison hurts.");
    // `churn` is due in every other frame.
    let has_run: Vec<_> = systems[3]["nanos"].as_array().unwrap().iter().map(|nanos| nanos != 0).collect();
    assert_eq!(has_run, [false, true, false, true]);
}

#[test]
fn the_schedules_warnings_are_listed() {
    #[system(rate = 10)]
    fn slowly(_: &mut Health) {}
    #[system(rate = 20)]
    fn quickly(_: &mut Health) {}

    let mut game = Session::new();
    game.schedule = Schedule::builder().with::<(slowly, quickly)>().build(&mut game.world).unwrap();
    assert!(game.get("schedule").ok()["warnings"][0].as_str().unwrap().contains("`slowly` and `quickly`"));
}

#[test]
fn a_failure_reaches_both_the_game_and_the_page() {
    let mut game = Session::new();
    game.world.insert_resource(Score { points: -5 });
    assert_eq!(game.step("frame", 1)["failures"], 1);
    let failure = json!({"frame": 1, "system": "count", "message": game.failures[0].to_string()});
    assert_eq!(game.get("schedule").ok()["failures"], json!([failure]));
}

#[test]
fn types_have_counts_sizes_rules_and_links() {
    let components = &Session::new().get("types").ok()["components"];
    let (health, poison) = (named(components, "Health"), named(components, "Poison"));
    assert_eq!([&health["count"], &health["size"]], [1, 16]);
    assert_eq!([&poison["requires"], &poison["excludes"]], [&json!(["Health"]), &json!(["Ghost"])]);
    assert_eq!(named(components, "ChildOf")["links"], json!([{"field": "0", "on_dead": "despawn"}]));
}
