//! Poses for running, crawling, falling, rolling, hovering and skating, each a function of the character's
//! state. The figure eases toward whichever applies.

use std::f32::consts::{PI, TAU};

use anydown::Pose;
use anydown::glam::{EulerRot, Quat, Vec3};
use anydown::motion::{Button, Character, ControllerKind, Input, Settings};
use anydown_rapier::{Actor, Part, Posture};

use super::model::{BOARD_HEIGHT, HEIGHT};

/// Metres for a left step and a right one.
const STRIDE: f32 = 2.9;
/// How fast a joint reaches its pose, per second.
const EASE: f32 = 20.0;
/// The spring of squash and stretch: radians a second, and damping per second.
const SQUASH: (f32, f32) = (20.0, 14.0);

/// For one side, in degrees: the limb's swing forward, its spread outward, and the bend of its knee or elbow.
type LimbPose = [f32; 3];

#[derive(Clone, Copy, Default)]
struct Stance {
    /// Degrees about X, Y and Z.
    pelvis: [f32; 3],
    chest: [f32; 3],
    head: [f32; 3],
    /// Left, then right.
    arms: [LimbPose; 2],
    legs: [LimbPose; 2],
    /// Metres under the lower foot.
    lift: f32,
}

/// What the upper body is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Bearing {
    #[default]
    Easy,
    /// With a weapon raised this many degrees.
    Aiming(f32),
    Carrying,
    /// Arms flung up, before a great attack.
    Looming,
    /// On all fours, and whether it is rearing to spring.
    Crawling(bool),
}

/// What a figure's pose depends on, besides its character.
#[derive(Clone, Copy)]
pub(crate) struct Cue {
    pub(crate) controller: ControllerKind,
    pub(crate) settings: Settings,
    pub(crate) input: Input,
    pub(crate) limpness: f32,
    pub(crate) bearing: Bearing,
}

impl Cue {
    pub(crate) fn of(actor: &Actor, bearing: Bearing) -> Self {
        Self {
            controller: actor.controller(),
            settings: *actor.settings(),
            input: actor.input,
            limpness: actor.limpness(),
            bearing,
        }
    }
}

#[derive(Default)]
pub(crate) struct Animation {
    seconds: f32,
    /// Radians round the cycle of a run.
    phase: f32,
    /// Degrees about X, Y and Z, for each part.
    angles: Vec<Vec3>,
    lift: f32,
    /// Its velocity over the ground, in the world.
    travel: Vec3,
    /// In the figure's frame: its velocity, and the acceleration that it leans into.
    velocity: Vec3,
    lean: Vec3,
    stretch: (f32, f32),
    was_on_ground: bool,
}

fn is_on_ground(character: &Character) -> bool {
    character.stance == anydown::motion::Stance::Grounded
}

/// Calls `limb` with −1 for the left and 1 for the right.
fn both(limb: impl Fn(f32) -> LimbPose) -> [LimbPose; 2] {
    [limb(-1.0), limb(1.0)]
}

/// `pace` is zero at rest and one at a run.
fn running(phase: f32, pace: f32, seconds: f32) -> Stance {
    let ((swing, pass), breath) = (
        phase.sin_cos(),
        (seconds * 2.2).sin() * (1.0 - pace.min(1.0)),
    );
    Stance {
        pelvis: [-7.0 * pace, 9.0 * swing * pace, 0.0],
        chest: [-6.0 * pace + breath * 1.5, -20.0 * swing * pace, 0.0],
        head: [10.0 * pace - breath, 11.0 * swing * pace, 0.0],
        arms: both(|side| {
            [
                -58.0 * swing * side * pace,
                13.0 + breath * 2.0,
                14.0 + 62.0 * pace.min(1.0),
            ]
        }),
        legs: both(|side| {
            [
                3.0 + (18.0 + 52.0 * swing * side) * pace,
                4.0,
                6.0 + (50.0 + 48.0 * pass * side) * pace,
            ]
        }),
        lift: 0.11 * pace * swing * swing,
    }
}

fn flying(rising: f32, seconds: f32) -> Stance {
    let (falling, panic) = (
        (0.5 - rising / 8.0).clamp(0.0, 1.0),
        ((-rising - 11.0) / 7.0).clamp(0.0, 1.0),
    );
    let (flap, kick) = (seconds * 17.0).sin_cos();
    let mix = |up: f32, down: f32| up + (down - up) * falling;
    Stance {
        chest: [mix(6.0, -10.0), 0.0, 0.0],
        head: [mix(12.0, -16.0), 0.0, 0.0],
        arms: both(|side| {
            [
                mix(55.0 + 85.0 * side, 10.0) + 45.0 * flap * side * panic,
                mix(22.0, 85.0) + 35.0 * panic,
                35.0,
            ]
        }),
        legs: both(|side| {
            [
                mix(25.0 - 42.0 * side, 22.0 - 10.0 * side) + 35.0 * kick * side * panic,
                mix(4.0, 13.0),
                mix(55.0 - 35.0 * side, 38.0),
            ]
        }),
        ..Stance::default()
    }
}

fn crawling(phase: f32, pace: f32, is_rearing: bool) -> Stance {
    let (swing, rear) = ((phase * 2.0).sin() * pace.min(1.0), f32::from(is_rearing));
    Stance {
        pelvis: [-82.0 + 40.0 * rear, 0.0, 6.0 * swing],
        chest: [-6.0, 0.0, -10.0 * swing],
        head: [62.0 - 30.0 * rear, 0.0, 0.0],
        arms: both(|side| [105.0 + 30.0 * rear + 32.0 * swing * side, 42.0, 35.0]),
        legs: both(|side| [92.0 - 30.0 * rear - 26.0 * swing * side, 48.0, 105.0]),
        lift: 0.0,
    }
}

fn tucked() -> Stance {
    Stance {
        chest: [-50.0, 0.0, 0.0],
        head: [-35.0, 0.0, 0.0],
        arms: [[55.0, 15.0, 100.0]; 2],
        legs: [[110.0, 8.0, 135.0]; 2],
        ..Stance::default()
    }
}

fn hovering(pace: f32, seconds: f32) -> Stance {
    Stance {
        pelvis: [-14.0 * pace, 0.0, 0.0],
        head: [14.0 * pace, 0.0, 0.0],
        arms: [[-30.0 * pace, 32.0, 20.0]; 2],
        legs: both(|side| [26.0 + 7.0 * side, 3.0, 48.0]),
        lift: 0.24 + 0.025 * (seconds * 3.0).sin(),
        ..Stance::default()
    }
}

/// Side on to the board. `crouch` is from 0 to 1, and `push` is where the back foot is in its kick.
fn skating(crouch: f32, push: Option<f32>) -> Stance {
    let knees = [28.0 + 42.0 * crouch, 18.0, 48.0 + 66.0 * crouch];
    let riding = Stance {
        pelvis: [-4.0, -75.0, 0.0],
        chest: [-12.0 - 22.0 * crouch, 22.0, 0.0],
        head: [12.0 + 14.0 * crouch, 46.0, 0.0],
        arms: [
            [18.0, 48.0 + 25.0 * crouch, 24.0],
            [-8.0, 40.0 + 25.0 * crouch, 30.0],
        ],
        legs: [knees; 2],
        lift: BOARD_HEIGHT,
    };
    push.map_or(riding, |phase| Stance {
        pelvis: [-14.0, -14.0, 0.0],
        chest: [-14.0, 10.0, 0.0],
        head: [22.0, 4.0, 0.0],
        arms: both(|side| [-42.0 * phase.sin() * side, 22.0, 45.0]),
        legs: [
            [54.0, -6.0, 68.0],
            [10.0 + 42.0 * phase.sin(), 12.0, 28.0 + 28.0 * phase.cos()],
        ],
        lift: 0.03,
    })
}

impl Stance {
    fn bearing(self, bearing: Bearing) -> Self {
        // The chest takes back the hips' sway, so that the hands are steady.
        let steady = |pitch: f32| [pitch - self.pelvis[0], -self.pelvis[1], 0.0];
        match bearing {
            Bearing::Aiming(pitch) => {
                let arms = [
                    [62.0 + pitch * 0.65, -34.0, 42.0],
                    [28.0 + pitch * 0.65, 6.0, 62.0],
                ];
                Self {
                    chest: steady(pitch * 0.35),
                    head: [pitch * 0.4, 0.0, 0.0],
                    arms,
                    ..self
                }
            }
            Bearing::Carrying => Self {
                chest: steady(6.0),
                arms: [[48.0, 14.0, 48.0]; 2],
                ..self
            },
            Bearing::Looming => Self {
                chest: steady(14.0),
                arms: [[60.0, 105.0, 40.0]; 2],
                ..self
            },
            Bearing::Easy | Bearing::Crawling(_) => self,
        }
    }

    fn angles(&self, part: Part) -> Vec3 {
        let socket = |[swing, spread, _]: LimbPose, side: f32| Vec3::new(swing, 0.0, spread * side);
        match part {
            Part::Pelvis => self.pelvis.into(),
            Part::Chest => self.chest.into(),
            Part::Head => self.head.into(),
            Part::LeftArm => socket(self.arms[0], -1.0),
            Part::RightArm => socket(self.arms[1], 1.0),
            Part::LeftThigh => socket(self.legs[0], -1.0),
            Part::RightThigh => socket(self.legs[1], 1.0),
            Part::LeftForearm => Vec3::X * self.arms[0][2],
            Part::RightForearm => Vec3::X * self.arms[1][2],
            Part::LeftShin => Vec3::NEG_X * self.legs[0][2],
            Part::RightShin => Vec3::NEG_X * self.legs[1][2],
            _ => Vec3::ZERO,
        }
    }
}

impl Animation {
    /// How much taller than usual the figure is; negative when it is squashed.
    pub(super) fn stretch(&self) -> f32 {
        self.stretch.0
    }

    fn stance(&self, character: &Character, player: &Cue) -> Stance {
        let (speed, is_grounded) = (self.velocity.with_y(0.0).length(), is_on_ground(character));
        let pace = (speed / player.settings.walk_speed.max(0.1)).min(1.25);
        let is_pushing = is_grounded
            && player.input.movement.y > 0.3
            && speed < player.settings.push_speed * 0.9;
        if let Bearing::Crawling(is_rearing) = player.bearing {
            return crawling(self.phase, pace, is_rearing);
        }
        match player.controller {
            // Getting up passes through a crouch.
            _ if character.timers.roll > 0.08 || player.limpness > 0.55 => tucked(),
            ControllerKind::Skater if !is_grounded => skating(1.0, None),
            ControllerKind::Skater if player.input.held.contains(Button::Sprint) => {
                skating(0.8, None)
            }
            ControllerKind::Skater => skating(
                (speed / 30.0).min(0.5),
                is_pushing.then_some(self.seconds * 9.0),
            ),
            _ if !is_grounded => flying(self.velocity.y, self.seconds).bearing(player.bearing),
            ControllerKind::Hover => hovering(pace, self.seconds),
            _ => running(self.phase, pace, self.seconds).bearing(player.bearing),
        }
    }

    fn squash(&mut self, character: &Character, dt: f32) {
        let rising = (character.velocity - character.ground_velocity).dot(character.up);
        match (
            std::mem::replace(&mut self.was_on_ground, is_on_ground(character)),
            self.was_on_ground,
        ) {
            (true, false) if rising > 2.0 => self.stretch.1 = 5.0,
            (false, true) => self.stretch.1 = (self.velocity.y * 0.8).clamp(-9.0, 0.0),
            _ => {}
        }
        let steps = (dt / 0.005).ceil();
        for _ in 0..steps as u32 {
            self.stretch.1 -=
                (SQUASH.0 * SQUASH.0 * self.stretch.0 + SQUASH.1 * self.stretch.1) * dt / steps;
            self.stretch.0 += self.stretch.1 * dt / steps;
        }
    }

    fn lean_into_motion(&mut self, character: &Character, dt: f32) {
        let (to_own, travel) = (
            character.rotation().conjugate(),
            character.velocity - character.ground_velocity,
        );
        let gained = to_own * (travel - std::mem::replace(&mut self.travel, travel));
        let acceleration = if is_on_ground(character) && dt > 0.0 {
            (gained / dt).with_y(0.0)
        } else {
            Vec3::ZERO
        };
        self.lean = self
            .lean
            .lerp(acceleration.clamp_length_max(45.0), 1.0 - (-9.0 * dt).exp());
        self.velocity = to_own * travel;
    }

    /// The pose after `dt` more seconds, with the feet at the origin.
    pub(crate) fn advance(&mut self, character: &Character, player: &Cue, dt: f32) -> Posture {
        self.squash(character, dt);
        self.lean_into_motion(character, dt);
        self.seconds = (self.seconds + dt) % (TAU * 1000.0);
        let speed = self.velocity.with_y(0.0).length().min(9.0)
            * if self.velocity.z > 1.0 { -1.0 } else { 1.0 };
        self.phase =
            (self.phase + TAU * speed * dt / STRIDE * HEIGHT / player.settings.height) % TAU;
        let ease = if self.angles.is_empty() {
            1.0
        } else {
            1.0 - (-EASE * dt).exp()
        };
        let stance = self.stance(character, player);
        self.angles.resize(Part::ALL.len(), Vec3::ZERO);
        Part::ALL
            .iter()
            .zip(&mut self.angles)
            .for_each(|(&part, now)| *now = now.lerp(stance.angles(part), ease));
        self.lift += (stance.lift - self.lift) * ease;

        let (height, roll_time) = (player.settings.height, player.settings.roll_time);
        let rolled = if character.timers.roll > 0.0 {
            1.0 - character.timers.roll / roll_time
        } else {
            0.0
        };
        let somersault = Quat::from_rotation_x(-PI * (1.0 - (rolled * PI).cos()));
        let posture = Posture::bent(height, |part| {
            let [x, y, z] = self.angles[part as usize].to_array().map(f32::to_radians);
            let turn = Quat::from_euler(EulerRot::YZX, y, z, x);
            if part == Part::Pelvis {
                somersault * turn
            } else {
                turn
            }
        });
        let bottom = |&part: &Part| {
            let shape = part.capsule(height);
            posture[part]
                .to_world(shape.a)
                .y
                .min(posture[part].to_world(shape.b).y)
                - shape.radius
        };
        let lowest = Part::ALL.iter().map(bottom).fold(f32::MAX, f32::min);
        let tilt = Quat::from_scaled_axis(Vec3::Y.cross(self.lean) * 0.012);
        posture.placed(&Pose {
            position: Vec3::Y * (self.lift * height / HEIGHT - lowest),
            rotation: tilt,
        })
    }
}
