//! The controls, as they are for this device and this game.

use anydown::Query;
use anydown::field::Gravity;
use anydown::motion::{Button, ControllerKind, Power};
use bevy::prelude::*;
use hullfall_sim::heist::middle;

use super::{Hud, MARGIN};
use crate::canvas::{anchor, extent, placed};
use crate::controls::{Action, BINDINGS};
use crate::palette;

const ROW: f32 = 16.0;

fn rows(hud: &Hud) -> Vec<(&'static str, String)> {
    let (is_heist, controller) = (
        hud.session.purpose().is_some(),
        hud.session.player().controller(),
    );
    if hud.controls.toggles_help != is_heist {
        return vec![("help", "controls".into())];
    }
    let moves: &[(&str, &str)] = match controller {
        ControllerKind::Skater => &[
            ("move", "push, carve"),
            ("jump", "ollie"),
            ("sprint", "pump"),
            ("transfer", "transfer"),
        ],
        _ => &[("move", "move"), ("jump", "jump"), ("sprint", "sprint")],
    };
    let controller = format!("{controller:?}").to_lowercase();
    let acts: &[(&str, &str)] = match is_heist {
        true => &[
            ("fire", "fire, throw"),
            ("melee", "melee"),
            ("use", "use"),
            ("reload", "reload"),
            ("swap", "next weapon"),
        ],
        false => &[
            ("controller", &controller),
            ("fire", "shove"),
            ("send_bot", "send a bot there"),
            ("survey", "show navigation"),
            ("inspect", "inspect gravity"),
            ("respawn", "respawn"),
        ],
    };
    let online: &[(&str, &str)] = if hud.session.link.is_online() {
        &[("chat", "chat"), ("network", "network")]
    } else {
        &[]
    };
    let rest = [
        ("ping", "ping"),
        ("view", "first person"),
        ("menu", "menu"),
        ("help", "hide this"),
    ];
    let all = [moves, &[("dodge", "roll on landing")], acts, online, &rest].concat();
    all.into_iter()
        .map(|(word, meaning)| (word, meaning.to_owned()))
        .collect()
}

fn draw_powers(hud: &mut Hud) {
    let here = Query::new(middle(&hud.session.character()), hud.session.time());
    if hud.session.level().field.refuses_powers(here) {
        let at = hud.canvas.at(Vec2::new(0.5, 1.0), [0.0, -MARGIN]);
        hud.canvas.card(
            "This zone refuses powers",
            at,
            Vec2::new(0.5, 1.0),
            12.0,
            palette::AMBER,
        );
        return;
    }
    let active = hud.session.player().character.powers.active();
    let chips = Vec::from_iter(
        Power::ALL
            .iter()
            .copied()
            .map(Some)
            .chain([None])
            .map(|power| {
                let button = power.map_or(Button::ResetGravity, Power::button);
                let word = BINDINGS
                    .iter()
                    .find(|binding| binding.action == Action::Press(button))
                    .map_or("", |binding| binding.word);
                let key = hud
                    .controls
                    .name(word, hud.saves.settings())
                    .unwrap_or_default();
                (
                    power,
                    key,
                    word.trim_end_matches("_gravity").replace('_', " "),
                )
            }),
    );
    let width = |(_, key, name): &(Option<Power>, String, String)| {
        extent(&format!("{key} {name}"), 12.0).x + 20.0
    };
    let mut at = hud.canvas.at(
        Vec2::new(0.5, 1.0),
        [
            chips.iter().map(|chip| width(chip) + 5.0).sum::<f32>() * -0.5,
            -MARGIN,
        ],
    );
    for chip @ (power, key, name) in &chips {
        let (rect, color) = (
            placed(at, anchor::BOTTOM_LEFT, Vec2::new(width(chip), 26.0)),
            palette::of_power(*power),
        );
        let is_active = power.is_some() && *power == active;
        let (ground, key_ink, ink) = if is_active {
            (color, Color::BLACK, Color::BLACK)
        } else {
            (palette::PANEL, color, palette::PAPER)
        };
        hud.canvas.fill(rect, 8.0, ground);
        hud.canvas.write(
            key,
            Vec2::new(rect.min.x + 10.0, rect.center().y),
            anchor::LEFT,
            12.0,
            key_ink,
        );
        hud.canvas.write(
            name,
            Vec2::new(rect.max.x - 10.0, rect.center().y),
            anchor::RIGHT,
            12.0,
            ink,
        );
        at.x = rect.max.x + 5.0;
    }
}

pub(super) fn draw(mut hud: Hud) {
    if hud.session.is_watching() {
        return;
    }
    draw_powers(&mut hud);
    let rows = Vec::from_iter(rows(&hud).into_iter().map(|(word, meaning)| {
        (
            hud.controls
                .name(word, hud.saves.settings())
                .unwrap_or_default(),
            meaning,
        )
    }));
    let widest = |of: fn(&(String, String)) -> &str| {
        rows.iter()
            .map(|row| extent(of(row), 12.0).x)
            .fold(0.0, f32::max)
    };
    let (keys, meanings) = (widest(|row| &row.0) + 10.0, widest(|row| &row.1));
    // In a heist the health bar has the corner.
    let corner = hud.canvas.at(
        anchor::BOTTOM_LEFT,
        [
            MARGIN,
            if hud.session.purpose().is_some() {
                -92.0
            } else {
                -MARGIN
            },
        ],
    );
    let panel = placed(
        corner,
        anchor::BOTTOM_LEFT,
        Vec2::new(keys + meanings + 24.0, rows.len() as f32 * ROW + 10.0),
    );
    hud.canvas.panel(panel);
    for (index, (key, meaning)) in rows.into_iter().enumerate() {
        let at = panel.min + Vec2::new(12.0, 5.5 + index as f32 * ROW);
        hud.canvas
            .write(key, at, anchor::TOP_LEFT, 12.0, palette::GOLD);
        hud.canvas.write(
            meaning,
            at + Vec2::X * keys,
            anchor::TOP_LEFT,
            12.0,
            palette::DIM,
        );
    }
}
