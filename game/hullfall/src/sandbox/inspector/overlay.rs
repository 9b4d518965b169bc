//! What the inspector draws in the world.

use std::sync::Arc;

use anydown::collision::Collision;
use anydown::field::Batch;
use anydown::glam::{IVec3, Vec3};
use anydown::motion::{Button, ControllerKind, Input, Skater, Walker};
use anydown::{Level, Placement, Shape};
use bevy::prelude::{Color, Res, ResMut};
use bevy_anydown::ToBevy;

use super::Inspector;
use crate::glow::{Glow, bright};
use crate::palette;
use crate::session::Session;

/// Metres between arrows, and how many there are each way from the middle.
const ARROWS: (f32, i32) = (2.5, 5);
/// The most ticks of a jump that are drawn, and the most areas.
const FLIGHT: u32 = 360;
const AREAS: usize = 24;

/// Lines in the frame of something that may move.
type Cage = (Placement, Color, Vec<[Vec3; 2]>);

pub(super) struct Shown {
    /// Arrows, layers, areas and the jump.
    pub(super) parts: [bool; 4],
    /// For which level and source the cages were made: those of its layers, and those of areas.
    made_for: Option<(Arc<Level>, usize)>,
    cages: [Vec<Cage>; 2],
}

impl Default for Shown {
    fn default() -> Self {
        Self {
            parts: [true; 4],
            made_for: None,
            cages: Default::default(),
        }
    }
}

fn cages(level: &Level, source: usize) -> [Vec<Cage>; 2] {
    let cage = |shape: &Shape, placement: &Placement, offset: f32, color: Color| {
        (placement.clone(), color, shape.contours(offset))
    };
    let (mut layers, mut areas) = (
        Vec::new(),
        Vec::from_iter(
            level
                .scene
                .areas
                .iter()
                .take(AREAS)
                .map(|area| cage(&area.shape, &area.placement, 0.0, palette::VIOLET)),
        ),
    );
    if let Some(source) = level.scene.sources.get(source) {
        let ends = source
            .above
            .iter()
            .filter_map(|layer| layer.until)
            .chain(source.below.iter().filter_map(|layer| Some(-layer.until?)));
        let (side, colors) = (
            if source.inside { -1.0 } else { 1.0 },
            [palette::SKY, palette::MINT, palette::AMBER],
        );
        layers.extend(ends.zip(colors.into_iter().cycle()).map(|(height, color)| {
            cage(
                &source.shape,
                &source.placement,
                (height + source.offset) * side,
                color,
            )
        }));
        areas.extend(source.bounds.iter().map(|bounds| {
            cage(
                &bounds.shape,
                &Placement::from(bounds.pose).child_of(&source.placement),
                0.0,
                palette::DANGER,
            )
        }));
    }
    [layers, areas]
}

fn arrow(glow: &mut Glow, middle: Vec3, way: Vec3, width: f32, color: bevy::color::LinearRgba) {
    let at = |part: f32| (middle + way * part).to_bevy();
    glow.ribbon(&[
        (at(-0.5), width, color),
        (at(0.15), width, color),
        (at(0.16), width * 4.5, color),
        (at(0.5), 0.0, color),
    ]);
}

/// Longer and warmer where gravity is stronger.
fn draw_arrows(session: &Session, middle: Vec3, glow: &mut Glow) {
    let (side, level) = (ARROWS.1 * 2 + 1, session.level());
    let place = |index: i32| {
        ((middle / ARROWS.0).round()
            + (IVec3::new(index % side, index / side % side, index / side / side) - ARROWS.1)
                .as_vec3())
            * ARROWS.0
    };
    let reach = ARROWS.0 * ARROWS.1 as f32;
    let points = Vec::from_iter((0..side.pow(3)).map(place).filter(|&point| {
        point.distance(middle) < reach && level.world.way_out(point, session.time()).is_none()
    }));
    for (point, gravity) in points
        .iter()
        .zip(Batch::at(session.time()).gravity(&level.field, &points))
        .filter(|(_, gravity)| gravity.length() > 0.01)
    {
        let part = (gravity.length() / 20.0).min(1.0);
        let opacity = (2.0 * (1.0 - point.distance(middle) / reach))
            .min(glow.distance(point.to_bevy()) * 0.25 - 0.75)
            .min(0.9);
        arrow(
            glow,
            *point,
            gravity.normalize() * (0.3 + part),
            0.022,
            bright(
                Color::hsl(200.0 - 230.0 * part.min(0.85), 1.0, 0.68),
                1.6,
                opacity,
            ),
        );
    }
}

/// A full jump from here at this pace, or the rest of the flight, by the controller's own step.
fn draw_jump(session: &Session, glow: &mut Glow) -> Option<()> {
    let (player, dt) = (session.player(), hullfall_sim::tuning::DT);
    let (mut flier, settings) = (player.character, *player.settings());
    let (walker, skater) = (Walker::new(settings).ok()?, Skater::new(settings).ok()?);
    let pace = (flier.velocity - flier.ground_velocity) / settings.walk_speed;
    let held = match player.controller() {
        ControllerKind::Skater => Input::default(),
        _ => Input::default().moving([
            pace.dot(flier.facing.cross(flier.up)),
            pace.dot(flier.facing),
        ]),
    };
    let (color, mut line) = (bright(palette::GOLD, 2.5, 0.9), vec![flier.position]);
    for tick in 0..FLIGHT {
        let input = if tick == 0 && flier.ground.is_some() {
            held.press(Button::Jump)
        } else {
            held.hold(Button::Jump)
        };
        let around = session
            .level()
            .surroundings(session.time() + f64::from(tick) * dt, dt);
        _ = if player.controller() == ControllerKind::Skater {
            skater.step(&mut flier, &input, &around)
        } else {
            walker.step(&mut flier, &input, &around)
        };
        line.push(flier.position);
        if let Some(ground) = flier.ground {
            glow.ring(
                (flier.position + ground.normal * 0.05).to_bevy(),
                ground.normal.to_bevy(),
                0.5,
                0.03,
                color,
            );
            break;
        }
    }
    glow.ribbon(&Vec::from_iter(
        line.into_iter()
            .map(|point| (point.to_bevy(), 0.035, color)),
    ));
    Some(())
}

pub(super) fn draw(
    session: Res<Session>,
    mut inspector: ResMut<Inspector>,
    mut glow: ResMut<Glow>,
) {
    let (point, source, level) = (
        inspector.point(&session),
        inspector.source(&session),
        session.level(),
    );
    if let Some(pin) = inspector.pin {
        glow.spot(pin.to_bevy(), 0.25, bright(palette::PAPER, 3.0, 1.0));
        let down = level.field.gravity(pin, session.time()).normalize_or_zero();
        arrow(
            &mut glow,
            pin + down * 0.45,
            down * 0.9,
            0.04,
            bright(palette::PAPER, 2.0, 1.0),
        );
    }
    let shown = &mut inspector.shown;
    if !shown
        .made_for
        .as_ref()
        .is_some_and(|(old, which)| Arc::ptr_eq(old, level) && *which == source)
    {
        (shown.made_for, shown.cages) = (Some((level.clone(), source)), cages(level, source));
    }
    let [arrows, layers, areas, jump] = shown.parts;
    for (placement, color, lines) in shown
        .cages
        .iter()
        .zip([layers, areas])
        .filter(|(_, is_on)| *is_on)
        .flat_map(|(cages, _)| cages)
    {
        let pose = placement.at_time(session.time()).pose;
        for ends in lines
            .iter()
            .map(|ends| ends.map(|end| pose.to_world(end).to_bevy()))
        {
            // A line that passes the camera would fill the screen.
            let seen = |end: bevy::math::Vec3| (glow.distance(end) / 6.0 - 0.5).clamp(0.0, 1.0);
            let ends = ends.map(|end| (end, 0.02, bright(*color, 1.5, 0.55 * seen(end))));
            glow.ribbon(&ends);
        }
    }
    arrows.then(|| draw_arrows(&session, point, &mut glow));
    jump.then(|| draw_jump(&session, &mut glow));
}
