//! Everything written on the screen.

mod help;
mod messages;
mod status;

use bevy::prelude::*;

use crate::{Phase, palette};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, (status::spawn, messages::spawn))
        .add_systems(Update, (help::update, status::update, messages::update).in_set(Phase::Draw));
}

fn words(text: impl Into<String>, size: f32, color: Color) -> impl Bundle {
    (Text::new(text), TextFont { font_size: FontSize::Px(size), ..default() }, TextColor(color))
}

/// A dark rounded box, laid out as `node` otherwise says.
fn panel(node: Node) -> impl Bundle {
    let node = Node { padding: UiRect::axes(px(12), px(7)), border_radius: BorderRadius::all(px(9)), ..node };
    (node, BackgroundColor(palette::PANEL))
}

/// A row across the screen, with its contents in the middle.
fn centered(top: Val, bottom: Val) -> Node {
    Node {
        position_type: PositionType::Absolute,
        top,
        bottom,
        width: percent(100),
        justify_content: JustifyContent::Center,
        column_gap: px(6),
        ..default()
    }
}
