use super::*;

/// A window, and what it prints.
struct Player {
    _game: Running,
    frames: Receiver<String>,
    display: String,
    _server: Running,
}

impl Player {
    fn new(folder: &Path, arguments: &str) -> Self {
        let (_server, display) = x_server();
        let small = "--json --radius 200 --spheres 1 --seed 3";
        let (_game, frames) = start(
            hullfall(&display, folder)
                .args(arguments.split_whitespace())
                .args(small.split(' ')),
        );
        wait_for(&frames, |frame| frame["tick"].is_number());
        focus(&display);
        Self {
            _game,
            frames,
            display,
            _server,
        }
    }

    /// Presses keys, and waits for what should come of it.
    #[track_caller]
    fn press(&self, words: &str, is_so: impl Fn(&Value) -> bool) -> Value {
        xdotool(&self.display, words);
        wait_for(&self.frames, is_so)
    }

    #[track_caller]
    fn reach(&self, keys: &str, page: &str, row: &str) -> Value {
        self.press(&format!("key {keys}"), |frame| {
            frame["page"] == page && frame["row"] == row
        })
    }
}

#[test]
fn from_the_menu_a_key_is_rebound_and_a_heist_is_entered_fought_in_and_paused() {
    let folder = tempfile::tempdir().unwrap();
    let player = Player::new(folder.path(), "");
    player.reach("Up Up Return Up Up Return", "Bindings", "Forward");
    player.reach("Return Down", "Bindings", "Forward");
    // A key that is pressed in the same frame as Enter is not the answer to it.
    (0..2).for_each(|_| _ = wait_for(&player.frames, |_| true));
    let profile = || std::fs::read_to_string(folder.path().join("hullfall/profile.json")).unwrap();
    player.press("key i", |_| profile().contains(r#""forward": "KeyI""#));
    player.reach("Escape Escape Down Down Return", "Bridge", "Drop in");
    player.press("key Return", |frame| frame["heist"]["phase"] == "Raid");

    // The crew begins 227 m from the middle, and the ground is at 200.
    let radius = |frame: &Value| {
        (0..3)
            .map(|axis| number(frame, "position", axis).powi(2))
            .sum::<f64>()
            .sqrt()
    };
    player.press("keydown i", |frame| radius(frame) < 205.0);
    player.press("keyup i mousedown 1", |frame| {
        frame["heist"]["ammunition"][0].as_u64() < Some(32)
    });
    player.press("mouseup 1 key Tab", |frame| {
        frame["heist"]["weapon"] == "lobber"
    });
    player.press("click 3", |frame| frame["power"] == "directional");
    player.reach("Escape", "Pause", "Resume");
    let ticks = [(); 4].map(|()| wait_for(&player.frames, |_| true)["tick"].clone());
    assert_eq!(ticks[2], ticks[3]);
    player.press("key Return", |frame| {
        frame["tick"].as_u64() > ticks[3].as_u64()
    });
}

#[test]
fn watching_a_bot_win_changes_nothing_in_the_profile_whose_credits_then_buy_things() {
    let folder = tempfile::tempdir().unwrap();
    let profile = folder.path().join("hullfall");
    hullfall_profile::Store::open(&profile).change(|profile| profile.stash.bank(1, 600));
    let files = || {
        let paths = std::fs::read_dir(&profile)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        std::collections::BTreeMap::from_iter(
            paths.map(|path| (path.clone(), std::fs::read(path).unwrap())),
        )
    };
    let before = files();
    let watcher = Player::new(
        folder.path(),
        r#"heist --bot careful --skip-until "is_out":true"#,
    );
    let results = wait_for(&watcher.frames, |frame| frame["page"] == "Results");
    assert!(results["heist"]["standing"]["banked"].as_u64() > Some(0));
    assert_eq!(
        (&results["heist"]["phase"]["Over"], &results["credits"]),
        (&"Won".into(), &600.into())
    );
    watcher.reach("Return Down Down", "Shop", "Scattergun");
    watcher.reach("Return Escape Up Return", "Title", "Heist alone");
    drop(watcher);
    assert!(files() == before);

    let player = Player::new(folder.path(), "");
    player.reach("Down Down Down Down Return Down Down", "Shop", "Scattergun");
    player.press("key Return", |frame| frame["credits"] == 100);
}
