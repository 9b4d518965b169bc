//! Draws voxels, surfaces and the bot's route, and says what the bot is doing.

use anydown::nav::{Move, Status};
use anydown::space::Aabb;
use bevy::prelude::*;
use bevy_anydown::ToBevy;

use super::{Scout, Showing};
use crate::canvas::{Canvas, anchor, placed};
use crate::palette;
use crate::session::Session;

/// Metres round the player within which surfaces are drawn, and voxels.
const REACH: [f32; 2] = [40.0, 7.0];

fn color(kind: Move) -> Color {
    match kind {
        Move::Walk => palette::PAPER,
        Move::Step => palette::MINT,
        Move::Jump => palette::GOLD,
        Move::Drop => palette::DANGER,
        _ => palette::of_power(kind.power()),
    }
}

pub(super) fn spawn(mut gizmos: ResMut<GizmoConfigStore>) {
    gizmos.config_mut::<DefaultGizmoConfigGroup>().0.line.width = 2.5;
}

pub(super) fn draw(scout: Res<Scout>, session: Res<Session>, mut gizmos: Gizmos) {
    let (Some(navigation), here) = (scout.navigation(), session.character().position) else {
        return;
    };
    let round = |reach: f32| Aabb::new(here - reach, here + reach);
    if scout.showing != Showing::Nothing {
        for (point, normal) in navigation.surfaces(round(REACH[0])) {
            let is_floor = session
                .level()
                .field
                .gravity(point + normal * 0.3, session.time())
                .normalize_or_zero()
                .dot(normal)
                < -0.7;
            let (color, point, normal) = (
                if is_floor {
                    palette::MINT
                } else {
                    palette::of_power(None)
                },
                point.to_bevy(),
                normal.to_bevy(),
            );
            gizmos.ray(point, normal * 0.6, color);
            gizmos
                .circle(
                    Isometry3d::new(
                        point + normal * 0.03,
                        Quat::from_rotation_arc(Vec3::Z, normal),
                    ),
                    0.18,
                    color,
                )
                .resolution(6);
        }
    }
    for voxel in navigation
        .voxels(round(REACH[1]))
        .into_iter()
        .filter(|_| scout.showing == Showing::Voxels)
    {
        let shade = Color::hsla(40.0 + 45.0 * (voxel.size().x * 2.0).log2(), 0.9, 0.6, 0.5);
        gizmos.cube(
            Transform::from_translation(voxel.center().to_bevy())
                .with_scale(voxel.size().to_bevy()),
            shade,
        );
    }
    let Some((route, _)) = scout.bot.as_ref().and_then(|bot| bot.follower.route()) else {
        return;
    };
    let mut from = route.start.to_bevy();
    for step in &route.steps {
        let (to, bright) = (
            (step.position + step.normal.unwrap_or_default() * 0.3).to_bevy(),
            color(step.kind).to_linear() * 3.0,
        );
        gizmos.line(from, to, bright);
        gizmos.sphere(to, 0.22, bright).resolution(10);
        from = to;
    }
}

pub(super) fn describe(scout: Res<Scout>, mut canvas: ResMut<Canvas>) {
    let follower = scout.bot.as_ref().map(|bot| &bot.follower);
    let heading = match (&scout.measured, follower.map(|follower| follower.status())) {
        _ if scout.measuring.is_some() => Some("Measuring the level...".to_owned()),
        (Some(Err(invalid)), _) => Some(format!("No navigation: {}", invalid.cause())),
        (_, Some(Status::Arrived)) => Some("Bot: arrived".to_owned()),
        (_, Some(Status::Unreachable)) => Some("Bot: there is no way there".to_owned()),
        (_, status) => status.map(|_| "Bot: on its way".to_owned()),
    };
    let steps = follower
        .and_then(|follower| follower.route())
        .map_or(&[][..], |(route, _)| &route.steps);
    let used = Move::ALL
        .iter()
        .filter(|&&kind| steps.iter().any(|step| step.kind == kind));
    let moves = used.map(|&kind| {
        (
            serde_json::json!(kind)
                .as_str()
                .unwrap_or_default()
                .replace('_', " "),
            color(kind),
        )
    });
    let lines = Vec::from_iter(
        heading
            .map(|heading| (heading, palette::DIM))
            .into_iter()
            .chain(moves),
    );
    if !lines.is_empty() {
        let width = lines
            .iter()
            .map(|(text, _)| crate::canvas::extent(text, 13.0).x)
            .fold(0.0, f32::max);
        let size = Vec2::new(width + 24.0, lines.len() as f32 * 16.0 + 14.0);
        let panel = placed(
            canvas.at(anchor::BOTTOM_RIGHT, [-14.0, -56.0]),
            anchor::BOTTOM_RIGHT,
            size,
        );
        canvas.panel(panel);
        for (row, (text, color)) in lines.into_iter().enumerate() {
            canvas.write(
                text,
                panel.min + Vec2::new(12.0, 7.0 + row as f32 * 16.0),
                anchor::TOP_LEFT,
                13.0,
                color,
            );
        }
    }
}
