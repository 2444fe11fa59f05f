use serde_json::json;

use crate::game::*;
use crate::support::*;

fn watching_health(pause: bool) -> Session {
    let mut game = Session::new();
    game.post("watch", json!({"entity": "0v1", "path": "Health.now", "pause": pause})).ok();
    game
}

#[test]
fn the_log_names_the_system_that_wrote_each_value() {
    let mut game = watching_health(false);
    game.step("frame", 2);
    let watch = &game.get("watches").ok()["watches"][0];
    assert_eq!(watch["samples"], json!([[1, 98.0], [2, 96.0]]));
    assert_eq!(watch["log"][0], json!({"frame": 2, "system": "heal", "old": "95", "new": "96"}));
    assert_eq!(each(&watch["log"], "system"), json!(["heal", "sicken", "heal", "sicken"]));
}

#[test]
fn changes_that_no_system_made_are_told_apart() {
    let mut game = watching_health(false);
    game.post("watch", json!({"path": "Screen"})).ok();
    game.world.get_mut::<Health>(hero()).unwrap().now = 5;
    game.post("despawn", json!({"entity": "0v1"})).ok();
    game.world.set_state(Screen::Play);
    game.step("frame", 1);
    let watches = &game.get("watches").ok()["watches"];
    assert_eq!(each(&watches[0]["log"], "system"), json!(["(explorer)", "(outside the schedule)"]));
    assert_eq!(each(&watches[0]["log"], "new"), json!([null, "5"]));
    assert_eq!(each(&watches[1]["log"], "system"), json!(["(update)"]));
}

#[test]
fn a_watch_pauses_right_after_the_system() {
    let mut game = watching_health(true);
    game.post("resume", json!({})).ok();
    (0..5).for_each(|_| game.run());
    let status = game.get("status").ok();
    assert!(status["paused"] == true && status["paused_by"] == 1 && status["within"]["after"] == "sicken");
    assert_eq!(game.world.get::<Health>(hero()).unwrap().now, 97);
}

#[test]
fn a_rewind_is_no_change_and_playing_again_replaces_the_log() {
    let mut game = watching_health(false);
    game.step("frame", 4);
    game.post("rewind", json!({"frame": 1})).ok();
    game.step("frame", 1);
    let watch = &game.get("watches").ok()["watches"][0];
    assert_eq!(each(&watch["log"], "frame"), json!([2, 2, 1, 1]));
    assert_eq!(watch["samples"], json!([[1, 98.0], [2, 96.0]]));
}

#[test]
fn watches_have_limits_and_can_be_removed() {
    let mut game = Session::new();
    game.world.insert(hero(), Cargo(vec![0; 5000])).unwrap();
    let mut watch = |path: &str| game.post("watch", json!({"entity": "0v1", "path": path}));
    assert!(watch("Health.nwo").refused(422).contains("did you mean `now`"));
    assert!(watch("Cargo").refused(422).contains("watch a part of it"));
    (0..16).for_each(|index| _ = watch(&format!("Cargo[{index}]")).ok());
    assert!(watch("Health").refused(422).contains("at most 16"));
    game.post("unwatch", json!({"id": 1})).ok();
    assert_eq!(game.post("unwatch", json!({"id": 1})).refused(422), "there is no watch 1");
}

#[test]
fn input_that_sets_off_a_pause_is_still_sent_once_a_frame() {
    let mut game = Session::new();
    game.post("watch", json!({"entity": "0v1", "path": "Health.most", "pause": true})).ok();
    game.world.get_mut::<Health>(hero()).unwrap().most = 1000;
    game.run();
    for _ in 0..6 {
        game.explorer.set_paused(false);
        game.world.get_mut::<Health>(hero()).unwrap().most += u64::from(game.explorer.will_begin_frame());
        game.run();
    }
    assert_eq!((game.frame(), game.world.get::<Health>(hero()).unwrap().most), (3, 1003));
}
