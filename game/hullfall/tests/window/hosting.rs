//! What a host in the window sends, records and overwrites.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use hullfall_net::{DisconnectReason, Guest, NodeThread, SeatKey, recording};

use crate::harness::{Window, XServer, assert_fails_with, has_text, vector};

const FLOOR_MESH: &str = "v -90 0 -90\nv 0 0 90\nv 90 0 -90\nf 1 2 3";
/// A comment in the mesh outside the scene's folder, which must never leave this machine.
const PRIVATE_TEXT: &str = "not-for-guests";
/// The exit code of a program that SIGTERM has ended.
const TERMINATED: i32 = 143;

/// Writes a floor inside the scene's folder as `level/floor.obj`, and another outside it as `private.obj`.
fn write_meshes(folder: &Path) {
    fs::create_dir(folder.join("level")).unwrap();
    fs::write(folder.join("level/floor.obj"), FLOOR_MESH).unwrap();
    fs::write(
        folder.join("private.obj"),
        format!("# {PRIVATE_TEXT}\n{FLOOR_MESH}"),
    )
    .unwrap();
}

/// Writes `level/scene.toml`, with `mesh` as its one source of gravity.
fn write_scene(folder: &Path, mesh: &str, strength: u32) {
    let scene = format!(
        "[[source]]\nname = 'a'\nstrength = {strength}\nshape = {{ type = 'mesh', file = '{mesh}' }}"
    );
    fs::write(folder.join("level/scene.toml"), scene).unwrap();
}

fn wait_for_disconnect(guest: &NodeThread<Guest>) -> DisconnectReason {
    loop {
        if let Some(reason) = guest.with(|guest, _| guest.client.disconnect_reason().cloned()) {
            return reason;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_save_that_reaches_outside_the_folder_is_refused_and_sigterm_closes_the_game_in_good_order() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_meshes(folder);
    write_scene(folder, "floor.obj", 10);
    let mut host = Window::open(
        folder,
        "host level/scene.toml --listen 127.0.0.1:0 --record game.rec",
    );
    let invite = host.wait_for_invite().parse().unwrap();
    host.focus();
    let guest = NodeThread::join(&invite, "Drifter", SeatKey::random(), |_| {}).unwrap();
    host.wait_for(|frame| frame["teammates"][0].is_object());

    write_scene(folder, "../private.obj", 5);
    let refused = host.wait_for(|frame| frame["problem"].is_string());
    assert!(has_text(&refused["problem"], "private.obj"), "{refused}");
    assert!(has_text(&refused["problem"], "--root"), "{refused}");
    assert_eq!(vector(&refused["gravity"]).y.round(), -10.0);
    write_scene(folder, "floor.obj", 3);
    host.wait_for(|frame| {
        frame["problem"].is_null() && vector(&frame["gravity"]).y.round() == -3.0
    });

    let kill = format!("kill -TERM {}", host.process().id());
    let kill_status = Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert!(kill_status.success());
    assert_eq!(host.process().wait().unwrap().code(), Some(TERMINATED));
    assert_eq!(wait_for_disconnect(&guest), DisconnectReason::Closed);

    let path = folder.join("game.rec");
    let bytes = fs::read(&path).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains(PRIVATE_TEXT));
    let replay = recording::replay(&path).unwrap();
    assert!(!replay.is_cut_short, "{replay:?}");
    assert!(replay.diverged_at.is_none(), "{replay:?}");
}

#[test]
fn what_would_leak_or_be_lost_is_refused_before_the_window_opens() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let server = XServer::start();
    write_meshes(folder);
    write_scene(folder, "../private.obj", 10);
    // A symlink with a picture's name stands for any file that the scene uses, such as a texture.
    std::os::unix::fs::symlink("private.obj", folder.join("link.png")).unwrap();
    let cases = [
        ("host level/scene.toml --listen 127.0.0.1:0", "--root"),
        (
            "host foundry --listen 127.0.0.1:0 --record private.obj",
            "never replaces",
        ),
        (
            "host foundry --listen 127.0.0.1:0 --record a.png --screenshot ./a.png",
            "would replace",
        ),
        (
            "sandbox level/scene.toml --screenshot link.png",
            "would replace",
        ),
        (
            "sandbox foundry --record a.rec",
            "only a game that you host",
        ),
        ("sandbox foundry --screenshot a.png --after NaN", "--after"),
        ("sandbox foundry --send-bot 1e38,0,0", "--send-bot"),
        ("join see you at eight", "no invite"),
    ];
    for (arguments, message) in cases {
        assert_fails_with(&mut server.hullfall(folder, arguments), message);
    }
    for arguments in [
        "--help",
        "completions bash",
        "sandbox level/scene.toml --json",
    ] {
        let full_device = File::create("/dev/full").unwrap();
        assert_fails_with(
            server.hullfall(folder, arguments).stdout(full_device),
            "stdout cannot",
        );
    }
}
