//! No command loses a user's file, even if its write fails or is interrupted.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::*;

const PROFILE: &str = "plot ball.toml --profile home -o";
const ISLANDS: &str = "generate islands --count 2 --radius 80 -o world";

/// Returns the name and content of every file in `folder`, hidden ones too.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in folder.read_dir().unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        files.insert(name, fs::read(entry.path()).unwrap_or_default());
    }
    files
}

/// Prepares `anydown` to be started by a shell, after the shell has run `setup`.
fn in_shell(folder: &TempDir, setup: &str, arguments: &str) -> Command {
    let mut shell = Command::new("sh");
    shell
        .arg("-c")
        .arg(format!("{setup}; exec \"$0\" {arguments}"))
        .arg(env!("CARGO_BIN_EXE_anydown"));
    shell.current_dir(folder);
    shell
}

fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id().try_into().unwrap()), signal).unwrap();
}

#[test]
fn no_command_writes_over_an_input_under_any_name() {
    let folder = folder_with(&[("pairs.csv", "0,10,0,10,0,0")]);
    let path = |name: &str| folder.path().join(name);
    assert_success(&run_in(
        &folder,
        "bake ball.toml --resolution 2 -o field.fga",
    ));
    fs::write(
        path("level.toml"),
        "[[source]]\nname = 'a'\nshape = { type = 'grid', file = 'field.fga' }",
    )
    .unwrap();
    fs::create_dir(path("world")).unwrap();
    fs::write(path("world/scene.toml"), "density = 5").unwrap();
    symlink("ball.toml", path("soft.svg")).unwrap();
    fs::hard_link(path("ball.toml"), path("hard.svg")).unwrap();
    let before = contents(folder.path());
    for arguments in [
        "bake field.fga -o field.fga",
        "bake level.toml -o ./world/../field.fga --force",
        "plot ball.toml -o soft.svg",
        "plot ball.toml -o hard.svg",
        "route ball.toml --pairs pairs.csv --cache ball.toml",
        "route ball.toml --pairs pairs.csv --cache pairs.csv",
        "generate islands -o world --force --rules world/scene.toml",
    ] {
        assert_refused(
            &run_in(&folder, arguments),
            &["reads this file", "would be lost"],
        );
    }
    for cache in ["level.toml", "world", "/dev/zero"] {
        let arguments = format!("route ball.toml --pairs pairs.csv --cache {cache}");
        assert_refused(&run_in(&folder, &arguments), &["not navigation data"]);
    }
    assert!(contents(folder.path()) == before);
    assert_eq!(
        fs::read_to_string(path("world/scene.toml")).unwrap(),
        "density = 5"
    );
}

#[test]
fn a_replaced_file_keeps_its_mode_and_its_links_and_a_read_only_one_is_refused() {
    let folder = folder_with(&[("old.svg", "old"), ("locked.svg", "locked")]);
    let path = |name: &str| folder.path().join(name);
    let is_picture = |name: &str| fs::read_to_string(path(name)).unwrap().starts_with("<svg");
    fs::set_permissions(path("old.svg"), Permissions::from_mode(0o640)).unwrap();
    fs::set_permissions(path("locked.svg"), Permissions::from_mode(0o444)).unwrap();
    fs::create_dir(path("links")).unwrap();
    symlink("../old.svg", path("links/old.svg")).unwrap();
    symlink("../new.svg", path("links/dangling.svg")).unwrap();
    symlink("loop.svg", path("loop.svg")).unwrap();

    for link in ["links/old.svg", "links/dangling.svg"] {
        assert_success(
            &in_shell(&folder, "umask 022", &format!("{PROFILE} {link}"))
                .output()
                .unwrap(),
        );
        assert!(path(link).is_symlink());
    }
    assert!(is_picture("old.svg") && is_picture("new.svg"));
    let mode = |name: &str| path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("old.svg"), mode("new.svg")], [0o640, 0o644]);

    assert_refused(
        &run_in(&folder, &format!("{PROFILE} locked.svg")),
        &["read-only"],
    );
    assert_refused(
        &run_in(&folder, &format!("{PROFILE} loop.svg")),
        &["loop.svg", "cannot be written"],
    );
    assert!(!is_picture("locked.svg") && path("loop.svg").is_symlink());

    let longest = format!("{}.svg", "a".repeat(251));
    assert_success(&run_in(&folder, &format!("{PROFILE} {longest}")));
}

#[test]
fn a_pipe_is_written_to_and_stays_a_pipe() {
    let folder = folder_with(&[]);
    let pipe = folder.path().join("pipe.svg");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let mut child = command(&folder, &format!("{PROFILE} pipe.svg"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    assert!(fs::read_to_string(&pipe).unwrap().ends_with("</svg>\n"));
    assert!(child.wait().unwrap().success());
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
}

#[test]
fn a_write_past_the_file_size_limit_fails_and_leaves_everything_as_it_was() {
    let folder = folder_with(&[("a.svg", "old"), ("a.fga", "old")]);
    assert_success(&run_in(&folder, ISLANDS));
    let snapshot = || {
        [
            contents(folder.path()),
            contents(&folder.path().join("world")),
        ]
    };
    let before = snapshot();
    for arguments in [
        &format!("{PROFILE} a.svg"),
        "bake ball.toml --resolution 8 -o a.fga",
        "route ball.toml --from 0,10,0 --to 10,0,0 --cache a.nav",
        &format!("{ISLANDS} --seed 1"),
        &format!("{ISLANDS}-new"),
    ] {
        assert_refused(
            &in_shell(&folder, "ulimit -f 1", arguments)
                .output()
                .unwrap(),
            &["cannot be written"],
        );
        assert!(snapshot() == before, "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_stdout_fails_every_command() {
    let folder = folder_with(&[("s.toml", "ticks = 1")]);
    let full = || File::options().write(true).open("/dev/full").unwrap();
    for arguments in [
        "--help",
        "--version",
        "help probe",
        "schema",
        "rules",
        "completions bash",
        "new",
        "probe ball.toml --at 0,0,0 --json",
        &format!("{PROFILE} a.svg"),
        "check ball.toml --spacing 5",
        "bake ball.toml --resolution 2 -o a.fga",
        "sim ball.toml s.toml",
        "route ball.toml --from 0,10,0 --to 10,0,0",
        ISLANDS,
    ] {
        let output = command(&folder, arguments).stdout(full()).output().unwrap();
        assert_refused(&output, &["the output cannot be written"]);
    }
    for arguments in ["probe missing.toml --at 0,0,0", "--no-such-flag"] {
        assert_eq!(
            command(&folder, arguments)
                .stderr(full())
                .status()
                .unwrap()
                .code(),
            Some(2)
        );
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_but_not_as_a_success() {
    let folder = folder_with(&[("s.toml", "ticks = 100000")]);
    let mut sim = command(&folder, "sim ball.toml s.toml --json");
    let mut child = sim
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(141));
    assert!(output.stderr.is_empty());
}

#[test]
fn a_signal_during_a_write_leaves_no_temporary_file() {
    let folder = folder_with(&[]);
    let names = || {
        folder
            .path()
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name())
            .collect::<Vec<_>>()
    };
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP] {
        let mut bake = command(&folder, "bake ball.toml --resolution 64 -o a.ktx2");
        let mut child = bake.stdout(Stdio::null()).spawn().unwrap();
        // The signal is sent as soon as any new file is seen.
        while names().len() == 1 {
            assert!(child.try_wait().unwrap().is_none() || names().len() > 1);
        }
        if child.try_wait().unwrap().is_none() {
            send(&child, signal);
        }
        child.wait().unwrap();
        assert_eq!(names().len(), 2, "{signal}: {:?}", names());
        let file = folder.path().join("a.ktx2");
        assert!(
            file.metadata().unwrap().len() > 64 * 64 * 64 * 16,
            "four floats for each cell"
        );
        fs::remove_file(file).unwrap();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_generate_leaves_the_old_world_whole() {
    let folder = folder_with(&[]);
    assert_success(&run_in(
        &folder,
        "generate spheres -o world --count 1 --radius 200",
    ));
    let before = contents(&folder.path().join("world"));
    for signal in [Signal::SIGTERM, Signal::SIGKILL] {
        let mut child = command(
            &folder,
            "generate spheres -o world --count 1000 --radius 200 --seed 1",
        )
        .spawn()
        .unwrap();
        // The kernel counts the bytes that a process has written, which are those of the first mesh.
        while fs::read_to_string(format!("/proc/{}/io", child.id()))
            .unwrap()
            .contains("wchar: 0\n")
        {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        send(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(signal as i32));
        assert!(contents(&folder.path().join("world")) == before);
    }
}

#[test]
fn generate_replaces_an_edited_file_only_with_force() {
    let folder = folder_with(&[]);
    let scene = folder.path().join("world/scene.toml");
    assert_success(&run_in(&folder, ISLANDS));
    let generated = fs::read_to_string(&scene).unwrap();
    let edited = format!("{generated}\n[[spawn]]\nposition = [0, 0, 0]\n");
    fs::write(&scene, &edited).unwrap();

    assert_refused(
        &run_in(&folder, ISLANDS),
        &["scene.toml", "has changed", "--force"],
    );
    assert_eq!(fs::read_to_string(&scene).unwrap(), edited);
    assert_success(&run_in(&folder, &format!("{ISLANDS} --force")));
    assert_eq!(fs::read_to_string(&scene).unwrap(), generated);
}
