//! Draws each black hole: a ball that gives no light, a ring of light round it, and an accretion disc
//! in its XZ plane.

use std::f32::consts::TAU;

use anydown::glam;
use anydown::scene::Trigger;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::{black_hole_pulse, black_holes};

use super::glow::{Glow, RibbonPoint, hdr};
use super::models::{Model, ModelQueue};
use super::sawtooth;
use crate::base::{FramePhase, palette};
use crate::camera::View;
use crate::session::Session;

/// The number of streams of gas in a disc.
const STREAM_COUNT: u32 = 90;
const POINTS_PER_STREAM: u32 = 9;
/// The part of its way in that a stream covers at one time, from 0 to 1.
const STREAM_LENGTH: f32 = 0.1;
/// The number of times a second that each stream spirals all the way in.
const INFALL_FREQUENCY: f64 = 0.16;
/// The outer radius of a disc, in radii of its hole.
const DISC_RADII: f32 = 4.4;
/// The number of turns in which a stream reaches the hole.
const SPIRAL_TURNS: f32 = 2.6;
/// The fraction of a turn that spreads any number of things evenly.
const GOLDEN_RATIO: f32 = 0.618_034;
/// A body within this many radii of a hole's surface is drawn smaller.
const SHRINK_RADII: f32 = 1.2;
/// The size at which a body at the surface is drawn, as a fraction of its own.
const MIN_SCALE: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(FramePhase::DrawWorld));
}

fn radius_of(hole: &Trigger) -> f32 {
    hole.shape.bounds().size().min_element() * 0.5
}

/// Returns the scale at which to draw a body at `position`.
pub(super) fn shrinkage(session: &Session, position: glam::Vec3) -> f32 {
    let scale_near = |hole: &Trigger| {
        let center = hole.placement.at_time(session.time()).pose.position;
        (center.distance(position) / radius_of(hole) - 1.0) / SHRINK_RADII
    };
    let scales = black_holes(&session.level().scene).map(scale_near);
    scales.fold(1.0, f32::min).max(MIN_SCALE)
}

/// Draws the stream with this `index`, in a disc whose frame has a hole of unit radius.
fn draw_stream(glow: &mut Glow, disc: &Transform, index: u32, time: f64) {
    let head = (sawtooth(time, INFALL_FREQUENCY) + index as f32 / STREAM_COUNT as f32).fract();
    let brightness = black_hole_pulse(time);
    let points = Vec::from_iter((0..POINTS_PER_STREAM).map(|point| {
        let along = point as f32 / (POINTS_PER_STREAM - 1) as f32;
        let progress = (head - along * STREAM_LENGTH).max(0.0);
        let radius = DISC_RADII.powf(1.0 - progress);
        // The gas goes round faster as it nears the hole.
        let turns = index as f32 * GOLDEN_RATIO + SPIRAL_TURNS * progress * (0.4 + 0.6 * progress);
        let position = Quat::from_rotation_y(TAU * turns) * Vec3::X * radius;
        let color = palette::VIOLET.mix(&palette::AMBER, (progress * 1.8).min(1.0));
        let opacity = (along * (1.0 - along) * 4.0).sqrt() * (progress * 4.0).min(0.85);
        RibbonPoint::new(
            disc.transform_point(position),
            disc.scale.x * 0.035 * (1.0 + radius),
            hdr(color, (1.0 + 5.0 * progress) * brightness, opacity),
        )
    }));
    glow.ribbon(&points);
}

fn draw(
    session: Res<Session>,
    view: Res<View>,
    mut glow: ResMut<Glow>,
    mut models: ResMut<ModelQueue>,
) {
    let time = session.time();
    for hole in black_holes(&session.level().scene) {
        let radius = radius_of(hole);
        if !radius.is_finite() {
            continue;
        }
        let disc = hole
            .placement
            .at_time(time)
            .pose
            .to_bevy()
            .with_scale(Vec3::splat(radius));
        let center = disc.translation;
        let pulse = black_hole_pulse(time);
        models.draw(Model::BlackHole, disc);
        glow.spot(center, radius * 3.2 * pulse, hdr(palette::VIOLET, 0.9, 0.5));
        for index in 0..STREAM_COUNT {
            draw_stream(&mut glow, &disc, index, time);
        }
        let to_camera = view.position() - center;
        glow.ring(
            center,
            to_camera,
            radius * 1.06,
            radius * 0.09,
            hdr(palette::GOLD, 6.0 * pulse, 1.0),
        );
    }
}
