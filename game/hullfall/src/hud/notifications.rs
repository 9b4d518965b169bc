//! Notifications: one line for an event, which fades after a few seconds. The newest is at the top.

use anydown::motion::{Event, Reason};
use bevy::prelude::*;
use bevy_anydown::{CurrentLevel, LevelWatcher};
use hullfall_sim::heist::{Condition, HeistEvent};
use hullfall_sim::{GameEvent, entered_trigger, tuning};

use super::Hud;
use crate::base::palette;
use crate::session::Session;
use crate::ui::{
    Canvas, Icon, PANEL_CORNER_RADIUS, anchor, anchored_rect, font, text_size, wording,
};

/// The time for which a notification is shown, in seconds.
const LIFETIME: f32 = 3.0;
/// The part of that time over which it fades, in seconds.
const FADE_TIME: f32 = 0.5;
const MAX_SHOWN: usize = 3;
/// The distance from the top of the screen to the newest notification.
const TOP: f32 = 196.0;
const ROW_HEIGHT: f32 = 28.0;

pub(super) struct Notification {
    text: String,
    is_warning: bool,
    seconds_left: f32,
}

impl Notification {
    fn info(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            is_warning: false,
            seconds_left: LIFETIME,
        }
    }

    fn warning(text: impl Into<String>) -> Self {
        Self {
            is_warning: true,
            ..Self::info(text)
        }
    }

    fn for_movement(event: &Event, session: &Session) -> Option<Self> {
        if let Some(chime) = entered_trigger(&session.level().scene, event, "chime") {
            return (!chime.text.is_empty()).then(|| Self::info(&chime.text));
        }
        Some(match *event {
            Event::PowerRefused { reason, .. } | Event::PowerEnded { reason, .. } => {
                Self::warning(match reason {
                    Reason::NoSurface => "No surface there",
                    Reason::Area => "Powers are refused here",
                    Reason::Cooldown => "Not ready yet",
                    Reason::Energy => "Out of energy",
                    _ => return None,
                })
            }
            Event::DodgeLocked => Self::warning("Dodged too early"),
            Event::Squeezed => Self::warning("Squeezed"),
            Event::Rolled { .. } => Self::info("Rolled!"),
            Event::Transferred => Self::info("Transfer!"),
            _ => return None,
        })
    }

    fn for_game(event: &GameEvent, session: &Session) -> Option<Self> {
        let scene = &session.level().scene;
        let (collected, total) = session.status.goals.score(scene);
        match *event {
            GameEvent::Checkpoint { marker, player } if player == session.local_id() => {
                Some(Self::info(&scene.markers.get(marker)?.text))
            }
            GameEvent::Collected { .. } if collected == total => Some(Self::info(format!(
                "All {total} stars, in {:.0} seconds!",
                session.time()
            ))),
            GameEvent::Heist(event) => Self::for_heist(event, session),
            _ => None,
        }
    }

    fn for_heist(event: HeistEvent, session: &Session) -> Option<Self> {
        let local_id = session.local_id();
        let name = |player| session.player_name(player);
        Some(match event {
            HeistEvent::RaidStarted => Self::info("The gate is open. There is no way back."),
            HeistEvent::TaskOffered { kind, seconds } if seconds == tuning::DARE_REWARD => {
                Self::info(format!(
                    "Dare: {} for +{seconds} s",
                    wording::task_instruction(kind)
                ))
            }
            HeistEvent::TaskDone { kind, seconds: 0 } => {
                let subject = wording::task_target(kind).unwrap_or(wording::task_instruction(kind));
                Self::info(format!("{subject}: done"))
            }
            HeistEvent::TaskDone { kind, seconds } => {
                Self::info(format!("+{seconds} s  {}", wording::task_instruction(kind)))
            }
            HeistEvent::ExitUnlocked => Self::info("The exit is open. Leave when you dare."),
            HeistEvent::ExitClosing => Self::warning("THE GATE IS CLOSING"),
            HeistEvent::ThreatLevel(level) => Self::warning(format!("Threat {level}")),
            HeistEvent::AlarmRaised => Self::warning("ALARM"),
            HeistEvent::AlarmSilenced => Self::info("Alarm silenced"),
            HeistEvent::BossPhase(phase) => {
                Self::warning(format!("The Warden: phase {}", phase + 1))
            }
            HeistEvent::LootTaken { player, credits } if player == local_id => {
                Self::info(format!("+{credits} cr"))
            }
            HeistEvent::LootBanked { player, credits } if player == local_id => {
                Self::info(format!("{credits} cr banked"))
            }
            HeistEvent::LootBanked { player, credits } => {
                Self::info(format!("{} got {credits} cr out", name(player)))
            }
            HeistEvent::Downed(player) if player != local_id => {
                Self::warning(format!("{} is down", name(player)))
            }
            HeistEvent::Revived(player) => Self::info(format!("{} is up", name(player))),
            HeistEvent::Died(player, death) => {
                let fate = wording::condition(Condition::Dead(death));
                Self::warning(format!("{}: {fate}", name(player)))
            }
            _ => return None,
        })
    }

    fn for_reload(level: &CurrentLevel) -> Self {
        match level.warnings().first() {
            Some(warning) => Self::warning(format!("Reloaded, but {}", warning.cause())),
            None => Self::info("Reloaded"),
        }
    }

    fn draw(&self, center: Vec2, canvas: &mut Canvas) {
        let opacity = (self.seconds_left / FADE_TIME).min(1.0);
        let color = if self.is_warning {
            palette::AMBER
        } else {
            palette::MINT
        };
        let color = color.with_alpha(opacity);
        // A warning has room for an icon at each end, so that it differs by more than its colour.
        let padding = Vec2::new(if self.is_warning { 72.0 } else { 24.0 }, 3.0);
        let rect = anchored_rect(
            center,
            anchor::CENTER,
            text_size(&self.text, font::LARGE) + padding,
        );
        canvas.fill(
            rect,
            PANEL_CORNER_RADIUS,
            palette::PANEL.with_alpha(0.8 * opacity),
        );
        canvas.text(&self.text, center, anchor::CENTER, font::LARGE, color);
        if self.is_warning {
            let offset = Vec2::X * (rect.half_size().x - 18.0);
            canvas.icon(Icon::Siren, center - offset, 20.0, color);
            canvas.icon(Icon::Siren, center + offset, 20.0, color);
        }
    }
}

pub(super) fn draw(
    mut hud: Hud,
    level: Option<Res<CurrentLevel>>,
    watcher: Option<Res<LevelWatcher>>,
    mut shown: Local<Vec<Notification>>,
) {
    let session = &hud.session;
    let mut new = Vec::new();
    new.extend(
        session
            .events
            .game
            .iter()
            .filter_map(|event| Notification::for_game(event, session)),
    );
    new.extend(
        session
            .events
            .movement
            .iter()
            .filter_map(|event| Notification::for_movement(event, session)),
    );
    // A level that comes with a new watcher belongs to a new game, and is no reload.
    if let (Some(level), Some(watcher)) = (&level, &watcher)
        && level.is_changed()
        && !level.is_added()
        && !watcher.is_added()
        && session.reload_problem(Some(watcher)).is_none()
    {
        new.push(Notification::for_reload(level));
    }

    for notification in shown.iter_mut() {
        notification.seconds_left -= session.dt();
    }
    for notification in new {
        shown.retain(|old| old.text != notification.text);
        shown.insert(0, notification);
    }
    shown.retain(|notification| notification.seconds_left > 0.0);
    shown.truncate(MAX_SHOWN);

    for (row, notification) in shown.iter().enumerate() {
        let center = hud
            .canvas
            .point(anchor::TOP, [0.0, TOP + row as f32 * ROW_HEIGHT]);
        notification.draw(center, &mut hud.canvas);
    }
}
