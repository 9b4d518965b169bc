//! Notifications: one line for an event, which fades after a few seconds.

use anydown::motion::{Event, Reason};
use bevy::prelude::*;
use bevy_anydown::{CurrentLevel, LevelWatcher};
use hullfall_sim::heist::{Condition, HeistEvent};
use hullfall_sim::{GameEvent, entered_trigger, tuning};

use crate::base::palette;
use crate::session::Session;
use crate::ui::font::{self, TextStyle};
use crate::ui::widget::{icon, paragraph, row};
use crate::ui::{Icon, Shape, Widget, wording};

/// The time for which a notification is shown, in seconds.
const LIFETIME: f32 = 3.0;
/// The part of that time over which it fades, in seconds.
const FADE_TIME: f32 = 0.5;
const MAX_SHOWN: usize = 3;

pub(super) struct Notification {
    text: String,
    icon: Icon,
    color: Color,
    /// Whether the event changes the course of the heist, and so is shown large.
    is_banner: bool,
    seconds_left: f32,
}

/// The notifications that are shown: banners first, and then the newest first.
#[derive(Resource, Default)]
pub(super) struct Notifications(pub(super) Vec<Notification>);

impl Notification {
    fn new(text: impl Into<String>, icon: Icon, color: Color) -> Self {
        Self {
            text: text.into(),
            icon,
            color,
            is_banner: false,
            seconds_left: LIFETIME,
        }
    }

    fn info(text: impl Into<String>) -> Self {
        Self::new(text, Icon::Check, palette::MINT)
    }

    pub(super) fn warning(text: impl Into<String>) -> Self {
        Self::new(text, Icon::Warning, palette::AMBER)
    }

    fn loot(text: String) -> Self {
        Self::new(text, Icon::Coin, palette::GOLD)
    }

    pub(super) fn banner(self) -> Self {
        Self {
            is_banner: true,
            ..self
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
            HeistEvent::RaidStarted => Self::new(
                "The gate is open. There is no way back.",
                Icon::Exit,
                palette::MINT,
            ),
            HeistEvent::TaskOffered { kind, seconds } if seconds == tuning::DARE_REWARD => {
                let text = format!("Dare: {} for +{seconds} s", wording::task_instruction(kind));
                Self::new(text, Icon::Star, palette::VIOLET)
            }
            HeistEvent::TaskDone { kind, seconds: 0 } => {
                let subject = wording::task_target(kind).unwrap_or(wording::task_instruction(kind));
                Self::info(format!("{subject}: done")).banner()
            }
            HeistEvent::TaskDone { kind, seconds } => {
                let text = format!("+{seconds} s: {}", wording::task_instruction(kind));
                Self::new(text, Icon::Hourglass, palette::SKY)
            }
            HeistEvent::ExitUnlocked => {
                Self::new("The exit is open", Icon::Exit, palette::MINT).banner()
            }
            HeistEvent::ExitClosing => Self::warning("The gate is closing").banner(),
            HeistEvent::ThreatLevel(level) => Self::warning(format!("Threat {level}")),
            HeistEvent::AlarmRaised => Self::new("Alarm", Icon::Siren, palette::DANGER).banner(),
            HeistEvent::AlarmSilenced => Self::info("Alarm silenced"),
            HeistEvent::BossPhase(phase) => {
                Self::warning(format!("The Warden: phase {}", phase + 1))
            }
            HeistEvent::LootTaken { player, credits } if player == local_id => {
                Self::loot(format!("+{credits} cr"))
            }
            HeistEvent::LootBanked { player, credits } if player == local_id => {
                Self::loot(format!("{credits} cr banked"))
            }
            HeistEvent::LootBanked { player, credits } => {
                Self::loot(format!("{} got {credits} cr out", name(player)))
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

    fn widget(&self, max_width: f32) -> Widget {
        let widget = if self.is_banner {
            row([
                icon(self.icon, 24.0, palette::INK),
                paragraph(&self.text, TextStyle::caps(20), palette::INK).centered(),
            ])
            .padding(22.0, 5.0)
            .background(Shape::Slanted, self.color)
        } else {
            row([
                icon(self.icon, 17.0, self.color),
                paragraph(&self.text, font::BODY, palette::PAPER),
            ])
            .padding(12.0, 4.0)
            .background(Shape::Chamfered(5.0), palette::PANEL)
        };
        widget
            .gap(8.0)
            .max_width(max_width)
            .opacity(self.seconds_left / FADE_TIME)
    }
}

impl Notifications {
    pub(super) fn widgets(&self, max_width: f32) -> impl Iterator<Item = Widget> {
        self.0
            .iter()
            .map(move |notification| notification.widget(max_width))
    }
}

pub(super) fn update(
    session: Res<Session>,
    level: Option<Res<CurrentLevel>>,
    watcher: Option<Res<LevelWatcher>>,
    mut notifications: ResMut<Notifications>,
) {
    let session = &*session;
    let shown = &mut notifications.0;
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
    shown.sort_by_key(|notification| !notification.is_banner);
    shown.truncate(MAX_SHOWN);
}
