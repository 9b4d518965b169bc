//! Chooses the key pose for what a character is doing.

use anydown::animation::{MovementState, Parameters};
use anydown::glam::Vec3;
use anydown::motion::{Button, Character, ControllerKind, MoveId, Stance};
use hullfall_sim::DASH;

use super::animator::Acting;
use super::key_pose::KeyPose;
use super::{move_poses, poses, ramp};

/// The largest pace that the poses are given, as a multiple of the walking speed.
const MAX_PACE: f32 = 1.6;
/// The pace above which a weapon is carried in one hand.
const SPRINT_PACE: f32 = 1.25;
/// The angle by which that weapon points up, in degrees.
const SPRINT_MUZZLE_LIFT: f32 = 55.0;
/// The least speed that a pace is measured against, in metres a second.
const MIN_FULL_SPEED: f32 = 0.1;
/// The fraction of the lean that would balance its acceleration by which a body leans.
const LEAN: f32 = 0.55;
/// The distance that the hips move for each degree of that lean, in metres.
const HIP_SHIFT_PER_DEGREE: f32 = 0.004;

/// The time before a roll ends at which the body starts to uncurl, in seconds.
const UNTUCK_TIME: f32 = 0.08;
/// The weight of the ragdoll, from 0 to 1, above which a character who is getting up is still crouched.
const CROUCH_RAGDOLL_WEIGHT: f32 = 0.4;

/// The speeds of falling between which a jump turns into a dive, in metres a second.
const DIVE_SPEEDS: [f32; 2] = [7.0, 14.0];
/// The pitch of an unarmed diver, in degrees.
const DIVE_PITCH: f32 = -62.0;
/// The angle by which a diver banks for each metre a second sideways, in degrees.
const BANK_PER_SPEED: f32 = 2.0;
/// The steepest bank, in degrees.
const MAX_BANK: f32 = 24.0;
/// The time before a hard landing at which the limbs start to flail, in seconds.
pub(super) const FLAIL_TIME: f32 = 1.2;
/// The time before a landing at which the body starts to brace, in seconds.
const BRACE_TIME: f32 = 0.4;
/// The time for which the pose of a shift lasts, in seconds.
const SHIFT_TIME: f32 = 0.55;
/// The speeds of landing between which the knees go from not giving at all to giving fully, in metres a second.
const LANDING_SPEEDS: [f32; 2] = [2.0, 15.0];
/// The time in which the body rises from the heaviest landing, in seconds.
const LANDING_TIME: f32 = 0.6;

/// The forward input, from 0 to 1, above which a skater pushes.
const PUSH_INPUT: f32 = 0.3;
/// The fraction of the top pushing speed at which a skater stops pushing.
const PUSH_SPEED_LIMIT: f32 = 0.9;
/// The frequency of a skater's pushes, in radians a second.
const PUSH_RATE: f32 = 9.0;
/// The depth of a skater's crouch while pumping, from 0 to 1.
const PUMP_CROUCH: f32 = 0.8;
/// The speed at which a coasting skater's crouch would be 1, in metres a second. It stops at half of that.
const FULL_CROUCH_SPEED: f32 = 30.0;

/// Everything that a key pose is chosen from.
pub(super) struct State<'a> {
    pub(super) character: &'a Character,
    pub(super) acting: &'a Acting<'a>,
    pub(super) parameters: &'a Parameters,
    /// The animation's clock, in seconds.
    pub(super) seconds: f32,
    /// The position in the gait's cycle, in radians.
    pub(super) phase: f32,
    /// The angle above the horizontal at which a weapon is aimed, in degrees.
    pub(super) aim_pitch: Option<f32>,
    /// The speed of the last landing, in metres a second.
    pub(super) landing_speed: f32,
    pub(super) seconds_since_landing: f32,
    pub(super) seconds_since_shift: f32,
}

impl State<'_> {
    fn pace(&self, full_speed: f32) -> f32 {
        self.parameters.speed / full_speed.max(MIN_FULL_SPEED)
    }

    fn skating(&self) -> KeyPose {
        let Acting {
            input, settings, ..
        } = self.acting;
        let speed = self.parameters.speed;
        let mut pose = if self.character.stance != Stance::Grounded {
            poses::riding(1.0)
        } else if input.held.contains(Button::Sprint) {
            poses::riding(PUMP_CROUCH)
        } else if input.movement.y > PUSH_INPUT && speed < settings.push_speed * PUSH_SPEED_LIMIT {
            poses::pushing(self.seconds * PUSH_RATE)
        } else {
            poses::riding((speed / FULL_CROUCH_SPEED).min(0.5))
        };
        pose.chest[0] -= self.parameters.right_lean * LEAN;
        pose
    }

    /// Returns the pose of a move that replaces running or riding, if one is active.
    fn special_move(&self) -> Option<KeyPose> {
        let settings = self.acting.settings;
        let parameters = self.parameters;
        let is_skater = self.acting.controller == ControllerKind::Skater;
        Some(match (parameters.state, self.acting.posed_move) {
            (MovementState::Swimming, _) => {
                let velocity = Vec3::new(parameters.speed, parameters.vertical_speed, 0.0);
                let pace = velocity.length() / settings.swim_speed.max(MIN_FULL_SPEED);
                let climb = velocity.y.atan2(velocity.x).to_degrees();
                move_poses::swimming(pace.min(1.0), climb, self.seconds)
            }
            (MovementState::Seated, _) => move_poses::seated(),
            (MovementState::Climbing, _) => move_poses::climbing(self.phase),
            (MovementState::Mantling, _) => {
                move_poses::mantling(parameters.state_time / settings.mantle_time.max(f32::EPSILON))
            }
            (MovementState::Rail, _) if !is_skater => move_poses::grinding(self.seconds),
            (_, Some(DASH)) => move_poses::dashing(),
            (_, Some(MoveId::WallSlide)) => move_poses::wall_sliding(),
            (_, Some(MoveId::Crouch)) => {
                let pace = self.pace(settings.walk_speed * settings.crouch_factor);
                move_poses::crouching(self.phase, pace.min(1.0))
            }
            _ => return None,
        })
    }

    /// Returns the pose in the air. A long fall is a dive, until a hard landing nears; then it is a flail, and last a brace.
    fn flying(&self) -> KeyPose {
        let parameters = self.parameters;
        let pitch = self
            .aim_pitch
            .map_or(DIVE_PITCH, |aim| (aim * 0.7 - 14.0).min(5.0));
        let bank = (parameters.right_speed * BANK_PER_SPEED).clamp(-MAX_BANK, MAX_BANK);
        let dive = ramp(DIVE_SPEEDS[0], DIVE_SPEEDS[1], -parameters.vertical_speed);
        let mut pose = poses::jumping(parameters.vertical_speed)
            .blend(&poses::diving(pitch, bank, self.seconds), dive);
        if let Some(touchdown) = parameters.touchdown {
            if touchdown.speed > self.acting.settings.safe_landing_speed {
                let alarm = ramp(FLAIL_TIME, FLAIL_TIME * 0.8, touchdown.seconds);
                pose = pose.blend(&poses::flailing(self.seconds), alarm);
            }
            let nearness = ramp(BRACE_TIME, BRACE_TIME * 0.5, touchdown.seconds);
            let force = ramp(LANDING_SPEEDS[0], LANDING_SPEEDS[1], touchdown.speed);
            pose = pose.blend(&poses::bracing(), nearness * force);
        }
        let shift = ramp(SHIFT_TIME, SHIFT_TIME * 0.5, self.seconds_since_shift);
        pose.blend(&poses::shifting(), shift)
    }

    fn on_foot(&self) -> KeyPose {
        let parameters = self.parameters;
        let pace = self.pace(self.acting.settings.walk_speed).min(MAX_PACE);
        let mut pose = poses::running(self.phase, pace, self.seconds);
        // A body that backs away or sidesteps does not lean forward as a runner does.
        let forwardness = parameters.forward_speed / parameters.speed.max(MIN_FULL_SPEED);
        pose.pelvis[0] = pose.pelvis[0] * forwardness - parameters.forward_lean * LEAN;
        pose.pelvis[2] -= parameters.right_lean * LEAN;
        pose.setback -= parameters.forward_lean * HIP_SHIFT_PER_DEGREE;
        if pace > SPRINT_PACE {
            pose.grips[0] = 0.0;
            pose.muzzle_lift = SPRINT_MUZZLE_LIFT;
        }
        let force = ramp(LANDING_SPEEDS[0], LANDING_SPEEDS[1], self.landing_speed);
        let duration = LANDING_TIME * (0.4 + 0.6 * force);
        let recovery = ramp(duration, duration * 0.4, self.seconds_since_landing);
        pose.blend(&poses::landing(), force * recovery * (1.0 - 0.35 * pace))
    }

    pub(super) fn key_pose(&self) -> KeyPose {
        if self.character.timers.roll > UNTUCK_TIME {
            poses::tucked()
        } else if self.acting.ragdoll_weight > CROUCH_RAGDOLL_WEIGHT {
            poses::landing()
        } else if let Some(pose) = self.special_move() {
            pose
        } else if self.acting.controller == ControllerKind::Skater {
            self.skating()
        } else if self.character.stance != Stance::Grounded {
            self.flying()
        } else if self.acting.controller == ControllerKind::Hover {
            let pace = self.pace(self.acting.settings.walk_speed).min(SPRINT_PACE);
            poses::hovering(pace, self.seconds)
        } else {
            self.on_foot()
        }
    }
}
