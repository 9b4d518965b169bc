//! The clock, the threat, the alarms, the objectives and the boss's health.

use bevy::prelude::*;
use hullfall_sim::heist::{
    Board, Choice, Condition, FoeKind, Job, Layout, Mood, Phase, Purpose, Task,
};
use hullfall_sim::tuning;

use super::{Hud, MARGIN};
use crate::canvas::{Icon, anchor, placed, wrapped};
use crate::raid::beat;
use crate::{palette, wording};

const ROW: f32 = 21.0;
const WIDTH: f32 = 336.0;
/// Metres from an objective within which advice on it is given.
const ADVICE_DISTANCE: f32 = 40.0;
/// Seconds left at which the clock is urgent.
const URGENT: f32 = 60.0;

fn draw_clock(hud: &mut Hud, board: &Board, layout: &Layout) {
    let (left, tick) = (hud.session.until(board.deadline), hud.session.tick());
    let panel = placed(
        hud.canvas.at(anchor::TOP, [0.0, MARGIN * 0.6]),
        anchor::TOP,
        Vec2::new(200.0, 66.0),
    );
    let (text, color) = match left > 0.0 {
        true => (
            wording::clock(left),
            if left < URGENT {
                palette::DANGER
            } else {
                palette::PAPER
            },
        ),
        false if board.is_unlocked() => (
            format!(
                "GAP {:.0} m",
                layout.gates[1].gap(board.fixtures.exit.openness(tick))
            ),
            palette::DANGER,
        ),
        false => ("SEALED".to_owned(), palette::DANGER),
    };
    hud.canvas.panel(panel);
    hud.canvas.write(
        text,
        Vec2::new(panel.center().x, panel.min.y + 23.0),
        anchor::MIDDLE,
        32.0,
        color,
    );
    if left < URGENT && beat(hud.session.time(), 1.0) < 0.6 {
        [panel.min.x - 20.0, panel.max.x + 20.0]
            .into_iter()
            .for_each(|x| {
                hud.canvas.icon(
                    Icon::Hourglass,
                    Vec2::new(x, panel.min.y + 24.0),
                    30.0,
                    color,
                )
            });
    }
    let (level, foot) = (
        board.threat / 10,
        Vec2::new(panel.min.x + 12.0, panel.max.y - 13.0),
    );
    let color = palette::GOLD.mix(&palette::DANGER, (f32::from(level) / 4.0).min(1.0));
    let label = hud
        .canvas
        .write(format!("THREAT {level}"), foot, anchor::LEFT, 13.0, color);
    let bar = Rect::new(
        label.max.x + 9.0,
        foot.y - 3.0,
        panel.max.x - 12.0,
        foot.y + 3.0,
    );
    hud.canvas
        .bar(bar, f32::from(board.threat % 10) / 10.0, color);
}

/// Each line's icon, words, figure and colour.
fn lines(hud: &Hud, board: &Board) -> Vec<(Icon, String, String, Color)> {
    let here = hud.here();
    let progress = |task: &Task| match (task.job, task.site) {
        (Job::SpinUp, _) => format!(
            " {}%",
            u32::from(task.done) * 100 / u32::from(task.of.max(1))
        ),
        // It is found as a game of hot and cold.
        (Job::Cache, Some((point, _))) => format!(" {:.0} m", point.distance(here)),
        _ if task.of > 1 => format!(" {}/{}", task.done, task.of),
        _ => String::new(),
    };
    let keys = Vec::from_iter(board.tasks.iter().filter(|task| task.is_key()));
    let key = keys.first().map(|task| {
        let left = if keys.len() > 1 {
            format!(": {}", keys.len())
        } else {
            progress(task)
        };
        (
            Icon::Diamond,
            format!("{}{left}", wording::job(task.job).0),
            format!("{}/{}", board.stage.0 + 1, board.stage.1),
            palette::GOLD,
        )
    });
    let exit = board.is_unlocked().then(|| {
        (
            Icon::Exit,
            "Get out through the gate".to_owned(),
            String::new(),
            palette::MINT,
        )
    });
    let offers = board
        .tasks
        .iter()
        .filter(|task| !task.is_key())
        .map(|task| {
            let (icon, color) = if task.seconds == tuning::DARE.0 {
                (Icon::Target, palette::VIOLET)
            } else {
                (Icon::Hourglass, palette::SKY)
            };
            (
                icon,
                format!("{}{}", wording::job(task.job).0, progress(task)),
                format!("+{} s", task.seconds),
                color,
            )
        });
    let alarms = board.alarms.iter().map(|alarm| {
        let (wait, radius) = (
            hud.session.until(alarm.opens_at()),
            alarm.radius(hud.session.tick()),
        );
        let what = if wait > 0.0 {
            format!("Alarm: siren opens in {wait:.0} s")
        } else {
            "Alarm: silence its siren".to_owned()
        };
        (Icon::Siren, what, format!("{radius:.0} m"), palette::DANGER)
    });
    key.into_iter()
        .chain(exit)
        .chain(offers)
        .chain(alarms)
        .collect()
}

fn draw_tasks(hud: &mut Hud, board: &Board, layout: &Layout) {
    let (lines, spheres) = (
        lines(hud, board),
        hud.session
            .arena()
            .contract()
            .map_or(1, |contract| contract.spheres),
    );
    let panel = placed(
        Vec2::splat(MARGIN),
        anchor::TOP_LEFT,
        Vec2::new(WIDTH, 32.0 + lines.len() as f32 * ROW),
    );
    hud.canvas.panel(panel);
    let heading = format!(
        "SPHERE {} OF {spheres}: {}",
        board.depth + 1,
        layout.theme.to_uppercase()
    );
    hud.canvas.write(
        heading,
        panel.min + Vec2::new(12.0, 7.0),
        anchor::TOP_LEFT,
        12.0,
        palette::DIM,
    );
    for (row, (icon, words, figure, color)) in lines.into_iter().enumerate() {
        let y = panel.min.y + 36.0 + row as f32 * ROW;
        hud.canvas
            .icon(icon, Vec2::new(panel.min.x + 20.0, y), 18.0, color);
        hud.canvas.write(
            words,
            Vec2::new(panel.min.x + 35.0, y),
            anchor::LEFT,
            14.0,
            palette::PAPER,
        );
        hud.canvas.write(
            figure,
            Vec2::new(panel.max.x - 10.0, y),
            anchor::RIGHT,
            13.0,
            color,
        );
    }
    let here = hud.here();
    let near = board.tasks.iter().filter(|task| {
        task.site
            .is_some_and(|(point, _)| point.distance(here) < ADVICE_DISTANCE)
    });
    if let Some(advice) = near.filter_map(|task| wording::advice(task.job)).next() {
        let advice = wrapped(&hud.with_keys(advice), 36);
        hud.canvas.card(
            &advice,
            Vec2::new(MARGIN, panel.max.y + 6.0),
            anchor::TOP_LEFT,
            14.0,
            palette::GOLD,
        );
    }
}

fn draw_boss(hud: &mut Hud, board: &Board) {
    let boss = hud
        .session
        .foes
        .iter()
        .find(|(_, foe, _)| foe.kind == FoeKind::Warden && matches!(foe.mood, Mood::Hunt(_)));
    let Some(health) = boss.map(|(_, boss, _)| boss.health) else {
        return;
    };
    let bar = placed(
        hud.canvas.at(anchor::TOP, [0.0, 104.0]),
        anchor::TOP,
        Vec2::new(420.0, 9.0),
    );
    let name = format!(
        "{}, phase {}",
        tuning::breed(FoeKind::Warden).name,
        board.boss_phase + 1
    );
    hud.canvas.fill(
        Rect::from_corners(
            bar.min - Vec2::new(10.0, 23.0),
            bar.max + Vec2::new(10.0, 8.0),
        ),
        8.0,
        palette::PANEL,
    );
    hud.canvas.write(
        name,
        Vec2::new(bar.center().x, bar.min.y - 12.0),
        anchor::MIDDLE,
        14.0,
        palette::PAPER,
    );
    hud.canvas.bar(bar, health, palette::VIOLET);
    for part in tuning::BOSS_PHASES {
        hud.canvas.fill(
            placed(
                bar.min + Vec2::X * bar.width() * part,
                anchor::TOP,
                Vec2::new(2.0, 9.0),
            ),
            0.0,
            palette::PANEL,
        );
    }
}

/// What one who is not in the thick of it is waiting for.
fn waiting(hud: &Hud, board: &Board) -> Option<String> {
    let (session, standing) = (&hud.session, hud.session.standing()?);
    let undecided = board
        .crew
        .iter()
        .filter(|(_, one)| one.choice == Choice::Undecided)
        .map(|&(id, _)| session.name(id));
    let undecided = Vec::from_iter(undecided).join(", ");
    Some(match (board.phase, standing.condition) {
        (Phase::Muster, _) if session.arena().zone() < board.depth => {
            "Your loot is banked. Cross the bridge.".into()
        }
        (Phase::Muster, _) if standing.choice == Choice::Undecided => {
            hud.with_keys("{menu} to choose: go on, or go home")
        }
        (Phase::Muster, _) if undecided.is_empty() => {
            "Charting the sphere. The gate opens in a few seconds.".into()
        }
        (Phase::Muster, _) => format!("Waiting for {undecided}"),
        (_, Condition::Down(_)) if board.crew.len() == 1 => "You are down.".into(),
        (_, Condition::Down(until)) => {
            format!(
                "You are down: {:.0} s. A teammate can get you up.",
                session.until(until).max(0.0)
            )
        }
        (_, Condition::Up) => standing
            .is_out
            .then_some("You are out, and your loot is banked. Go on down the bridge.")?
            .into(),
        (_, condition) => {
            let watched = hud.view.watching.map(|id| {
                hud.with_keys(&format!(
                    "  Watching {}: {{fire}} for another.",
                    session.name(id)
                ))
            });
            let fate = if condition == Condition::Late {
                "You join at the next bridge.".into()
            } else {
                format!("You were {}.", wording::condition(condition))
            };
            fate + &watched.unwrap_or_default()
        }
    })
}

pub(super) fn draw(mut hud: Hud) {
    let Some((board, layout)) = hud
        .session
        .heist()
        .map(|outlook| outlook.board.clone())
        .zip(hud.session.arena().layout().cloned())
    else {
        return;
    };
    if hud.session.raid().is_some() {
        if hud.session.purpose() == Some(Purpose::Heist) {
            draw_clock(&mut hud, &board, &layout);
        }
        if !hud.session.is_out() {
            draw_tasks(&mut hud, &board, &layout);
        }
        draw_boss(&mut hud, &board);
    }
    if let Some(text) = waiting(&hud, &board) {
        let at = hud.canvas.at(Vec2::new(0.5, 0.74), [0.0; 2]);
        hud.canvas
            .card(&text, at, anchor::MIDDLE, 18.0, palette::PAPER);
    }
}
