//! Gathers the HUD's panels, and docks them in the order of their importance.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_anydown::LevelWatcher;

use super::chat::Chat;
use super::network::StatsSampler;
use super::notifications::Notifications;
use super::{Hud, clock, crosshair, help, messages, network, objectives, powers, status, vehicle};
use crate::ui::{Canvas, Dock, Widget};
use crate::world::decals::LandingPrediction;

/// The width of the widest panel in a top corner.
pub(super) const CORNER_WIDTH: f32 = 292.0;
/// The greatest width of a panel between the top corners.
const MAX_MIDDLE_WIDTH: f32 = 540.0;
/// The room that is left between such a panel and each corner.
const MIDDLE_MARGIN: f32 = 8.0;

/// A kind of panel. Where there is too little room, an earlier kind is shown in place of a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Problem,
    Clock,
    Vitals,
    Weapon,
    Powers,
    DodgeCue,
    Prompt,
    /// The panel that says what the player or the game is waiting for.
    Standby,
    Objectives,
    Boss,
    Sign,
    Teammates,
    Chat,
    Notification,
    Network,
    Controls,
    Hint,
}

impl Slot {
    fn dock(self) -> Dock {
        match self {
            Self::Objectives | Self::Hint => Dock::TopLeft,
            Self::Problem | Self::Clock | Self::Boss | Self::Sign | Self::Notification => Dock::Top,
            Self::Teammates | Self::Network => Dock::TopRight,
            Self::Vitals | Self::Controls => Dock::BottomLeft,
            Self::Powers => Dock::Bottom,
            Self::Weapon | Self::Chat => Dock::BottomRight,
            Self::DodgeCue => Dock::AboveAim,
            Self::Prompt | Self::Standby => Dock::BelowAim,
        }
    }
}

/// Returns the width that a panel can have between those in the top corners.
pub(super) fn middle_width(canvas: &Canvas) -> f32 {
    let width = canvas.safe_area().width() - (CORNER_WIDTH + MIDDLE_MARGIN) * 2.0;
    width.min(MAX_MIDDLE_WIDTH)
}

/// The panels of one frame.
#[derive(Default)]
pub(super) struct Panels(Vec<(Slot, Vec<Widget>)>);

impl Panels {
    /// Adds a panel, given as its variants from the largest to the smallest. With none, nothing is shown.
    pub(super) fn add(&mut self, slot: Slot, variants: impl IntoIterator<Item = Widget>) {
        self.0.push((slot, variants.into_iter().collect()));
    }

    pub(super) fn dock(mut self, canvas: &mut Canvas) {
        self.0.sort_by_key(|&(slot, _)| slot);
        for (slot, variants) in self.0 {
            canvas.dock(slot.dock(), variants);
        }
    }
}

/// The state that panels are made from, besides the [`Hud`].
#[derive(SystemParam)]
pub(super) struct Sources<'w, 's> {
    chat: Res<'w, Chat>,
    notifications: Res<'w, Notifications>,
    prediction: Res<'w, LandingPrediction>,
    watcher: Option<Res<'w, LevelWatcher>>,
    sampler: Local<'s, StatsSampler>,
    seconds_waited: Local<'s, f32>,
}

pub(super) fn draw(mut hud: Hud, mut sources: Sources) {
    let mut panels = Panels::default();
    if !hud.input.is_inspector_open {
        clock::add_panels(&hud, &mut panels);
        objectives::add_panels(&hud, &mut panels);
        status::add_panels(&hud, &mut panels);
        panels.add(Slot::Powers, powers::panel(&hud));
        panels.add(Slot::Sign, messages::sign(&hud));
        panels.add(Slot::Controls, help::variants(&hud));
    }
    vehicle::add_panels(&hud, &mut panels);
    let watcher = sources.watcher.as_deref();
    panels.add(Slot::Problem, messages::problem(&hud, watcher));
    panels.add(
        Slot::DodgeCue,
        messages::dodge_cue(&hud, &sources.prediction),
    );
    panels.add(Slot::Prompt, crosshair::prompt(&hud));
    panels.add(
        Slot::Standby,
        messages::waiting(&hud, &mut sources.seconds_waited),
    );
    panels.add(Slot::Standby, messages::standby(&hud));
    panels.add(Slot::Chat, sources.chat.variants(hud.input.is_typing));
    panels.add(Slot::Network, network::panel(&hud, &mut sources.sampler));
    for notification in sources.notifications.widgets(middle_width(&hud.canvas)) {
        panels.add(Slot::Notification, [notification]);
    }
    panels.dock(&mut hud.canvas);
}
