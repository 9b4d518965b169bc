//! A server and its clients as separate processes, over UDP on loopback.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(120);

/// Ends its process when it is dropped.
struct Process(Child, Receiver<String>);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Process {
    fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hullfall-server"));
        let mut child = command
            .args(arguments)
            .arg("--json")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let ((sender, lines), output) = (channel(), BufReader::new(child.stdout.take().unwrap()));
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self(child, lines)
    }

    #[track_caller]
    fn says(&self, is_so: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + PATIENCE;
        let lines =
            std::iter::from_fn(|| self.1.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok());
        lines.map(|line| serde_json::from_str(&line).unwrap()).find(is_so).expect("it never said so")
    }
}

fn seen<'a>(line: &'a Value, name: &str) -> Option<&'a Value> {
    line["players"].as_array()?.iter().find(|player| player["name"] == name)
}

fn sees_moving(watcher: &Process, name: &str) -> Value {
    let first = seen(&watcher.says(|line| seen(line, name).is_some()), name).unwrap().clone();
    watcher.says(|line| seen(line, name).is_some_and(|player| player["position"] != first["position"]));
    first["seat"].clone()
}

#[test]
fn a_client_that_is_killed_rejoins_in_its_seat_and_the_recording_replays() {
    let folder = tempfile::tempdir().unwrap();
    let recording = folder.path().join("game.rec");
    let recording = recording.to_str().unwrap();
    let mut server = Process::start(&["serve", "--listen", "127.0.0.1:0", "--record", recording]);
    let invite = server.says(|line| line["invite"].is_string())["invite"].clone();
    let join = |name: &str| Process::start(&["bot", invite.as_str().unwrap(), "--name", name]);
    let (stays, dies) = (join("Stays"), join("Dies"));
    let seat = sees_moving(&stays, "Dies");
    assert_ne!(sees_moving(&dies, "Stays"), seat);

    drop(dies);
    // The host takes a second's silence to mean that a name is free again.
    std::thread::sleep(Duration::from_millis(1500));
    let again = join("Dies");
    server.says(|line| line["log"] == "Dies is back");
    assert_eq!(sees_moving(&again, "Dies"), seat);
    sees_moving(&again, "Stays");
    stays.1.try_iter().for_each(drop);
    assert_eq!(sees_moving(&stays, "Dies"), seat);

    writeln!(server.0.stdin.as_mut().unwrap(), "quit").unwrap();
    stays.says(|line| line["farewell"] == "The host has closed the game.");
    assert!(server.0.wait().unwrap().success());
    let replay = Process::start(&["replay", recording]).says(|_| true);
    assert!(replay["hashes_matched"].as_u64() > Some(1) && replay["diverged_at"].is_null(), "{replay}");
}
