//! A procedural animation for any skeleton, from the roles that its ragdoll gives to its parts.
//!
//! Poses are in the character's frame: X is right, Y is up and -Z is forward. Lengths are fractions
//! of a leg's, and angles are in radians.

use std::f32::consts::{PI, TAU};

use bevy::prelude::{App, IntoScheduleConfigs, Local, PostUpdate, Res, Single, Time};
use bevy_anydown::animation::{ActorAnimator, BoundRig, RigSystems};
use bevy_anydown::anydown::Pose;
use bevy_anydown::anydown::animation::{
    Leg, MovementState, Parameters, PartRole, Ragdoll, RagdollPart,
};
use bevy_anydown::anydown::glam::{FloatExt, Quat, Vec3};

use crate::clips::Clips;

/// The speed of a full run, in m/s.
const RUN_SPEED: f32 = 5.0;
/// The strides a second of a leg that is one metre long. A shorter one swings faster.
const CADENCE: f32 = 1.45;
/// The rate at which one kind of motion fades into another, per second.
const FADE_RATE: f32 = 10.0;
/// The rate of breathing and of flailing, in radians a second.
const BREATH_RATE: f32 = 2.0;
const FLAIL_RATE: f32 = 8.0;
/// How far a planted foot travels, how high a swinging one is lifted, and how far the pelvis sinks.
const STANCE_LENGTH: f32 = 0.85;
const STEP_HEIGHT: f32 = 0.42;
const CROUCH: f32 = 0.08;
const BOB: f32 = 0.035;
/// The forward tilt of a runner's spine.
const RUN_TILT: f32 = 0.2;
/// The fraction of the balancing lean that is shown.
const LEAN_FRACTION: f32 = 0.4;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        (animate, lean).chain().in_set(RigSystems::Adjust),
    );
}

#[derive(Default)]
struct Gait {
    /// The number of strides so far.
    phase: f32,
    /// The time so far, in seconds.
    time: f32,
    /// The speed along the ground, in m/s.
    speed: f32,
    /// The weights of running and of being in the air, from 0 to 1.
    run: f32,
    air: f32,
    /// The length of a leg, in metres.
    leg_length: f32,
}

fn animate(
    character: Single<(&mut BoundRig, &ActorAnimator, Option<&Clips>)>,
    time: Res<Time>,
    mut gait: Local<Gait>,
) {
    let (mut rig, animator, clips) = character.into_inner();
    let parameters = animator.parameters();
    let ragdoll = rig.figure().ragdoll().clone();
    gait.advance(&ragdoll, parameters, time.delta_secs());
    if clips.is_some_and(|clips| clips.of_state(parameters.state).is_some()) {
        return;
    }
    let pose = rig.pose_mut();
    pose.copy_from_slice(ragdoll.skeleton().rest());
    gait.lower_pelvis(pose);
    for part in ragdoll.parts() {
        gait.swing_part(&ragdoll, part, pose);
    }
    for leg in ragdoll.legs() {
        gait.step(&ragdoll, leg, pose);
    }
}

/// Leans the whole model into turns and changes of speed, whatever animates it.
fn lean(character: Single<(&mut BoundRig, &ActorAnimator)>) {
    let (mut rig, animator) = character.into_inner();
    let parameters = animator.parameters();
    let degrees = Vec3::new(parameters.forward_lean, 0.0, parameters.right_lean);
    let rotation = Quat::from_scaled_axis(-degrees.map(f32::to_radians) * LEAN_FRACTION);
    for joint in rig.pose_mut() {
        *joint = Pose::new(Vec3::ZERO, rotation).then(joint);
    }
}

impl Gait {
    fn advance(&mut self, ragdoll: &Ragdoll, parameters: &Parameters, dt: f32) {
        let rest = ragdoll.skeleton().rest();
        let length = |leg: &Leg| rest[leg.hip].position.distance(rest[leg.ankle].position);
        self.leg_length = ragdoll.legs().first().map_or(1.0, length);
        let is_in_flight = parameters.state.is_in_flight();
        let is_running = !is_in_flight && parameters.state != MovementState::Ragdoll;
        self.speed = parameters.speed;
        let run = (self.speed / RUN_SPEED).min(1.0) * f32::from(is_running);
        let fraction = 1.0 - (-FADE_RATE * dt).exp();
        self.run = self.run.lerp(run, fraction);
        self.air = self.air.lerp(f32::from(is_in_flight), fraction);
        self.phase += self.cadence() * dt;
        self.time += dt;
    }

    fn cadence(&self) -> f32 {
        CADENCE / self.leg_length.sqrt()
    }

    /// Returns how far through its stride a limb is. Diagonal limbs move together.
    fn limb_phase(&self, ragdoll: &Ragdoll, joint: usize) -> f32 {
        let rest = ragdoll.skeleton().rest();
        let offset = rest[joint].position - rest[ragdoll.parts()[0].bone].position;
        let is_fore = offset.z < -self.leg_length / 2.0;
        let is_late = (offset.x < 0.0) != is_fore;
        (self.phase + f32::from(is_late) / 2.0).fract()
    }

    fn lower_pelvis(&self, pose: &mut [Pose]) {
        let bob = BOB * (2.0 * TAU * self.phase - 1.6).cos();
        let breath = 0.008 * (1.5 + (BREATH_RATE * self.time).sin());
        for joint in pose {
            joint.position.y -= self.leg_length * (breath + self.run * (CROUCH + bob));
        }
    }

    fn swing_part(&self, ragdoll: &Ragdoll, part: &RagdollPart, pose: &mut [Pose]) {
        let skeleton = ragdoll.skeleton();
        let side = skeleton.rest()[part.bone].position.x.signum();
        let stride = (TAU * self.limb_phase(ragdoll, part.bone)).cos() * self.run;
        let flail = (FLAIL_RATE * self.time + side).sin() * self.air;
        let sway = (TAU * self.phase).cos() * self.run;
        let joint = pose[part.bone];
        let direction = (part.body_pose(&joint).position - joint.position).normalize_or(Vec3::Y);
        let rotation = match part.role {
            PartRole::Spine => {
                Quat::from_rotation_x(-RUN_TILT * self.run) * Quat::from_rotation_y(-0.18 * sway)
            }
            PartRole::Head => {
                Quat::from_rotation_x(RUN_TILT * self.run / 2.0)
                    * Quat::from_rotation_y(0.12 * sway)
            }
            PartRole::UpperArm => {
                let spread = side * (0.2 + 1.3 * self.air + 0.3 * flail);
                let swing = Quat::from_rotation_x(-0.85 * stride - 0.2 * self.run + 0.4 * flail);
                let hanging = Quat::from_rotation_z(spread) * Vec3::NEG_Y;
                swing * Quat::from_rotation_arc(direction, hanging)
            }
            PartRole::Forearm => {
                let axis = direction.cross(Vec3::NEG_Z).normalize_or(Vec3::X);
                Quat::from_axis_angle(axis, 0.25 + 1.2 * self.run + 0.5 * self.air)
            }
            PartRole::Thigh if ragdoll.legs().iter().all(|leg| leg.hip != part.bone) => {
                Quat::from_rotation_x(0.7 * stride + 0.4 * flail)
            }
            PartRole::Tail => {
                let wave = TAU * self.phase - 3.0 * joint.position.length();
                Quat::from_rotation_y(wave.sin() * (0.08 + 0.2 * self.run))
            }
            _ => return,
        };
        skeleton.rotate(pose, part.bone, rotation);
    }

    /// Moves a foot back at the ground's speed while it is planted, and then swings it forward.
    fn step(&self, ragdoll: &Ragdoll, leg: &Leg, pose: &mut [Pose]) {
        let stance_length = STANCE_LENGTH * self.run;
        let stride_length = self.speed / self.cadence() / self.leg_length;
        let planted_fraction = (stance_length / stride_length.max(0.01)).clamp(0.15, 0.6);
        let phase = self.limb_phase(ragdoll, leg.hip);
        let mut offset = Vec3::ZERO;
        let mut toe_down = 0.0;
        if phase < planted_fraction {
            offset.z = stance_length * (phase / planted_fraction - 0.5);
        } else {
            let swing = (phase - planted_fraction) / (1.0 - planted_fraction);
            // The foot follows through behind, and reaches out ahead before it lands.
            offset.z = stance_length * ((PI * swing).cos() * 0.5 + (TAU * swing).sin() * 0.22);
            offset.y = STEP_HEIGHT * self.run * (PI * swing.powf(0.75)).sin().max(0.0);
            toe_down = 1.2 * self.run * (PI * swing.sqrt()).sin() * (1.0 - swing);
        }
        let rest = ragdoll.skeleton().rest()[leg.ankle].position;
        let (sin, cos) = (FLAIL_RATE * self.time + PI / 2.0 * rest.x.signum()).sin_cos();
        offset += Vec3::new(0.1 * rest.x.signum(), 0.2 + 0.12 * sin, 0.3 * cos) * self.air;

        let target = rest + offset * self.leg_length;
        leg.reach(ragdoll.skeleton(), pose, target, Vec3::NEG_Z);
        let pitch = Quat::from_rotation_x(-toe_down - 0.4 * self.air);
        ragdoll.skeleton().rotate(pose, leg.ankle, pitch);
    }
}
