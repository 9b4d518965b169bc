//! The menus, a solo heist, and the profile.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use hullfall_profile::Store;

use crate::harness::{Window, vector};

/// The flags that make every heist one small sphere.
const SMALL_HEIST: &str = "--radius 200 --spheres 1 --seed 3";

fn open_focused(folder: &Path, arguments: &str) -> Window {
    let window = Window::open(folder, &format!("{arguments} {SMALL_HEIST}"));
    window.wait_for(|frame| frame["tick"].is_number());
    window.focus();
    window
}

/// Presses `keys`, and waits until the menu shows `page` with `row` selected.
#[track_caller]
fn navigate(window: &Window, keys: &str, page: &str, row: &str) {
    window.send_and_wait(&format!("key {keys}"), |frame| {
        frame["page"] == page && frame["row"] == row
    });
}

fn read_files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let bytes = fs::read(&path).unwrap();
        files.insert(path, bytes);
    }
    files
}

#[test]
fn from_the_menu_a_key_is_rebound_and_a_heist_is_entered_fought_in_and_paused() {
    let folder = tempfile::tempdir().unwrap();
    let window = open_focused(folder.path(), "");
    navigate(&window, "Up Up Return Up Up Return", "Bindings", "Forward");
    navigate(&window, "Return Down", "Bindings", "Forward");
    // A key that is pressed in the same frame as Enter would not be bound.
    window.next_frame();
    window.next_frame();
    let profile = || fs::read_to_string(folder.path().join("hullfall/profile.json")).unwrap();
    window.send_and_wait("key i", |_| profile().contains(r#""forward": "KeyI""#));
    navigate(
        &window,
        "Escape Escape Down Down Return",
        "Bridge",
        "Drop in",
    );
    window.send_and_wait("key Return", |frame| frame["heist"]["phase"] == "Raid");

    // The crew starts 227 m from the centre, and the ground is at 200 m.
    window.send_and_wait("keydown i", |frame| {
        vector(&frame["position"]).length() < 205.0
    });
    window.send_and_wait("keyup i mousedown 1", |frame| {
        frame["heist"]["ammunition"][0].as_u64() < Some(32)
    });
    window.send_and_wait("mouseup 1 key Tab", |frame| {
        frame["heist"]["weapon"] == "lobber"
    });
    window.send_and_wait("click 3", |frame| frame["power"] == "directional");

    navigate(&window, "Escape", "Pause", "Resume");
    window.next_frame();
    window.next_frame();
    let paused_tick = window.next_frame()["tick"].as_u64();
    assert_eq!(window.next_frame()["tick"].as_u64(), paused_tick);
    window.send_and_wait("key Return", |frame| frame["tick"].as_u64() > paused_tick);
}

#[test]
fn a_name_is_typed_on_a_russian_and_a_greek_keyboard_and_the_window_takes_a_resolution() {
    let folder = tempfile::tempdir().unwrap();
    let profile_folder = folder.path().join("hullfall");
    Store::open(&profile_folder).change(|profile| profile.settings.name.clear());
    let settings = || {
        Store::open_read_only(&profile_folder)
            .profile()
            .settings
            .clone()
    };
    let window = open_focused(folder.path(), "");
    navigate(&window, "Up Up Return Up Up Up Up Up", "Settings", "Name");
    // These are the X keycodes of the keys that have Z and V on an English keyboard.
    window.run("setxkbmap", "ru");
    window.send_and_wait("key 52", |_| settings().name == "я");
    window.run("setxkbmap", "gr");
    window.send_and_wait("key 55", |_| settings().name == "яω");

    navigate(&window, "Down Return Down", "Display", "Resolution");
    let geometry = || window.run("xdotool", "search --name Hullfall getwindowgeometry");
    window.send_and_wait("key Right", |_| geometry().contains("960x540"));
    assert_eq!(settings().resolution, Some([960, 540]));
}

#[test]
fn watching_a_bot_win_changes_nothing_in_the_profile_whose_credits_then_buy_things() {
    let folder = tempfile::tempdir().unwrap();
    let profile_folder = folder.path().join("hullfall");
    Store::open(&profile_folder).change(|profile| profile.stash.bank(1, 600));
    let files_before = read_files(&profile_folder);

    let window = open_focused(
        folder.path(),
        r#"heist --bot careful --skip-until "is_out":true"#,
    );
    let results = window.wait_for(|frame| frame["page"] == "Results");
    assert!(results["heist"]["standing"]["banked"].as_u64() > Some(0));
    assert_eq!(results["heist"]["phase"]["Over"], "Won");
    assert_eq!(results["credits"], 600);
    navigate(&window, "Return Down Down", "Shop", "Scattergun");
    navigate(&window, "Return Escape Up Return", "Title", "Heist alone");
    drop(window);
    assert!(read_files(&profile_folder) == files_before);

    let window = open_focused(folder.path(), "");
    navigate(
        &window,
        "Down Down Down Down Return Down Down",
        "Shop",
        "Scattergun",
    );
    window.send_and_wait("key Return", |frame| frame["credits"] == 100);
}
