//! `--json`, and `--skip-until`, which reads the same figures.

use std::io::Write;
use std::time::Duration;

use anydown::collision::{Collision, Ray};
use anydown::glam;
use bevy::prelude::*;
use bevy_anydown::LevelWatcher;
use hullfall_net::Frame;
use hullfall_sim::heist::{Mood, Phase, eyes};
use hullfall_sim::tuning::DT;
use serde_json::{Value, json};

use crate::Failure;
use crate::canvas::Canvas;
use crate::controls::Controls;
use crate::inspector::Inspector;
use crate::link::Link;
use crate::menu::Menu;
use crate::saves::Saves;
use crate::session::Session;
use crate::view::View;

/// Metres within which an enemy counts as faced, and the cosine of the angle from the gaze.
const FACED: (f32, f32) = (14.0, 0.9);

fn of_heist(frame: &Frame, gaze: glam::Vec3) -> Option<Value> {
    let (outlook, me) = (frame.later.heist.as_ref()?, &frame.later.figures[0]);
    let (board, from, tick) = (
        &outlook.board,
        eyes(&me.actor.character),
        (frame.later.time / DT) as u64,
    );
    let faced = outlook.foes.iter().map(|(_, foe)| foe).filter(|foe| {
        let (way, distance) = (foe.middle() - from).normalize_and_length();
        let is_in_sight = || {
            frame
                .arena
                .level()
                .world
                .cast(&Ray::new(from, way, distance), frame.later.time)
                .is_none()
        };
        distance < FACED.0 + hullfall_sim::tuning::breed(foe.kind).girth * 4.0
            && way.dot(gaze) > FACED.1
            && is_in_sight()
    });
    let doing = |mood: Mood| {
        if let Mood::Hunt(_) = mood {
            "Hunt".to_owned()
        } else {
            format!("{mood:?}")
        }
    };
    let faced = faced.map(|foe| {
        format!(
            "{:?} {}",
            foe.kind,
            foe.tell.map_or(doing(foe.mood), |tell| format!("{tell:?}"))
        )
    });
    Some(json!({
        "sphere": board.depth,
        "phase": board.phase,
        "clock": (board.phase == Phase::Raid).then_some((board.deadline as i64 - tick as i64) / 60),
        "is_unlocked": board.is_unlocked(),
        "tasks": Vec::from_iter(board.tasks.iter().map(|task| format!("{:?} {}", task.job, task.done))),
        "alarms": Vec::from_iter(board.alarms.iter().map(|alarm| alarm.radius(tick as f64) as u32)),
        "standing": board.standing(me.id),
        "weapon": outlook.pack.arms.weapon,
        "ammunition": outlook.pack.arms.ammunition(outlook.pack.arms.weapon),
        "pocketed": outlook.pack.pocketed,
        "carrying": outlook.pack.carrying.is_some(),
        "prompt": outlook.pack.prompt,
        "facing": Vec::from_iter(faced),
    }))
}

fn of_frame(frame: &Frame, gaze: glam::Vec3) -> Value {
    let (player, character) = (
        &frame.later.figures[0].actor,
        frame.later.figures[0].actor.character,
    );
    json!({
        "tick": (frame.later.time / DT).round() as u64 - 1,
        "zone": frame.arena.zone(),
        "position": character.position,
        "velocity": character.velocity,
        "up": character.up,
        "gravity": character.gravity,
        "state": character.stance,
        "health": character.health,
        "power": character.powers.active(),
        "controller": player.controller(),
        "heist": of_heist(frame, gaze),
    })
}

/// Lets the bot play, as fast as it can, until a frame's report has all of `texts` in it.
pub(crate) fn skip_until(session: &mut Session, texts: &[String]) -> Result<(), Failure> {
    let solo = match &session.link {
        _ if texts.is_empty() => return Ok(()),
        Link::Solo(solo) if session.purpose().is_some() => solo,
        _ => {
            return Err(
                "--skip-until works only in a heist alone\n  fix: use it with `heist` or `tutorial`".into()
            );
        }
    };
    // With its chart made, the sphere opens on the same tick each time.
    session
        .arena()
        .chart(0, true)
        .into_iter()
        .for_each(|chart| _ = chart.wait());
    let (mut is_found, mut last) = (false, 0.0);
    solo.skip(|solo, _| {
        solo.client.take_happenings();
        let Some(frame) = solo
            .client
            .frame(Duration::ZERO)
            .filter(|frame| frame.later.time > last + DT * 2.5)
        else {
            return false;
        };
        let gaze = solo
            .client
            .bot()
            .and_then(hullfall_net::Bot::gaze)
            .unwrap_or_default();
        let line = of_frame(&frame, gaze).to_string();
        (is_found, last) = (
            texts.iter().all(|text| line.contains(text)),
            frame.later.time,
        );
        is_found
            || frame
                .later
                .heist
                .as_ref()
                .is_some_and(|outlook| matches!(outlook.board.phase, Phase::Over(_)))
    });
    is_found.then_some(()).ok_or_else(|| {
        "the run ended before a frame had that text in it\n  fix: try another --seed".into()
    })
}

pub(crate) fn print(
    (session, view, menu, saves): (Res<Session>, Res<View>, Res<Menu>, Res<Saves>),
    watcher: Option<Res<LevelWatcher>>,
    (inspector, controls, canvas): (Res<Inspector>, Res<Controls>, Res<Canvas>),
    mut exit: MessageWriter<AppExit>,
) {
    let teammates = session
        .figures()
        .skip(1)
        .map(|shown| json!({ "seat": shown.figure.id, "position": shown.character().position }));
    let mut line = of_frame(session.frame(), view.aim);
    let rest = [
        ("events", json!(session.events)),
        ("teammates", teammates.collect()),
        ("chat", json!(session.chat)),
        ("invite", json!(session.link.hosting().map(|hosting| hosting.invite().to_string()))),
        ("farewell", json!(session.farewell.as_ref().map(ToString::to_string))),
        ("waiting", json!(session.waiting.map(|waiting| waiting.to_string()))),
        ("problem", json!(session.reload_problem(watcher.as_deref()).map(ToString::to_string))),
        ("page", json!(menu.page().map(|page| format!("{page:?}")))),
        ("row", json!(menu.chosen_label())),
        ("inspector", json!(controls.inspects.then(|| json!({ "said": inspector.said(), "pointer": canvas.pointer.map(|at| at.round().as_ivec2().to_array()) })))),
        ("credits", json!(saves.stash().credits())),
    ];
    rest.into_iter().for_each(|(key, value)| line[key] = value);
    if crate::exit::fail_if_unwritten(writeln!(std::io::stdout(), "{line}")) {
        exit.write(AppExit::error());
    }
}
