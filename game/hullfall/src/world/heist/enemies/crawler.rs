//! Poses and draws a crawler. All angles are in degrees.
//!
//! It runs on alternating tripods. To attack, it rears up with its jaws and forelegs spread. Dead, it lies on its
//! back with its legs curled.

use std::f32::consts::TAU;

use anydown::motion::Stance;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::EnemyView;

use super::acting::Act;
use crate::world::effects::Painter;
use crate::world::figure::{easing, ramp};
use crate::world::models::crawler::{BODY, LEGS, RIGHT_JAW, TAIL};
use crate::world::models::{Model, child_joint};

/// The distance that one cycle of the legs covers, in metres.
const STRIDE: f32 = 1.9;
/// The speed at which the legs swing fully, in metres a second.
const FULL_SWING_SPEED: f32 = 1.5;
/// The rate at which the body turns to a new surface, and flips over or back, per second.
const TURN_RATE: f32 = 14.0;

#[derive(Default)]
pub(super) struct Crawler {
    /// The position in the cycle of the legs, in radians.
    phase: f32,
    /// The rotation that is shown, which eases toward the enemy's. There is none before the first frame.
    rotation: Option<Quat>,
    /// How far it has turned onto its back, from 0 to 1.
    flip: f32,
    /// How far it is stretched out in a leap, from 0 to 1.
    leap: f32,
}

impl Crawler {
    /// Poses and draws the crawler, and returns the position of its jaws.
    pub(super) fn draw(
        &mut self,
        enemy: &EnemyView,
        act: &Act,
        dt: f32,
        painter: &mut Painter,
    ) -> Vec3 {
        let fraction = easing(TURN_RATE, dt);
        let speed = enemy.velocity.length();
        self.phase = (self.phase + TAU * speed * dt / STRIDE) % TAU;
        self.flip += (f32::from(enemy.stance == Stance::Ragdoll) - self.flip) * fraction;
        self.leap += (f32::from(enemy.stance == Stance::Airborne) - self.leap) * fraction;
        let rotation = self.rotation.get_or_insert(enemy.rotation.to_bevy());
        *rotation = rotation
            .slerp(enemy.rotation.to_bevy(), fraction)
            .normalize();

        let swing = ramp(0.0, FULL_SWING_SPEED, speed) * (1.0 - self.leap) * (1.0 - self.flip);
        let rear = act.windup * (1.0 - 0.6 * self.leap);
        let center = Transform::from_translation(enemy.center().to_bevy()).with_rotation(*rotation);
        let mut hips = child_joint(
            center,
            Vec3::Y * (0.02 - 0.12 * self.flip),
            [0.0, 5.0 * self.phase.sin() * swing, 180.0 * self.flip],
        );
        hips.translation += act.flinch.displacement.to_bevy() * 0.35;
        hips.rotate(Quat::from_scaled_axis(
            hips.up().cross(act.flinch.displacement.to_bevy()) * 0.7,
        ));
        let body = child_joint(
            hips,
            Vec3::new(0.0, 0.3, 0.14) * rear,
            [48.0 * rear, 0.0, 0.0],
        );

        let tail_angles = [-62.0 * rear, -14.0 * self.phase.sin() * swing, 0.0];
        let mut joints = vec![body, child_joint(body, TAIL - BODY, tail_angles)];
        let sided = |point: Vec3, side: f32| point.with_x(point.x * side);
        for side in [-1.0_f32, 1.0] {
            let gape = 48.0 * act.windup + 7.0 * (self.phase * 2.0).sin();
            joints.push(child_joint(
                body,
                sided(RIGHT_JAW, side) - BODY,
                [0.0, -gape * side, 0.0],
            ));
        }
        for (pair, leg) in LEGS.iter().enumerate() {
            for side in [-1.0_f32, 1.0] {
                let tripod = if pair == 1 { -side } else { side };
                let (reach, rise) = self.phase.sin_cos();
                let forward =
                    24.0 * reach * tripod * swing + 32.0 * (1.0 - pair as f32) * self.leap;
                let mut lift = 22.0 * (rise * tripod).max(0.0) * swing - 42.0 * self.flip;
                let mut bend = 30.0 * self.leap - 52.0 * self.flip;
                let mut parent = hips;
                if pair == 0 {
                    parent = body;
                    lift += 12.0 * rear;
                    bend += 62.0 * rear;
                }
                let hip = child_joint(
                    parent,
                    sided(leg.hip, side) - BODY,
                    [0.0, forward * side, lift * side],
                );
                joints.push(hip);
                joints.push(child_joint(
                    hip,
                    sided(leg.knee - leg.hip, side),
                    [0.0, 0.0, bend * side],
                ));
            }
        }
        painter
            .models
            .draw_figure(Model::Crawler, &joints, act.tint);
        body.transform_point(Vec3::NEG_Z * 0.75)
    }
}
