//! What a host in the window sends, records and writes over.

use super::*;

/// Writes `level/scene.toml`, whose floor is `mesh`, and a floor both in `level` and beside it.
fn write_scene(folder: &Path, mesh: &str, strength: u32) {
    std::fs::create_dir_all(folder.join("level")).unwrap();
    let floor = "v -90 0 -90\nv 0 0 90\nv 90 0 -90\nf 1 2 3";
    for (name, note) in [("level/floor.obj", ""), ("private.obj", "not-for-guests")] {
        if !folder.join(name).exists() {
            std::fs::write(folder.join(name), format!("# {note}\n{floor}")).unwrap();
        }
    }
    let scene = format!(
        "[[source]]\nname = 'a'\nstrength = {strength}\nshape = {{ type = 'mesh', file = '{mesh}' }}"
    );
    std::fs::write(folder.join("level/scene.toml"), scene).unwrap();
}

#[test]
fn a_save_that_reaches_outside_the_folder_is_refused_and_sigterm_closes_the_game_in_good_order() {
    let (folder, (_server, display)) = (tempfile::tempdir().unwrap(), x_server());
    let folder = folder.path();
    write_scene(folder, "floor.obj", 10);
    let arguments = "host level/scene.toml --listen 127.0.0.1:0 --record game.rec --json";
    let (mut host, frames) = start(
        hullfall(&display, folder)
            .current_dir(folder)
            .args(arguments.split(' ')),
    );
    let invite = wait_for(&frames, |frame| frame["invite"].is_string())["invite"].clone();
    focus(&display);
    let invite = invite.as_str().unwrap().parse().unwrap();
    let guest =
        hullfall_net::Running::join(&invite, "Drifter", hullfall_net::SeatKey::random(), |_| {})
            .unwrap();
    wait_for(&frames, |frame| frame["teammates"][0].is_object());

    write_scene(folder, "../private.obj", 5);
    let refused = wait_for(&frames, |frame| frame["problem"].is_string());
    assert!(
        ["private.obj", "--root"]
            .iter()
            .all(|word| refused["problem"].as_str().unwrap().contains(word))
    );
    assert_eq!(number(&refused, "gravity", 1).round(), -10.0);
    write_scene(folder, "floor.obj", 3);
    wait_for(&frames, |frame| {
        frame["problem"].is_null() && number(frame, "gravity", 1).round() == -3.0
    });

    let kill = format!("kill -TERM {}", host.0.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(host.0.wait().unwrap().code(), Some(143));
    let farewell = loop {
        match guest.with(|guest, _| guest.client.farewell().cloned()) {
            Some(farewell) => break farewell,
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    };
    assert_eq!(farewell, hullfall_net::Farewell::Closed);
    let recording = folder.join("game.rec");
    assert!(
        !String::from_utf8_lossy(&std::fs::read(&recording).unwrap()).contains("not-for-guests")
    );
    let replay = hullfall_net::recording::replay(&recording).unwrap();
    assert!(
        !replay.is_cut_short && replay.diverged_at.is_none(),
        "{replay:?}"
    );
}

#[test]
fn what_would_leak_or_be_lost_is_refused_before_the_window_opens() {
    let (folder, (_server, display)) = (tempfile::tempdir().unwrap(), x_server());
    let folder = folder.path();
    write_scene(folder, "../private.obj", 10);
    // A link with a picture's name stands for any file that the scene uses, such as a texture.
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
    for (arguments, words) in cases {
        let output = hullfall(&display, folder)
            .current_dir(folder)
            .args(arguments.split(' '))
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && said.contains(words),
            "{arguments}: {output:?}"
        );
    }
    for arguments in [
        "--help",
        "completions bash",
        "sandbox level/scene.toml --json",
    ] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let mut command = hullfall(&display, folder);
        let output = command
            .current_dir(folder)
            .args(arguments.split(' '))
            .stdout(full)
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && said.contains("stdout cannot"),
            "{arguments}: {output:?}"
        );
    }
}
