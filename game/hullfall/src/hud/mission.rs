//! The heist's clock, threat, objectives and alarms, the boss's health, and what an idle player is waiting for.

use anydown::glam;
use bevy::prelude::*;
use hullfall_sim::heist::{
    Alarm, Choice, Condition, EnemyKind, EnemyState, GameMode, HeistStatus, Phase, Task, TaskKind,
};
use hullfall_sim::tuning;

use super::{Hud, MARGIN, task_style};
use crate::base::palette;
use crate::session::{Raid, Session};
use crate::ui::{Canvas, Icon, anchor, anchored_rect, font, word_wrap, wording};
use crate::world::sawtooth;

const CLOCK_PANEL_SIZE: Vec2 = Vec2::new(200.0, 66.0);
/// The time left below which the clock turns red and blinks, in seconds.
const URGENT_TIME: f32 = 60.0;
/// The fraction of each second for which an urgent clock's icons are shown.
const BLINK_DUTY_CYCLE: f32 = 0.6;
/// The threat level at which its colour is fully red.
const RED_THREAT_LEVEL: f32 = 4.0;

const OBJECTIVES_WIDTH: f32 = 336.0;
const ROW_HEIGHT: f32 = 21.0;
/// The distance from an objective within which its hint is shown, in metres.
const HINT_DISTANCE: f32 = 40.0;
/// The length of a line of a hint, in characters.
const HINT_COLUMNS: usize = 36;

const BOSS_BAR_SIZE: Vec2 = Vec2::new(420.0, 9.0);
/// The point of the screen at which an idle player's message is.
const IDLE_MESSAGE_ANCHOR: Vec2 = Vec2::new(0.5, 0.74);

/// Returns the time left. Once that has run out, it returns the width of the closing exit.
fn clock_text(session: &Session, raid: Raid<'_>) -> String {
    let status = &raid.heist.status;
    let seconds_left = session.seconds_until(status.deadline);
    if seconds_left > 0.0 {
        wording::minutes_and_seconds(seconds_left)
    } else if status.is_unlocked() {
        let openness = status.mechanisms.exit.openness(session.tick());
        format!("GAP {:.0} m", raid.layout.exit.gap(openness))
    } else {
        "SEALED".to_owned()
    }
}

fn draw_threat(canvas: &mut Canvas, panel: Rect, threat_tenths: u8) {
    let level = threat_tenths / 10;
    let color = palette::GOLD.mix(
        &palette::DANGER,
        (f32::from(level) / RED_THREAT_LEVEL).min(1.0),
    );
    let left = Vec2::new(panel.min.x + 12.0, panel.max.y - 13.0);
    let label = canvas.text(
        format!("THREAT {level}"),
        left,
        anchor::LEFT,
        font::SMALL,
        color,
    );
    let bar = Rect::new(
        label.max.x + 9.0,
        left.y - 3.0,
        panel.max.x - 12.0,
        left.y + 3.0,
    );
    canvas.progress_bar(bar, f32::from(threat_tenths % 10) / 10.0, color);
}

fn draw_clock(canvas: &mut Canvas, session: &Session, raid: Raid<'_>) {
    let status = &raid.heist.status;
    let is_urgent = session.seconds_until(status.deadline) < URGENT_TIME;
    let color = if is_urgent {
        palette::DANGER
    } else {
        palette::PAPER
    };
    let top = canvas.point(anchor::TOP, [0.0, MARGIN * 0.6]);
    let panel = anchored_rect(top, anchor::TOP, CLOCK_PANEL_SIZE);
    canvas.panel(panel);
    let center = panel.center().with_y(panel.min.y + 23.0);
    canvas.text(
        clock_text(session, raid),
        center,
        anchor::CENTER,
        32.0,
        color,
    );
    if is_urgent && sawtooth(session.time(), 1.0) < BLINK_DUTY_CYCLE {
        for x in [panel.min.x - 20.0, panel.max.x + 20.0] {
            canvas.icon(
                Icon::Hourglass,
                Vec2::new(x, panel.min.y + 24.0),
                30.0,
                color,
            );
        }
    }
    draw_threat(canvas, panel, status.threat_tenths);
}

/// One row of the list of objectives.
struct ObjectiveRow {
    icon: Icon,
    color: Color,
    text: String,
    /// The figure at the right of the row.
    detail: String,
}

impl ObjectiveRow {
    fn for_task(task: &Task, suffix: &str, detail: String) -> Self {
        let (icon, color) = task_style(task);
        let text = format!("{}{suffix}", wording::task_instruction(task.kind));
        Self {
            icon,
            color,
            text,
            detail,
        }
    }

    fn for_exit() -> Self {
        Self {
            icon: Icon::Exit,
            color: palette::MINT,
            text: "Get out through the gate".to_owned(),
            detail: String::new(),
        }
    }

    fn for_alarm(alarm: &Alarm, session: &Session) -> Self {
        let seconds_locked = session.seconds_until(alarm.silenceable_at());
        let text = if seconds_locked > 0.0 {
            format!("Alarm: siren opens in {seconds_locked:.0} s")
        } else {
            "Alarm: silence its siren".to_owned()
        };
        Self {
            icon: Icon::Siren,
            color: palette::DANGER,
            text,
            detail: format!("{:.0} m", alarm.radius(session.tick())),
        }
    }
}

/// Returns the text that follows a task's instruction to show its progress.
fn progress_suffix(task: &Task, viewer: glam::Vec3) -> String {
    match (task.kind, task.site) {
        (TaskKind::SpinUp, _) => format!(
            " {}%",
            u32::from(task.progress) * 100 / u32::from(task.required.max(1))
        ),
        // A hidden cache is found by its distance alone.
        (TaskKind::Cache, Some(site)) => format!(" {:.0} m", site.position.distance(viewer)),
        _ if task.required > 1 => format!(" {}/{}", task.progress, task.required),
        _ => String::new(),
    }
}

fn objective_rows(hud: &Hud, status: &HeistStatus) -> Vec<ObjectiveRow> {
    let viewer = hud.viewer_position();
    let (key_tasks, optional_tasks): (Vec<&Task>, Vec<&Task>) =
        status.tasks.iter().partition(|task| task.is_key());
    let mut rows = Vec::new();
    if let Some(task) = key_tasks.first() {
        let suffix = match key_tasks.len() {
            1 => progress_suffix(task, viewer),
            remaining => format!(": {remaining}"),
        };
        let stage = format!("{}/{}", status.stages_done + 1, status.stage_count);
        rows.push(ObjectiveRow::for_task(task, &suffix, stage));
    }
    if status.is_unlocked() {
        rows.push(ObjectiveRow::for_exit());
    }
    for task in optional_tasks {
        let reward = format!("+{} s", task.reward_seconds);
        rows.push(ObjectiveRow::for_task(
            task,
            &progress_suffix(task, viewer),
            reward,
        ));
    }
    for alarm in &status.alarms {
        rows.push(ObjectiveRow::for_alarm(alarm, &hud.session));
    }
    rows
}

fn nearby_hint(tasks: &[Task], viewer: glam::Vec3) -> Option<&'static str> {
    let is_near = |task: &&Task| {
        task.site
            .is_some_and(|site| site.position.distance(viewer) < HINT_DISTANCE)
    };
    tasks
        .iter()
        .filter(is_near)
        .find_map(|task| wording::task_hint(task.kind))
}

fn draw_objectives(hud: &mut Hud, raid: Raid<'_>) {
    let status = &raid.heist.status;
    let rows = objective_rows(hud, status);
    let sphere_count = hud
        .session
        .arena()
        .heist_config()
        .map_or(1, |config| config.spheres);
    let heading = format!(
        "SPHERE {} OF {sphere_count}: {}",
        status.depth + 1,
        raid.layout.theme.to_uppercase()
    );
    let hint = nearby_hint(&status.tasks, hud.viewer_position()).map(|hint| hud.expand_keys(hint));

    let canvas = &mut hud.canvas;
    let size = Vec2::new(OBJECTIVES_WIDTH, 32.0 + rows.len() as f32 * ROW_HEIGHT);
    let panel = anchored_rect(Vec2::splat(MARGIN), anchor::TOP_LEFT, size);
    canvas.panel(panel);
    canvas.text(
        heading,
        panel.min + Vec2::new(12.0, 7.0),
        anchor::TOP_LEFT,
        font::TINY,
        palette::DIM,
    );
    for (index, row) in rows.into_iter().enumerate() {
        let y = panel.min.y + 36.0 + index as f32 * ROW_HEIGHT;
        canvas.icon(row.icon, Vec2::new(panel.min.x + 20.0, y), 18.0, row.color);
        canvas.text(
            row.text,
            Vec2::new(panel.min.x + 35.0, y),
            anchor::LEFT,
            font::BODY,
            palette::PAPER,
        );
        canvas.text(
            row.detail,
            Vec2::new(panel.max.x - 10.0, y),
            anchor::RIGHT,
            font::SMALL,
            row.color,
        );
    }
    if let Some(hint) = hint {
        let corner = Vec2::new(MARGIN, panel.max.y + 6.0);
        canvas.card(
            &word_wrap(&hint, HINT_COLUMNS),
            corner,
            anchor::TOP_LEFT,
            font::BODY,
            palette::GOLD,
        );
    }
}

/// Draws the boss's health bar once the fight has begun, with a notch where each phase starts.
fn draw_boss_health(canvas: &mut Canvas, session: &Session, status: &HeistStatus) {
    let mut enemies = session.enemies.iter();
    let Some(boss) = enemies.find(|enemy| {
        enemy.kind == EnemyKind::Warden && matches!(enemy.state, EnemyState::Hunt(_))
    }) else {
        return;
    };
    let bar = anchored_rect(
        canvas.point(anchor::TOP, [0.0, 104.0]),
        anchor::TOP,
        BOSS_BAR_SIZE,
    );
    canvas.panel(Rect::from_corners(
        bar.min - Vec2::new(10.0, 23.0),
        bar.max + Vec2::new(10.0, 8.0),
    ));
    let title = format!(
        "{}, phase {}",
        tuning::enemy_stats(boss.kind).name,
        status.boss_phase + 1
    );
    canvas.text(
        title,
        bar.center().with_y(bar.min.y - 12.0),
        anchor::CENTER,
        font::BODY,
        palette::PAPER,
    );
    canvas.progress_bar(bar, boss.health, palette::VIOLET);
    for fraction in tuning::BOSS_PHASES {
        let top = bar.min + Vec2::X * bar.width() * fraction;
        canvas.fill(
            anchored_rect(top, anchor::TOP, BOSS_BAR_SIZE.with_x(2.0)),
            0.0,
            palette::PANEL,
        );
    }
}

fn bridge_message(hud: &Hud, status: &HeistStatus, choice: Choice) -> String {
    if hud.session.arena().zone() < status.depth {
        return "Your loot is banked. Cross the bridge.".into();
    }
    if choice == Choice::Undecided {
        return hud.expand_keys("{menu} to choose: go on, or go home");
    }
    let undecided = status
        .crew
        .iter()
        .filter(|(_, player)| player.choice == Choice::Undecided);
    let names: Vec<&str> = undecided
        .map(|&(id, _)| hud.session.player_name(id))
        .collect();
    let names = names.join(", ");
    if names.is_empty() {
        "Charting the sphere. The gate opens in a few seconds.".into()
    } else {
        format!("Waiting for {names}")
    }
}

fn spectator_message(hud: &Hud, condition: Condition) -> String {
    let mut message = match condition {
        Condition::Late => "You join at the next bridge.".into(),
        _ => format!("You were {}.", wording::condition(condition)),
    };
    if let Some(target) = hud.view.spectator.target {
        let name = hud.session.player_name(target);
        message += &hud.expand_keys(&format!("  Watching {name}: {{fire}} for another."));
    }
    message
}

/// Returns what the player is waiting for, if they are on a bridge, down, out of the sphere, or spectating.
fn idle_message(hud: &Hud, status: &HeistStatus) -> Option<String> {
    let player = hud.session.local_status()?;
    if status.phase == Phase::Muster {
        return Some(bridge_message(hud, status, player.choice));
    }
    Some(match player.condition {
        Condition::Up if player.is_out => {
            "You are out, and your loot is banked. Go on down the bridge.".into()
        }
        Condition::Up => return None,
        Condition::Down(_) if status.crew.len() == 1 => "You are down.".into(),
        Condition::Down(bleed_out_tick) => {
            let seconds = hud.session.seconds_until(bleed_out_tick).max(0.0);
            format!("You are down: {seconds:.0} s. A teammate can get you up.")
        }
        condition => spectator_message(hud, condition),
    })
}

pub(super) fn draw(mut hud: Hud, session: Res<Session>) {
    if let Some(raid) = session.raid() {
        if session.mode() == Some(GameMode::Heist) {
            draw_clock(&mut hud.canvas, &session, raid);
        }
        if !session.has_exited() {
            draw_objectives(&mut hud, raid);
        }
        draw_boss_health(&mut hud.canvas, &session, &raid.heist.status);
    }
    if let Some(heist) = session.heist()
        && session.arena().layout().is_some()
        && let Some(message) = idle_message(&hud, &heist.status)
    {
        let center = hud.canvas.size * IDLE_MESSAGE_ANCHOR;
        hud.canvas.card(
            &message,
            center,
            anchor::CENTER,
            font::LARGE,
            palette::PAPER,
        );
    }
}
