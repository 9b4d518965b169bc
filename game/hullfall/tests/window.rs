//! Starts the real window on an X server of its own, and presses real keys.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;

/// A software renderer can take this long to compile its shaders on a busy machine.
const PATIENCE: Duration = Duration::from_secs(240);

const FLOOR: &str = r#"
ambient = [0, -10, 0]
solid = [{ shape = { type = "box", size = [400, 1, 400] }, position = [0, -0.5, 0] }]
spawn = [{ position = [0, 0, 0], facing = [0, 0, -1] }]
"#;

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
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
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
    (server, format!(":{}", lines.recv_timeout(PATIENCE).unwrap()))
}

fn hullfall(display: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hullfall"));
    command.env("DISPLAY", display).env_remove("WAYLAND_DISPLAY");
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

fn number(frame: &Value, key: &str, axis: usize) -> f64 {
    frame[key][axis].as_f64().unwrap()
}

#[test]
fn keys_move_the_player_and_a_saved_scene_reloads() {
    let (folder, (_server, display)) = (tempfile::tempdir().unwrap(), x_server());
    let scene = folder.path().join("floor.toml");
    std::fs::write(&scene, FLOOR).unwrap();
    let (_game, frames) = start(hullfall(&display).arg("sandbox").arg(&scene).arg("--json"));
    let xdotool = |words: &str| {
        assert!(
            Command::new("xdotool")
                .env("DISPLAY", &display)
                .args(words.split(' '))
                .status()
                .unwrap()
                .success()
        )
    };
    wait_for(&frames, |frame| frame["state"] == "grounded" && frame["tick"].as_u64() > Some(10));
    xdotool("search --sync --onlyvisible --name Hullfall windowsize 480 270 windowfocus --sync");

    xdotool("keydown w");
    let ahead = wait_for(&frames, |frame| number(frame, "position", 2) < -3.0);
    assert!(number(&ahead, "position", 0).abs() < 0.1);
    xdotool("keyup w keydown d");
    wait_for(&frames, |frame| number(frame, "position", 0) > 3.0);
    xdotool("keyup d keydown space");
    wait_for(&frames, |frame| number(frame, "position", 1) > 1.5);
    xdotool("keyup space");
    let stood =
        wait_for(&frames, |frame| frame["state"] == "grounded" && number(frame, "velocity", 0) == 0.0);

    std::fs::write(&scene, FLOOR.replace("size", "sise")).unwrap();
    let broken = wait_for(&frames, |frame| frame["problem"].is_string());
    assert!(broken["problem"].as_str().unwrap().contains("floor.toml:3:"), "{broken}");
    assert_eq!((&broken["state"], number(&broken, "gravity", 1)), (&stood["state"], -10.0));
    std::fs::write(&scene, FLOOR.replace("-10", "-3")).unwrap();
    let mended = wait_for(&frames, |frame| number(frame, "gravity", 1) == -3.0);
    assert!(mended["problem"].is_null());
    assert!(
        (0..3)
            .all(|axis| (number(&mended, "position", axis) - number(&stood, "position", axis)).abs() < 0.01)
    );

    xdotool("key Tab");
    wait_for(&frames, |frame| frame["controller"] == "hover");
    xdotool("key q");
    wait_for(&frames, |frame| frame["power"] == "surface_run");
}

#[test]
fn a_screenshot_is_saved_and_a_bad_scene_is_named() {
    let (folder, (_server, display)) = (tempfile::tempdir().unwrap(), x_server());
    let (scene, picture) = (folder.path().join("floor.toml"), folder.path().join("floor.png"));
    std::fs::write(&scene, FLOOR).unwrap();
    let shoot =
        || hullfall(&display).arg("sandbox").arg(&scene).arg("--screenshot").arg(&picture).output().unwrap();
    assert!(shoot().status.success());
    let bytes = std::fs::read(&picture).unwrap();
    // A blank picture of this size packs into a few kilobytes.
    assert!(bytes.starts_with(b"\x89PNG") && bytes.len() > 100_000, "{} bytes", bytes.len());

    std::fs::write(&scene, "[[source]]\nname = 3").unwrap();
    let failed = shoot();
    assert_eq!(failed.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&failed.stderr).contains("floor.toml:2:"));
}
