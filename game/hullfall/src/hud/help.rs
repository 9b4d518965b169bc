//! The list of controls, with the keys of the device that is in use.

use anydown::motion::{ControllerKind, Stance};
use anydown::vehicle::VehicleKind;

use super::Hud;
use crate::base::palette;
use crate::input::Device;
use crate::ui::widget::{column, row, text};
use crate::ui::{Keys, Widget, font};

const ROW_HEIGHT: f32 = 20.0;
/// The most columns that the list is split into, on a screen that is too short for one.
const MAX_COLUMNS: usize = 4;

/// A control's ID, and the words for what it does.
type Entry = (&'static str, &'static str);

pub(super) const WALKING: &[Entry] = &[("move", "move"), ("jump", "jump"), ("sprint", "sprint")];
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
pub(super) const HEIST: &[Entry] = &[
    ("fire", "fire, throw"),
    ("melee", "melee"),
    ("use", "use"),
    ("reload", "reload"),
    ("swap", "next weapon"),
];
pub(super) const POWERS: &[Entry] = &[
    ("directional", "fall where you aim"),
    ("reset_gravity", "reset gravity"),
];
const SANDBOX: &[Entry] = &[
    ("fire", "shove"),
    ("send_bot", "send a bot there"),
    ("survey", "show navigation"),
    ("inspect", "inspect gravity"),
    ("respawn", "respawn"),
];
const ONLINE: &[Entry] = &[("chat", "chat"), ("network", "network")];
pub(super) const GENERAL: &[Entry] = &[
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
    entries.extend(POWERS);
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
    if hud.session.link.is_online() && hud.input.device == Device::Keyboard {
        entries.extend(ONLINE);
    }
    entries.extend(GENERAL);
    entries
}

fn list(entries: &[Entry], keys: Keys<'_>) -> Widget {
    let mut caps = Vec::new();
    let mut descriptions = Vec::new();
    for &(id, description) in entries {
        caps.push(row(keys.cap(id)).right_aligned().height(ROW_HEIGHT));
        descriptions.push(row([text(description, font::TINY, palette::PAPER)]).height(ROW_HEIGHT));
    }
    row([column(caps), column(descriptions)]).gap(7.0)
}

/// Returns the controls that are bound on the device in use, in one column and then in more.
pub(super) fn lists(entries: &[Entry], keys: Keys<'_>) -> Vec<Widget> {
    let bound = Vec::from_iter(
        entries
            .iter()
            .copied()
            .filter(|(id, _)| keys.cap(id).is_some()),
    );
    let in_columns = |count: usize| {
        let columns = bound.chunks(bound.len().div_ceil(count));
        row(columns.map(|entries| list(entries, keys)))
            .top_aligned()
            .gap(12.0)
            .panel()
            .padding(10.0, 4.0)
    };
    (1..=MAX_COLUMNS.min(bound.len())).map(in_columns).collect()
}

pub(super) fn variants(hud: &Hud) -> Vec<Widget> {
    if hud.session.is_spectating() {
        return Vec::new();
    }
    lists(&entries(hud), hud.keys())
}
