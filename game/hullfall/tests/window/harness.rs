//! Runs the game under Xvfb, sends it input with xdotool, and reads the frames that `--json` prints.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anydown::glam::DVec3;
use serde_json::Value;

/// The longest wait for a frame. A software renderer can take this long to compile its shaders on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(240);

/// A child process and the lines of its stdout. The process is killed when this is dropped.
struct Process {
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    fn spawn(command: &mut Command) -> Self {
        let mut child = command
            .stdout(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| {
                panic!("{command:?}: {error}; `scripts/test` installs what the window tests need")
            });
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            for line in stdout.lines().map_while(Result::ok) {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        Self { child, lines }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A virtual X display.
pub(crate) struct XServer {
    /// The value of `DISPLAY` that reaches this server.
    display: String,
    _process: Process,
}

impl XServer {
    pub(crate) fn start() -> Self {
        let arguments = "-displayfd 1 -nolisten tcp -screen 0 1280x720x24";
        let process = Process::spawn(Command::new("Xvfb").args(arguments.split(' ')));
        let number = process.lines.recv_timeout(TIMEOUT).unwrap();
        Self {
            display: format!(":{number}"),
            _process: process,
        }
    }

    /// Returns a command that runs the game on this display, with `folder` as its working and data folder.
    pub(crate) fn hullfall(&self, folder: &Path, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hullfall"));
        command
            .args(arguments.split_whitespace())
            .current_dir(folder)
            .env("DISPLAY", &self.display)
            .env("XDG_DATA_HOME", folder)
            .env_remove("WAYLAND_DISPLAY");
        command
    }
}

/// The game, running on a display of its own.
pub(crate) struct Window {
    // The game is declared first, so that it is killed before its display.
    game: Process,
    server: XServer,
}

impl Window {
    /// Starts the game with these arguments and `--json`, with `folder` as its working and data folder.
    pub(crate) fn open(folder: &Path, arguments: &str) -> Self {
        Self::open_with(folder, arguments, None)
    }

    /// Starts the game as [`Window::open`] does in the folder of `scene`, with that path as its last argument.
    pub(crate) fn open_scene(arguments: &str, scene: &Path) -> Self {
        Self::open_with(scene.parent().unwrap(), arguments, Some(scene))
    }

    fn open_with(folder: &Path, arguments: &str, scene: Option<&Path>) -> Self {
        let server = XServer::start();
        let game = Process::spawn(server.hullfall(folder, arguments).arg("--json").args(scene));
        Self { game, server }
    }

    pub(crate) fn process(&mut self) -> &mut Child {
        &mut self.game.child
    }

    /// Returns the next frame that meets `condition`. It panics if the game exits or the wait times out first.
    #[track_caller]
    pub(crate) fn wait_for(&self, condition: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + TIMEOUT;
        let mut frame = Value::Null;
        while let Some(time_left) = deadline.checked_duration_since(Instant::now())
            && let Ok(line) = self.game.lines.recv_timeout(time_left)
        {
            frame = serde_json::from_str(&line).unwrap();
            if condition(&frame) {
                return frame;
            }
        }
        panic!("the last frame was {frame}");
    }

    #[track_caller]
    pub(crate) fn next_frame(&self) -> Value {
        self.wait_for(|_| true)
    }

    /// Waits until the game is hosting, and returns its invite.
    #[track_caller]
    pub(crate) fn wait_for_invite(&self) -> String {
        let frame = self.wait_for(|frame| frame["invite"].is_string());
        frame["invite"].as_str().unwrap().to_owned()
    }

    /// Runs a program on the game's display, and returns what it prints.
    #[track_caller]
    pub(crate) fn run(&self, program: &str, arguments: &str) -> String {
        let output = Command::new(program)
            .env("DISPLAY", &self.server.display)
            .args(arguments.split(' '))
            .output()
            .unwrap();
        assert!(output.status.success(), "{program} {arguments}: {output:?}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Runs xdotool with these commands on the game's display.
    #[track_caller]
    pub(crate) fn xdotool(&self, commands: &str) {
        self.run("xdotool", commands);
    }

    /// Runs xdotool with these commands, and then waits for a frame that meets `condition`.
    #[track_caller]
    pub(crate) fn send_and_wait(
        &self,
        commands: &str,
        condition: impl Fn(&Value) -> bool,
    ) -> Value {
        self.xdotool(commands);
        self.wait_for(condition)
    }

    /// Focuses the window. It also makes it small, which a software renderer draws faster.
    pub(crate) fn focus(&self) {
        self.xdotool(
            "search --sync --onlyvisible --name Hullfall windowsize 480 270 windowfocus --sync",
        );
    }
}

/// Reads an array of three numbers.
pub(crate) fn vector(value: &Value) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| value[axis].as_f64().unwrap()))
}

/// Returns whether `value` is a string that contains `text`.
pub(crate) fn has_text(value: &Value, text: &str) -> bool {
    value.as_str().is_some_and(|string| string.contains(text))
}

/// Runs `command`, and checks that it exits with the code for bad input and says `message` on stderr.
#[track_caller]
pub(crate) fn assert_fails_with(command: &mut Command, message: &str) {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{command:?}: {output:?}");
    assert!(stderr.contains(message), "{command:?}: {output:?}");
}
