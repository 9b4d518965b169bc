//! The sandbox: movement, hot reloading, screenshots, playing together, and the inspector.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Window, XServer, assert_fails_with, has_text, vector};

const FLOOR: &str = r#"
ambient = [0, -10, 0]
solid = [{ shape = { type = "box", size = [4000, 1, 4000] }, position = [0, -0.5, 0] }]
spawn = [{ position = [0, 0, 0], facing = [0, 0, -1] }]
"#;

#[test]
fn keys_move_the_player_and_a_saved_scene_reloads() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("floor.toml");
    fs::write(&scene, FLOOR).unwrap();
    let window = Window::open_scene("sandbox", &scene);
    window.wait_for(|frame| frame["state"] == "grounded" && frame["tick"].as_u64() > Some(10));
    window.focus();

    let ahead = window.send_and_wait("keydown w", |frame| vector(&frame["position"]).z < -3.0);
    assert!(vector(&ahead["position"]).x.abs() < 0.1);
    window.send_and_wait("keyup w keydown d", |frame| {
        vector(&frame["position"]).x > 3.0
    });
    window.send_and_wait("keyup d keydown space", |frame| {
        let events = frame["events"].as_array().unwrap();
        events.iter().any(|event| event["kind"] == "jumped")
    });
    let at_rest = window.send_and_wait("keyup space", |frame| {
        frame["state"] == "grounded" && vector(&frame["velocity"]).x.abs() < 1e-3
    });

    fs::write(&scene, FLOOR.replace("size", "sise")).unwrap();
    let broken = window.wait_for(|frame| frame["problem"].is_string());
    assert!(has_text(&broken["problem"], "floor.toml:3:"), "{broken}");
    assert_eq!(broken["state"], at_rest["state"]);
    assert_eq!(vector(&broken["gravity"]).y, -10.0);

    fs::write(&scene, FLOOR.replace("-10", "-3")).unwrap();
    let reloaded = window.wait_for(|frame| vector(&frame["gravity"]).y == -3.0);
    assert!(reloaded["problem"].is_null());
    let drift = vector(&reloaded["position"]) - vector(&at_rest["position"]);
    assert!(drift.abs().max_element() < 0.01);

    window.send_and_wait("key Tab", |frame| frame["controller"] == "hover");
    window.send_and_wait("key z", |frame| frame["power"] == "surface_run");
}

#[test]
fn keys_mount_drive_and_dismount_a_car() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("car.toml");
    let car = "vehicle = [{ name = 'car', kind = 'car', position = [2, 1, 0], shape = { type = 'box', size = [1.8, 0.6, 3.6] } }]";
    fs::write(&scene, FLOOR.to_owned() + car).unwrap();
    let window = Window::open_scene("sandbox", &scene);
    window.wait_for(|frame| frame["state"] == "grounded" && frame["tick"].as_u64() > Some(10));
    window.focus();

    window.send_and_wait("key e", |frame| frame["state"] == "seated");
    window.send_and_wait("keydown w", |frame| vector(&frame["velocity"]).z < -20.0);
    window.send_and_wait("keyup w keydown c", |frame| {
        vector(&frame["velocity"]).length() < 0.1
    });
    window.send_and_wait("keyup c key e", |frame| frame["state"] == "grounded");
}

#[test]
fn a_screenshot_is_saved_and_a_bad_scene_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let server = XServer::start();
    let scene = folder.path().join("floor.toml");
    fs::write(&scene, FLOOR).unwrap();
    let mut command = server.hullfall(folder.path(), "sandbox");
    let picture = folder.path().join("floor.png");
    command.arg(&scene).arg("--screenshot").arg(&picture);
    assert!(command.output().unwrap().status.success());
    let bytes = fs::read(&picture).unwrap();
    assert!(bytes.starts_with(b"\x89PNG"));
    // A blank picture of this size compresses to a few kilobytes.
    assert!(bytes.len() > 100_000, "{} bytes", bytes.len());

    fs::write(&scene, "[[source]]\nname = 3").unwrap();
    assert_fails_with(&mut command, "floor.toml:2:");
}

#[test]
fn two_windows_see_each_other_move_and_chat_until_the_host_closes() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("floor.toml");
    fs::write(&scene, FLOOR).unwrap();
    let mut host = Window::open_scene("host --listen 127.0.0.1:0", &scene);
    let invite = host.wait_for_invite();
    host.focus();
    let guest = Window::open(folder.path(), &format!("join {invite} --name Moth"));
    guest.wait_for(|frame| frame["teammates"][0].is_object());
    guest.focus();

    guest.xdotool("keydown w");
    host.wait_for(|frame| {
        let teammate = &frame["teammates"][0];
        teammate.is_object() && vector(&teammate["position"]).z < -3.0
    });
    guest.xdotool("keyup w key Return h i Return");
    host.wait_for(|frame| {
        frame["chat"]
            .as_array()
            .unwrap()
            .contains(&json!(["Moth", "hi"]))
    });
    host.process().kill().unwrap();
    guest.wait_for(|frame| has_text(&frame["farewell"], "The host has gone"));
}

/// Clicks this pixel of a window in which a pixel is two canvas units, once the inspector sees the pointer there.
#[track_caller]
fn click(window: &Window, x: u32, y: u32) {
    let has_arrived = |frame: &Value| frame["inspector"]["pointer"] == json!([x * 2, y * 2]);
    window.send_and_wait(&format!("mousemove {x} {y}"), has_arrived);
    window.xdotool("click 1");
}

/// Waits until the inspector's status starts with `word`.
#[track_caller]
fn wait_for_status(window: &Window, word: &str) {
    window.wait_for(|frame| {
        frame["inspector"]["said"]
            .as_str()
            .is_some_and(|status| status.starts_with(word))
    });
}

#[test]
fn a_slider_changes_gravity_at_once_and_save_and_bake_write_files() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("home.toml");
    let text =
        "# Mine\n[[source]]\nstrength = 10 # m/s\nname = 'home'\nshape = { type = 'plane' }\n";
    fs::write(&scene, text).unwrap();
    let window = Window::open_scene("sandbox", &scene);
    window.wait_for(|frame| frame["state"] == "grounded");
    // At this size, a pixel is two canvas units.
    window.send_and_wait(
        "search --sync --onlyvisible --name Hullfall windowsize 550 360 windowmove 0 0 windowfocus --sync key i",
        |frame| frame["inspector"].is_object(),
    );

    // The slider for `strength` runs from −30 at 874 canvas units to 30 at 1024.
    click(&window, 502, 52);
    window.wait_for(|frame| (vector(&frame["gravity"]).y + 22.0).abs() < 0.01);
    assert_eq!(fs::read_to_string(&scene).unwrap(), text);

    click(&window, 400, 159);
    wait_for_status(&window, "Saved");
    assert_eq!(
        fs::read_to_string(&scene).unwrap(),
        text.replace("10", "22")
    );

    click(&window, 400, 169);
    wait_for_status(&window, "Wrote");
    let baked = anydown::formats::load(folder.path().join("home.fga")).unwrap();
    let field = baked.scene.field().unwrap();
    assert!((field.gravity([0.0, 3.0, 0.0], 0.0).y + 22.0).abs() < 1e-3);
}
