//! Signs, passing notices, the cue to dodge, and faults in a scene or a profile.

use anydown::motion::{Event, Reason};
use bevy::prelude::*;
use bevy_anydown::{CurrentLevel, LevelWatcher};
use hullfall_sim::News;
use hullfall_sim::heist::Purpose;

use super::Hud;
use crate::canvas::{Icon, anchor, wrapped};
use crate::decals::Fall;
use crate::session::Session;
use crate::{palette, wording};

/// Seconds for which a notice stays, and how many do at once.
const NOTICES: (f32, usize) = (3.0, 3);
/// Seconds for which the game may stand still before the player is told why.
const UNNOTICED_WAIT: f32 = 0.5;

struct Passing {
    text: String,
    is_bad: bool,
    /// Seconds left.
    left: f32,
}

#[derive(Default)]
pub(super) struct Notices(Vec<Passing>);

fn of_event(event: &Event) -> Option<(String, bool)> {
    let (text, is_bad) = match *event {
        Event::PowerRefused { reason, .. } | Event::PowerEnded { reason, .. } => match reason {
            Reason::NoSurface => ("No surface there", true),
            Reason::Area => ("Powers are refused here", true),
            Reason::Cooldown => ("Not ready yet", true),
            Reason::Energy => ("Out of energy", true),
            _ => return None,
        },
        Event::DodgeLocked => ("Dodged too early", true),
        Event::Rolled { .. } => ("Rolled!", false),
        Event::Transferred => ("Transfer!", false),
        _ => return None,
    };
    Some((text.to_owned(), is_bad))
}

fn of_news(news: &News, session: &Session) -> Option<(String, bool)> {
    let scene = &session.level().scene;
    let (found, all) = session.goals.score(scene);
    match *news {
        News::Checkpoint { marker, player } if player == session.me().id => {
            Some((scene.markers.get(marker)?.text.clone(), false))
        }
        News::Collected { .. } if found == all => Some((
            format!("All {all} stars, in {:.0} seconds!", session.time()),
            false,
        )),
        News::Heist(notice) => wording::notice(notice, session),
        _ => None,
    }
}

fn sign(session: &Session) -> Option<&str> {
    let Some((outlook, _)) = session.raid() else {
        return hullfall_sim::sign(
            &session.level().scene,
            &session.player().character,
            session.time(),
        );
    };
    let step = outlook.board.tasks.first().map(|task| task.job);
    (session.purpose() == Some(Purpose::Lesson)).then(|| wording::lesson(step))
}

pub(super) fn draw(
    mut hud: Hud,
    fall: Res<Fall>,
    (level, watcher): (Option<Res<CurrentLevel>>, Option<Res<LevelWatcher>>),
    mut notices: Local<Notices>,
    mut waited: Local<f32>,
) {
    let session = &hud.session;
    let reloaded = level.filter(|level| {
        level.is_changed()
            && !level.is_added()
            && watcher.as_ref().is_some_and(|watcher| !watcher.is_added())
    });
    let reloaded = reloaded
        .filter(|_| session.reload_problem(watcher.as_deref()).is_none())
        .map(|level| {
            level
                .warnings()
                .first()
                .map_or(("Reloaded".into(), false), |one| {
                    (format!("Reloaded, but {}", one.cause()), true)
                })
        });
    notices
        .0
        .iter_mut()
        .for_each(|notice| notice.left -= session.dt);
    for (text, is_bad) in session
        .news
        .iter()
        .filter_map(|news| of_news(news, session))
        .chain(session.events.iter().filter_map(of_event))
        .chain(reloaded)
    {
        notices.0.retain(|old| old.text != text);
        notices.0.insert(
            0,
            Passing {
                text,
                is_bad,
                left: NOTICES.0,
            },
        );
    }
    notices.0.retain(|notice| notice.left > 0.0);
    notices.0.truncate(NOTICES.1);

    let (sign, at) = (
        sign(session).map(|sign| wrapped(&hud.with_keys(sign), 54)),
        hud.canvas.at(anchor::TOP, [0.0, super::MARGIN]),
    );
    sign.into_iter().for_each(|sign| {
        _ = hud
            .canvas
            .card(&sign, at, anchor::TOP, 16.0, palette::PAPER)
    });
    for (row, notice) in notices.0.iter().enumerate() {
        let (at, opacity) = (
            hud.canvas.at(anchor::TOP, [0.0, 196.0 + row as f32 * 28.0]),
            (notice.left * 2.0).min(1.0),
        );
        let color = if notice.is_bad {
            palette::AMBER
        } else {
            palette::MINT
        }
        .with_alpha(opacity);
        let rect = crate::canvas::placed(
            at,
            anchor::MIDDLE,
            crate::canvas::extent(&notice.text, 18.0)
                + Vec2::new(if notice.is_bad { 72.0 } else { 24.0 }, 3.0),
        );
        hud.canvas
            .fill(rect, 8.0, palette::PANEL.with_alpha(0.8 * opacity));
        hud.canvas
            .write(&notice.text, at, anchor::MIDDLE, 18.0, color);
        for side in [-1.0, 1.0].into_iter().filter(|_| notice.is_bad) {
            hud.canvas.icon(
                Icon::Siren,
                at + Vec2::X * side * (rect.half_size().x - 18.0),
                20.0,
                color,
            );
        }
    }
    if let Some(wait) = fall
        .until_dodge
        .filter(|&wait| wait < 1.2 && !hud.session.is_watching())
    {
        let (text, color) = if wait > 0.0 {
            ("Hard landing: wait...".to_owned(), palette::AMBER)
        } else {
            (hud.with_keys("{dodge} NOW"), palette::MINT)
        };
        let at = hud.middle() - Vec2::Y * 62.0;
        hud.canvas.card(&text, at, anchor::MIDDLE, 24.0, color);
    }
    *waited = if hud.session.waiting.is_some() {
        *waited + hud.session.dt
    } else {
        0.0
    };
    if let Some(waiting) = hud.session.waiting.filter(|_| *waited > UNNOTICED_WAIT) {
        let at = hud.middle();
        hud.canvas.card(
            &waiting.to_string(),
            at,
            anchor::MIDDLE,
            18.0,
            palette::PAPER,
        );
    }
    let unloaded = hud
        .session
        .reload_problem(watcher.as_deref())
        .map(|problem| format!("The scene did not reload. The old one stays.\n\n{problem}"));
    if let Some(text) = unloaded.or_else(|| {
        hud.saves
            .store
            .trouble()
            .map(|problem| format!("Keep the game open: it will try again.\n{problem}"))
    }) {
        let at = hud.canvas.at(anchor::TOP, [0.0, 130.0]);
        hud.canvas
            .card(&wrapped(&text, 120), at, anchor::TOP, 14.0, palette::GOLD);
    }
}
