//! Lays out the fullest HUDs that play can bring about, on every screen.

use anydown::motion::Power;
use bevy::prelude::*;
use hullfall_profile::Settings;
use hullfall_sim::PlayerId;
use hullfall_sim::heist::{
    Condition, Death, Loadout, PlayerStatus, TaskKind, Upgrade, Weapon, WeaponState,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::chat::Chat;
use super::clock::{Clock, boss_bar};
use super::markers::{self, Marker, Rank};
use super::messages::{self, Standby};
use super::notifications::{Notification, Notifications};
use super::objectives::{Objective, Objectives, hint_panel};
use super::panels::{Panels, Slot, middle_width};
use super::powers::Powers;
use super::status::{self, Teammate};
use super::{crosshair, help};
use crate::base::palette;
use crate::input::{Device, InputState};
use crate::ui::audit::{self, WIDEST_NAME};
use crate::ui::{Canvas, Icon, Keys, wording};

fn objective(icon: Icon, kind: TaskKind, progress: &str, reward_seconds: u8) -> Objective {
    Objective {
        icon,
        color: palette::GOLD,
        instruction: wording::task_instruction(kind).to_owned(),
        progress: progress.to_owned(),
        reward_seconds,
    }
}

/// Returns the panels that a player alone has throughout a heist.
fn usual_panels(keys: Keys<'_>) -> Panels {
    let mut panels = Panels::default();
    let objectives = Objectives {
        heading: "Sphere 25/25 · metropolis".into(),
        stages_done: 2,
        stage_count: 7,
        main: Some(objective(Icon::Diamond, TaskKind::Core, "100%", 0)),
        others: vec![
            objective(Icon::Siren, TaskKind::Silence, "1200 m", 0),
            objective(Icon::Hourglass, TaskKind::AirKills, "1/2", 12),
            objective(Icon::Hourglass, TaskKind::Terminal, "", 12),
            objective(Icon::Star, TaskKind::Cache, "1200 m", 75),
        ],
    };
    objectives.add_to(&mut panels);
    let loadout = Loadout::default().with(Weapon::Scattergun);
    let mut weapons = WeaponState::new(loadout.upgraded(Upgrade::Bandolier, 3));
    if keys.input.device == Device::Gamepad {
        weapons.weapon = Weapon::Lobber;
    }
    let powers = Powers {
        active: Some(Power::Tether),
        is_refused: false,
        down: Some(Vec2::X),
        field_down: Vec2::Y,
    };
    panels.add(Slot::Vitals, [status::vitals(100.0)]);
    panels.add(Slot::Vitals, status::loot(12_345, 99_999));
    panels.add(Slot::Weapon, [status::weapon(&weapons, false, keys)]);
    panels.add(Slot::Powers, [powers.widget(keys)]);
    panels
}

/// Returns the panels of a boss fight with a full crew, as the gate closes.
fn crowded_panels(keys: Keys<'_>, canvas: &Canvas) -> Panels {
    let mut panels = usual_panels(keys);
    let clock = Clock {
        text: "GAP 30 m".into(),
        is_urgent: true,
        time: 0.0,
        threat_tenths: 123,
    };
    panels.add(Slot::Clock, [clock.widget()]);
    panels.add(Slot::Boss, [boss_bar(0.5, 1, middle_width(canvas))]);
    let conditions = [
        Condition::Up,
        Condition::Down(0),
        Condition::Dead(Death::Crushed),
        Condition::Late,
    ];
    for (id, condition) in PlayerId::all().skip(1).zip(conditions.into_iter().cycle()) {
        let teammate = Teammate {
            id,
            name: WIDEST_NAME,
            status: PlayerStatus {
                condition,
                ..default()
            },
            health: 60.0,
            seconds_left: 45.0,
        };
        panels.add(Slot::Teammates, [teammate.widget()]);
    }
    let action = format!("Revive {WIDEST_NAME}");
    panels.add(
        Slot::Prompt,
        [crosshair::prompt_panel(&action, Some(0.5), keys)],
    );
    panels.add(Slot::DodgeCue, [messages::dodge_panel(false, keys)]);
    let hint = wording::task_hint(TaskKind::Core);
    panels.add(Slot::Hint, hint.map(|hint| hint_panel(hint, keys)));
    let mut chat = Chat::default();
    for _ in 0..7 {
        chat.add_message(Some(WIDEST_NAME), &"Всі до брами! ".repeat(11));
    }
    panels.add(Slot::Chat, chat.variants(true));
    let notifications = Notifications(vec![
        Notification::warning("The gate is closing").banner(),
        Notification::warning(format!("{WIDEST_NAME}: crushed by the gate")),
    ]);
    for notification in notifications.widgets(middle_width(canvas)) {
        panels.add(Slot::Notification, [notification]);
    }
    panels
}

/// Calls `check` with each canvas, and the usual keys, a gamepad, and a key with a long name.
fn on_every_screen(mut check: impl FnMut(&mut Canvas, Keys<'_>)) {
    let usual = Settings::default();
    let mut rebound = usual.clone();
    for (id, key) in [("swap", "NumpadSubtract"), ("flip", "BracketRight")] {
        rebound.keys.insert(id.into(), key.into());
    }
    let mut input = InputState::default();
    for mut canvas in audit::canvases() {
        for (device, settings) in [
            (Device::Keyboard, &usual),
            (Device::Gamepad, &usual),
            (Device::Keyboard, &rebound),
        ] {
            input.device = device;
            let input = &input;
            check(&mut canvas, Keys { input, settings });
        }
    }
}

#[test]
fn a_boss_fight_with_a_full_crew_overlaps_nothing_and_loses_nothing_vital() {
    on_every_screen(|canvas, keys| {
        crowded_panels(keys, canvas).dock(canvas);
        for vital in [
            "GAP 30 m",
            "Bring the core",
            "+75 s",
            "12,345",
            "Tether",
            "PHASE 2/3",
            "Revive",
            "HARD LANDING",
            "WATCHING",
            "Say:",
        ] {
            canvas.assert_shows(vital);
        }
        canvas.assert_tidy_and_clear("boss fight");
    });
}

#[test]
fn the_longest_lesson_and_every_control_fit_beside_the_usual_panels() {
    on_every_screen(|canvas, keys| {
        let mut panels = usual_panels(keys);
        let lesson = wording::tutorial_step(Some(TaskKind::Salvage));
        panels.add(
            Slot::Sign,
            [messages::sign_panel(lesson, keys, middle_width(canvas))],
        );
        let entries = [help::WALKING, help::HEIST, help::POWERS, help::GENERAL].concat();
        panels.add(Slot::Controls, help::lists(&entries, keys));
        panels.dock(canvas);
        canvas.assert_shows("corners.");
        canvas.assert_shows("next weapon");
        canvas.assert_tidy_and_clear("tutorial");
    });
}

#[test]
fn an_endless_error_is_shown_and_a_name_is_never_read_as_a_control() {
    on_every_screen(|canvas, keys| {
        let mut panels = usual_panels(keys);
        let problem = "folder/".repeat(2000);
        panels.add(
            Slot::Problem,
            [messages::problem_panel("It did not reload.", &problem)],
        );
        let standby = Standby {
            title: "You were crushed by the gate".into(),
            detail: "Watching {fire}".into(),
            action: "{fire} to watch another",
        };
        panels.add(Slot::Standby, [standby.widget(keys)]);
        panels.dock(canvas);
        canvas.assert_shows("folder/");
        canvas.assert_shows("Watching {fire}");
        canvas.assert_tidy_and_clear("error");
    });
}

fn marker(offset: Vec2, rank: Rank, icon: Icon, label: &str) -> Marker {
    Marker {
        offset,
        distance: 100.0,
        rank,
        icon,
        color: palette::GOLD,
        label: label.to_owned(),
    }
}

#[test]
fn markers_never_touch_one_another_or_a_panel_and_the_primary_always_has_its_label() {
    let mut rng = Pcg32::seed_from_u64(1);
    let kinds = [
        (Rank::Urgent, Icon::Plus),
        (Rank::Urgent, Icon::Siren),
        (Rank::Teammate, Icon::Person),
        (Rank::Secondary, Icon::Diamond),
        (Rank::Secondary, Icon::Hourglass),
        (Rank::Background, Icon::Lock),
    ];
    on_every_screen(|canvas, keys| {
        // The markers are in a heap, spread over the screen, and mostly out of view.
        for spread in [1.0, 60.0, 400.0, 5000.0] {
            let mut point =
                |range: f32| Vec2::from_array([(); 2].map(|()| rng.random_range(-range..range)));
            let heap = point(700.0);
            let mut all = Vec::new();
            for (rank, icon) in kinds.into_iter().cycle().take(24) {
                all.push(marker(heap + point(spread), rank, icon, WIDEST_NAME));
            }
            all.push(marker(heap, Rank::Primary, Icon::Diamond, "Transmitter"));
            crowded_panels(keys, canvas).dock(canvas);
            markers::draw(all, canvas);
            canvas.assert_shows("Transmitter");
            canvas.assert_tidy_and_clear("markers");
        }
    });
}

#[test]
fn near_markers_of_a_kind_merge_and_a_lesser_one_is_named_only_when_it_is_looked_at() {
    let mut canvas = audit::canvases().nth(1).unwrap();
    let errand = |x, label| marker(Vec2::X * x, Rank::Secondary, Icon::Hourglass, label);
    let errands = [
        (0.0, "Ahead"),
        (300.0, "Aside"),
        (310.0, "Aside"),
        (320.0, "Aside"),
    ];
    markers::draw(
        errands.map(|(x, label)| errand(x, label)).into(),
        &mut canvas,
    );
    assert_eq!(canvas.texts(), ["Ahead", "100 m", "×3"]);
}
