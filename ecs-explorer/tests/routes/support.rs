//! A game with an explorer, and a client that talks to it while the test's own thread runs the frames.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use ecs_core::prelude::*;
use ecs_explorer::{Explorer, ExplorerBuilder};
use serde_json::{Value, json};

use crate::game::new_game;

pub const FRAME: Duration = Duration::from_millis(20);

pub fn builder() -> ExplorerBuilder {
    Explorer::builder().port(0).token_file(None).paused(true)
}

/// Its `127.0.0.1:port` and its token.
pub fn host_and_token(explorer: &Explorer) -> (String, String) {
    let parts: Vec<_> = explorer.address().split('/').collect();
    (parts[2].to_owned(), parts[3].to_owned())
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        // A server that closes with input unread resets the connection, after its answer.
        _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").expect("there is no answer");
        Self { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub fn refused(self, status: u16) -> String {
        assert_eq!(self.status, status, "{}", self.body);
        serde_json::from_str::<Value>(&self.body).unwrap()["error"].as_str().unwrap().to_owned()
    }
}

pub struct Session {
    pub world: World,
    pub schedule: Schedule,
    pub explorer: Explorer,
    pub host: String,
    pub token: String,
    /// What `Explorer::run` has returned.
    pub failures: Vec<Error>,
}

impl Session {
    /// Paused before the first frame.
    pub fn new() -> Self {
        Self::with(builder())
    }

    pub fn with(builder: ExplorerBuilder) -> Self {
        let ((world, schedule), explorer) = (new_game(), builder.open().unwrap());
        let (host, token) = host_and_token(&explorer);
        Self { world, schedule, explorer, host, token, failures: Vec::new() }
    }

    pub fn run(&mut self) {
        self.failures.extend(self.explorer.run(&mut self.schedule, &mut self.world, FRAME).err());
    }

    pub fn frame(&self) -> u64 {
        self.world.resource::<Time>().unwrap().frame()
    }

    /// A connection on which this much has been sent.
    pub fn connect(&self, sent: impl AsRef<[u8]>) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        _ = stream.write_all(sent.as_ref());
        stream
    }

    /// Runs the game until the answer has come.
    pub fn send(&mut self, request: impl AsRef<[u8]>) -> Reply {
        let stream = self.connect(request);
        let client = thread::spawn(|| Reply::read(stream));
        while !client.is_finished() {
            self.run();
            thread::sleep(Duration::from_micros(200));
        }
        client.join().unwrap()
    }

    pub fn request(&self, method: &str, path: &str, body: &str) -> String {
        let Self { host, token, .. } = self;
        format!("{method} /{token}/{path} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
    }

    pub fn get(&mut self, route: &str) -> Reply {
        self.send(self.request("GET", &format!("api/{route}"), ""))
    }

    pub fn post(&mut self, route: &str, body: Value) -> Reply {
        self.send(self.request("POST", &format!("api/{route}"), &body.to_string()))
    }

    /// Gives the status after the last.
    pub fn step(&mut self, by: &str, times: usize) -> Value {
        (0..times).fold(Value::Null, |_, _| self.post("step", json!({ "by": by })).ok())
    }
}

/// One member of each object in a list.
pub fn each(list: &Value, member: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[member].clone()).collect()
}

/// The object in a list that has this `name`.
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item["name"] == name).unwrap()
}

pub fn hero() -> Entity {
    serde_json::from_value(json!("0v1")).unwrap()
}
