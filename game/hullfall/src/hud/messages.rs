//! Messages that stay for as long as their cause: signs, the cue to dodge, waits, and faults in a file.

use bevy::prelude::*;
use bevy_anydown::LevelWatcher;
use hullfall_sim::heist::{Choice, Condition, GameMode, HeistStatus, Phase};

use super::Hud;
use super::panels::middle_width;
use crate::base::palette;
use crate::session::Session;
use crate::ui::font::{self, TextStyle};
use crate::ui::parts::card;
use crate::ui::widget::{column, icon, paragraph, row, text};
use crate::ui::{Icon, Keys, Widget, wording};
use crate::world::decals::{DODGE_WARNING_TIME, LandingPrediction};

/// The time for which the game may stand still before the player is told why, in seconds.
const WAITING_DELAY: f32 = 0.5;
const MAX_PROBLEM_WIDTH: f32 = 820.0;
/// The most characters of a problem that are shown, so that its panel always has room.
const MAX_PROBLEM_CHARS: usize = 700;
const MAX_STANDBY_WIDTH: f32 = 420.0;
/// The most players who are named as being waited for.
const MAX_NAMED_PLAYERS: usize = 2;

/// Returns the text of the sign that the player is at, or the tutorial's instruction for its current step.
fn sign_text(session: &Session) -> Option<&str> {
    let Some(raid) = session.raid() else {
        let character = &session.local_actor().character;
        let sign = hullfall_sim::sign_text(
            &session.level().scene,
            character,
            session.frame().later.time,
        );
        return sign.filter(|_| character.vehicle().is_none());
    };
    let step = raid.heist.status.tasks.first().map(|task| task.kind);
    (session.mode() == Some(GameMode::Tutorial)).then(|| wording::tutorial_step(step))
}

pub(super) fn sign_panel(words: &str, keys: Keys<'_>, max_width: f32) -> Widget {
    column([keys.sentence(words, TextStyle::text(16), palette::PAPER)])
        .panel()
        .padding(16.0, 11.0)
        .max_width(max_width)
}

pub(super) fn sign(hud: &Hud) -> Option<Widget> {
    let words = sign_text(&hud.session)?;
    Some(sign_panel(words, hud.keys(), middle_width(&hud.canvas)))
}

pub(super) fn dodge_panel(is_time: bool, keys: Keys<'_>) -> Widget {
    let style = TextStyle::caps(18);
    let cue = if is_time {
        row(keys.cap("dodge")).with([text("Roll now", style, palette::INK)])
    } else {
        row([
            icon(Icon::Warning, 20.0, palette::AMBER),
            text("Hard landing: wait", style, palette::AMBER),
        ])
    };
    let plate = if is_time {
        palette::MINT
    } else {
        palette::PANEL
    };
    cue.gap(8.0).panel().plate(plate)
}

/// Warns of a hard landing, and says when to dodge.
pub(super) fn dodge_cue(hud: &Hud, prediction: &LandingPrediction) -> Option<Widget> {
    let seconds = prediction.time_to_dodge?;
    let is_due = seconds < DODGE_WARNING_TIME && !hud.session.is_spectating();
    is_due.then(|| dodge_panel(seconds <= 0.0, hud.keys()))
}

/// Says what the game is standing still for.
pub(super) fn waiting(hud: &Hud, seconds_waited: &mut f32) -> Option<Widget> {
    let Some(waiting) = hud.session.status.waiting else {
        *seconds_waited = 0.0;
        return None;
    };
    *seconds_waited += hud.session.dt();
    (*seconds_waited > WAITING_DELAY)
        .then(|| card(waiting.to_string(), font::LARGE, palette::PAPER))
}

pub(super) fn problem_panel(title: &str, problem: &str) -> Widget {
    let title = row([
        icon(Icon::Warning, 18.0, palette::GOLD),
        paragraph(title, font::BODY, palette::GOLD),
    ]);
    let problem = format!("{problem:.MAX_PROBLEM_CHARS$}");
    column([
        title.gap(8.0),
        paragraph(problem, font::BODY, palette::PAPER),
    ])
    .gap(6.0)
    .panel()
    .max_width(MAX_PROBLEM_WIDTH)
}

/// Says why the scene did not reload, or why the profile could not be saved.
pub(super) fn problem(hud: &Hud, watcher: Option<&LevelWatcher>) -> Option<Widget> {
    if let Some(problem) = hud.session.reload_problem(watcher) {
        let title = "The scene did not reload. The old one stays.";
        return Some(problem_panel(title, &problem.to_string()));
    }
    let problem = hud.saves.store.save_error()?.to_string();
    Some(problem_panel(
        "Keep the game open: it will try again.",
        &problem,
    ))
}

/// What a player who cannot act is told.
pub(super) struct Standby {
    pub(super) title: String,
    /// The line under the title. It may have players' names in it, so it names no control.
    pub(super) detail: String,
    /// The sentence that says what a button would do.
    pub(super) action: &'static str,
}

impl Standby {
    fn new(title: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            detail: detail.into(),
            action: "",
        }
    }

    fn on_bridge(session: &Session, status: &HeistStatus, choice: Choice) -> Self {
        if session.arena().zone() < status.depth {
            return Self::new("Loot banked", "Cross the bridge.");
        }
        if choice == Choice::Undecided {
            return Self {
                action: "{menu} to choose: go on, or go home",
                ..Self::new("The gate is shut", "")
            };
        }
        let undecided = status
            .crew
            .iter()
            .filter(|(_, player)| player.choice == Choice::Undecided);
        let names = Vec::from_iter(undecided.map(|&(id, _)| session.player_name(id)));
        let detail = match names.len() {
            0 => "Charting the sphere. The gate opens in a few seconds.".to_owned(),
            1..=MAX_NAMED_PLAYERS => format!("Waiting for {}", names.join(" and ")),
            count => format!("Waiting for {count} players"),
        };
        Self::new("Ready", detail)
    }

    fn for_spectator(hud: &Hud, condition: Condition) -> Self {
        let title = match condition {
            Condition::Late => "You join at the next bridge".to_owned(),
            _ => format!("You were {}", wording::condition(condition)),
        };
        match hud.view.spectator.target {
            Some(target) => Self {
                action: "{fire} to watch another",
                ..Self::new(
                    title,
                    format!("Watching {}", hud.session.player_name(target)),
                )
            },
            None => Self::new(title, ""),
        }
    }

    fn read(hud: &Hud) -> Option<Self> {
        let session = &hud.session;
        let status = &session.heist()?.status;
        let player = session.local_status()?;
        session.arena().layout()?;
        if status.phase == Phase::Muster {
            return Some(Self::on_bridge(session, status, player.choice));
        }
        Some(match player.condition {
            Condition::Up if player.is_out => {
                Self::new("You are out", "Your loot is banked. Go on down the bridge.")
            }
            Condition::Up => return None,
            Condition::Down(_) if status.crew.len() == 1 => Self::new("You are down", ""),
            Condition::Down(bleed_out_tick) => {
                let seconds = session.seconds_until(bleed_out_tick).max(0.0);
                let detail = format!("A teammate has {seconds:.0} s to get you up.");
                Self::new("You are down", detail)
            }
            condition => Self::for_spectator(hud, condition),
        })
    }

    pub(super) fn widget(&self, keys: Keys<'_>) -> Widget {
        let title = paragraph(&self.title, TextStyle::caps(17), palette::GOLD);
        let detail = paragraph(&self.detail, font::BODY, palette::PAPER).centered();
        let action = keys.sentence(self.action, font::SMALL, palette::DIM);
        column([title.centered()])
            .with((!self.detail.is_empty()).then_some(detail))
            .with((!self.action.is_empty()).then_some(action))
            .centered()
            .gap(2.0)
            .panel()
            .padding(20.0, 8.0)
            .max_width(MAX_STANDBY_WIDTH)
    }
}

/// Says what the player is waiting for, if they are on a bridge, down, out of the sphere, or spectating.
pub(super) fn standby(hud: &Hud) -> Option<Widget> {
    Some(Standby::read(hud)?.widget(hud.keys()))
}
