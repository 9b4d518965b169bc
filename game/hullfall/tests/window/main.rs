//! Starts the real window on an X server of its own, and presses real keys.
#![cfg(target_os = "linux")]

mod heist;
mod hosting;
mod sandbox;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;

/// A software renderer can take this long to compile its shaders on a busy machine.
const PATIENCE: Duration = Duration::from_secs(240);

/// Ends its process when the test ends, however that is.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn start(command: &mut Command) -> (Running, Receiver<String>) {
    let advice = "`scripts/test` installs what the window tests need";
    let mut child = command
        .stdout(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("{command:?}: {error}; {advice}"));
    let ((sender, lines), output) = (channel(), BufReader::new(child.stdout.take().unwrap()));
    std::thread::spawn(move || {
        output
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    (Running(child), lines)
}

fn x_server() -> (Running, String) {
    let (server, lines) = start(Command::new("Xvfb").args([
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x720x24",
    ]));
    (
        server,
        format!(":{}", lines.recv_timeout(PATIENCE).unwrap()),
    )
}

/// Its profile is kept in `folder`.
fn hullfall(display: &str, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hullfall"));
    command
        .env("DISPLAY", display)
        .env("XDG_DATA_HOME", folder)
        .env_remove("WAYLAND_DISPLAY");
    command
}

#[track_caller]
fn wait_for(frames: &Receiver<String>, is_so: impl Fn(&Value) -> bool) -> Value {
    let (deadline, mut last) = (Instant::now() + PATIENCE, Value::Null);
    while let Ok(line) = frames.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        last = serde_json::from_str(&line).unwrap();
        if is_so(&last) || Instant::now() > deadline {
            break;
        }
    }
    assert!(!last.is_null() && is_so(&last), "the last frame was {last}");
    last
}

fn xdotool(display: &str, words: &str) {
    assert!(
        Command::new("xdotool")
            .env("DISPLAY", display)
            .args(words.split(' '))
            .status()
            .unwrap()
            .success()
    );
}

/// Also makes the window small, which a software renderer draws faster.
fn focus(display: &str) {
    xdotool(
        display,
        "search --sync --onlyvisible --name Hullfall windowsize 480 270 windowfocus --sync",
    );
}

fn number(frame: &Value, key: &str, axis: usize) -> f64 {
    frame[key][axis].as_f64().unwrap()
}
