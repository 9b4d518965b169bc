//! A procedural gait, in any direction of travel. Lengths are in the model's metres.
//!
//! Each foot alternates between *stance*, in which it moves backward exactly as fast as the ground does, and
//! *swing*, in which it arcs forward. The stride grows with speed and the stance does not, so a walk turns into
//! a run. The hips turn toward the line of travel, and two-bone IK bends each leg to its foot.

use std::f32::consts::{PI, TAU};

use anydown::animation::Skeleton;
use anydown::glam::{Quat, Vec3};

use super::key_pose::KeyPose;
use super::skeleton::{BodyPose, LEGS};
use super::{easing, ramp};

/// The distance that two steps cover at the slowest walk.
const MIN_STRIDE: f32 = 1.0;
/// The distance that the stride grows by for each metre a second.
const STRIDE_PER_SPEED: f32 = 0.37;
/// The farthest that a foot travels in stance.
const MAX_STANCE_LENGTH: f32 = 0.74;
/// The largest fraction of the cycle that a foot spends in stance.
const MAX_STANCE_FRACTION: f32 = 0.6;
/// The speed at which the gait has fully replaced standing, in metres a second.
const WALK_SPEED: f32 = 0.7;
/// The speed at which it is fully a run, in metres a second.
const RUN_SPEED: f32 = 5.5;
/// The speed above which the legs move no faster, in metres a second.
const MAX_SPEED: f32 = 11.0;
/// The rate of turning on the spot at which the feet are fully stepping, in degrees a second.
const SHUFFLE_TURN_RATE: f32 = 110.0;
/// The number of cycles a second in which they then step.
const SHUFFLE_FREQUENCY: f32 = 1.9;
/// The angle from straight ahead beyond which the character runs backward, in radians.
const BACKPEDAL_ANGLE: f32 = 1.9;
/// The fraction of the way that the hips turn toward the line of travel.
const HIP_TURN: f32 = 0.62;
/// The rate at which the gait follows a change of speed or direction, per second.
const SMOOTHING: f32 = 12.0;

#[derive(Default)]
pub(super) struct Gait {
    /// The position in the cycle, from 0 to 1. The left foot lands at 0.
    cycle: f32,
    /// The smoothed velocity over the ground, in the character's frame.
    velocity: Vec3,
    /// How much the feet step to turn on the spot, from 0 to 1.
    shuffle: f32,
    /// The angle by which the hips are turned to the left, in radians.
    hip_yaw: f32,
}

/// Where a foot is, relative to its place under the hip.
struct Step {
    /// The distance along the direction of travel.
    along: f32,
    lift: f32,
    /// The angle by which the toes point down, in radians.
    pitch: f32,
}

impl Gait {
    pub(super) fn phase(&self) -> f32 {
        self.cycle * TAU
    }

    pub(super) fn hip_yaw(&self) -> f32 {
        self.hip_yaw
    }

    fn stride(&self) -> f32 {
        MIN_STRIDE + STRIDE_PER_SPEED * self.velocity.length()
    }

    fn stance_fraction(&self) -> f32 {
        (MAX_STANCE_LENGTH / self.stride()).min(MAX_STANCE_FRACTION)
    }

    fn running(&self) -> f32 {
        ramp(WALK_SPEED, RUN_SPEED, self.velocity.length())
    }

    /// Advances the cycle. `velocity` is in the character's frame, and `turn_rate` in degrees a second.
    pub(super) fn advance(&mut self, velocity: Vec3, turn_rate: f32, dt: f32) {
        let fraction = easing(SMOOTHING, dt);
        let velocity = velocity.clamp_length_max(MAX_SPEED);
        self.velocity = self.velocity.lerp(velocity, fraction);
        self.shuffle += (ramp(0.0, SHUFFLE_TURN_RATE, turn_rate.abs()) - self.shuffle) * fraction;
        let speed = self.velocity.length();
        let walking = ramp(0.0, WALK_SPEED, speed);
        let frequency = speed / self.stride() + SHUFFLE_FREQUENCY * self.shuffle * (1.0 - walking);
        self.cycle = (self.cycle + frequency * dt).fract();

        let mut heading = (-self.velocity.x).atan2(-self.velocity.z);
        if heading.abs() > BACKPEDAL_ANGLE {
            heading -= PI * heading.signum();
        }
        self.hip_yaw += (heading * HIP_TURN * walking - self.hip_yaw) * fraction;
    }

    /// Returns the height by which the gait raises the hips. They are lowest in the middle of a stance.
    pub(super) fn bounce(&self) -> f32 {
        let from_mid_stance = self.cycle - self.stance_fraction() * 0.5;
        let walking = ramp(0.0, WALK_SPEED, self.velocity.length());
        -0.05 * walking - 0.035 * self.running() * (2.0 * TAU * from_mid_stance).cos()
    }

    fn step(&self, cycle: f32) -> Step {
        let stance = self.stance_fraction();
        let length = stance * self.stride();
        let running = self.running();
        if cycle < stance {
            let heel_rise = ramp(0.6, 1.0, cycle / stance);
            return Step {
                along: length * (0.5 - cycle / stance),
                lift: 0.08 * heel_rise,
                pitch: 0.55 * heel_rise,
            };
        }
        let swing = (cycle - stance) / (1.0 - stance);
        let follow_through = 0.15 * running * (TAU * swing).sin();
        Step {
            along: -0.5 * length * (PI * swing).cos() - follow_through,
            lift: 0.08 * (1.0 - swing) + (0.06 + 0.23 * running) * (PI * swing.powf(0.75)).sin(),
            pitch: 0.55 * (1.0 - swing)
                + (0.2 + 0.6 * running) * (TAU * swing).sin() * (1.0 - swing * 0.6),
        }
    }

    /// Moves each foot of `body` toward its step, as far as `key` says.
    pub(super) fn plant(&self, skeleton: &Skeleton, body: &mut BodyPose, key: &KeyPose) {
        let walking = ramp(0.0, WALK_SPEED, self.velocity.length());
        let stepping = walking.max(self.shuffle);
        let direction = self.velocity.with_y(0.0).normalize_or_zero();
        let hips = Quat::from_rotation_y(self.hip_yaw);
        for (leg, side) in LEGS.iter().zip([-1.0_f32, 1.0]) {
            let step = self.step((self.cycle + 0.25 + 0.25 * side).fract());
            let stance = Vec3::new(key.straddle, 0.0, key.stagger * (1.0 - walking)) * side;
            let travel = direction * step.along * walking + Vec3::Y * step.lift * stepping;
            let target = hips * skeleton.rest()[leg.ankle].position
                + (hips * stance + travel) * body.scale();
            let toe_out = Quat::from_rotation_y(-0.25 * side * (1.0 - walking));
            let rotation = hips * toe_out * Quat::from_rotation_x(-step.pitch * walking);

            let foot = body.bones[leg.ankle];
            let target = foot.position.lerp(target, key.planting);
            leg.reach(skeleton, &mut body.bones, target, Vec3::NEG_Z);
            body.bones[leg.ankle].rotation = foot.rotation.slerp(rotation, key.planting);
        }
    }
}
