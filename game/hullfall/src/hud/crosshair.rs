//! The centre of the screen: the crosshair, the hit marker, and the prompt for the Use button.

use bevy::prelude::*;
use hullfall_sim::heist::{CombatEvent, HitResult};

use super::Hud;
use crate::base::palette;
use crate::session::Session;
use crate::ui::{Canvas, Icon, anchor, anchored_rect, font, wording};

/// The time for which a hit marker is shown, in seconds.
const HIT_MARKER_LIFETIME: f32 = 0.3;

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
                canvas.text(
                    "shielded",
                    center + Vec2::Y * 32.0,
                    anchor::CENTER,
                    font::BODY,
                    palette::SKY,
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
        hud.canvas.icon(Icon::Dot, center, 9.0, palette::PAPER);
    }
    if !hud.session.is_sandbox() {
        if hud.view.aim.is_on_enemy {
            hud.canvas.icon(Icon::Target, center, 40.0, palette::DANGER);
        } else {
            hud.canvas
                .icon(Icon::Ring, center, 26.0, palette::PAPER.with_alpha(0.6));
        }
    }
    if let Some(marker) = &*hit_marker {
        marker.draw(&mut hud.canvas);
    }
}

/// Says what the Use button would do, and shows how far that has got.
pub(super) fn draw_prompt(mut hud: Hud) {
    let Some(inventory) = hud.session.raid().map(|raid| raid.heist.inventory) else {
        return;
    };
    let Some(interaction) = inventory.prompt.filter(|_| !hud.session.is_spectating()) else {
        return;
    };
    let text = hud.expand_keys(&wording::prompt(interaction, &hud.session));
    let center = hud.canvas.point(anchor::CENTER, [0.0, 150.0]);
    let card = hud
        .canvas
        .card(&text, center, anchor::CENTER, font::MEDIUM, palette::PAPER);
    if inventory.use_progress > 0.0 {
        let top = center.with_y(card.max.y + 3.0);
        let bar = anchored_rect(top, anchor::TOP, Vec2::new(card.width() - 8.0, 7.0));
        hud.canvas
            .progress_bar(bar, inventory.use_progress, palette::GOLD);
    }
}
