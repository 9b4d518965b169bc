//! The stored formats. The fixtures of format 1 were written by `hullfall-server` at 7b7e7f8, and
//! are never made again.

use std::path::{Path, PathBuf};

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, ControllerKind, Input};
use hullfall_sim::heist::{GameMode, Purchase, Upgrade, Weapon};

use super::reader::Reader;
use super::*;
use crate::GameButton;
use crate::controls::BUTTONS;
use crate::protocol::{decode, encode};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("fixtures/format-1")
        .join(name)
}

fn entries(name: &str) -> Vec<Entry> {
    let path = fixture(name);
    let mut reader = Reader::open(&path).unwrap();
    std::iter::from_fn(|| reader.next_tick().unwrap())
        .flatten()
        .collect()
}

fn seat(index: u8) -> PlayerId {
    PlayerId::try_from(index).unwrap()
}

/// Returns `items` with each run of equal ones reduced to one.
fn without_repeats<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.dedup();
    items
}

/// The expected ticks are those that `replay` counted at 7b7e7f8.
#[test]
fn every_recording_of_format_1_replays_to_its_end() {
    for (name, ticks) in [
        ("sandbox.rec", 356),
        ("heist.rec", 809),
        ("drill.rec", 360),
        ("islands.rec", 99),
    ] {
        let replay = replay(&fixture(name)).unwrap();
        let expected = ReplayReport {
            format: 1,
            rules: 1,
            rules_changed: true,
            ticks,
            hashes: ticks / 60,
            is_cut_short: false,
            ..replay
        };
        assert_eq!(replay, expected, "{name}");
    }
}

#[test]
fn a_sandbox_of_format_1_has_its_files_its_reload_and_every_control() {
    let entries = entries("sandbox.rec");
    let mut gravities = Vec::new();
    let mut played = Vec::new();
    for entry in &entries {
        match entry {
            Entry::World(bundle) => {
                let names = Vec::from_iter(bundle.files().map(|(name, _)| name));
                assert_eq!(names, ["../meshes/ramp.obj", "floor.obj", "yard.toml"]);
                let field = bundle.open().unwrap().scene.field().unwrap();
                gravities.push(field.gravity([0.0, 9.0, 0.0], 0.0).y);
            }
            Entry::Controls(PlayerId::FIRST, controls) => played.push(*controls),
            _ => {}
        }
    }
    assert_eq!(gravities, [-10.0, -3.0]);

    // The first player pressed these, in this order.
    use Button::{
        Directional, Dodge, Flip, Jump, Plane, ResetGravity, Sprint, SurfaceRun, Tether, Transfer,
    };
    let buttons = [
        Jump,
        Sprint,
        Directional,
        Plane,
        Tether,
        Flip,
        SurfaceRun,
        ResetGravity,
        Transfer,
        Jump,
    ];
    let pressed = played.iter().flat_map(|controls| {
        BUTTONS
            .into_iter()
            .map(|(button, _)| button)
            .filter(|&button| button != Dodge && controls.input().pressed.contains(button))
    });
    assert_eq!(without_repeats(pressed), buttons);
    let game_buttons = played.iter().flat_map(|controls| {
        GameButton::ALL
            .into_iter()
            .filter(|&button| controls.is_pressed(button))
    });
    assert_eq!(
        without_repeats(game_buttons),
        [
            GameButton::Use,
            GameButton::Melee,
            GameButton::Swap,
            GameButton::Fire,
            GameButton::Ping,
            GameButton::Reload
        ]
    );
    let controllers = without_repeats(played.iter().filter_map(|controls| controls.controller()));
    assert_eq!(
        controllers,
        [
            ControllerKind::Hover,
            ControllerKind::Skater,
            ControllerKind::Walker
        ]
    );
    let shot = played
        .iter()
        .find(|controls| controls.heist_input().fire_held)
        .unwrap();
    assert_eq!(shot.input().movement.to_array(), [0.0, 1.0]);
    assert_eq!(shot.input().turn, 30.0);
    let aim = shot.heist_input().aim.unwrap();
    assert!(aim.distance(Vec3::new(0.0, -0.6, -0.8)) < 1e-3);

    let arrivals = entries
        .iter()
        .filter(|entry| matches!(entry, Entry::Join(_) | Entry::Leave(_) | Entry::Rejoin(_)));
    let expected = [
        Entry::Join(seat(0)),
        Entry::Join(seat(1)),
        Entry::Leave(seat(1)),
        Entry::Rejoin(seat(1)),
    ];
    assert_eq!(Vec::from_iter(arrivals.cloned()), expected);
    assert!(
        entries
            .iter()
            .any(|entry| matches!(entry, Entry::LateDodge(player, _) if *player == seat(1)))
    );
}

#[test]
fn heists_and_generated_worlds_of_format_1_have_their_configs_loadouts_and_choices() {
    let heist = entries("heist.rec");
    assert_eq!(
        heist[0],
        Entry::Heist(HeistConfig {
            seed: 3,
            spheres: 2,
            radius: 200,
            mode: GameMode::Heist
        })
    );
    let loadouts = heist.iter().filter_map(|entry| match entry {
        Entry::Loadout(_, loadout) => Some(loadout.purchases()),
        _ => None,
    });
    let expected = [
        [
            Purchase::Weapon(Weapon::Lance),
            Purchase::Upgrade(Upgrade::Plating, 3),
            Purchase::Upgrade(Upgrade::Picks, 1),
        ],
        [
            Purchase::Weapon(Weapon::Scattergun),
            Purchase::Upgrade(Upgrade::Bandolier, 2),
            Purchase::Upgrade(Upgrade::Restarter, 1),
        ],
    ];
    assert_eq!(without_repeats(loadouts), expected);
    let choices = heist.iter().filter_map(|entry| match *entry {
        Entry::Choose(player, choice) if player == seat(1) => Some(choice),
        _ => None,
    });
    assert_eq!(
        without_repeats(choices),
        [Choice::GoOn, Choice::Undecided, Choice::Home]
    );
    assert!(heist.contains(&Entry::OpenSphere));

    let drill = HeistConfig {
        seed: 5,
        spheres: 1,
        radius: 200,
        mode: GameMode::Drill(3),
    };
    assert_eq!(entries("drill.rec")[0], Entry::Heist(drill));
    assert_eq!(
        entries("islands.rec")[0],
        Entry::Generated("islands".into(), 7)
    );
}

/// The bytes are worked out from postcard's specification: a variant is its index, a list begins
/// with its length, and a number wider than a byte has seven bits in each byte, with its sign in
/// its lowest bit.
#[test]
fn each_entry_of_format_2_has_exactly_these_bytes() {
    let input = Input::default()
        .moving([0.0, -1.0])
        .turning(-6.5)
        .aiming([1.0, 0.0, 0.0]);
    let controls = Controls::from(input)
        .with(GameButton::Reload, true, false)
        .tap(GameButton::Use);
    let controls = controls
        .change_to(ControllerKind::Skater)
        .for_sending(&Character::new([0.0; 3], [1.0, 0.0, 0.0]), 9);
    let mut everything = Loadout::default();
    for weapon in Weapon::ALL {
        everything = everything.with(weapon);
    }
    for (upgrade, level) in [
        (Upgrade::Plating, 1),
        (Upgrade::Bandolier, 2),
        (Upgrade::Picks, 3),
        (Upgrade::Restarter, 4),
    ] {
        everything = everything.upgraded(upgrade, level);
    }
    let heist = |mode| {
        Entry::Heist(HeistConfig {
            seed: 300,
            spheres: 5,
            radius: 200,
            mode,
        })
    };
    let cases: [(Entry, &[u8]); 16] = [
        (
            Entry::World(Bundle::new("a", "xy").into()),
            &[0, 1, b'a', 1, 1, b'a', 2, b'x', b'y'],
        ),
        (Entry::Join(seat(7)), &[1, 7]),
        (Entry::Rejoin(seat(1)), &[2, 1]),
        (Entry::Leave(seat(2)), &[3, 2]),
        (
            Entry::Controls(seat(3), controls),
            &[
                4, 3, 0, 0x81, 0x81, 1, 0, 1, 0xfe, 0x7f, 0, 0, 0x80, 0x80, 2, 0x80, 8, 3, 9,
            ],
        ),
        (Entry::LateDodge(seat(4), 11), &[5, 4, 11]),
        (Entry::Hash(129), &[6, 0x81, 1]),
        (Entry::Generated("a".into(), 7), &[7, 1, b'a', 7]),
        (heist(GameMode::Heist), &[8, 0xac, 2, 5, 0xc8, 1, 0]),
        (heist(GameMode::Tutorial), &[8, 0xac, 2, 5, 0xc8, 1, 1]),
        (heist(GameMode::Drill(40)), &[8, 0xac, 2, 5, 0xc8, 1, 2, 40]),
        (Entry::Choose(seat(5), Choice::Undecided), &[10, 5, 0]),
        (Entry::Choose(seat(5), Choice::GoOn), &[10, 5, 1]),
        (Entry::Choose(seat(5), Choice::Home), &[10, 5, 2]),
        (Entry::OpenSphere, &[11]),
        (
            Entry::Loadout(seat(6), everything),
            &[12, 6, 8, 0, 1, 2, 3, 4, 1, 5, 2, 6, 3, 7, 4],
        ),
    ];
    for (entry, bytes) in cases {
        assert_eq!(encode(&stored::Entry::from(&entry)), bytes, "{entry:?}");
        assert_eq!(
            decode::<stored::Entry>(bytes).unwrap().into_live(),
            Some(entry)
        );
    }
}

#[test]
fn every_button_is_stored_and_there_is_room_for_64() {
    let movement = BUTTONS.map(|(button, _)| Controls::from(Input::default().press(button)));
    let game = GameButton::ALL.map(|button| Controls::default().with(button, true, true));
    for controls in movement.into_iter().chain(game) {
        let entry = Entry::Controls(PlayerId::FIRST, controls);
        assert_eq!(stored::Entry::from(&entry).into_live(), Some(entry));
    }
    let last_bit = [&[4, 0, 0, 0, 0, 0, 0][..], &[0x80; 9], &[1, 0, 0, 0]].concat();
    assert!(decode::<stored::Entry>(&last_bit).is_some());
}

/// If this fails, the same commands now give another game. Raise `hullfall_sim::RULES`, and record
/// both files again:
///
/// ```sh
/// hullfall-server soak --bots 2 --seed 1 --minutes 0.25 --scene foundry --record sandbox.rec
/// hullfall-server soak --bots 2 --seed 1 --minutes 0.25 --spheres 1 --radius 200 --enemies 6 --record heist.rec
/// ```
#[test]
fn the_rules_have_not_changed_since_their_version_was_raised() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/current-rules");
    for name in ["sandbox.rec", "heist.rec"] {
        let replay = replay(&folder.join(name)).unwrap();
        assert!(!replay.rules_changed, "{name}: {replay:?}");
        assert!(replay.hashes >= 10, "{name}: {replay:?}");
        assert_eq!(replay.diverged_at, None, "{name}");
    }
}
