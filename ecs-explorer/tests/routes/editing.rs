use std::collections::BTreeMap;

use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::game::*;
use crate::support::*;

#[test]
fn a_field_is_written_exactly() {
    let mut game = Session::new();
    game.post("set", json!({"entity": "0v1", "path": "Health.most", "value": u64::MAX - 1})).ok();
    assert_eq!(game.world.get(hero()), Some(&Health { now: 100, most: u64::MAX - 1 }));
}

#[test]
fn every_row_of_a_form_can_be_written_back_by_its_path() {
    #[derive(Clone, Serialize, Deserialize)]
    enum Order {
        Go { to: (f32, f32) },
    }
    #[derive(Clone, Serialize, Deserialize)]
    struct Wrapped(BTreeMap<String, Option<u128>>);
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Odd {
        order: Order,
        wrapped: Wrapped,
        cells: BTreeMap<(u8, u8), f64>,
        numbered: BTreeMap<i32, char>,
    }

    let mut game = Session::new();
    let odd = Odd {
        order: Order::Go { to: (0.1, f32::INFINITY) },
        wrapped: Wrapped([("a.\"b\"]".into(), Some(u128::MAX)), ("é".into(), None)].into()),
        cells: [((1, 2), 0.5)].into(),
        numbered: [(-3, 'x')].into(),
    };
    game.world.insert(hero(), odd).unwrap();
    let (before, found) = (game.world.checksum().unwrap(), game.get("entity?entity=0v1").ok());
    let rows = named(&found["components"], "Odd")["fields"].as_array().unwrap();
    assert!(rows.len() >= 13, "{rows:?}");
    for row in rows {
        let value: Value = serde_json::from_str(row["json"].as_str().unwrap()).unwrap();
        game.post("set", json!({"entity": "0v1", "path": row["path"], "value": value})).ok();
        assert_eq!(game.world.checksum().unwrap(), before, "{row}");
    }
}

#[test]
fn a_refusal_is_in_the_librarys_words_and_changes_nothing() {
    let mut game = Session::new();
    let before = game.world.checksum().unwrap();
    let words = game.world.set_by_name(hero(), "Health.now", "many").unwrap_err().to_string();
    assert_eq!(game.post("set", json!({"entity": "0v1", "path": "Health.now", "value": "many"})).refused(422), words);
    let words = game.world.remove_by_name(hero(), "Health").unwrap_err().to_string();
    assert_eq!(game.post("remove", json!({"entity": "0v1", "component": "Health"})).refused(422), words);
    assert!(game.post("insert", json!({"entity": "0v1", "component": "Ghost"})).refused(422).contains("Poison"));
    assert!(game.post("despawn", json!({"entity": "9v9"})).refused(422).contains("9v9"));
    assert_eq!(game.world.checksum().unwrap(), before);
    assert!(game.failures.is_empty());
}

#[test]
fn components_are_added_disabled_and_removed() {
    let mut game = Session::new();
    game.post("insert", json!({"entity": "1v1", "component": "Health", "value": {"most": 4}})).ok();
    assert_eq!(game.get("value?entity=1v1&path=Health").ok()["value"], json!({"now": 0, "most": 4}));
    game.post("enable", json!({"entity": "0v1", "component": "Poison", "enabled": false})).ok();
    assert!(game.world.has::<Poison>(hero()) && !game.world.is_enabled::<Poison>(hero()));
    game.post("remove", json!({"entity": "0v1", "component": "Poison"})).ok();
    assert!(!game.world.has::<Poison>(hero()));
}

#[test]
fn a_disabled_entity_stays_in_the_whole_list() {
    let mut game = Session::new();
    game.post("enable", json!({"entity": "0v1", "enabled": false})).ok();
    assert_eq!(each(&game.get("entities").ok()["entities"], "enabled"), json!([false, true]));
    game.post("enable", json!({"entity": "0v1", "enabled": true})).ok();
    assert!(game.world.is_entity_enabled(hero()));
}

#[test]
fn a_template_is_spawned_and_an_entity_despawned() {
    let mut game = Session::new();
    let text = r#"{"base": {"abstract": true}, "rat": {"components": {"Name": "Rat"}}}"#;
    game.world.insert_resource(Templates::parse(text, Format::Json).unwrap());
    assert_eq!(game.get("types").ok()["templates"], json!(["rat"]));
    assert_eq!(game.post("spawn", json!({"template": "rat"})).ok(), json!({"entity": "2v1"}));
    game.post("spawn", json!({})).ok();
    game.post("despawn", json!({"entity": "0v1"})).ok();
    assert_eq!(each(&game.get("entities").ok()["entities"], "name"), json!(["Rat", null]));
}

#[test]
fn a_resource_is_written_at_once_and_a_state_at_the_next_frame() {
    let mut game = Session::new();
    game.post("set", json!({"path": "Score.points", "value": 8})).ok();
    game.post("set", json!({"path": "Screen", "value": "Play"})).ok();
    assert_eq!((game.world.resource::<Score>().unwrap().points, game.world.resource()), (8, Some(&Screen::Menu)));
    game.step("frame", 1);
    assert_eq!(game.world.resource(), Some(&Screen::Play));
}

#[test]
fn a_system_is_held_off() {
    let mut game = Session::new();
    let path = game.get("schedule").ok()["systems"][0]["path"].clone();
    game.post("system", json!({"system": path, "enabled": false})).ok();
    game.step("frame", 1);
    assert_eq!(game.world.get::<Health>(hero()).unwrap().now, 101);
    assert_eq!(game.get("schedule").ok()["systems"][0]["enabled"], false);
}

#[test]
fn a_panic_in_the_games_code_under_a_request_does_not_end_the_game() {
    #[derive(Component, Clone)]
    struct Touchy;
    impl std::fmt::Debug for Touchy {
        fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            panic!("do not look")
        }
    }

    let mut game = Session::new();
    game.world.insert(hero(), Touchy).unwrap();
    assert_eq!(game.get("entity?entity=0v1").refused(500), "the game's code panicked: do not look");
    assert_eq!(game.step("frame", 1)["frame"], 1);
}
