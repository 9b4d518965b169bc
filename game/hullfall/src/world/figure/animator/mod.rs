//! One humanoid's animation. Each frame does the following:
//!
//! 1. The toolkit's animator measures the character's speeds, lean and time to landing.
//! 2. A key pose is chosen from those, the caller adjusts it, and every joint eases toward it.
//! 3. Forward kinematics poses the skeleton, with any flinch, and with a somersault during a roll.
//! 4. The gait places the feet, and the aim places the hands.
//! 5. The toolkit's foot IK fits the feet to the real ground.

use std::f32::consts::{PI, TAU};

use anydown::animation::{self, FootIk, MovementState, Skeleton};
use anydown::glam::{Quat, Vec3};
use anydown::motion::{Character, ControllerKind, Input, MoveId, Settings, Stance, Surroundings};
use hullfall_sim::tuning::DT;

use super::easing;
use super::gait::Gait;
use super::hold::{Aim, Hold};
use super::key_pose::KeyPose;
use super::skeleton::{BodyPose, Bone, Build, LEGS, MODEL_HEIGHT};
use super::spring::Spring;
use super::state_poses::{FLAIL_TIME, State};

/// The rate at which a joint approaches its key pose, per second.
const JOINT_SMOOTHING: f32 = 20.0;
/// The period after which the animation's clock wraps round to keep its precision, in seconds.
const CLOCK_PERIOD: f32 = TAU * 1000.0;
/// The greatest lean that the toolkit's animator reports, in degrees.
const MAX_LEAN: f32 = 35.0;
/// The angle by which a full blow would bend the body if its spring had no damping, in radians.
const FLINCH_ANGLE: f32 = 0.8;

/// What a pose depends on besides the character's state.
pub(crate) struct Acting<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) controller: ControllerKind,
    pub(crate) input: Input,
    /// The crouch, wall slide or dash that the character is in.
    pub(crate) posed_move: Option<MoveId>,
    /// The weight of the ragdoll in the final pose, from 0 to 1.
    pub(crate) ragdoll_weight: f32,
    pub(crate) hold: Option<Hold>,
}

/// The animation state of one character.
pub(crate) struct Animator {
    build: Build,
    /// The body's size, as a multiple of the model's.
    scale: f32,
    skeleton: Skeleton,
    motion: animation::Animator,
    foot_ik: FootIk,
    gait: Gait,
    /// The rotation vector by which blows have bent the body, in the character's frame.
    flinch: Spring,
    /// The pose that is shown, which eases toward each frame's key pose.
    pose: Option<KeyPose>,
    seconds: f32,
    landing_speed: f32,
    seconds_since_landing: f32,
    seconds_since_shift: f32,
}

impl Animator {
    /// Creates the animation of a body that is `height` metres tall.
    pub(crate) fn new(build: Build, height: f32) -> Self {
        let scale = height / MODEL_HEIGHT;
        let skeleton = build.skeleton(scale);
        let mut motion = animation::Animator::default();
        motion.max_lean = MAX_LEAN;
        motion.look_ahead = FLAIL_TIME;
        Self {
            build,
            scale,
            foot_ik: FootIk::new(&skeleton, &LEGS).expect("each leg is a chain of the skeleton"),
            skeleton,
            motion,
            gait: Gait::default(),
            flinch: Spring::default(),
            pose: None,
            seconds: 0.0,
            landing_speed: 0.0,
            seconds_since_landing: f32::INFINITY,
            seconds_since_shift: f32::INFINITY,
        }
    }

    /// Stops the animation from looking ahead for a landing, which costs a dozen sweeps in each frame of a fall.
    pub(crate) fn without_foresight(mut self) -> Self {
        self.motion.look_ahead = 0.0;
        self
    }

    /// Plays the pose of a shift of gravity.
    pub(crate) fn shift(&mut self) {
        self.seconds_since_shift = 0.0;
    }

    /// Bends the body by a `blow` in the character's frame, whose length is from 0 to 1.
    pub(crate) fn flinch(&mut self, blow: Vec3) {
        self.flinch.kick(Vec3::Y.cross(blow) * FLINCH_ANGLE);
    }

    fn measure(&mut self, character: &Character, acting: &Acting, surroundings: &Surroundings) {
        let dt = surroundings.dt as f32;
        let fall_speed = -self.motion.parameters().vertical_speed;
        let now = *self.motion.update(character, acting.settings, surroundings);
        self.seconds = (self.seconds + dt) % CLOCK_PERIOD;
        self.seconds_since_landing += dt;
        self.seconds_since_shift += dt;
        let has_landed = now.transition.is_some_and(|it| it.from.is_in_flight())
            && character.stance == Stance::Grounded;
        if has_landed {
            self.landing_speed = fall_speed;
            self.seconds_since_landing = 0.0;
        }
        let mut velocity = Vec3::new(now.right_speed, 0.0, -now.forward_speed);
        if now.state == MovementState::Climbing {
            velocity.z = -now.vertical_speed.abs();
        }
        self.gait.advance(velocity / self.scale, now.turn_rate, dt);
        self.flinch.step(dt);
    }

    fn forward_kinematics(
        &self,
        key: &KeyPose,
        character: &Character,
        acting: &Acting,
    ) -> BodyPose {
        let roll_progress = if character.timers.roll > 0.0 {
            1.0 - character.timers.roll / acting.settings.roll_time
        } else {
            0.0
        };
        let somersault = Quat::from_rotation_x(-PI * (1.0 - (roll_progress * PI).cos()));
        let hip_yaw = self.gait.hip_yaw() * key.planting;
        let mut body = BodyPose::new(self.build, self.scale, |bone| match bone {
            Bone::Pelvis => somersault * Quat::from_rotation_y(hip_yaw) * key.rotation(bone),
            Bone::Spine | Bone::Chest => Quat::from_rotation_y(-hip_yaw * 0.4) * key.rotation(bone),
            _ => key.rotation(bone),
        });
        let lift = key.lift + self.gait.bounce() * key.planting;
        let drop = body.lowest_point() * (1.0 - key.suspension);
        body.translate(Vec3::new(0.0, lift, key.setback) * self.scale - Vec3::Y * drop);
        body
    }

    /// Advances the animation by the length of `surroundings`, and returns the pose in the character's frame.
    ///
    /// `adjust` may change the key pose, to act out whatever the character is doing besides moving.
    pub(crate) fn advance(
        &mut self,
        character: &Character,
        acting: &Acting,
        surroundings: &Surroundings,
        adjust: impl FnOnce(&mut KeyPose),
    ) -> BodyPose {
        if self.pose.is_some() {
            self.measure(character, acting, surroundings);
        } else {
            // The first frame may have no length, and the toolkit's animator would then measure nothing.
            let Surroundings {
                gravity,
                collision,
                time,
                ..
            } = *surroundings;
            self.measure(
                character,
                acting,
                &Surroundings::new(gravity, collision, time, DT),
            );
        }
        let aim = acting
            .hold
            .map(|hold| Aim::new(&hold, character.rotation()));
        let state = State {
            character,
            acting,
            parameters: self.motion.parameters(),
            seconds: self.seconds,
            phase: self.gait.phase(),
            aim_pitch: aim.as_ref().map(|aim| aim.pitch),
            landing_speed: self.landing_speed,
            seconds_since_landing: self.seconds_since_landing,
            seconds_since_shift: self.seconds_since_shift,
        };
        let mut target = state.key_pose();
        adjust(&mut target);
        if aim.is_none() {
            target.grips = [0.0; 2];
        }
        let fraction = easing(JOINT_SMOOTHING, surroundings.dt as f32);
        let mut key = self.pose.map_or(target, |it| it.blend(&target, fraction));
        self.pose = Some(key);

        Aim::bend_elbows(&mut key);
        let mut body = self.forward_kinematics(&key, character, acting);
        self.gait.plant(&self.skeleton, &mut body, &key);
        if let Some(aim) = &aim {
            aim.turn_body(&self.skeleton, &mut body, &key);
            aim.place_hands(&self.skeleton, &mut body, &key);
        }
        let bend = Quat::from_scaled_axis(self.flinch.displacement * 0.5);
        for bone in [Bone::Spine, Bone::Chest, Bone::Head] {
            self.skeleton.rotate(&mut body.bones, bone.into(), bend);
        }
        self.foot_ik.weight = key.planting;
        self.foot_ik.apply(
            &self.skeleton,
            &mut body.bones,
            character,
            acting.settings,
            surroundings,
        );
        body
    }
}

#[cfg(test)]
mod tests;
