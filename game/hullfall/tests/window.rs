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
solid = [{ shape = { type = "box", size = [4000, 1, 4000] }, position = [0, -0.5, 0] }]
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

fn xdotool(display: &str, words: &str) {
    assert!(
        Command::new("xdotool").env("DISPLAY", display).args(words.split(' ')).status().unwrap().success()
    );
}

/// Also makes the window small, which a software renderer draws faster.
fn focus(display: &str) {
    xdotool(display, "search --sync --onlyvisible --name Hullfall windowsize 480 270 windowfocus --sync");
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
    let xdotool = |words: &str| xdotool(&display, words);
    wait_for(&frames, |frame| frame["state"] == "grounded" && frame["tick"].as_u64() > Some(10));
    focus(&display);

    xdotool("keydown w");
    let ahead = wait_for(&frames, |frame| number(frame, "position", 2) < -3.0);
    assert!(number(&ahead, "position", 0).abs() < 0.1);
    xdotool("keyup w keydown d");
    wait_for(&frames, |frame| number(frame, "position", 0) > 3.0);
    xdotool("keyup d keydown space");
    wait_for(&frames, |frame| {
        frame["events"].as_array().unwrap().iter().any(|event| event["kind"] == "jumped")
    });
    xdotool("keyup space");
    let stood =
        wait_for(&frames, |frame| frame["state"] == "grounded" && number(frame, "velocity", 0).abs() < 1e-3);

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

#[test]
fn two_windows_see_each_other_move_and_chat_until_the_host_closes() {
    let (folder, servers) = (tempfile::tempdir().unwrap(), [x_server(), x_server()]);
    let scene = folder.path().join("floor.toml");
    std::fs::write(&scene, FLOOR).unwrap();
    let (mut host, hosts) =
        start(hullfall(&servers[0].1).arg("host").arg(&scene).args(["--listen", "127.0.0.1:0", "--json"]));
    let invite = wait_for(&hosts, |frame| frame["invite"].is_string())["invite"].clone();
    focus(&servers[0].1);
    let (_guest, guests) =
        start(hullfall(&servers[1].1).args(["join", invite.as_str().unwrap(), "--name", "Moth", "--json"]));
    wait_for(&guests, |frame| frame["teammates"][0].is_object());
    focus(&servers[1].1);

    xdotool(&servers[1].1, "keydown w");
    wait_for(&hosts, |frame| frame["teammates"][0]["position"][2].as_f64().is_some_and(|z| z < -3.0));
    xdotool(&servers[1].1, "keyup w key Return h i Return");
    wait_for(&hosts, |frame| frame["chat"].as_array().unwrap().contains(&serde_json::json!(["Moth", "hi"])));
    host.0.kill().unwrap();
    wait_for(&guests, |frame| {
        frame["farewell"].as_str().is_some_and(|words| words.contains("The host has gone"))
    });
}
