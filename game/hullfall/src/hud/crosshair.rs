//! The centre of the screen: the crosshair, the hit marker, and the prompt for the Use button.

use bevy::prelude::*;
use hullfall_sim::heist::{CombatEvent, HitResult, Interaction};

use super::Hud;
use crate::base::palette;
use crate::session::Session;
use crate::ui::parts::{bar, caption};
use crate::ui::widget::{column, elided, row, text};
use crate::ui::{Canvas, Cut, Icon, Keys, Widget, anchor, font, wording};

/// The time for which a hit marker is shown, in seconds.
const HIT_MARKER_LIFETIME: f32 = 0.3;
const MAX_PROMPT_WIDTH: f32 = 320.0;

/// The feedback for the player's latest hit on an enemy.
pub(super) struct HitMarker {
    result: HitResult,
    seconds_left: f32,
}

impl HitMarker {
    fn draw(&self, canvas: &mut Canvas) {
        let center = canvas.center();
        match self.result {
            HitResult::Shielded => {
                let label = row([text("Shielded", font::CAPTION, palette::SKY)]).panel();
                canvas.show(
                    label.padding(9.0, 3.0),
                    center + Vec2::Y * 26.0,
                    anchor::TOP,
                );
            }
            HitResult::Hit => {
                let opacity = self.seconds_left / HIT_MARKER_LIFETIME;
                canvas.icon(
                    Icon::Cross,
                    center,
                    40.0,
                    palette::PAPER.with_alpha(opacity),
                );
            }
            HitResult::Kill => {
                let growing_size = 80.0 - 60.0 * self.seconds_left;
                canvas.icon(Icon::Cross, center, growing_size, palette::GOLD);
                canvas.icon(Icon::Skull, center + Vec2::Y * 38.0, 20.0, palette::GOLD);
            }
        }
    }
}

fn update_hit_marker(marker: &mut Option<HitMarker>, session: &Session) {
    if let Some(marker) = marker {
        marker.seconds_left -= session.dt();
    }
    marker.take_if(|marker| marker.seconds_left <= 0.0);
    for event in &session.events.combat {
        if let CombatEvent::EnemyHit { result, .. } = *event {
            // Later hits prolong a kill's marker, and do not replace it.
            let shows_kill = marker
                .as_ref()
                .is_some_and(|marker| marker.result == HitResult::Kill);
            *marker = Some(HitMarker {
                result: if shows_kill { HitResult::Kill } else { result },
                seconds_left: HIT_MARKER_LIFETIME,
            });
        }
    }
}

pub(super) fn draw(mut hud: Hud, mut hit_marker: Local<Option<HitMarker>>) {
    update_hit_marker(&mut hit_marker, &hud.session);
    if hud.session.is_spectating() {
        return;
    }
    let center = hud.canvas.center();
    if hud.saves.settings().centre_dot && !hud.view.rig.is_side_on() {
        hud.canvas.icon(Icon::Dot, center, 7.0, palette::PAPER);
    }
    if !hud.session.is_sandbox() {
        if hud.view.aim.is_on_enemy {
            hud.canvas.icon(Icon::Target, center, 36.0, palette::DANGER);
        } else {
            hud.canvas
                .icon(Icon::Crosshair, center, 32.0, palette::PAPER);
        }
    }
    if let Some(marker) = &*hit_marker {
        marker.draw(&mut hud.canvas);
    }
}

/// Returns the Use button and its `action`. An action for which it is held has a `progress`, from 0 to 1.
pub(super) fn prompt_panel(action: &str, progress: Option<f32>, keys: Keys<'_>) -> Widget {
    let line = row(progress.map(|_| caption("Hold")))
        .with(keys.cap("use"))
        .with([elided(action, Cut::Middle, font::BODY, palette::PAPER)]);
    column([line.gap(7.0)])
        .with(progress.map(|progress| bar(progress, 5.0, palette::GOLD)))
        .gap(5.0)
        .panel()
        .max_width(MAX_PROMPT_WIDTH)
}

/// Says what the Use button would do, and shows how far that has got.
pub(super) fn prompt(hud: &Hud) -> Option<Widget> {
    let inventory = hud.session.raid()?.heist.inventory;
    let interaction = inventory.prompt.filter(|_| !hud.session.is_spectating())?;
    let action = wording::use_action(interaction, &hud.session);
    let progress = interaction.hold_seconds().map(|_| inventory.use_progress);
    let panel = prompt_panel(&action, progress, hud.keys());
    let throw = || {
        hud.keys()
            .sentence("{fire} Throw", font::BODY, palette::PAPER)
    };
    Some(panel.with((interaction == Interaction::Drop).then(throw)))
}
