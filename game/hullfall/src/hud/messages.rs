//! Signs, passing notices, the cue to dodge, and the fault in a scene that did not reload.

use anydown::motion::{Event, Reason};
use bevy::prelude::*;
use bevy_anydown::{CurrentLevel, LevelWatcher};
use hullfall_sim::News;

use super::{centered, panel, words};
use crate::controls::Controls;
use crate::decals::Fall;
use crate::palette;
use crate::session::Session;

/// Seconds for which a notice stays.
const NOTICE_TIME: f32 = 2.0;

/// A line of text in a panel, which is hidden while there is nothing to say.
#[derive(Component, Clone, Copy)]
pub(super) enum Line {
    Sign,
    Notice,
    Cue,
    Problem,
}

pub(super) fn spawn(mut commands: Commands) {
    let lines = [
        (Line::Sign, centered(px(14), Val::Auto), 16.0, 56),
        (Line::Notice, centered(px(78), Val::Auto), 20.0, 60),
        (Line::Cue, centered(percent(36), Val::Auto), 24.0, 60),
        (Line::Problem, centered(px(130), Val::Auto), 15.0, 92),
    ];
    for (line, row, size, width) in lines {
        let frame = panel(Node { max_width: percent(width), ..default() });
        commands.spawn((
            row,
            children![(frame, Visibility::Hidden, children![(line, words("", size, palette::PAPER))])],
        ));
    }
}

/// Puts the name of the key in place of each `{word}`.
fn with_keys(text: &str, controls: &Controls) -> String {
    let mut pieces = text.split('{');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |done, piece| {
        let named =
            piece.split_once('}').and_then(|(word, rest)| Some(format!("[{}]{rest}", controls.name(word)?)));
        done + &named.unwrap_or_else(|| format!("{{{piece}"))
    })
}

fn of_event(event: &Event) -> Option<(String, Color)> {
    let (text, color) = match *event {
        Event::PowerRefused { reason, .. } | Event::PowerEnded { reason, .. } => match reason {
            Reason::NoSurface => ("No surface there", palette::DANGER),
            Reason::Area => ("Powers are refused here", palette::DANGER),
            Reason::Cooldown => ("Not ready yet", palette::DANGER),
            Reason::Energy => ("Out of energy", palette::DANGER),
            _ => return None,
        },
        Event::DodgeLocked => ("Dodged too early", palette::DANGER),
        Event::Rolled { .. } => ("Rolled!", palette::MINT),
        Event::Transferred => ("Transfer!", palette::MINT),
        _ => return None,
    };
    Some((text.to_owned(), color))
}

fn of_news(news: &News, session: &Session) -> Option<(String, Color)> {
    let scene = &session.level().scene;
    let (found, all) = session.goals.score(scene);
    match *news {
        News::Checkpoint { marker, player } if player == session.me().id => {
            Some((scene.markers.get(marker)?.text.clone(), palette::MINT))
        }
        News::Collected { .. } if found == all => {
            Some((format!("All {all} stars, in {:.0} seconds!", session.time()), palette::GOLD))
        }
        _ => None,
    }
}

pub(super) fn update(
    (session, controls, fall): (Res<Session>, Res<Controls>, Res<Fall>),
    (level, watcher): (Option<Res<CurrentLevel>>, Option<Res<LevelWatcher>>),
    mut notice: Local<(Option<(String, Color)>, f32)>,
    mut lines: Query<(&Line, &ChildOf, &mut Text, &mut TextColor)>,
    mut panels: Query<&mut Visibility>,
) {
    let reloaded =
        level.filter(|level| level.is_changed() && !level.is_added() && watcher.is_some()).map(|level| {
            match level.warnings().first() {
                Some(warning) => (format!("Reloaded, but {}", warning.cause()), palette::GOLD),
                None => ("Reloaded".to_owned(), palette::MINT),
            }
        });
    let from_play = session
        .news
        .iter()
        .find_map(|news| of_news(news, &session))
        .or_else(|| session.events.iter().find_map(of_event));
    notice.1 -= session.dt;
    if let Some(fresh) = reloaded.or(from_play) {
        *notice = (Some(fresh), NOTICE_TIME);
    }
    for (line, parent, mut text, mut ink) in &mut lines {
        let message = match line {
            Line::Sign => {
                hullfall_sim::sign(&session.level().scene, &session.player().character, session.time())
                    .map(|sign| (with_keys(sign, &controls), palette::PAPER))
            }
            Line::Notice => notice.0.clone().filter(|_| notice.1 > 0.0),
            Line::Cue => fall.until_dodge.filter(|&wait| wait < 1.2).map(|wait| match wait > 0.0 {
                true => ("Hard landing: wait...".to_owned(), palette::DANGER),
                false => (with_keys("{dodge} NOW", &controls), palette::MINT),
            }),
            Line::Problem => watcher.as_ref().and_then(|watcher| watcher.problem()).map(|problem| {
                (format!("The scene did not reload. The old one stays.\n\n{problem}"), palette::GOLD)
            }),
        };
        let (words, color) = message.unwrap_or_default();
        super::fill(&mut text, words, parent, &mut panels);
        ink.set_if_neq(TextColor(color));
    }
}
