//! The list of controls and the row of powers, with the keys of the device that is in use.

use anydown::Query;
use anydown::field::Gravity;
use anydown::motion::{Button, ControllerKind, Power, Stance};
use anydown::vehicle::VehicleKind;
use bevy::prelude::*;
use hullfall_sim::heist::body_center;

use super::{ABOVE_BOTTOM_PANELS, Hud, MARGIN};
use crate::base::palette;
use crate::input::{Action, BINDINGS};
use crate::ui::{PANEL_CORNER_RADIUS, anchor, anchored_rect, font, text_size};

const ROW_HEIGHT: f32 = 16.0;
/// The gap between the column of keys and the column of descriptions.
const COLUMN_GAP: f32 = 10.0;
const CHIP_HEIGHT: f32 = 26.0;
/// The distance from the ends of a power's chip to its text.
const CHIP_PADDING: f32 = 10.0;
const CHIP_GAP: f32 = 5.0;

/// A control's ID, and the words for what it does.
type Entry = (&'static str, &'static str);

const WALKING: &[Entry] = &[("move", "move"), ("jump", "jump"), ("sprint", "sprint")];
const SWIMMING: &[Entry] = &[
    ("move", "swim"),
    ("jump", "rise, leap out"),
    ("crouch", "dive"),
];
const CLIMBING: &[Entry] = &[
    ("move", "climb"),
    ("jump", "jump off"),
    ("crouch", "let go"),
];
const ON_RAIL: &[Entry] = &[("jump", "jump off")];
const SKATING: &[Entry] = &[
    ("move", "push, carve"),
    ("jump", "ollie"),
    ("sprint", "pump"),
    ("transfer", "transfer"),
];
const DRIVING: &[Entry] = &[
    ("move", "drive"),
    ("sprint", "boost"),
    ("jump", "hop"),
    ("brake", "drift"),
    ("use", "get out"),
];
const FLYING: &[Entry] = &[
    ("look", "steer"),
    ("move", "thrust"),
    ("jump", "rise"),
    ("crouch", "sink"),
    ("sprint", "boost"),
    ("brake", "hold to match speed"),
    ("rotate", "hold to roll and loop"),
    ("use", "leave the helm"),
];
const HEIST: &[Entry] = &[
    ("fire", "fire, throw"),
    ("melee", "melee"),
    ("use", "use"),
    ("reload", "reload"),
    ("swap", "next weapon"),
];
const SANDBOX: &[Entry] = &[
    ("fire", "shove"),
    ("send_bot", "send a bot there"),
    ("survey", "show navigation"),
    ("inspect", "inspect gravity"),
    ("respawn", "respawn"),
];
const ONLINE: &[Entry] = &[("chat", "chat"), ("network", "network")];
const GENERAL: &[Entry] = &[
    ("ping", "ping"),
    ("view", "first person"),
    ("menu", "menu"),
    ("help", "hide this"),
];

fn controller_name(controller: ControllerKind) -> &'static str {
    match controller {
        ControllerKind::Hover => "hover",
        ControllerKind::Skater => "skater",
        _ => "walker",
    }
}

/// Returns the controls of a player who is in no vehicle.
fn entries_on_foot(hud: &Hud) -> Vec<Entry> {
    let is_sandbox = hud.session.is_sandbox();
    let controller = hud.session.local_actor().controller();
    let mut entries = match hud.session.local_actor().character.stance {
        Stance::Swimming => SWIMMING.to_vec(),
        Stance::Climbing => CLIMBING.to_vec(),
        Stance::Rail => ON_RAIL.to_vec(),
        _ if controller == ControllerKind::Skater => SKATING.to_vec(),
        _ if is_sandbox => [WALKING, &[("crouch", "crouch")]].concat(),
        _ => WALKING.to_vec(),
    };
    entries.push(("dodge", "roll on landing"));
    if is_sandbox {
        entries.push(("controller", controller_name(controller)));
        entries.extend(SANDBOX);
    } else {
        entries.extend(HEIST);
    }
    entries
}

fn entries(hud: &Hud) -> Vec<Entry> {
    let is_sandbox = hud.session.is_sandbox();
    let is_expanded = is_sandbox ^ hud.input.is_help_toggled;
    if !is_expanded {
        return vec![("help", "controls")];
    }
    let mut entries = match hud.session.driven_vehicle() {
        Some((vehicle, _)) if vehicle.kind() == VehicleKind::Ship => FLYING.to_vec(),
        Some(_) => DRIVING.to_vec(),
        None => entries_on_foot(hud),
    };
    if hud.session.link.is_online() {
        entries.extend(ONLINE);
    }
    entries.extend(GENERAL);
    entries
}

fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> f32 {
    texts
        .map(|text| text_size(text, font::TINY).x)
        .fold(0.0, f32::max)
}

fn draw_controls(hud: &mut Hud) {
    let entries = entries(hud);
    let keys: Vec<String> = entries.iter().map(|(id, _)| hud.key_label(id)).collect();
    let key_width = widest(keys.iter().map(String::as_str)) + COLUMN_GAP;
    let description_width = widest(entries.iter().map(|&(_, description)| description));
    let bottom_margin = if hud.session.is_sandbox() {
        MARGIN
    } else {
        ABOVE_BOTTOM_PANELS
    };
    let corner = hud
        .canvas
        .point(anchor::BOTTOM_LEFT, [MARGIN, -bottom_margin]);
    let size = Vec2::new(
        key_width + description_width + 24.0,
        entries.len() as f32 * ROW_HEIGHT + 10.0,
    );
    let panel = anchored_rect(corner, anchor::BOTTOM_LEFT, size);
    hud.canvas.panel(panel);
    for (row, (key, (_, description))) in keys.into_iter().zip(entries).enumerate() {
        let position = panel.min + Vec2::new(12.0, 5.5 + row as f32 * ROW_HEIGHT);
        hud.canvas
            .text(key, position, anchor::TOP_LEFT, font::TINY, palette::GOLD);
        let position = position + Vec2::X * key_width;
        hud.canvas.text(
            description,
            position,
            anchor::TOP_LEFT,
            font::TINY,
            palette::DIM,
        );
    }
}

/// The label for one power's button, or for the button that resets gravity.
struct PowerChip {
    power: Option<Power>,
    key: String,
    name: String,
}

impl PowerChip {
    fn new(power: Option<Power>, hud: &Hud) -> Self {
        let action = Action::Motion(power.map_or(Button::ResetGravity, Power::button));
        let binding = BINDINGS.iter().find(|binding| binding.action == action);
        let id = binding.map_or("", |binding| binding.id);
        Self {
            power,
            key: hud.key_label(id),
            name: id.trim_end_matches("_gravity").replace('_', " "),
        }
    }

    fn width(&self) -> f32 {
        text_size(&format!("{} {}", self.key, self.name), font::TINY).x + CHIP_PADDING * 2.0
    }

    fn draw(&self, rect: Rect, hud: &mut Hud) {
        let active_power = hud.session.local_actor().character.powers.active();
        let is_active = self.power.is_some() && self.power == active_power;
        let color = palette::of_power(self.power);
        let background = if is_active { color } else { palette::PANEL };
        let key_color = if is_active { Color::BLACK } else { color };
        let name_color = if is_active {
            Color::BLACK
        } else {
            palette::PAPER
        };
        let left = rect.center().with_x(rect.min.x + CHIP_PADDING);
        let right = rect.center().with_x(rect.max.x - CHIP_PADDING);
        hud.canvas.fill(rect, PANEL_CORNER_RADIUS, background);
        hud.canvas
            .text(&self.key, left, anchor::LEFT, font::TINY, key_color);
        hud.canvas
            .text(&self.name, right, anchor::RIGHT, font::TINY, name_color);
    }
}

fn draw_powers(hud: &mut Hud) {
    let bottom = hud.canvas.point(anchor::BOTTOM, [0.0, -MARGIN]);
    let query = Query::new(
        body_center(&hud.session.local_character()),
        hud.session.time(),
    );
    if hud.session.level().field.refuses_powers(query) {
        hud.canvas.card(
            "This zone refuses powers",
            bottom,
            anchor::BOTTOM,
            font::TINY,
            palette::AMBER,
        );
        return;
    }
    let powers = Power::ALL.iter().copied().map(Some).chain([None]);
    let chips: Vec<PowerChip> = powers.map(|power| PowerChip::new(power, hud)).collect();
    let total_width: f32 = chips.iter().map(|chip| chip.width() + CHIP_GAP).sum();
    let mut corner = bottom - Vec2::X * total_width * 0.5;
    for chip in &chips {
        let rect = anchored_rect(
            corner,
            anchor::BOTTOM_LEFT,
            Vec2::new(chip.width(), CHIP_HEIGHT),
        );
        chip.draw(rect, hud);
        corner.x = rect.max.x + CHIP_GAP;
    }
}

pub(super) fn draw(mut hud: Hud) {
    if !hud.session.is_spectating() {
        if hud.session.driven_vehicle().is_none() {
            draw_powers(&mut hud);
        }
        draw_controls(&mut hud);
    }
}
