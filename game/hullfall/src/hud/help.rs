//! The controls, as they are for this device and this controller.

use anydown::motion::{ControllerKind, Power};
use bevy::prelude::*;

use super::{centered, panel, words};
use crate::controls::{Action, BINDINGS, Controls};
use crate::palette;
use crate::session::Session;
use crate::view::View;

#[derive(Component)]
pub(super) struct Help;

/// All that the help depends on. It is built again when this changes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shown {
    uses_pad: bool,
    is_hidden: bool,
    has_mouse: bool,
    controller: ControllerKind,
    power: Option<Power>,
    turn_time: f32,
    is_online: bool,
}

fn rows(shown: Shown) -> Vec<(&'static str, String)> {
    if shown.is_hidden {
        return vec![("help", "controls".into())];
    }
    let look = ("look", if shown.has_mouse || shown.uses_pad { "look" } else { "click to look" });
    let moves: &[(&str, &str)] = match shown.controller {
        ControllerKind::Skater => {
            &[("move", "push, carve"), look, ("jump", "ollie"), ("sprint", "pump"), ("transfer", "transfer")]
        }
        _ => &[("move", "move"), look, ("jump", "jump"), ("sprint", "sprint")],
    };
    let mut rows: Vec<_> = moves.iter().map(|&(word, meaning)| (word, meaning.to_owned())).collect();
    rows.extend([
        ("dodge", "roll on landing".into()),
        ("controller", format!("{:?}", shown.controller).to_lowercase()),
        ("shoot", "shove".into()),
        ("ping", "ping".into()),
        ("send_bot", "send a bot there".into()),
        ("survey", "show navigation".into()),
        ("view", "first person".into()),
        ("turn_time", format!("view turn {} s", shown.turn_time)),
        ("respawn", "respawn".into()),
        ("help", "hide this".into()),
    ]);
    if shown.is_online {
        rows.extend([("chat", "chat".into()), ("network", "network".into())]);
    }
    rows
}

pub(super) fn update(
    mut commands: Commands,
    (controls, session, view): (Res<Controls>, Res<Session>, Res<View>),
    old: Query<Entity, With<Help>>,
    mut last: Local<Option<Shown>>,
) {
    let player = session.player();
    let shown = Shown {
        uses_pad: controls.uses_pad,
        is_hidden: controls.hides_help,
        has_mouse: controls.has_mouse,
        controller: player.controller(),
        power: player.character.powers.active(),
        turn_time: view.rig.settings().turn_time,
        is_online: session.link.is_online(),
    };
    if last.replace(shown) == Some(shown) {
        return;
    }
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let key = |word: &str| controls.name(word).unwrap_or_default();

    let corner = Node {
        position_type: PositionType::Absolute,
        left: px(14),
        bottom: px(14),
        flex_direction: FlexDirection::Column,
        row_gap: px(1),
        ..default()
    };
    let list = commands.spawn((Help, panel(corner))).id();
    for (word, meaning) in rows(shown) {
        let name = (
            words(key(word), 12.0, palette::GOLD),
            Node { width: px(if shown.uses_pad { 60 } else { 46 }), ..default() },
        );
        commands.spawn((Node::default(), ChildOf(list), children![name, words(meaning, 12.0, palette::DIM)]));
    }

    let bar = commands.spawn((Help, centered(Val::Auto, px(14)))).id();
    for power in Power::ALL.iter().copied().map(Some).chain([None]) {
        let button = power.map_or(anydown::motion::Button::ResetGravity, Power::button);
        let word = BINDINGS
            .iter()
            .find(|binding| binding.action == Action::Press(button))
            .map_or("", |binding| binding.word);
        let (color, is_active) = (palette::of_power(power), power.is_some() && power == shown.power);
        let (key_ink, ink) = if is_active { (Color::BLACK, Color::BLACK) } else { (color, palette::PAPER) };
        let label = children![
            words(key(word), 12.0, key_ink),
            words(word.trim_end_matches("_gravity").replace('_', " "), 12.0, ink)
        ];
        commands
            .spawn((panel(Node { column_gap: px(7), ..default() }), ChildOf(bar), label))
            .insert_if(BackgroundColor(color), || is_active);
    }
}
