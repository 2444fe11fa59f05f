use serde_json::json;

use crate::game::*;
use crate::support::*;

/// The checksum after so many frames with no explorer.
fn plain_checksum(frames: u64) -> u64 {
    let (mut world, mut schedule) = new_game();
    (0..frames).for_each(|_| schedule.run(&mut world, FRAME).unwrap());
    world.checksum().unwrap()
}

#[track_caller]
fn assert_on_course(game: &Session) {
    assert_eq!(game.world.checksum().unwrap(), plain_checksum(game.frame()), "at frame {}", game.frame());
}

#[test]
fn looking_changes_nothing() {
    let mut game = Session::with(builder().paused(false));
    for route in ["entities?match=Health", "entity?entity=0v1", "schedule", "types", "resources", "changes?frame=3"] {
        (0..5).for_each(|_| game.run());
        game.get(route).ok();
    }
    assert_on_course(&game);
}

#[test]
fn rewinding_stepping_watching_and_resuming_keep_the_checksum() {
    let mut game = Session::new();
    game.step("frame", 30);
    for frame in [12, 1, 30, 17] {
        assert_eq!(game.post("rewind", json!({"frame": frame})).ok()["frame"], frame);
        assert_eq!(game.frame(), frame);
        assert_on_course(&game);
    }
    // From the middle of a frame, whose commands are still to be applied.
    assert_eq!(game.step("system", 5)["within"], json!({"stage": "Last", "after": "churn"}));
    game.post("rewind", json!({"frame": 15})).ok();
    game.step("system", 2);
    game.post("resume", json!({})).ok();
    (0..20).for_each(|_| game.run());
    assert_on_course(&game);
    game.post("watch", json!({"path": "Score.points"})).ok();
    (0..20).for_each(|_| game.run());
    assert!(game.frame() >= 55 && game.failures.is_empty());
    assert_on_course(&game);
}

#[test]
fn a_pause_holds_the_game_until_it_is_resumed() {
    let mut game = Session::with(builder().paused(false));
    let frame = game.post("pause", json!({})).ok()["frame"].clone();
    (0..3).for_each(|_| game.run());
    assert!(frame == game.frame() && !game.explorer.will_begin_frame());
    game.post("resume", json!({})).ok();
    game.run();
    assert!(frame != game.frame() && game.explorer.will_begin_frame());
}

#[test]
fn the_games_own_pause_is_the_pages_too() {
    let mut game = Session::with(builder().paused(false));
    game.explorer.set_paused(true);
    let status = game.get("status").ok();
    assert!(status["paused"] == true && status["frame"] == 0);
    game.post("resume", json!({})).ok();
    assert!(!game.explorer.is_paused());
}

#[test]
fn a_step_runs_one_system() {
    let mut game = Session::new();
    for (after, health) in [("sicken", 97), ("heal", 98), ("(commands)", 98)] {
        assert_eq!(game.step("system", 1)["within"]["after"], after);
        assert_eq!(game.world.get::<Health>(hero()).unwrap().now, health);
    }
    let status = game.step("frame", 1);
    assert!(status["frame"] == 1 && status["within"].is_null() && status["paused"] == true);
}

#[test]
fn going_on_from_an_earlier_frame_drops_the_later_ones() {
    let mut game = Session::new();
    game.step("frame", 6);
    assert_eq!(game.post("rewind", json!({"frame": 2})).ok()["history"]["last"], 6);
    assert_eq!(game.step("system", 1)["history"]["last"], 2);
    assert_eq!(game.step("frame", 1)["history"]["last"], 3);
    assert_eq!(
        game.post("rewind", json!({"frame": 5})).refused(422),
        "frame 5 is not in the history, which has 1 to 3"
    );
}

#[test]
fn an_edit_of_the_present_survives_a_look_at_the_past() {
    let mut game = Session::new();
    game.step("frame", 3);
    game.post("despawn", json!({"entity": "0v1"})).ok();
    game.post("rewind", json!({"frame": 2})).ok();
    assert!(game.world.is_alive(hero()));
    game.post("rewind", json!({"frame": 3})).ok();
    assert!(!game.world.is_alive(hero()));
}

#[test]
fn the_failures_of_a_frame_that_a_rewind_ends_reach_the_game() {
    let mut game = Session::new();
    game.step("frame", 1);
    game.world.insert_resource(Score { points: -5 });
    game.step("system", 1);
    game.post("rewind", json!({"frame": 1})).ok();
    assert_eq!(game.failures.len(), 1);
}

#[test]
fn a_frames_changes_are_listed() {
    let mut game = Session::new();
    game.step("frame", 2);
    let hurt = json!({"entity": "0v1", "path": "Health.now", "old": "98", "new": "96"});
    assert_eq!(game.get("changes?frame=2&entity=0v1").ok(), json!({"frame": 2, "total": 1, "changes": [hurt]}));
    assert_eq!(each(&game.get("changes?frame=2").ok()["changes"], "path"), json!(["Health.now", "(entity)"]));
    assert!(game.get("changes?frame=1").refused(422).contains("oldest"));
}

#[test]
fn a_world_that_cannot_be_copied_names_the_type_and_all_else_works() {
    let mut game = Session::new();
    game.step("frame", 2);
    game.world.insert(hero(), Socket(80)).unwrap();
    game.post("watch", json!({"entity": "0v1", "path": "Health.now"})).ok();
    assert!(game.step("frame", 1)["history"]["error"].as_str().unwrap().contains("`Socket`"));
    assert!(game.post("rewind", json!({"frame": 1})).refused(422).contains("`Socket`"));
    assert_eq!(each(&game.get("watches").ok()["watches"][0]["log"], "system"), json!(["heal", "sicken"]));
    game.post("remove", json!({"entity": "0v1", "component": "Socket"})).ok();
    let history = &game.step("frame", 1)["history"];
    assert!(history["error"].is_null() && history["first"] == 4 && game.failures.is_empty());
}

#[test]
fn a_clone_that_panics_stops_only_the_history() {
    let mut game = Session::new();
    game.world.spawn(Brittle);
    assert_eq!(game.step("frame", 1)["history"]["error"], "the game's code panicked: it broke");
}

#[test]
fn history_is_switched_off_and_on() {
    let mut game = Session::new();
    game.step("frame", 2);
    assert_eq!(game.post("history", json!({"enabled": false})).ok()["history"]["bytes"], 0);
    game.step("frame", 1);
    assert_eq!(game.post("rewind", json!({"frame": 3})).refused(422), "history is off");
    game.post("history", json!({"enabled": true})).ok();
    assert_eq!(game.step("frame", 1)["history"]["first"], 4);
}

#[test]
fn another_schedule_does_not_move_the_frame_number() {
    let mut game = Session::new();
    game.step("frame", 2);
    let mut drawing = ecs_core::Schedule::builder().name("drawing").build(&mut game.world).unwrap();
    (0..9).for_each(|_| drawing.run(&mut game.world, FRAME).unwrap());
    assert_eq!(game.get("status").ok()["frame"], 2);
    assert_eq!(drawing.time(&game.world).unwrap().frame(), 9);
    assert!(drawing.time(&ecs_core::World::new()).is_none());
}

#[test]
fn the_oldest_frame_of_a_full_history_can_be_reached_from_within_a_frame() {
    let mut game = Session::with(builder().history_bytes(1 << 20).paused(false));
    game.world.insert(hero(), Cargo(vec![u32::MAX; 40_000])).unwrap();
    (0..20).for_each(|_| game.run());
    let oldest = game.step("system", 1)["history"]["first"].clone();
    assert!(oldest.as_u64().unwrap() > 1);
    assert_eq!(game.post("rewind", json!({"frame": oldest})).ok()["frame"], oldest);
}

#[test]
fn the_changes_of_a_huge_frame_are_refused() {
    let mut game = Session::new();
    game.world.spawn_batch((0..20).map(|_| Name("x".repeat(1 << 20))));
    game.step("frame", 2);
    assert!(game.get("changes?frame=2").refused(422).contains("at most 16 MiB"));
}
