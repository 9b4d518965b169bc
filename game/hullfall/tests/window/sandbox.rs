use super::*;

const FLOOR: &str = r#"
ambient = [0, -10, 0]
solid = [{ shape = { type = "box", size = [4000, 1, 4000] }, position = [0, -0.5, 0] }]
spawn = [{ position = [0, 0, 0], facing = [0, 0, -1] }]
"#;

#[test]
fn keys_move_the_player_and_a_saved_scene_reloads() {
    let (folder, (_server, display)) = (tempfile::tempdir().unwrap(), x_server());
    let scene = folder.path().join("floor.toml");
    std::fs::write(&scene, FLOOR).unwrap();
    let (_game, frames) = start(
        hullfall(&display, folder.path())
            .arg("sandbox")
            .arg(&scene)
            .arg("--json"),
    );
    let xdotool = |words: &str| xdotool(&display, words);
    wait_for(&frames, |frame| {
        frame["state"] == "grounded" && frame["tick"].as_u64() > Some(10)
    });
    focus(&display);

    xdotool("keydown w");
    let ahead = wait_for(&frames, |frame| number(frame, "position", 2) < -3.0);
    assert!(number(&ahead, "position", 0).abs() < 0.1);
    xdotool("keyup w keydown d");
    wait_for(&frames, |frame| number(frame, "position", 0) > 3.0);
    xdotool("keyup d keydown space");
    wait_for(&frames, |frame| {
        frame["events"]
            .as_array()
            .unwrap()
            .iter()
            .any(|event| event["kind"] == "jumped")
    });
    xdotool("keyup space");
    let stood = wait_for(&frames, |frame| {
        frame["state"] == "grounded" && number(frame, "velocity", 0).abs() < 1e-3
    });

    std::fs::write(&scene, FLOOR.replace("size", "sise")).unwrap();
    let broken = wait_for(&frames, |frame| frame["problem"].is_string());
    assert!(
        broken["problem"]
            .as_str()
            .unwrap()
            .contains("floor.toml:3:"),
        "{broken}"
    );
    assert_eq!(
        (&broken["state"], number(&broken, "gravity", 1)),
        (&stood["state"], -10.0)
    );
    std::fs::write(&scene, FLOOR.replace("-10", "-3")).unwrap();
    let mended = wait_for(&frames, |frame| number(frame, "gravity", 1) == -3.0);
    assert!(mended["problem"].is_null());
    assert!((0..3).all(|axis| {
        (number(&mended, "position", axis) - number(&stood, "position", axis)).abs() < 0.01
    }));

    xdotool("key Tab");
    wait_for(&frames, |frame| frame["controller"] == "hover");
    xdotool("key z");
    wait_for(&frames, |frame| frame["power"] == "surface_run");
}

#[test]
fn a_screenshot_is_saved_and_a_bad_scene_is_named() {
    let (folder, (_server, display)) = (tempfile::tempdir().unwrap(), x_server());
    let (scene, picture) = (
        folder.path().join("floor.toml"),
        folder.path().join("floor.png"),
    );
    std::fs::write(&scene, FLOOR).unwrap();
    let shoot = || {
        hullfall(&display, folder.path())
            .arg("sandbox")
            .arg(&scene)
            .arg("--screenshot")
            .arg(&picture)
            .output()
            .unwrap()
    };
    assert!(shoot().status.success());
    let bytes = std::fs::read(&picture).unwrap();
    // A blank picture of this size packs into a few kilobytes.
    assert!(
        bytes.starts_with(b"\x89PNG") && bytes.len() > 100_000,
        "{} bytes",
        bytes.len()
    );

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
    let (mut host, hosts) = start(
        hullfall(&servers[0].1, folder.path())
            .arg("host")
            .arg(&scene)
            .args(["--listen", "127.0.0.1:0", "--json"]),
    );
    let invite = wait_for(&hosts, |frame| frame["invite"].is_string())["invite"].clone();
    focus(&servers[0].1);
    let (_guest, guests) = start(hullfall(&servers[1].1, folder.path()).args([
        "join",
        invite.as_str().unwrap(),
        "--name",
        "Moth",
        "--json",
    ]));
    wait_for(&guests, |frame| frame["teammates"][0].is_object());
    focus(&servers[1].1);

    xdotool(&servers[1].1, "keydown w");
    wait_for(&hosts, |frame| {
        frame["teammates"][0]["position"][2]
            .as_f64()
            .is_some_and(|z| z < -3.0)
    });
    xdotool(&servers[1].1, "keyup w key Return h i Return");
    wait_for(&hosts, |frame| {
        frame["chat"]
            .as_array()
            .unwrap()
            .contains(&serde_json::json!(["Moth", "hi"]))
    });
    host.0.kill().unwrap();
    wait_for(&guests, |frame| {
        frame["farewell"]
            .as_str()
            .is_some_and(|words| words.contains("The host has gone"))
    });
}

#[test]
fn a_slider_changes_gravity_at_once_and_save_and_bake_write_files() {
    let (folder, (_server, display)) = (tempfile::tempdir().unwrap(), x_server());
    let (scene, text) = (
        folder.path().join("home.toml"),
        "# Mine\n[[source]]\nstrength = 10 # m/s\nname = 'home'\nshape = { type = 'plane' }\n",
    );
    std::fs::write(&scene, text).unwrap();
    let (_game, frames) = start(
        hullfall(&display, folder.path())
            .arg("sandbox")
            .arg(&scene)
            .arg("--json"),
    );
    wait_for(&frames, |frame| frame["state"] == "grounded");
    // At this width, a pixel is two of the screen's units.
    xdotool(
        &display,
        "search --sync --onlyvisible --name Hullfall windowsize 550 360 windowmove 0 0 windowfocus --sync key i",
    );
    wait_for(&frames, |frame| frame["inspector"].is_object());
    let click = |x: u32, y: u32, is_so: &dyn Fn(&Value) -> bool| {
        xdotool(&display, &format!("mousemove {x} {y}"));
        wait_for(&frames, |frame| {
            frame["inspector"]["pointer"] == serde_json::json!([x * 2, y * 2])
        });
        xdotool(&display, "click 1");
        wait_for(&frames, is_so)
    };
    let has_said = |word: &'static str| {
        move |frame: &Value| {
            frame["inspector"]["said"]
                .as_str()
                .is_some_and(|said| said.starts_with(word))
        }
    };
    // The track of `strength` runs from -30 at 874 to 30 at 1024.
    click(502, 52, &|frame| {
        (number(frame, "gravity", 1) + 22.0).abs() < 0.01
    });
    assert_eq!(std::fs::read_to_string(&scene).unwrap(), text);
    click(400, 159, &has_said("Saved"));
    assert_eq!(
        std::fs::read_to_string(&scene).unwrap(),
        text.replace("10", "22")
    );
    click(400, 169, &has_said("Wrote"));
    let baked = anydown::formats::load(folder.path().join("home.fga"))
        .unwrap()
        .scene
        .field()
        .unwrap();
    assert!((baked.gravity([0.0, 3.0, 0.0], 0.0).y + 22.0).abs() < 1e-3);
}
