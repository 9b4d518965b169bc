//! What objectives and alarms look like in the world, and the gravity that a chamber imposes.

use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};
use hullfall_sim::heist::{Board, Cell, Job, Layout, Pull, Task, Use, Way};
use hullfall_sim::tuning;

use super::{beat, spin, upright};
use crate::art::{Model, Set};
use crate::glow::{Glow, bright};
use crate::palette;
use crate::session::Session;
use crate::view::View;

fn model(job: Job) -> Option<Model> {
    match job {
        Job::Transmitter | Job::Terminal => Some(Model::Console),
        Job::Breaker => Some(Model::Breaker),
        Job::PowerSource => Some(Model::Reactor),
        _ => None,
    }
}

fn draw_task(task: &Task, layout: &Layout, time: f64, glow: &mut Glow) -> Option<()> {
    let (at, pulse) = (upright(task.site?), beat(time, 0.8));
    let (point, up, color) = (
        at.translation,
        *at.up(),
        if task.is_key() {
            palette::GOLD
        } else {
            palette::SKY
        },
    );
    match task.job {
        Job::Fall => glow.globe(point, up, 5.0, 0.08, bright(color, 2.5, 0.8)),
        Job::SpinUp => {
            let part = f32::from(task.done) / f32::from(task.of);
            glow.beam(
                point,
                point + up * layout.chamber.half.y * 1.9,
                0.2 + part * 0.7,
                bright(color, 4.0, 0.8),
            );
            for height in
                (0..4).map(|ring| (ring as f32 + beat(time, 1.0 + f64::from(part) * 2.0)) / 4.0)
            {
                glow.ring(
                    point + up * height * 6.0,
                    up,
                    1.0 + height * 1.5,
                    0.05,
                    bright(color, 3.0, 1.0 - height),
                );
            }
        }
        Job::Walk | Job::Transmitter | Job::Terminal | Job::Breaker | Job::PowerSource => {
            glow.ring(
                point + up * 0.15,
                up,
                1.2 + pulse * 1.6,
                0.06,
                bright(color, 3.0, 1.0 - pulse),
            );
            glow.streak(point, point + up * 7.0, 0.5, bright(color, 2.0, 0.25));
        }
        _ => {}
    }
    Some(())
}

/// Streaks that run the way that things fall, and a mark on the wall that they fall to.
fn draw_pull(board: &Board, layout: &Layout, session: &Session, glow: &mut Glow) {
    let (pose, half) = (layout.chamber.pose.to_bevy(), layout.chamber.half.to_bevy());
    let (fixtures, tick) = (&board.fixtures, session.tick() as u64);
    let is_coming = tick < fixtures.pull_ticks.0;
    let pull = if is_coming {
        fixtures.pull
    } else {
        fixtures.pull_at(tick)
    };
    let color = bright(
        palette::VIOLET,
        3.0,
        if is_coming && beat(session.time(), 5.0) > 0.5 {
            0.25
        } else {
            0.8
        },
    );
    let spread = |index: u32| (Vec3::new(0.819, 0.671, 0.55) * index as f32).fract() * 2.0 - 1.0;
    match pull {
        Pull::Off => {}
        Pull::Switch(way) | Pull::Heave(way) => {
            let way = way.vector().to_bevy();
            let (wall, depth) = (
                pose.transform_point(way * (half - 0.15)),
                half.dot(way.abs()),
            );
            glow.frame(
                wall,
                pose.rotation,
                (half - 0.3) * (1.0 - way.abs()),
                0.12,
                color,
            );
            for index in 0..(half.length() * 4.0) as u32 {
                let along = (spread(index).dot(way) + beat(session.time(), 0.5) * 2.0 + 1.0)
                    .rem_euclid(2.0)
                    - 1.0;
                let head = pose
                    .transform_point((spread(index) * half).reject_from(way) + way * along * depth);
                glow.streak(head, head - pose.rotation * way * depth * 0.2, 0.035, color);
            }
        }
        Pull::Well(point) => {
            glow.spot(point.to_bevy(), 2.5, color);
            glow.globe(
                point.to_bevy(),
                *pose.up(),
                tuning::SHOCKWAVE.0,
                0.04,
                color.with_alpha(0.4),
            );
            for index in 0..70 {
                let out = spread(index).normalize_or_zero()
                    * (1.0 - (index as f32 * 0.37 + beat(session.time(), 0.9)).fract())
                    * 20.0;
                glow.streak(
                    point.to_bevy() + out,
                    point.to_bevy() + out * 1.2,
                    0.04,
                    color,
                );
            }
        }
    }
}

/// The core, its socket, and where it would go if the wall that is aimed at became the floor.
fn draw_puzzle(
    board: &Board,
    layout: &Layout,
    session: &Session,
    view: &View,
    glow: &mut Glow,
) -> Option<()> {
    let (puzzle, core, chamber) = (layout.puzzle.as_ref()?, board.core?, &layout.chamber);
    let (rotation, half) = (
        chamber.pose.rotation.to_bevy(),
        Vec3::splat(Cell::size(chamber) * 0.42),
    );
    let (here, socket) = (
        core.position(chamber, session.tick()).to_bevy(),
        puzzle.socket.center(chamber).to_bevy(),
    );
    glow.frame(
        socket,
        rotation,
        half,
        0.09,
        bright(palette::GOLD, 3.0, 1.0),
    );
    Vec3::AXES.into_iter().for_each(|axis| {
        glow.ring(
            socket,
            rotation * axis,
            1.25,
            0.04,
            bright(palette::GOLD, 3.0, 0.8),
        )
    });
    glow.spot(here, 1.9, bright(palette::SKY, 2.0, 0.7));
    glow.spot(here, 1.0, bright(Color::WHITE, 4.0, 1.0));
    glow.globe(
        here,
        spin(session.time(), 0.2).rotation * Vec3::X,
        1.1,
        0.02,
        bright(palette::SKY, 3.0, 0.9),
    );
    (session.heist()?.pack.prompt == Some(Use::Switch)).then_some(())?;
    let way = Way::nearest(chamber.pose.rotation.conjugate() * to_anydown(view.aim.to_bevy()));
    let (end, ghost) = (
        puzzle.slide(core.to, way).center(chamber).to_bevy(),
        bright(palette::SKY, 2.5, 0.8),
    );
    glow.beam(here, end, 0.08, ghost);
    glow.frame(end, rotation, half * 0.7, 0.035, ghost);
    let (way, room) = (way.vector().to_bevy(), chamber.half.to_bevy());
    glow.frame(
        chamber.pose.to_bevy().transform_point(way * (room - 0.2)),
        rotation,
        (room - 0.8) * (1.0 - way.abs()),
        0.06,
        ghost,
    );
    Some(())
}

pub(super) fn draw(
    (session, view): (Res<Session>, Res<View>),
    mut set: ResMut<Set>,
    mut glow: ResMut<Glow>,
) {
    let (Some((outlook, layout)), time) = (session.raid(), session.time()) else {
        return;
    };
    let board = &outlook.board;
    // The key objective's things stand there from the start, and stay when they are done.
    for task in layout
        .key
        .iter()
        .flatten()
        .chain(board.tasks.iter().filter(|task| !task.is_key()))
    {
        model(task.job)
            .zip(task.site)
            .into_iter()
            .for_each(|(model, site)| set.put(model, upright(site)));
    }
    board
        .tasks
        .iter()
        .for_each(|task| _ = draw_task(task, layout, time, &mut glow));
    for ward in session
        .level()
        .field
        .areas()
        .filter(|area| area.refuses_powers)
    {
        let (at, half) = (
            ward.placement.at_time(time).pose.to_bevy(),
            ward.shape.bounds().size().to_bevy() * 0.5,
        );
        glow.frame(
            at.translation,
            at.rotation,
            half,
            0.05,
            bright(palette::DANGER, 2.0, 0.8),
        );
    }
    draw_pull(board, layout, &session, &mut glow);
    draw_puzzle(board, layout, &session, &view, &mut glow);
    for alarm in &board.alarms {
        let (at, radius) = (upright(alarm.site), alarm.radius(session.tick()));
        let (lamp, sweep) = (
            at.translation + at.up() * 2.35,
            (at * spin(time, 1.2)).forward(),
        );
        set.put(Model::Siren, at * spin(time, 0.3));
        glow.spot(lamp, 0.55, bright(palette::DANGER, 3.0, 0.6));
        glow.ribbon(&[
            (lamp, 0.05, bright(palette::DANGER, 2.0, 0.35)),
            (lamp + sweep * 3.5, 0.5, LinearRgba::NONE),
        ]);
        // It starts round whoever set it off, so it is faint until it is clear of them.
        let color = bright(palette::DANGER, 2.0, 0.7 * (radius / 25.0).min(1.0));
        glow.globe(
            at.translation,
            *at.up(),
            radius,
            0.015 + radius * 0.003,
            color,
        );
    }
}
