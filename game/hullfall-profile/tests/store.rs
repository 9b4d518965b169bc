//! A profile keeps what was banked, whatever happens to the disk or the game.

use std::fs;
use std::path::Path;

use hullfall_profile::{Graphics, Settings, ShopItem, Store};
use hullfall_sim::heist::{Upgrade, Weapon};

const FILES: [&str; 2] = ["profile.json", "profile.spare.json"];

fn credits(folder: &Path) -> u64 {
    Store::open(folder).profile().stash.credits()
}

fn bank(folder: &Path, run: u64, total: u32) {
    Store::open(folder).change(|profile| profile.stash.bank(run, total));
}

#[test]
fn loot_purchases_and_settings_come_back_and_a_run_is_banked_once() {
    let folder = tempfile::tempdir().unwrap();
    for (run, total) in [(7, 400), (7, 400), (7, 650), (8, 300)] {
        bank(folder.path(), run, total);
    }
    let mut store = Store::open(folder.path());
    let items = [
        ShopItem::Weapon(Weapon::Lance),
        ShopItem::Weapon(Weapon::Scattergun),
        ShopItem::Weapon(Weapon::Scattergun),
        ShopItem::Upgrade(Upgrade::Plating),
    ];
    assert_eq!(
        items.map(|item| store.change(|profile| profile.stash.buy(item))),
        [false, true, false, true]
    );
    store.change(|profile| profile.settings.invert = true);

    let profile = Store::open(folder.path()).profile().clone();
    assert_eq!(profile.stash.credits(), 950 - 500 - 350);
    let loadout = profile.stash.loadout();
    assert!(loadout.has(Weapon::Scattergun));
    assert!(!loadout.has(Weapon::Lance));
    assert_eq!(loadout.level(Upgrade::Plating), 1);
    assert!(profile.settings.invert);
}

#[test]
fn a_kill_at_any_byte_of_a_save_loses_nothing_that_was_saved_before() {
    let folder = tempfile::tempdir().unwrap();
    bank(folder.path(), 1, 100);
    let before = fs::read(folder.path().join(FILES[0])).unwrap();
    bank(folder.path(), 2, 23_456);
    let after = fs::read(folder.path().join(FILES[0])).unwrap();
    for cut in (0..after.trim_ascii_end().len() + 2).step_by(3) {
        let torn = [&after[..cut], &before[cut..]].concat();
        for (copies, min_credits) in [([&torn, &before], 100), ([&after, &torn], 23_556)] {
            for (name, bytes) in FILES.iter().zip(copies) {
                fs::write(folder.path().join(name), bytes).unwrap();
            }
            assert!(
                [min_credits, 23_556].contains(&credits(folder.path())),
                "cut at {cut}"
            );
        }
    }
}

#[test]
fn a_save_needs_no_free_space() {
    let folder = tempfile::tempdir().unwrap();
    let sizes = || {
        let mut files = Vec::from_iter(
            fs::read_dir(folder.path())
                .unwrap()
                .flatten()
                .map(|file| (file.path(), file.metadata().unwrap().len())),
        );
        files.sort();
        files
    };
    let mut store = Store::open(folder.path());
    let initial_sizes = sizes();
    // A file that was replaced, and not written over, would leave this link behind.
    let elsewhere = tempfile::tempdir().unwrap();
    fs::hard_link(
        folder.path().join(FILES[0]),
        elsewhere.path().join(FILES[0]),
    )
    .unwrap();
    for run in 0..40 {
        store.change(|profile| profile.stash.bank(run, 1000));
    }
    assert_eq!(sizes(), initial_sizes);
    assert_eq!(credits(elsewhere.path()), 40_000);
}

#[test]
fn what_cannot_be_saved_is_kept_and_saved_when_it_can_be() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("in the way");
    fs::write(&folder, "").unwrap();
    let mut store = Store::open(&folder);
    store.change(|profile| profile.stash.bank(1, 500));
    assert!(
        store
            .save_error()
            .unwrap()
            .to_string()
            .contains("in the way")
    );
    fs::remove_file(&folder).unwrap();
    bank(&folder, 2, 70);
    store.change(|_| ());
    assert_eq!(store.save_error(), None);
    assert_eq!(credits(&folder), 570);
}

#[test]
fn a_damaged_file_is_set_aside_and_the_last_good_copy_loads() {
    let folder = tempfile::tempdir().unwrap();
    bank(folder.path(), 1, 4321);
    let file = folder.path().join(FILES[0]);
    let good = fs::read_to_string(&file).unwrap();
    let damages = [
        good.as_bytes()[..90].to_vec(),
        good.replacen("4321", "4921", 1).into_bytes(),
        vec![0xff; 300],
        b"[]".to_vec(),
    ];
    for (number, damaged) in (1..).zip(&damages) {
        fs::write(&file, damaged).unwrap();
        let mut store = Store::open(folder.path());
        assert_eq!(store.profile().stash.credits(), 4321);
        assert_eq!(store.save_error(), None);
        assert!(
            store.take_warnings()[0]
                .to_string()
                .contains(&format!("profile.damaged-{number}.json"))
        );
    }
    for (number, damaged) in (1..).zip(&damages) {
        assert_eq!(
            &fs::read(folder.path().join(format!("profile.damaged-{number}.json"))).unwrap(),
            damaged
        );
    }
}

#[test]
fn a_later_format_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let later = r#"{ "format": 2, "vault": [1, 2, 3] }"#;
    fs::write(folder.path().join(FILES[0]), later).unwrap();
    let mut store = Store::open(folder.path());
    store.change(|profile| profile.stash.bank(1, 5));
    assert!(store.save_error().unwrap().cause().contains("format 2"));
    assert_eq!(
        fs::read_to_string(folder.path().join(FILES[0])).unwrap(),
        later
    );
}

#[test]
fn two_games_with_one_folder_lose_none_of_each_others_loot() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|threads| {
        for game in 0..2 {
            let mut store = Store::open(folder.path());
            threads.spawn(move || {
                for total in 1..=30 {
                    store.change(|profile| profile.stash.bank(game, total));
                }
            });
        }
    });
    assert_eq!(credits(folder.path()), 60);
}

/// Format 1, as a player's editor might save it after a change to its settings.
#[test]
fn format_one_opens_and_its_settings_may_be_edited() {
    let folder = tempfile::tempdir().unwrap();
    let text = include_str!("format-1.json")
        .replace(r#""field_of_view": 62.0"#, r#""field_of_view": 900"#)
        .replace('\n', "\r\n");
    fs::write(folder.path().join(FILES[0]), format!("\u{feff}{text}")).unwrap();
    let profile = Store::open(folder.path()).profile().clone();
    assert_eq!(profile.stash.credits(), 100);
    assert_eq!(profile.stash.banked(7), 650);
    assert!(profile.stash.loadout().has(Weapon::Scattergun));
    assert_eq!(profile.settings.field_of_view, 100.0);
    assert_eq!(profile.settings.keys["jump"], "KeyB");
}

/// The file is as 7b7e7f8 wrote it, with everything bought and no setting at its default.
#[test]
fn everything_that_format_one_stores_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join(FILES[0]),
        include_bytes!("format-1-full.json"),
    )
    .unwrap();
    let mut store = Store::open(folder.path());
    assert_eq!(store.take_warnings(), []);
    assert_eq!(store.save_error(), None);
    let stash = &store.profile().stash;
    // 20,000 were banked. The weapons cost 1,900, and the upgrades 3,250, 700, 250 and 1,200.
    assert_eq!(stash.credits(), 12_700);
    assert_eq!(stash.banked(u64::MAX), 19_000);
    assert_eq!(stash.banked(7), 1000);
    assert!(stash.loadout().has(Weapon::Scattergun));
    assert!(stash.loadout().has(Weapon::Lance));
    let upgrades = [
        Upgrade::Plating,
        Upgrade::Bandolier,
        Upgrade::Picks,
        Upgrade::Restarter,
    ];
    assert_eq!(
        upgrades.map(|upgrade| stash.loadout().level(upgrade)),
        [3, 2, 1, 1]
    );
    let settings = Settings {
        name: "Zoë".into(),
        sensitivity: 1.5,
        invert: true,
        field_of_view: 80.0,
        volume: 0.25,
        music_volume: Settings::default().music_volume,
        graphics: Some(Graphics::Medium),
        turn_time: 0.1,
        first_person: true,
        shake: false,
        bob: false,
        centre_dot: false,
        vignette: true,
        keys: [("jump".into(), "KeyB".into())].into(),
        buttons: [("jump".into(), "North".into())].into(),
        fullscreen: false,
        resolution: None,
        interface_scale: 1.0,
    };
    assert_eq!(store.profile().settings, settings);
}

#[test]
fn display_settings_come_back_and_are_kept_to_what_a_screen_can_show() {
    let folder = tempfile::tempdir().unwrap();
    let reopened = |resolution, interface_scale| {
        Store::open(folder.path()).change(|profile| {
            profile.settings.fullscreen = true;
            profile.settings.resolution = Some(resolution);
            profile.settings.interface_scale = interface_scale;
        });
        let settings = Store::open(folder.path()).profile().settings.clone();
        assert!(settings.fullscreen);
        (settings.resolution.unwrap(), settings.interface_scale)
    };
    assert_eq!(reopened([3440, 1440], 1.2), ([3440, 1440], 1.2));
    assert_eq!(reopened([u32::MAX, 0], 0.0), ([7680, 360], 0.7));
}

#[test]
fn a_read_only_store_loads_the_good_copy_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    bank(folder.path(), 1, 100);
    fs::write(folder.path().join(FILES[0]), "damaged").unwrap();
    let files = || {
        let paths = fs::read_dir(folder.path())
            .unwrap()
            .map(|entry| entry.unwrap().path());
        std::collections::BTreeMap::from_iter(
            paths.map(|path| (path.clone(), fs::read(path).unwrap())),
        )
    };
    let before = files();
    for (path, credits) in [
        (folder.path().to_owned(), 100),
        (folder.path().join("new"), 0),
    ] {
        let mut store = Store::open_read_only(path);
        assert_eq!(store.profile().stash.credits(), credits);
        store.change(|profile| profile.stash.bank(2, 500));
        assert_eq!(files(), before);
    }
}
