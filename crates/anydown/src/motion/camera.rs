//! A camera with no pole.
//!
//! The view is a quaternion that is carried along as up changes, so there is no yaw angle to wind
//! up and no direction in which it breaks. Up can change in two ways. Walking round a planet or
//! over an edge *carries* the view with it. A *shift*, in which gravity swings while the character
//! is in the air, keeps the view on the point that it was aimed at and only rolls it upright.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Character, Settings, Surroundings};
use crate::collision::Ray;
use crate::invalid::{Invalid, between, not_negative};
use crate::space::turn::{Turn, across, angle, looking};
use crate::space::{Pose, quat};

/// In the air, gravity that gets this many radians ahead of the camera begins a shift.
const SHIFT_ANGLE: f32 = 0.6;
/// Radians above or below level that a player can look.
const STEEPEST_LOOK: f32 = 1.553;
/// Within this sine of straight up or down, roll has no meaning.
const POLE: f32 = 0.03;
/// An aim point nearer than this many metres would swing the view wildly, so its direction is held.
const NEAREST_AIM: f32 = 2.5;
/// Seconds over which the boom grows back, and over which the jolt of a step is spread.
const BOOM_RECOVERY: f32 = 0.3;
const STEP_RECOVERY: f32 = 0.07;

/// The tuning of a [`CameraRig`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CameraSettings {
    /// Metres behind the eyes; zero is first person.
    pub distance: f32,
    /// Metres by which the line of sight passes over the eyes, so that the character does not hide the aim.
    pub rise: f32,
    /// Seconds that the camera takes to turn upright after a shift; zero snaps.
    pub turn_time: f32,
    /// Metres kept clear round the camera. Walls show through if the near plane's corners reach farther.
    pub clearance: f32,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            distance: 6.0,
            rise: 0.0,
            turn_time: 0.4,
            clearance: 0.2,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Shift {
    elapsed: f32,
    /// The point that is kept in the middle of the view.
    aim: Option<Vec3>,
    /// The aim point travels with the velocity that the character had, or flying past it would spin the view.
    drift: Vec3,
}

/// A first- or third-person camera for a character with any up. It never affects the character.
#[derive(Clone, Debug)]
pub struct CameraRig {
    settings: CameraSettings,
    view: Quat,
    up: Vec3,
    eyes: Vec3,
    boom: f32,
    /// Metres by which the eyes lag behind a step.
    step_lag: f32,
    /// The same for getting up.
    rise_lag: Vec3,
    shift: Option<Shift>,
    last: Option<Character>,
}

impl CameraRig {
    /// A rig that will start level, behind the character that it first follows.
    ///
    /// # Errors
    /// If a setting has no meaning.
    pub fn new(settings: CameraSettings) -> Result<Self, Invalid> {
        let (view, up, eyes) = (Quat::IDENTITY, Vec3::Y, Vec3::ZERO);
        let mut rig = Self {
            settings,
            view,
            up,
            eyes,
            boom: 0.0,
            step_lag: 0.0,
            rise_lag: Vec3::ZERO,
            shift: None,
            last: None,
        };
        rig.set_settings(settings).map(|()| rig)
    }

    /// Its tuning.
    pub fn settings(&self) -> CameraSettings {
        self.settings
    }

    /// Changes its tuning without moving the view.
    ///
    /// # Errors
    /// If a setting has no meaning. The rig is then unchanged.
    pub fn set_settings(&mut self, settings: CameraSettings) -> Result<(), Invalid> {
        not_negative("distance", settings.distance)
            .and(not_negative("turn_time", settings.turn_time))?;
        between("clearance", settings.clearance, 0.0, 10.0)
            .and(not_negative("rise", settings.rise))?;
        self.settings = settings;
        Ok(())
    }

    /// Makes the next frame start afresh behind the character, as after a respawn.
    pub fn cut(&mut self) {
        self.last = None;
    }

    /// Goes along with a character who has been [rebased](Character::rebase) by `offset`.
    pub fn rebase(&mut self, offset: impl Into<[f32; 3]>) {
        let offset = Vec3::from_array(offset.into());
        self.eyes += offset;
        self.last.iter_mut().for_each(|last| last.rebase(offset));
    }

    /// The unit direction of the view.
    pub fn aim(&self) -> Vec3 {
        self.view * Vec3::NEG_Z
    }

    /// Ahead on the screen, level. Use it as [`Input::heading`](super::Input::heading).
    pub fn heading(&self) -> Vec3 {
        let up = self.last.map_or(self.up, |last| last.gravity_up);
        // Looking straight down, ahead is the top of the screen.
        across(
            self.aim() - self.view * Vec3::Y * self.aim().dot(up) * self.aim().dot(up).abs(),
            up,
        )
    }

    /// The camera's own up, which follows gravity's.
    pub fn up(&self) -> Vec3 {
        self.up
    }

    /// Turns the view by these degrees to the left and upward.
    pub fn look(&mut self, left: f32, upward: f32) {
        if !(left + upward).is_finite() {
            return;
        }
        let pitch = std::f32::consts::FRAC_PI_2 - angle(self.aim(), self.up);
        let raise = upward.to_radians().clamp(
            (-STEEPEST_LOOK - pitch).min(0.0),
            (STEEPEST_LOOK - pitch).max(0.0),
        );
        let turn = quat::product(
            quat::from_axis_angle(self.up, left.to_radians()),
            quat::from_axis_angle(self.view * Vec3::X, raise),
        );
        self.view = quat::compose(turn, self.view);
        if let Some(Shift { aim: Some(aim), .. }) = &mut self.shift {
            *aim = self.eyes + turn * (*aim - self.eyes);
        }
    }

    /// The camera's pose, looking along its −Z, for a frame that shows `around.time` and is
    /// `around.dt` seconds after the last. `body` is the tuning of the character's controller.
    pub fn follow(
        &mut self,
        character: &Character,
        body: &Settings,
        around: &Surroundings<'_>,
    ) -> Pose {
        let mut character = *character;
        if character.mend() {
            let dt = if around.dt > 0.0 {
                around.dt.min(1.0) as f32
            } else {
                0.0
            };
            let last = self.last.replace(character).filter(|last| last.placed);
            match last {
                Some(last) => self.turn(&last, &character, around, dt),
                None => self.start(&character),
            }
            self.place_eyes(last.as_ref(), &character, body, around, dt);
            self.hold_aim(character.gravity_up, dt);
            self.extend_boom(around, dt, body);
        }
        Pose {
            position: self.eyes - self.aim() * self.boom,
            rotation: self.view,
        }
    }

    fn start(&mut self, character: &Character) {
        (self.up, self.shift) = (character.gravity_up, None);
        self.view = looking(across(character.facing, self.up), self.up);
        (self.boom, self.step_lag, self.rise_lag) = (self.settings.distance, 0.0, Vec3::ZERO);
    }

    fn turn(&mut self, last: &Character, now: &Character, around: &Surroundings<'_>, dt: f32) {
        if let Some(frame) = now
            .ground
            .and_then(|ground| around.collision.frame(ground.surface, around.time))
        {
            self.look((frame.spin.dot(self.up) * dt).to_degrees(), 0.0);
        }
        let lag = Turn::between(self.up, now.gravity_up, self.heading());
        let in_air = last.ground.is_none() || now.ground.is_none();
        let swung_again = angle(last.gravity_up, now.gravity_up) > SHIFT_ANGLE;
        if in_air && lag.angle > SHIFT_ANGLE && (self.shift.is_none() || swung_again) {
            let hit = around
                .collision
                .cast(&Ray::new(self.eyes, self.aim(), 1000.0), around.time);
            self.shift = Some(Shift {
                elapsed: 0.0,
                aim: hit.map(|hit| hit.point),
                drift: last.velocity,
            });
        }
        if self.shift.is_none() {
            let carry = lag.at_most(lag.angle * approach(dt, self.settings.turn_time / 3.0));
            self.up = (carry * self.up).normalize();
            let view = quat::product(carry, self.view);
            let right = view * Vec3::X;
            self.view = quat::compose(quat::from_arc(right, across(right, self.up)), view);
        }
    }

    fn place_eyes(
        &mut self,
        last: Option<&Character>,
        now: &Character,
        body: &Settings,
        around: &Surroundings<'_>,
        dt: f32,
    ) {
        let center = |character: &Character| character.position + character.up * body.radius;
        if let Some(last) = last.filter(|last| last.ground.and(now.ground).is_some()) {
            let unexplained =
                center(now) - center(last) - (now.velocity + last.velocity) * (0.5 * dt);
            self.step_lag = (self.step_lag + unexplained.dot(now.gravity_up))
                .clamp(-body.step_height, body.step_height);
        }
        self.step_lag *= 1.0 - approach(dt, STEP_RECOVERY);
        if let Some(shift) = &mut self.shift {
            let turn = Turn::between(
                self.up,
                now.gravity_up,
                across(self.view * Vec3::NEG_Z, self.up),
            );
            let part = shift_part(shift.elapsed, dt, self.settings.turn_time);
            self.up = (turn.at_most(turn.angle * part) * self.up).normalize();
        }
        // Getting up, the character is moved at once to where there is room to stand.
        if let Some(last) = last.filter(|last| last.is_down() && !now.is_down()) {
            self.rise_lag += center(last) - center(now);
        }
        self.rise_lag *= 1.0 - approach(dt, BOOM_RECOVERY);
        let length =
            (body.eye_height() + self.settings.rise - body.radius - self.step_lag).max(0.0);
        let reach = |ray: Ray| {
            ray.at(around
                .collision
                .cast(&ray, around.time)
                .map_or(ray.length, |hit| hit.distance))
        };
        // A ragdoll's pelvis lies too near the ground for the camera's ball to start from.
        let lift = if now.is_down() {
            body.radius.min(length)
        } else {
            0.0
        };
        let base = center(now).midpoint(reach(Ray::new(center(now), self.up, lift * 2.0)));
        let neck = center(now) + self.up * length + self.rise_lag - base;
        self.eyes = reach(
            Ray::new(base, neck, neck.length())
                .radius(self.settings.clearance.min(body.radius * 0.9)),
        );
    }

    fn hold_aim(&mut self, target_up: Vec3, dt: f32) {
        let Some(mut shift) = self.shift.take() else {
            return;
        };
        let wanted = shift.aim.map(|aim| aim + shift.drift * dt);
        shift.aim = wanted.filter(|aim| aim.distance(self.eyes) > NEAREST_AIM);
        if let Some(aim) = shift.aim {
            let toward_aim = Turn::between(self.aim(), (aim - self.eyes).normalize(), self.up);
            self.view = quat::product(toward_aim.whole(), self.view);
        }
        let (forward, right) = (self.aim(), self.view * Vec3::X);
        let level_right = forward.cross(target_up);
        if level_right.length() > POLE {
            let roll = Turn::between(right, level_right.normalize(), forward);
            let radians = roll.angle * shift_part(shift.elapsed, dt, self.settings.turn_time);
            self.view = quat::product(roll.at_most(radians), self.view);
        }
        self.view = quat::normalize(self.view);
        shift.elapsed += dt;
        self.shift = Some(shift).filter(|shift| shift.elapsed < self.settings.turn_time - 1e-5);
    }

    /// The boom shortens at once, so that the camera is never in a wall, and grows back gently.
    fn extend_boom(&mut self, around: &Surroundings<'_>, dt: f32, body: &Settings) {
        let CameraSettings {
            distance,
            clearance,
            ..
        } = self.settings;
        // A hair narrower than the neck's probe, so that eyes that it stopped are not already in contact.
        let ray = Ray::new(self.eyes, -self.aim(), distance)
            .radius(clearance.min(body.radius * 0.9) * 0.98);
        let room = around
            .collision
            .cast(&ray, around.time)
            .map_or(distance, |hit| hit.distance);
        self.boom = room.min(self.boom + (room - self.boom) * approach(dt, BOOM_RECOVERY));
    }
}

/// The part of a remaining distance that an exponential approach covers in `dt`.
fn approach(dt: f32, time_constant: f32) -> f32 {
    if time_constant > 0.0 {
        1.0 - libm::expf(-dt / time_constant)
    } else {
        1.0
    }
}

/// The part of what is left of a shift that the next `dt` covers, easing in and out.
fn shift_part(elapsed: f32, dt: f32, turn_time: f32) -> f32 {
    if elapsed + dt >= turn_time - 1e-5 {
        return 1.0;
    }
    let left = |seconds: f32| {
        let rest = 1.0 - seconds / turn_time;
        rest * rest * (3.0 - 2.0 * rest)
    };
    1.0 - left(elapsed + dt) / left(elapsed)
}
