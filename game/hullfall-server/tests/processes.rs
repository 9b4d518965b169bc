//! A server and its clients as separate processes, over UDP on loopback.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;

const TIMEOUT: Duration = Duration::from_secs(120);
const PROGRAM: &str = env!("CARGO_BIN_EXE_hullfall-server");
const SERVE: [&str; 3] = ["serve", "--listen", "127.0.0.1:0"];

/// A running program, which is killed when this is dropped.
struct Process {
    child: Child,
    /// The lines that it has printed on stdout.
    lines: Receiver<String>,
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Process {
    fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(PROGRAM);
        let mut child = command
            .args(arguments)
            .arg("--json")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            for line in output.lines().map_while(Result::ok) {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        Self { child, lines }
    }

    /// Starts a server, and returns it with its invite.
    fn serve(arguments: &[&str]) -> (Self, String) {
        let server = Self::start(&[&SERVE, arguments].concat());
        let invite = server.wait_for_line(|line| line["invite"].is_string())["invite"]
            .as_str()
            .unwrap()
            .to_owned();
        (server, invite)
    }

    fn type_in(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Returns the next line that satisfies `condition`.
    #[track_caller]
    fn wait_for_line(&self, condition: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + TIMEOUT;
        let lines = std::iter::from_fn(|| {
            self.lines
                .recv_timeout(deadline.checked_duration_since(Instant::now())?)
                .ok()
        });
        lines
            .map(|line| serde_json::from_str(&line).unwrap())
            .find(condition)
            .expect("the line was never printed")
    }
}

fn find_player<'a>(line: &'a Value, name: &str) -> Option<&'a Value> {
    line["players"]
        .as_array()?
        .iter()
        .find(|player| player["name"] == name)
}

/// Waits until `watcher` has seen the player called `name` move, and returns their seat.
fn wait_for_movement(watcher: &Process, name: &str) -> Value {
    let first = find_player(
        &watcher.wait_for_line(|line| find_player(line, name).is_some()),
        name,
    )
    .unwrap()
    .clone();
    watcher.wait_for_line(|line| {
        find_player(line, name).is_some_and(|player| player["position"] != first["position"])
    });
    first["seat"].clone()
}

#[test]
fn a_client_that_is_killed_rejoins_in_its_seat_and_the_recording_replays() {
    let folder = tempfile::tempdir().unwrap();
    let recording = folder.path().join("game.rec");
    let recording = recording.to_str().unwrap();
    let (mut server, invite) = Process::serve(&["--record", recording, "--radius", "200"]);
    let profile = folder.path().to_str().unwrap();
    let join = |name: &str| Process::start(&["bot", &invite, "--name", name, "--profile", profile]);
    let stays = join("Stays");
    let dies = join("Dies");
    let seat = wait_for_movement(&stays, "Dies");
    assert_ne!(wait_for_movement(&dies, "Stays"), seat);

    drop(dies);
    let again = join("Dies");
    server.wait_for_line(|line| line["log"] == "Dies is back");
    assert_eq!(wait_for_movement(&again, "Dies"), seat);
    wait_for_movement(&again, "Stays");
    stays.lines.try_iter().for_each(drop);
    assert_eq!(wait_for_movement(&stays, "Dies"), seat);

    server.type_in(b"quit\n");
    stays.wait_for_line(|line| line["farewell"] == "The host has closed the game.");
    assert!(server.child.wait().unwrap().success());
    let replay = Process::start(&["replay", recording]).wait_for_line(|_| true);
    let seconds = replay["ticks"].as_u64().unwrap() / 60;
    assert_eq!(replay["hashes_matched"], seconds, "{replay}");
    assert_eq!(replay["is_cut_short"], false, "{replay}");
}

fn run(folder: &Path, arguments: &str) -> Output {
    Command::new(PROGRAM)
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()
        .unwrap()
}

#[track_caller]
fn assert_refused(output: &Output, words: &[&str]) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    for word in words {
        assert!(stderr.contains(word), "{output:?}");
    }
}

fn file_contains(file: &Path, text: &str) -> bool {
    String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains(text)
}

/// Writes `level/scene.toml`, whose floor is `mesh`, and a floor both in `level` and beside it.
fn write_scene(folder: &Path, mesh: &str) {
    std::fs::create_dir_all(folder.join("level")).unwrap();
    let floor = "v -90 0 -90\nv 0 0 90\nv 90 0 -90\nf 1 2 3";
    std::fs::write(folder.join("level/floor.obj"), floor).unwrap();
    std::fs::write(
        folder.join("private.obj"),
        format!("# not-for-guests\n{floor}"),
    )
    .unwrap();
    let scene = format!("[[source]]\nname = 'a'\nshape = {{ type = 'mesh', file = '{mesh}' }}");
    std::fs::write(folder.join("level/scene.toml"), scene).unwrap();
}

#[test]
fn a_file_outside_the_scenes_folder_stops_hosting_and_recording_until_root_takes_it_in() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_scene(folder, "../private.obj");
    let soak = "soak --bots 1 --minutes 0.02 --scene level/scene.toml";
    let serve = "serve --listen 127.0.0.1:0 --scene level/scene.toml";
    for command in [
        serve.to_owned(),
        format!("{serve} --record a.rec"),
        format!("{soak} --record a.rec"),
    ] {
        assert_refused(&run(folder, &command), &["../private.obj", "--root"]);
        assert_refused(
            &run(folder, &format!("{command} --root nowhere")),
            &["nowhere", "no such folder"],
        );
    }
    assert!(!folder.join("a.rec").exists());
    assert!(run(folder, soak).status.success());
    assert!(
        run(folder, &format!("{soak} --record a.rec --root ."))
            .status
            .success()
    );
    assert!(file_contains(&folder.join("a.rec"), "not-for-guests"));
    assert!(run(folder, "replay a.rec").status.success());
}

#[test]
fn an_absolute_path_works_for_a_guest_and_a_reload_that_reaches_outside_is_refused() {
    let folder = tempfile::Builder::new()
        .prefix("home-of-ada")
        .tempdir()
        .unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    write_scene(folder.path(), &path("level/floor.obj"));
    let (mut server, invite) = Process::serve(&[
        "--scene",
        &path("level/scene.toml"),
        "--record",
        &path("a.rec"),
    ]);
    write_scene(folder.path(), "../private.obj");
    server.type_in(b"reload\nsay done\n");
    server.wait_for_line(|line| line["log"] == "done");
    let guest = Process::start(&["bot", "Join", "me at", &format!("{invite},"), "now!"]);
    wait_for_movement(&guest, "Bot");
    server.type_in(b"quit\n");
    assert!(server.child.wait().unwrap().success());
    let recording = folder.path().join("a.rec");
    assert!(file_contains(&recording, "f 1 2 3"));
    assert!(!file_contains(&recording, "not-for-guests"));
    assert!(!file_contains(&recording, "home-of-ada"));
}

#[test]
fn a_reload_is_confirmed_only_when_it_succeeds() {
    let folder = tempfile::tempdir().unwrap();
    write_scene(folder.path(), "floor.obj");
    let scene = folder.path().join("level/scene.toml");
    let (mut server, _) = Process::serve(&["--scene", scene.to_str().unwrap()]);
    server.type_in(b"reload\nsay first\n");
    assert_eq!(
        server.wait_for_line(|_| true)["log"],
        "The scene has been reloaded."
    );
    assert_eq!(server.wait_for_line(|_| true)["log"], "first");

    std::fs::remove_file(&scene).unwrap();
    server.type_in(b"reload\nsay second\n");
    assert_eq!(server.wait_for_line(|_| true)["log"], "second");
}

#[test]
fn a_recording_replaces_neither_the_scene_nor_its_files_nor_an_earlier_recording() {
    let folder = tempfile::tempdir().unwrap();
    write_scene(folder.path(), "floor.obj");
    std::fs::write(folder.path().join("old.rec"), "HULLFALL").unwrap();
    for file in ["level/scene.toml", "level/floor.obj", "old.rec"] {
        let before = std::fs::read(folder.path().join(file)).unwrap();
        for command in ["serve --listen 127.0.0.1:0", "soak"] {
            let output = run(
                folder.path(),
                &format!("{command} --scene level/scene.toml --record {file}"),
            );
            assert_refused(&output, &[file, "never replaces"]);
        }
        assert_eq!(std::fs::read(folder.path().join(file)).unwrap(), before);
    }
}

#[cfg(unix)]
#[test]
fn on_a_signal_a_server_tells_its_guests_and_finishes_its_recording() {
    for signal in ["-TERM", "-INT"] {
        let folder = tempfile::tempdir().unwrap();
        let recording = folder.path().join("game.rec");
        let recording = recording.to_str().unwrap();
        let (mut server, invite) = Process::serve(&["--scene", "foundry", "--record", recording]);
        let guest = Process::start(&["bot", &invite]);
        wait_for_movement(&guest, "Bot");
        let kill = format!("kill {signal} {}", server.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        guest.wait_for_line(|line| line["farewell"] == "The host has closed the game.");
        assert!(server.child.wait().unwrap().success());
        let replay = Process::start(&["replay", recording]).wait_for_line(|_| true);
        assert_eq!(replay["is_cut_short"], false, "{replay}");
        assert!(replay["diverged_at"].is_null(), "{replay}");
    }
}

#[test]
fn a_bot_exits_with_0_when_the_host_closes_and_with_1_when_it_is_removed() {
    let (mut server, invite) = Process::serve(&["--scene", "foundry"]);
    let mut stays = Process::start(&["bot", &invite, "--name", "Stays"]);
    let mut removed = Process::start(&["bot", &invite, "--name", "Removed"]);
    wait_for_movement(&stays, "Removed");

    server.type_in(b"remove Removed\n");
    removed.wait_for_line(|line| line["farewell"] == "The host removed you from the game.");
    assert_eq!(removed.child.wait().unwrap().code(), Some(1));

    server.type_in(b"quit\n");
    stays.wait_for_line(|line| line["farewell"] == "The host has closed the game.");
    assert_eq!(stays.child.wait().unwrap().code(), Some(0));
}

#[test]
fn the_console_outlives_bytes_that_are_not_utf8_and_keeps_control_characters_out_of_the_log() {
    let (mut server, invite) = Process::serve(&["--scene", "foundry"]);
    let _guest = Process::start(&["bot", &invite, "--name", "\u{1b}[2J\u{9b}\"Ev\u{7f}il"]);
    server.wait_for_line(|line| line["log"] == "[2J\"Evil joined");
    server.type_in(b"\xff\xfe\x00\nsay caf\xe9 \x1b[31m\r\n");
    server.wait_for_line(|line| line["log"] == "caf\u{fffd} [31m");
    server.type_in(b"quit\n");
    assert!(server.child.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_is_reported_with_exit_code_2() {
    let folder = tempfile::tempdir().unwrap();
    let shell = |script: &str| {
        Command::new("sh")
            .args(["-c", script, PROGRAM])
            .current_dir(folder.path())
            .output()
            .unwrap()
    };
    let soak = "soak --bots 1 --minutes 0.02 --scene foundry";
    let serve = "serve --listen 127.0.0.1:0 --scene foundry";
    for command in [
        &format!("{soak} --record a.rec"),
        "replay a.rec",
        serve,
        "--help",
    ] {
        assert_refused(
            &shell(&format!("\"$0\" {command} > /dev/full")),
            &["stdout cannot be written"],
        );
    }
    assert_eq!(
        shell("\"$0\" replay missing.rec 2> /dev/full")
            .status
            .code(),
        Some(2)
    );
    // No file may grow past one block, and the scene alone is larger.
    for (number, command) in [soak, serve].into_iter().enumerate() {
        let until_it_fails = format!(
            "until [ -s {number}.rec ] && [ $(wc -c < {number}.rec) -gt 16 ]; do sleep 0.1; done"
        );
        let script = format!(
            "trap '' XFSZ; ulimit -f 1; ({until_it_fails}; echo quit) | \"$0\" {command} --record {number}.rec"
        );
        assert_refused(&shell(&script), &[".rec: the recording cannot be written"]);
    }
}

#[test]
fn a_difference_under_other_rules_is_put_down_to_them() {
    let folder = tempfile::tempdir().unwrap();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../hullfall-net/fixtures/format-1");
    let mut old = std::fs::read(fixtures.join("sandbox.rec")).unwrap();
    // Whatever today's rules are, other gravity makes another game.
    let gravity = old.windows(3).position(|three| three == b"-10").unwrap();
    old[gravity + 2] = b'9';
    std::fs::write(folder.path().join("old.rec"), old).unwrap();
    let output = run(folder.path(), "replay old.rec");
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert_eq!(output.status.code(), Some(1));
    assert!(
        stdout.starts_with("356 ticks") && stdout.contains("rules have changed"),
        "{stdout}"
    );
}

#[test]
fn a_recording_cut_before_its_first_hash_is_refused_and_one_cut_later_replays_with_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    // A scene's files fill the first 100 bytes. A heist has several whole ticks in them.
    for (name, world) in [
        ("scene.rec", "--scene foundry"),
        ("heist.rec", "--spheres 1 --radius 200"),
    ] {
        let soak = format!("soak --bots 1 --minutes 0.05 {world} --record {name}");
        assert!(run(folder, &soak).status.success());
        let whole = std::fs::read(folder.join(name)).unwrap();

        std::fs::write(folder.join("cut.rec"), &whole[..100]).unwrap();
        for command in ["replay cut.rec", "replay cut.rec --json"] {
            let output = run(folder, command);
            assert_refused(&output, &["cut.rec", "cut short before its first hash"]);
            assert!(output.stdout.is_empty(), "{output:?}");
        }

        std::fs::write(folder.join("cut.rec"), &whole[..whole.len() - 10]).unwrap();
        let output = run(folder, "replay cut.rec");
        assert!(output.status.success(), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("was not finished"));
    }
}

#[test]
fn no_value_of_a_flag_panics_or_runs_for_ever() {
    let folder = tempfile::tempdir().unwrap();
    write_scene(folder.path(), "floor.obj");
    let soak = "soak --scene level/scene.toml";
    let flags = [
        "bots", "minutes", "rtt", "jitter", "loss", "burst", "outage", "spheres", "radius", "seed",
    ];
    for flag in flags {
        for value in ["NaN", "inf", "-1", "1e300", "99999999999999999999"] {
            assert_refused(
                &run(folder.path(), &format!("{soak} --{flag}={value}")),
                &[flag],
            );
        }
    }
    for address in ["", "a/b", "den.example:99999", "\u{1b}[2J"] {
        let output = run(
            folder.path(),
            &format!("serve --listen 127.0.0.1:0 --address={address}"),
        );
        assert_refused(&output, &["--address"]);
    }
    let extremes = [
        format!("{soak} --minutes 0.01 --rtt 5000 --jitter 5000 --outage 10000 --bots 8"),
        format!(
            "{soak} --minutes 0.1 --rtt 1e-300 --jitter 5000 --loss 99 --burst 1000 --outage 1e-300"
        ),
        format!(
            "{soak} --minutes 0.1 --loss 99 --burst 1.0000001 --seed {}",
            u64::MAX
        ),
        format!(
            "soak --bots 1 --loss 99 --radius 200 --spheres 100 --seeds {0} --seed {0}",
            u64::MAX
        ),
    ];
    for command in extremes {
        let output = run(folder.path(), &command);
        assert!(
            matches!(output.status.code(), Some(0 | 1)),
            "{command}: {output:?}"
        );
    }
}
