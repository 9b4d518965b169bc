//! Puts each vehicle's solids where it is drawn, and draws its thrust.
//!
//! A marker tagged `thruster` that rides on a vehicle is a nozzle. Its flame points along its Z axis,
//! and grows with the thrust the other way. Its text is its radius in metres.

use anydown::glam;
use anydown::scene::Marker;
use anydown::vehicle::VehicleState;
use bevy::prelude::*;
use bevy_anydown::{FramePoses, ToBevy};

use super::glow::{Glow, RibbonPoint, hdr};
use crate::base::{FramePhase, palette};
use crate::session::Session;

/// The radius of a nozzle whose marker gives none, in metres.
const DEFAULT_NOZZLE_RADIUS: f32 = 0.4;
/// The thrust, from 0 to 1, below which a nozzle has no flame.
const MIN_THRUST: f32 = 0.04;
/// The length of a flame at full thrust, in radii of its nozzle.
const FLAME_LENGTH_RADII: f32 = 8.0;
/// The outline of a flame: fractions of its length, each with the fraction of its width there.
const FLAME_PROFILE: [(f32, f32); 4] = [(0.0, 0.75), (0.15, 1.0), (0.5, 0.65), (1.0, 0.05)];
/// The frequency at which a flame flickers, in radians a second.
const FLICKER_RATE: f64 = 47.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (place_frames, draw_thrust).in_set(FramePhase::DrawWorld),
    );
}

fn place_frames(session: Res<Session>, mut poses: ResMut<FramePoses>) {
    poses.clear();
    for (vehicle, state) in session.vehicles() {
        poses.set(vehicle.frame(), state.pose);
    }
}

fn draw_flame(glow: &mut Glow, nozzle: &Marker, vehicle: &VehicleState, time: f64, phase: f64) {
    let pose = nozzle.placement.at_time(time).pose;
    let exhaust = pose.rotation * glam::Vec3::Z;
    let thrust = -(vehicle.pose.rotation * vehicle.thrust).dot(exhaust);
    if thrust < MIN_THRUST {
        return;
    }
    let radius = nozzle.text.parse().unwrap_or(DEFAULT_NOZZLE_RADIUS);
    let flicker = 1.0 + 0.1 * (time * FLICKER_RATE + phase).sin() as f32;
    let start = pose.position.to_bevy();
    let flame = exhaust.to_bevy() * (radius * FLAME_LENGTH_RADII * thrust.sqrt() * flicker);
    let outer_color = palette::SKY.mix(&palette::AMBER, ((thrust - 1.0) * 2.0).clamp(0.0, 1.0));
    for (color, size) in [(outer_color, 1.0), (palette::PAPER, 0.5)] {
        glow.spot(
            start + flame * 0.1,
            radius * size * 1.7,
            hdr(color, 3.0, thrust.min(0.8)),
        );
        glow.ribbon(&FLAME_PROFILE.map(|(along, width)| {
            let color = hdr(color, 4.0, 1.0 - along * 0.8);
            RibbonPoint::new(start + flame * along * size, radius * width * size, color)
        }));
    }
}

fn draw_thrust(session: Res<Session>, mut glow: ResMut<Glow>) {
    for (vehicle, state) in session.vehicles() {
        for (index, marker) in session.level().scene.markers.iter().enumerate() {
            if marker.tag == "thruster" && marker.placement.rides(vehicle.frame()) {
                draw_flame(&mut glow, marker, &state, session.time(), index as f64);
            }
        }
    }
}
