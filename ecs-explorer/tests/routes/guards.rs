use std::io::Read;

use serde_json::json;

use crate::support::*;

#[test]
fn nothing_is_served_without_the_token() {
    let mut game = Session::new();
    let token = game.token.clone();
    assert!(game.host.starts_with("127.0.0.1:") && token.len() == 32 && token != Session::new().token);
    for wrong in ["", &token[..31], &format!("{token}0"), &"0".repeat(32)] {
        for path in ["", "main.js", "api/status"] {
            let request = game.request("GET", path, "").replace(&token, wrong);
            assert!(game.send(request).refused(403).contains("token"));
        }
    }
}

#[test]
fn another_host_or_origin_is_refused() {
    let mut game = Session::new();
    let (host, request) = (game.host.clone(), game.request("POST", "api/spawn", "{}"));
    let from = |origin: &str| request.replace("Host:", &format!("Origin: {origin}\r\nHost:"));
    assert!(game.send(request.replace("127.0.0.1", "rebound.invalid")).refused(403).contains("`Host`"));
    assert!(game.send(request.replace("Host:", "Other:")).refused(403).contains("`Host`"));
    for origin in ["http://other.invalid", "null", "http://127.0.0.1:1"] {
        assert!(game.send(from(origin)).refused(403).contains("`Origin`"));
    }
    assert_eq!(game.world.len(), 2);
    game.send(from(&format!("http://{host}"))).ok();
    game.send(request.replace("127.0.0.1", "localhost")).ok();
}

#[test]
fn every_file_of_the_page_is_built_in_under_a_strict_policy() {
    let mut game = Session::new();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap().map(Result::unwrap) {
        let path = file.file_name().to_str().unwrap().replace("index.html", "");
        let reply = game.send(game.request("GET", &path, ""));
        assert_eq!(reply.body, std::fs::read_to_string(file.path()).unwrap(), "{path}");
        assert!(reply.head.contains("default-src 'none'; script-src 'self'"));
    }
    game.send(game.request("GET", "../Cargo.toml", "")).refused(404);
    let without_slash = game.send(game.request("GET", "", "").replace("/ HTTP", " HTTP"));
    assert!(without_slash.head.contains(&format!("location: /{}/", game.token)));
}

#[test]
fn malformed_requests_are_refused_with_a_reason() {
    let mut game = Session::new();
    assert_eq!(game.send(b"\xff\x00 nonsense\r\n\r\n").status, 400);
    for body in ["", "{", "[]", "{\"entity\": 3}", &"[".repeat(10_000)] {
        assert!(game.send(game.request("POST", "api/despawn", body)).refused(400).starts_with("cannot read"));
    }
    assert!(game.get("entity?entity=hero").refused(400).contains("`hero` is not an entity"));
    assert!(game.get("entities?limt=3").refused(400).contains("unknown field `limt`"));
    assert_eq!(game.get("despawn?entity=0v1").refused(405), "`despawn` takes POST");
    assert_eq!(game.get("nothing").refused(404), "there is no route `nothing`");
    game.send(game.request("DELETE", "api/status", "")).refused(405);
    assert_eq!(game.get("status").ok()["entities"], 2);
}

#[test]
fn a_body_or_a_head_past_its_limit_is_refused() {
    let mut game = Session::new();
    let padded = |len: usize| format!("{{}}{}", " ".repeat(len - 2));
    game.send(game.request("POST", "api/spawn", &padded(65_536))).ok();
    let empty = game.request("POST", "api/spawn", "");
    assert_eq!(game.send(empty.replace("Length: 0", "Length: 65537")).refused(413), "a body has at most 65536 bytes");
    let chunked = empty.replace("Content-Length: 0", "Transfer-Encoding: chunked");
    game.send(format!("{chunked}10001\r\n{}\r\n0\r\n\r\n", padded(65_537))).refused(413);
    assert_eq!(game.send(empty.replace("Host:", &format!("Long: {}\r\nHost:", "a".repeat(70_000)))).status, 431);
}

#[test]
fn stuck_clients_hold_up_neither_the_game_nor_others_and_are_dropped() {
    let mut game = Session::with(builder().paused(false).history(false));
    let mut half_a_head = game.connect("GET /");
    let half_a_body = game.connect(game.request("POST", "api/spawn", "{}").trim_end_matches('}'));
    let _never_read: Vec<_> = (0..20).map(|_| game.connect(game.request("GET", "api/types", ""))).collect();
    (0..100).for_each(|_| game.run());
    assert_eq!(game.frame(), 100);
    game.get("status").ok();
    Reply::read(half_a_body).refused(408);
    half_a_head.read_to_end(&mut Vec::new()).expect("the server has closed it");
}

#[test]
fn a_game_that_does_not_answer_is_reported_and_the_edit_is_dropped() {
    let mut game = Session::new();
    let waiting = game.connect(game.request("POST", "api/despawn", &json!({"entity": "0v1"}).to_string()));
    assert!(Reply::read(waiting).refused(503).contains("not answering"));
    assert_eq!(game.get("status").ok()["entities"], 2);
}

#[test]
fn a_port_that_is_taken_gives_way_to_a_free_one() {
    let first = Session::new();
    let mut second = Session::with(builder().port(first.host.split(':').nth(1).unwrap().parse().unwrap()));
    assert_ne!(second.host, first.host);
    second.get("status").ok();
}

#[test]
fn the_token_file_keeps_the_token_and_is_private() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("token");
    let token = || Session::with(builder().token_file(Some(path.clone()))).token;
    let first = token();
    assert_eq!(token(), first);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o644)).unwrap();
        assert_ne!(token(), first);
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    std::fs::write(&path, "somebody's notes").unwrap();
    assert_ne!(token(), token());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "somebody's notes");
}
