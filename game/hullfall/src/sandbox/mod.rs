//! The sandbox's tools for level designers: the gravity inspector, and a bot that tests the navigation.

pub(crate) mod inspector;
pub(crate) mod nav_bot;

use bevy::app::App;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((nav_bot::plugin, inspector::plugin));
}
