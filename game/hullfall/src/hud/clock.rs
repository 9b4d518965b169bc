//! The top of the screen in a heist: the clock, the threat, and the boss's health.

use bevy::prelude::*;
use hullfall_sim::heist::{EnemyKind, EnemyState, GameMode};
use hullfall_sim::tuning;

use super::Hud;
use super::panels::{Panels, Slot, middle_width};
use crate::base::palette;
use crate::session::{Raid, Session};
use crate::ui::font::{self, TextStyle};
use crate::ui::parts::{bar, caption, segments};
use crate::ui::widget::{column, icon, row, text};
use crate::ui::{Icon, Widget, wording};

/// The time left below which the clock turns red and blinks, in seconds.
const URGENT_TIME: f32 = 60.0;
/// The fraction of each second for which an urgent clock's icons are shown.
const BLINK_DUTY_CYCLE: f64 = 0.6;
/// The threat level at which its colour is fully red.
const RED_THREAT_LEVEL: f32 = 4.0;
/// The number of segments that show the way to the next threat level.
const THREAT_SEGMENTS: usize = 5;
const URGENT_PLATE: Color = Color::srgba(0.42, 0.03, 0.05, 0.94);

pub(super) struct Clock {
    pub(super) text: String,
    pub(super) is_urgent: bool,
    /// The scene time, in seconds.
    pub(super) time: f64,
    pub(super) threat_tenths: u8,
}

impl Clock {
    /// Reads the time left. Once that has run out, the clock shows the width of the closing exit.
    fn read(session: &Session, raid: Raid<'_>) -> Self {
        let status = &raid.heist.status;
        let seconds_left = session.seconds_until(status.deadline);
        let text = if seconds_left > 0.0 {
            wording::minutes_and_seconds(seconds_left)
        } else if status.is_unlocked() {
            let openness = status.mechanisms.exit.openness(session.tick());
            format!("GAP {:.0} m", raid.layout.exit.gap(openness))
        } else {
            "SEALED".to_owned()
        };
        Self {
            text,
            is_urgent: seconds_left < URGENT_TIME,
            time: session.time(),
            threat_tenths: status.threat_tenths,
        }
    }

    fn threat(&self) -> Widget {
        let level = self.threat_tenths / 10;
        let redness = (f32::from(level) / RED_THREAT_LEVEL).min(1.0);
        let color = palette::GOLD.mix(&palette::DANGER, redness);
        let filled = f32::from(self.threat_tenths % 10) / 10.0 * THREAT_SEGMENTS as f32;
        row([
            caption("Threat"),
            text(level.to_string(), font::FIGURE, color),
            segments(filled, THREAT_SEGMENTS, 7.0, color).grow(),
        ])
        .gap(6.0)
    }

    pub(super) fn widget(&self) -> Widget {
        let is_lit = self.time.fract() < BLINK_DUTY_CYCLE;
        let warning = || {
            let sign = icon(Icon::Warning, 20.0, palette::GOLD).opacity(f32::from(is_lit));
            self.is_urgent.then_some(sign)
        };
        let time = row(warning())
            .with([text(&self.text, font::BIG_FIGURE, palette::PAPER)])
            .with(warning())
            .centered()
            .gap(8.0);
        let plate = if self.is_urgent {
            URGENT_PLATE
        } else {
            palette::PANEL
        };
        column([time, self.threat()])
            .plate(plate)
            .padding(14.0, 4.0)
            .min_width(176.0)
    }
}

/// Returns the boss's health bar, which has a part for each phase. `health` is from 0 to 1.
pub(super) fn boss_bar(health: f32, phase: u8, width: f32) -> Widget {
    let mut parts = Vec::new();
    let mut start = 0.0;
    for end in tuning::BOSS_PHASES.into_iter().rev().chain([1.0]) {
        let part = bar((health - start) / (end - start), 10.0, palette::VIOLET);
        parts.push(part.width_fraction(end - start));
        start = end;
    }
    let name = tuning::enemy_stats(EnemyKind::Warden).name;
    let title = row([
        icon(Icon::Skull, 18.0, palette::VIOLET),
        text(name, TextStyle::caps(15), palette::PAPER).grow(),
        caption(format!("Phase {}/{}", phase + 1, parts.len())),
    ]);
    column([title.gap(6.0), row(parts)])
        .gap(4.0)
        .panel()
        .width(width)
}

pub(super) fn add_panels(hud: &Hud, panels: &mut Panels) {
    let session = &hud.session;
    let Some(raid) = session.raid() else {
        return;
    };
    if session.mode() == Some(GameMode::Heist) {
        panels.add(Slot::Clock, [Clock::read(session, raid).widget()]);
    }
    let fighting_boss = session.enemies.iter().find(|enemy| {
        enemy.kind == EnemyKind::Warden && matches!(enemy.state, EnemyState::Hunt(_))
    });
    if let Some(boss) = fighting_boss {
        let phase = raid.heist.status.boss_phase;
        let width = middle_width(&hud.canvas);
        panels.add(Slot::Boss, [boss_bar(boss.health, phase, width)]);
    }
}
