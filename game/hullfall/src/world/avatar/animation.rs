//! Procedural animation of a humanoid, for players and enemies alike. Each frame does the following:
//!
//! 1. It steps the squash-and-stretch spring, which a jump or a landing kicks.
//! 2. It measures the character's acceleration, and advances the run cycle by the distance travelled.
//! 3. It chooses a key pose for the character's state, and eases every joint toward it.
//! 4. It poses the skeleton by forward kinematics, with a somersault during a roll.
//! 5. It puts the lowest point on the ground, and leans the body into the acceleration.

use std::f32::consts::{PI, TAU};

use anydown::Pose;
use anydown::glam::{EulerRot, Quat, Vec3};
use anydown::motion::{Button, Character, ControllerKind, Input, MoveId, Settings, Stance};
use anydown_rapier::{Part, Posture};
use hullfall_net::PlayerView;
use hullfall_sim::DASH;

use super::key_pose::KeyPose;
use super::model::MODEL_HEIGHT;
use super::move_poses;
use super::poses::{self, Gesture};

/// The distance that a left step and a right step cover together, in metres.
const STRIDE_LENGTH: f32 = 2.9;
/// The distance that two pulls of a climber, or two crouched steps, cover together, in metres.
const SHORT_STRIDE_LENGTH: f32 = 1.4;
/// The speed above which the legs move no faster, in metres a second.
const MAX_CYCLE_SPEED: f32 = 9.0;
/// The backward speed above which the run cycle plays in reverse, in metres a second.
const BACKPEDAL_SPEED: f32 = 1.0;
/// The largest pace that the poses are given, as a multiple of the walking speed.
const MAX_PACE: f32 = 1.25;
/// The least walking speed that a pace is measured against, in metres a second.
const MIN_WALK_SPEED: f32 = 0.1;
/// The rate at which a joint approaches its key pose, per second.
const JOINT_SMOOTHING: f32 = 20.0;
/// The period after which the animation's clock wraps round to keep its precision, in seconds.
const CLOCK_PERIOD: f32 = TAU * 1000.0;

/// The time before a roll ends at which the body starts to uncurl, in seconds.
const UNTUCK_TIME: f32 = 0.08;
/// The ragdoll_weight, from 0 to 1, above which a character who is getting up is still crouched.
const CROUCH_LIMPNESS: f32 = 0.55;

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

/// The natural frequency of the squash-and-stretch spring, in radians a second.
const SPRING_FREQUENCY: f32 = 20.0;
/// The damping of that spring, per second.
const SPRING_DAMPING: f32 = 14.0;
/// The longest substep of that spring, in seconds.
const MAX_SPRING_SUBSTEP: f32 = 0.005;
/// The upward speed above which leaving the ground counts as a jump, in metres a second.
const MIN_JUMP_SPEED: f32 = 2.0;
/// The spring's velocity at a jump, in heights a second.
const JUMP_STRETCH_RATE: f32 = 5.0;
/// The spring's velocity for each metre a second of a landing, in heights a second.
const LANDING_SQUASH_RATE: f32 = 0.8;
/// The spring's highest velocity at a landing, in heights a second.
const MAX_SQUASH_RATE: f32 = 9.0;

/// The largest acceleration that the body leans into, in m/s².
const MAX_LEAN_ACCELERATION: f32 = 45.0;
/// The rate at which the lean follows the acceleration, per second.
const LEAN_SMOOTHING: f32 = 9.0;
/// The lean for each m/s² of acceleration, in radians.
const LEAN_PER_ACCELERATION: f32 = 0.012;

/// What a pose depends on besides the character's state.
#[derive(Clone, Copy)]
pub(crate) struct AnimationInput {
    pub(crate) controller: ControllerKind,
    pub(crate) settings: Settings,
    pub(crate) input: Input,
    /// The crouch, wall slide or dash that the character is in.
    pub(crate) posed_move: Option<MoveId>,
    /// The weight of the ragdoll in the final pose, from 0 to 1.
    pub(crate) ragdoll_weight: f32,
    pub(crate) gesture: Gesture,
}

impl AnimationInput {
    pub(super) fn from_view<Id>(view: &PlayerView<Id>, gesture: Gesture) -> Self {
        let actor = &view.actor;
        Self {
            controller: actor.controller(),
            settings: *actor.settings(),
            input: actor.input,
            posed_move: view.posed_move,
            ragdoll_weight: actor.ragdoll_weight(),
            gesture,
        }
    }
}

/// A damped spring, integrated by semi-implicit Euler.
#[derive(Default)]
struct Spring {
    displacement: f32,
    velocity: f32,
}

impl Spring {
    fn step(&mut self, dt: f32) {
        let substeps = (dt / MAX_SPRING_SUBSTEP).ceil();
        for _ in 0..substeps as u32 {
            let restoring = SPRING_FREQUENCY * SPRING_FREQUENCY * self.displacement;
            self.velocity -= (restoring + SPRING_DAMPING * self.velocity) * dt / substeps;
            self.displacement += self.velocity * dt / substeps;
        }
    }
}

/// The animation state of one character.
#[derive(Default)]
pub(crate) struct Animator {
    seconds: f32,
    /// The position in the run cycle, in radians.
    run_phase: f32,
    /// The seconds for which the character has been mantling.
    mantle_seconds: f32,
    /// The pose that is shown, which eases toward each frame's key pose.
    pose: Option<KeyPose>,
    /// The last frame's velocity over the ground, in the world's frame.
    world_velocity: Vec3,
    /// The same velocity in the character's frame.
    local_velocity: Vec3,
    /// The smoothed acceleration along the ground, in the character's frame.
    acceleration: Vec3,
    stretch: Spring,
    was_grounded: bool,
}

fn is_grounded(character: &Character) -> bool {
    character.stance == Stance::Grounded
}

/// Returns the height of the lowest point of a body in this `posture`.
fn lowest_point(posture: &Posture, height: f32) -> f32 {
    let bottom = |&part: &Part| {
        let capsule = part.capsule(height);
        let [a, b] = [capsule.a, capsule.b].map(|end| posture[part].to_world(end).y);
        a.min(b) - capsule.radius
    };
    Part::ALL.iter().map(bottom).fold(f32::MAX, f32::min)
}

impl Animator {
    /// Returns how much taller than usual the body is, as a fraction. It is negative when the body is squashed.
    pub(super) fn stretch(&self) -> f32 {
        self.stretch.displacement
    }

    fn ground_speed(&self) -> f32 {
        self.local_velocity.with_y(0.0).length()
    }

    fn skating_pose(&self, character: &Character, input: &AnimationInput) -> KeyPose {
        let speed = self.ground_speed();
        if !is_grounded(character) {
            poses::riding(1.0)
        } else if input.input.held.contains(Button::Sprint) {
            poses::riding(PUMP_CROUCH)
        } else if input.input.movement.y > PUSH_INPUT
            && speed < input.settings.push_speed * PUSH_SPEED_LIMIT
        {
            poses::pushing(self.seconds * PUSH_RATE)
        } else {
            poses::riding((speed / FULL_CROUCH_SPEED).min(0.5))
        }
    }

    /// Returns the pose of a move that replaces running or riding, if one is active.
    fn move_pose(&self, character: &Character, input: &AnimationInput) -> Option<KeyPose> {
        let settings = &input.settings;
        let is_skater = input.controller == ControllerKind::Skater;
        Some(match (character.stance, input.posed_move) {
            (Stance::Swimming, _) => {
                let pace = self.local_velocity.length() / settings.swim_speed.max(MIN_WALK_SPEED);
                let climb = self
                    .local_velocity
                    .y
                    .atan2(self.ground_speed())
                    .to_degrees();
                move_poses::swimming(pace.min(1.0), climb, self.seconds)
            }
            (Stance::Seated, _) => move_poses::seated(),
            (Stance::Climbing, _) => move_poses::climbing(self.run_phase),
            (Stance::Mantling, _) => {
                move_poses::mantling(self.mantle_seconds / settings.mantle_time.max(f32::EPSILON))
            }
            (Stance::Rail, _) if !is_skater => move_poses::grinding(self.seconds),
            (_, Some(DASH)) => move_poses::dashing(),
            (_, Some(MoveId::WallSlide)) => move_poses::wall_sliding(),
            (_, Some(MoveId::Crouch)) => {
                let full_speed = settings.walk_speed * settings.crouch_factor;
                let pace = self.ground_speed() / full_speed.max(MIN_WALK_SPEED);
                move_poses::crouching(self.run_phase, pace.min(1.0))
            }
            _ => return None,
        })
    }

    fn key_pose(&self, character: &Character, input: &AnimationInput) -> KeyPose {
        let pace =
            (self.ground_speed() / input.settings.walk_speed.max(MIN_WALK_SPEED)).min(MAX_PACE);
        if let Gesture::Crawling { is_rearing } = input.gesture {
            poses::crawling(self.run_phase, pace, is_rearing)
        } else if character.timers.roll > UNTUCK_TIME || input.ragdoll_weight > CROUCH_LIMPNESS {
            poses::tucked()
        } else if let Some(pose) = self.move_pose(character, input) {
            pose
        } else if input.controller == ControllerKind::Skater {
            self.skating_pose(character, input)
        } else if !is_grounded(character) {
            poses::airborne(self.local_velocity.y, self.seconds).with_gesture(input.gesture)
        } else if input.controller == ControllerKind::Hover {
            poses::hovering(pace, self.seconds)
        } else {
            poses::running(self.run_phase, pace, self.seconds).with_gesture(input.gesture)
        }
    }

    fn update_stretch(&mut self, character: &Character, dt: f32) {
        let is_grounded = is_grounded(character);
        let upward_speed = (character.velocity - character.ground_velocity).dot(character.up);
        if self.was_grounded && !is_grounded && upward_speed > MIN_JUMP_SPEED {
            self.stretch.velocity = JUMP_STRETCH_RATE;
        } else if !self.was_grounded && is_grounded {
            // The stored velocity is still the last frame's, from before the landing.
            self.stretch.velocity =
                (self.local_velocity.y * LANDING_SQUASH_RATE).clamp(-MAX_SQUASH_RATE, 0.0);
        }
        self.was_grounded = is_grounded;
        self.stretch.step(dt);
    }

    fn measure_motion(&mut self, character: &Character, dt: f32) {
        let to_local = character.rotation().conjugate();
        let velocity = character.velocity - character.ground_velocity;
        let acceleration = if is_grounded(character) && dt > 0.0 {
            (to_local * (velocity - self.world_velocity) / dt).with_y(0.0)
        } else {
            Vec3::ZERO
        };
        let target = acceleration.clamp_length_max(MAX_LEAN_ACCELERATION);
        self.acceleration = self
            .acceleration
            .lerp(target, 1.0 - (-LEAN_SMOOTHING * dt).exp());
        self.world_velocity = velocity;
        self.local_velocity = to_local * velocity;
    }

    fn advance_run_cycle(&mut self, character: &Character, input: &AnimationInput, dt: f32) {
        let direction = if self.local_velocity.z > BACKPEDAL_SPEED {
            -1.0
        } else {
            1.0
        };
        let is_climbing = character.stance == Stance::Climbing;
        let speed = if is_climbing {
            self.local_velocity.length()
        } else {
            self.ground_speed().min(MAX_CYCLE_SPEED) * direction
        };
        let stride = if is_climbing || input.posed_move == Some(MoveId::Crouch) {
            SHORT_STRIDE_LENGTH
        } else {
            STRIDE_LENGTH
        };
        // A taller body takes longer strides.
        let radians = TAU * speed * dt / stride * MODEL_HEIGHT / input.settings.height;
        self.run_phase = (self.run_phase + radians) % TAU;
    }

    /// Moves the pose that is shown toward `target`, and returns it.
    fn ease_toward(&mut self, target: KeyPose, dt: f32) -> KeyPose {
        let weight = 1.0 - (-JOINT_SMOOTHING * dt).exp();
        let pose = self.pose.map_or(target, |pose| pose.blend(&target, weight));
        *self.pose.insert(pose)
    }

    fn pose_skeleton(pose: &KeyPose, character: &Character, settings: &Settings) -> Posture {
        let roll_progress = if character.timers.roll > 0.0 {
            1.0 - character.timers.roll / settings.roll_time
        } else {
            0.0
        };
        let somersault = Quat::from_rotation_x(-PI * (1.0 - (roll_progress * PI).cos()));
        Posture::from_joint_rotations(settings.height, |part| {
            let [x, y, z] = pose.joint_angles(part).to_array().map(f32::to_radians);
            let rotation = Quat::from_euler(EulerRot::YZX, y, z, x);
            if part == Part::Pelvis {
                somersault * rotation
            } else {
                rotation
            }
        })
    }

    /// Advances the animation by `dt` seconds, and returns the posture with the feet at the origin.
    pub(crate) fn advance(
        &mut self,
        character: &Character,
        input: &AnimationInput,
        dt: f32,
    ) -> Posture {
        let height = input.settings.height;
        self.update_stretch(character, dt);
        self.measure_motion(character, dt);
        self.seconds = (self.seconds + dt) % CLOCK_PERIOD;
        self.advance_run_cycle(character, input, dt);
        self.mantle_seconds = match character.stance {
            Stance::Mantling => self.mantle_seconds + dt,
            _ => 0.0,
        };
        let pose = self.ease_toward(self.key_pose(character, input), dt);

        let posture = Self::pose_skeleton(&pose, character, &input.settings);
        let offset = Vec3::new(0.0, pose.lift, pose.setback) * height / MODEL_HEIGHT;
        let drop = lowest_point(&posture, height) * (1.0 - pose.suspension);
        posture.placed(&Pose {
            position: offset - Vec3::Y * drop,
            rotation: Quat::from_scaled_axis(
                Vec3::Y.cross(self.acceleration) * LEAN_PER_ACCELERATION,
            ),
        })
    }
}
