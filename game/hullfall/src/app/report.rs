//! `--json`, which prints a report of every frame, and `--skip-until`, which searches the same reports.

use std::io::{self, Write};

use anydown::collision::{Collision, Ray};
use anydown::glam;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_anydown::LevelWatcher;
use hullfall_net::{Frame, HeistView};
use hullfall_sim::heist::{EnemyState, EnemyView, Phase, eye_position};
use hullfall_sim::tuning::{DT, TICK_RATE, enemy_stats};
use serde_json::{Value, json};

use crate::base::{AnyError, exit};
use crate::camera::View;
use crate::input::InputState;
use crate::menu::Menu;
use crate::sandbox::inspector::Inspector;
use crate::session::Session;
use crate::session::saves::Saves;
use crate::ui::Canvas;

/// The distance within which the player can be facing an enemy of no size, in metres.
const FACING_RANGE: f32 = 14.0;
/// The metres by which that distance grows for each metre of the enemy's hit radius.
const FACING_RANGE_PER_RADIUS: f32 = 4.0;
/// The cosine of the largest angle between the player's aim and an enemy that they are facing.
const MIN_FACING_COSINE: f32 = 0.9;

/// Returns whether `enemy` is near, close to the player's `aim`, and in their line of sight.
fn is_facing(enemy: &EnemyView, frame: &Frame, aim: glam::Vec3) -> bool {
    let eyes = eye_position(&frame.later.players[0].actor.character);
    let (direction, distance) = (enemy.center() - eyes).normalize_and_length();
    let range = FACING_RANGE + enemy_stats(enemy.kind).hit_radius * FACING_RANGE_PER_RADIUS;
    let line_of_sight = Ray::new(eyes, direction, distance);
    distance < range
        && direction.dot(aim) > MIN_FACING_COSINE
        && frame
            .arena
            .level()
            .world
            .cast(&line_of_sight, frame.later.time)
            .is_none()
}

/// Returns an enemy's kind and what it is doing, such as `Drone Hunt`.
fn describe_enemy(enemy: &EnemyView) -> String {
    let kind = enemy.kind;
    match (enemy.telegraph, enemy.state) {
        (Some(telegraph), _) => format!("{kind:?} {telegraph:?}"),
        (None, EnemyState::Hunt(_)) => format!("{kind:?} Hunt"),
        (None, state) => format!("{kind:?} {state:?}"),
    }
}

fn heist_report(heist: &HeistView, frame: &Frame, aim: glam::Vec3) -> Value {
    let HeistView {
        status, inventory, ..
    } = heist;
    let tick = (frame.later.time / DT) as u64;
    let seconds_left = (status.deadline as i64 - tick as i64) / i64::from(TICK_RATE.get());
    let tasks = status
        .tasks
        .iter()
        .map(|task| format!("{:?} {}", task.kind, task.progress));
    let alarm_radii = status
        .alarms
        .iter()
        .map(|alarm| alarm.radius(tick as f64) as u32);
    let enemies = heist.enemies.iter().map(|(_, enemy)| enemy);
    let faced = enemies
        .filter(|enemy| is_facing(enemy, frame, aim))
        .map(describe_enemy);
    let weapon = inventory.weapons.weapon;
    json!({
        "sphere": status.depth,
        "phase": status.phase,
        "clock": (status.phase == Phase::Raid).then_some(seconds_left),
        "is_unlocked": status.is_unlocked(),
        "tasks": Vec::from_iter(tasks),
        "alarms": Vec::from_iter(alarm_radii),
        "standing": status.player(frame.later.players[0].id),
        "weapon": weapon,
        "ammunition": inventory.weapons.ammunition(weapon),
        "pocketed": inventory.pocketed,
        "carrying": inventory.carrying.is_some(),
        "prompt": inventory.prompt,
        "facing": Vec::from_iter(faced),
    })
}

/// Returns the part of the report that needs no window: the local player and the heist.
fn game_report(frame: &Frame, aim: glam::Vec3) -> Value {
    let actor = &frame.later.players[0].actor;
    let character = &actor.character;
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
        "controller": actor.controller(),
        "heist": frame.later.heist.as_ref().map(|heist| heist_report(heist, frame, aim)),
    })
}

/// Lets the bot play as fast as it can, until a frame's report contains all of `texts`.
pub(super) fn skip_until(session: &mut Session, texts: &[String]) -> Result<(), AnyError> {
    if session.link.is_online() || session.is_sandbox() {
        return Err(
            "--skip-until works only in a heist alone\n  fix: use it with `heist` or `tutorial`"
                .into(),
        );
    }
    let is_found = session.fast_forward_until(|frame, aim| {
        let report = game_report(frame, aim).to_string();
        texts.iter().all(|text| report.contains(text))
    });
    if !is_found {
        return Err(
            "the run ended before a frame had that text in it\n  fix: try another --seed".into(),
        );
    }
    Ok(())
}

/// Everything that a frame's report is made from.
#[derive(SystemParam)]
pub(super) struct ReportSources<'w> {
    session: Res<'w, Session>,
    view: Res<'w, View>,
    menu: Res<'w, Menu>,
    saves: Res<'w, Saves>,
    watcher: Option<Res<'w, LevelWatcher>>,
    inspector: Res<'w, Inspector>,
    input: Res<'w, InputState>,
    canvas: Res<'w, Canvas>,
}

impl ReportSources<'_> {
    fn inspector_report(&self) -> Value {
        if !self.input.is_inspector_open {
            return Value::Null;
        }
        let pointer = self
            .canvas
            .pointer
            .map(|pointer| pointer.round().as_ivec2().to_array());
        json!({ "said": self.inspector.status_text(), "pointer": pointer })
    }

    fn camera_report(&self) -> Value {
        let camera = &self.view.transform;
        json!({
            "position": camera.translation.to_array(),
            "aim": camera.forward().to_array(),
            "up": camera.up().to_array(),
        })
    }

    fn report(&self) -> Value {
        let session = &self.session;
        let teammates = session
            .teammates()
            .map(|player| json!({ "seat": player.id(), "position": player.character().position }));
        let chat = session
            .events
            .chat
            .iter()
            .map(|message| json!([message.from, message.text]));
        let problem = session.reload_problem(self.watcher.as_deref());
        let mut report = game_report(session.frame(), self.view.aim.direction);
        report["events"] = json!(session.events.movement);
        report["camera"] = self.camera_report();
        report["facing"] = json!(session.local_actor().character.facing);
        report["teammates"] = teammates.collect();
        report["chat"] = chat.collect();
        report["invite"] = json!(session.link.invite());
        report["farewell"] = json!(
            session
                .status
                .disconnect_reason
                .as_ref()
                .map(ToString::to_string)
        );
        report["waiting"] = json!(session.status.waiting.as_ref().map(ToString::to_string));
        report["problem"] = json!(problem.map(ToString::to_string));
        report["page"] = json!(self.menu.page().map(|page| format!("{page:?}")));
        report["row"] = json!(self.menu.selected_label());
        report["inspector"] = self.inspector_report();
        report["credits"] = json!(self.saves.stash().credits());
        report
    }
}

/// Prints this frame's report as one line. The game exits if stdout cannot be written.
pub(super) fn print(sources: ReportSources, mut exits: MessageWriter<AppExit>) {
    let result = writeln!(io::stdout(), "{}", sources.report());
    if exit::report_stdout_error(result) {
        exits.write(AppExit::error());
    }
}
