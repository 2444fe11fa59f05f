//! Runs the `duel` example in processes of its own, on loopback.

use std::fs::{self, File};
use std::net::{Ipv4Addr, UdpSocket};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// For any one process. It is far more than a loaded machine needs.
const LIMIT: Duration = Duration::from_secs(240);

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    let output =
        cargo.args(["build", "--example", "duel", "--message-format", "json-render-diagnostics"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let messages = String::from_utf8(output.stdout).unwrap();
    let mut messages = messages.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    messages.find_map(|message| message["executable"].as_str().map(PathBuf::from)).unwrap()
});

/// A process in a directory of its own, which is killed if the test ends first.
struct Duel {
    child: Child,
    directory: TempDir,
    start: Instant,
}

impl Duel {
    fn start<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Self {
        let directory = TempDir::new().unwrap();
        let log = File::create(directory.path().join("log")).unwrap();
        let mut command = Command::new(&*PROGRAM);
        command.current_dir(&directory).args(arguments).stdin(Stdio::null());
        let child = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        Self { child, directory, start: Instant::now() }
    }

    fn new(arguments: &str) -> Self {
        Self::start(arguments.split_whitespace())
    }

    fn peer([own, other]: [u16; 2], arguments: &str) -> Self {
        let timeout = if arguments.contains("--timeout") { "" } else { "--timeout 60" };
        Self::new(&format!("--headless --local-port {own} --peer 127.0.0.1:{other} {timeout} {arguments}"))
    }

    fn printed(&self) -> String {
        fs::read_to_string(self.directory.path().join("log")).unwrap()
    }

    fn has_ended(&mut self) -> bool {
        assert!(self.start.elapsed() < LIMIT, "{}", self.printed());
        sleep(Duration::from_millis(5));
        self.child.try_wait().unwrap().is_some()
    }

    fn wait_for(&mut self, text: &str) {
        while !self.has_ended() && !self.printed().contains(text) {}
        assert!(self.printed().contains(text), "{}", self.printed());
    }

    fn end(&mut self, succeeds: bool) -> String {
        while !self.has_ended() {}
        let text = self.printed();
        assert!(self.child.wait().unwrap().success() == succeeds && !text.contains("panicked"), "{text}");
        text
    }

    fn fails_with(&mut self, complaint: &str) {
        let text = self.end(false);
        assert!(text.contains(complaint), "{text}");
    }
}

impl Drop for Duel {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Two that are free. They are below those that the system gives out, so nothing takes one before its process starts.
fn ports() -> [u16; 2] {
    static TRIED: AtomicU16 = AtomicU16::new(0);
    let first = 20_000 + (std::process::id() % 200) as u16 * 50;
    let candidates = std::iter::repeat_with(|| first + TRIED.fetch_add(1, Ordering::Relaxed));
    let mut free = candidates.filter(|&port| UdpSocket::bind((Ipv4Addr::LOCALHOST, port)).is_ok());
    [free.next().unwrap(), free.next().unwrap()]
}

/// The wrecks, the score and the checksum.
fn outcome(text: &str) -> Vec<&str> {
    assert!(text.contains("; checksum "), "{text}");
    text.lines().filter(|line| line.starts_with("Frame ") || line.starts_with("After ")).collect()
}

fn number_before(word: &str, text: &str) -> usize {
    text.split_once(word).unwrap().0.split_whitespace().next_back().unwrap().parse().unwrap()
}

#[test]
fn two_processes_agree_after_3600_frames_on_a_bad_network() {
    // With these stars, an unoptimised loop is long enough to be split between threads.
    let (common, [left, right]) = ("--frames 3600 --stars 400 --loss 10 --delay 4", ports());
    let mut first = Duel::peer([left, right], &format!("{common} --threads 1 --baseline"));
    let mut second = Duel::peer([right, left], &format!("{common} --threads 2"));
    let (first, second) = (first.end(true), second.end(true));

    assert_eq!(outcome(&first), outcome(&second));
    assert!(first.contains("threads: 1; CPU path: baseline") && second.contains("threads: 2;"), "{first}{second}");
    for text in [&first, &second] {
        let [sent, dropped, reordered, rollbacks] =
            [" packets", " dropped", " reordered", " rollbacks"].map(|word| number_before(word, text));
        assert!((sent / 14..sent / 7).contains(&dropped) && reordered > 50 && rollbacks > 20, "{text}");
    }

    // Each wreck is announced once, so there are as many as points.
    let points = number_before("; checksum", &first) + number_before(" to ", first.split_once("score").unwrap().1);
    assert!(points > 2 && first.matches("is wrecked").count() == points, "{first}");
}

#[test]
fn both_peers_in_one_process_play_the_match_that_the_sync_test_does() {
    let (mut both, mut sync_test) = (Duel::new("--frames 500 --timeout 60"), Duel::new("--frames 500 --sync-test"));
    let (both, sync_test) = (both.end(true), sync_test.end(true));
    assert_eq!(outcome(&both), outcome(&sync_test));
    assert!(both.matches(" rollbacks of up to ").count() == 2 && both.contains("is wrecked"), "{both}");
    assert!(number_before(" frames, and found no difference", &sync_test) > 3_000);
}

#[test]
fn a_planted_fault_gives_the_frame_the_type_and_saves_that_differ_in_one_field() {
    // With so many checksums lost, the two often do not hear of it at the same frame.
    let [left, right] = ports();
    let mut peers = [Duel::peer([left, right], "--loss 30"), Duel::peer([right, left], "--loss 30 --fault 95")];
    let frames = peers.each_mut().map(|peer| {
        peer.fails_with(", in `Star`\n");
        number_before(", in `Star`", &peer.printed())
    });
    assert!(frames[0] == frames[1] && frames[0] > 95, "{frames:?}");

    let saves = [0, 1]
        .map(|player| peers[player].directory.path().join(format!("duel-frame-{}-player-{player}.ron", frames[0])));
    let differences = Duel::start(["--diff", saves[0].to_str().unwrap(), saves[1].to_str().unwrap()]).end(true);
    assert!(differences.starts_with("entity 0v1, `Star.size`: ") && differences.lines().count() == 1, "{differences}");
}

#[test]
fn a_fault_in_the_last_frame_is_found() {
    let mut both = Duel::new("--frames 25 --fault 24 --loss 0 --timeout 60");
    both.fails_with("error: the peers differ at the start of frame 25, in `Star`");
    both.fails_with("entity 0v1, `Star.size`: ");
    Duel::new("--frames 25 --fault 24 --sync-test")
        .fails_with("frame 25 when it was played again: entity 0v1, `Star.size`");
}

#[test]
fn a_late_start_and_stray_packets_are_survived() {
    let [left, right] = ports();
    let mut early = Duel::peer([left, right], "--frames 200");
    early.wait_for("Listening");
    let stranger = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    // Garbage, a request for a handshake, and a note that the sender has quit.
    let strays: [&[u8]; 4] = [b"", &[0xff; 2_000], b"\x01\0\0\0\0\0\x07\0\0\0", b"\0\0game\x02\0\0\0"];
    let send_strays = || strays.iter().for_each(|stray| _ = stranger.send_to(stray, (Ipv4Addr::LOCALHOST, left)));
    send_strays();
    sleep(Duration::from_millis(500));

    let mut late = Duel::peer([right, left], "--frames 200");
    while !early.has_ended() {
        send_strays();
    }
    assert_eq!(outcome(&early.end(true)), outcome(&late.end(true)));
}

#[test]
fn a_peer_that_vanishes_is_named() {
    let [left, right] = ports();
    let mut survivor = Duel::peer([left, right], "--frames 1000000 --timeout 2");
    let victim = Duel::peer([right, left], "--frames 1000000");
    survivor.wait_for("has begun");
    drop(victim);
    survivor.fails_with(&format!("error: the peer at 127.0.0.1:{right} has not answered for 2 s, after "));
}

#[test]
fn a_match_that_cannot_start_says_why() {
    let [left, right] = ports();
    let taken = UdpSocket::bind((Ipv4Addr::LOCALHOST, right)).unwrap();
    Duel::peer([right, left], "").fails_with(&format!("error: cannot listen on UDP 127.0.0.1:{right}: "));
    Duel::peer([left, right], "--wait 1").fails_with(&format!("nobody has answered from 127.0.0.1:{right} in 1 s"));
    Duel::peer([left, left], "").fails_with("is this program's own address");
    Duel::new(&format!("--local-port {left} --peer 127.0.0.1:{right}")).fails_with("add `--headless`");
    drop(taken);

    let [left, right] = ports();
    let (mut short, mut long) = (Duel::peer([left, right], "--frames 60"), Duel::peer([right, left], "--frames 90"));
    short.fails_with("the peer has `--frames 90 --stars 40`");
    long.fails_with("the peer has `--frames 60 --stars 40`");
}

#[test]
fn bad_flags_are_named() {
    for (arguments, complaint) in [
        ("--local-port 7000", "--peer <HOST:PORT>"),
        ("--peer 127.0.0.1:7000", "--local-port <PORT>"),
        ("--peer 127.0.0.1", "write it as in 127.0.0.1:7001"),
        ("--peer 127.0.0.1:0", "nobody can be reached there"),
        ("--local-port 70000", "'--local-port <PORT>'"),
        ("--frames 0", "'--frames <N>'"),
        ("--threads 0", "'--threads <N>'"),
        ("--loss 100", "'--loss <PERCENT>'"),
        ("--sync-test --loss 5", "cannot be used with"),
        ("--frames 60 --fault 60", "past the last frame, which is 59"),
        ("--diff one.ron", "2 values required"),
        ("--diff one.ron two.ron", "one.ron"),
    ] {
        Duel::new(arguments).fails_with(complaint);
    }
}
