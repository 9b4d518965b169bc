//! Runs each command as a process, as a user would. This file has the shared helpers.

mod authoring;
mod bake;
mod check;
mod control_characters;
mod diagnostics;
mod file_variants;
mod generate;
mod limits;
mod plot;
mod probe;
mod route;
mod route_options;
#[cfg(unix)]
mod safe_writes;
mod sim;
mod sim_features;
mod sim_vehicles;

use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A planet with a radius of 10 m, which pulls at 10 m/s² up to a height of 50 m.
const BALL: &str = "[[source]]\nname = 'home'\nshape = { type = 'sphere', radius = 10 }\nstrength = 10\nabove = [{ until = 50, falloff = 'constant' }]\n";

/// Creates a temporary folder that holds `ball.toml` and `files`, which are names and contents.
fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("ball.toml"), BALL).unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// Prepares `anydown` to run in `folder`. The `arguments` are split at spaces.
fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_anydown"));
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

fn run_in(folder: &TempDir, arguments: &str) -> Output {
    command(folder, arguments).output().unwrap()
}

/// Runs `anydown` in a new folder that holds `ball.toml` and `files`.
fn run(files: &[(&str, &str)], arguments: &str) -> Output {
    run_in(&folder_with(files), arguments)
}

/// Asserts that the command succeeded, and parses each line of its stdout.
#[track_caller]
fn json_lines(output: &Output) -> Vec<Value> {
    assert_success(output);
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Returns one component of the vector under `key`.
fn component(line: &Value, key: &str, axis: usize) -> f64 {
    line[key][axis].as_f64().unwrap()
}

#[track_caller]
fn assert_success(output: &Output) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{stderr}");
}

/// Asserts that the command failed with no output, and with an error that has all these `phrases`.
#[track_caller]
fn assert_refused(output: &Output, phrases: &[&str]) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{stderr}");
    assert!(output.stdout.is_empty(), "{stderr}");
    for phrase in phrases {
        assert!(stderr.contains(phrase), "no {phrase:?} in: {stderr}");
    }
}
