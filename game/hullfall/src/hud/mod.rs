//! Everything written on the screen.

mod chat;
mod help;
mod messages;
mod network;
mod status;
mod tags;

use bevy::prelude::*;

use crate::{Phase, palette};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, (status::spawn, messages::spawn, chat::spawn, network::spawn))
        .init_resource::<chat::Chat>()
        .add_systems(Update, chat::type_line.before(Phase::Listen))
        .add_systems(Update, (chat::update, network::update).after(Phase::Play))
        .add_systems(
            Update,
            (help::update, status::update, messages::update, tags::update).in_set(Phase::Draw),
        );
}

pub(crate) fn words(text: impl Into<String>, size: f32, color: Color) -> impl Bundle {
    (Text::new(text), TextFont { font_size: FontSize::Px(size), ..default() }, TextColor(color))
}

/// A dark rounded box, laid out as `node` otherwise says.
pub(crate) fn panel(node: Node) -> impl Bundle {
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

/// Sets the text in a panel, and hides the panel while there is none.
fn fill(text: &mut Mut<Text>, words: String, parent: &ChildOf, panels: &mut Query<&mut Visibility>) {
    if let Ok(mut visibility) = panels.get_mut(parent.parent()) {
        visibility.set_if_neq(if words.is_empty() { Visibility::Hidden } else { Visibility::Inherited });
    }
    text.set_if_neq(Text(words));
}
