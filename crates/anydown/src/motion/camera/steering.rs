//! Camera-relative movement, with a latch that keeps the direction of travel.
//!
//! The stick is read on the screen. When the screen turns under a stick that is held, as in a flip,
//! round a planet that is seen side-on, or on entering a zone, the world direction is *latched*. It
//! is then carried along the ground until the stick is moved.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::State;
use super::target::Subject;
use super::zones::Mode;
use crate::motion::Input;
use crate::space::turn::{Turn, across};

/// A stick has been moved when it has less than this cosine with where it was latched (25°).
const HELD_COSINE: f32 = 0.9;
/// The latch ends when the screen gives a direction that has this cosine with it (10°).
const AGREEING_COSINE: f32 = 0.985;
/// A stick that is pushed less far than this is not held.
const MIN_HELD_LENGTH: f32 = 0.1;
/// A turn of up by more than this many radians in one frame is a flip (100°).
const FLIP_ANGLE: f32 = 1.75;
/// A latched direction is lost if no more than this much of it lies along the new ground.
const MIN_LEVEL_LENGTH: f32 = 0.5;
/// Side-on, the stick needs at least this cosine with the ground on the screen (70°).
const MIN_SIDE_ON_COSINE: f32 = 0.34;
/// Side-on, a latched direction with more than this cosine with the plane turns into it (45°).
const MIN_SNAP_COSINE: f32 = 0.7;

/// The stick as it is being held.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct HeldStick {
    /// The stick's unit direction. It stays as it was while the latch holds.
    stick: Vec2,
    /// The unit direction of travel, in world space.
    travel: Vec3,
    is_latched: bool,
    /// Whether the screen is still turning under the stick.
    is_screen_turning: bool,
}

impl State {
    /// Returns the heading and the movement for `stick`, for a subject whose up is `up`.
    pub(super) fn steer(&mut self, stick: Vec2, up: Vec3) -> Input {
        let heading = self.heading();
        let right = heading.cross(up);
        let strength = stick.length().min(1.0);
        let unit_stick = stick.normalize_or_zero();
        let on_screen = match self.mode {
            Mode::SideOn { normal, .. } => self.side_on_travel(unit_stick, up, normal),
            _ => right * unit_stick.x + heading * unit_stick.y,
        };
        let is_held = strength >= MIN_HELD_LENGTH;
        self.stick
            .take_if(|held| !is_held || held.stick.dot(unit_stick) < HELD_COSINE);
        let latched = self.latched_travel(on_screen, up);
        let travel = latched.unwrap_or(on_screen);
        let is_suspended = self.stick.is_some_and(|held| held.is_screen_turning);
        if latched.is_none() && !is_suspended {
            self.stick = (is_held && travel != Vec3::ZERO).then_some(HeldStick {
                stick: unit_stick,
                travel,
                is_latched: matches!(self.mode, Mode::SideOn { .. }),
                is_screen_turning: false,
            });
        }

        if !matches!(self.mode, Mode::SideOn { .. }) {
            let movement = Vec2::new(travel.dot(right), travel.dot(heading)) * strength;
            Input::default().heading(heading).moving(movement)
        } else if travel == Vec3::ZERO {
            Input::default()
        } else {
            Input::default().heading(travel).moving([0.0, strength])
        }
    }

    /// Keeps the direction of travel from now on, if the stick is held.
    pub(super) fn latch_stick(&mut self) {
        if let Some(held) = &mut self.stick {
            held.is_latched = true;
            held.is_screen_turning = true;
        }
    }

    /// Turns the direction of travel.
    pub(super) fn turn_latch(&mut self, rotation: Quat) {
        if let Some(held) = &mut self.stick {
            held.travel = (rotation * held.travel).normalize();
        }
    }

    /// Carries the direction of travel along curved ground, or latches it through a flip or a shift.
    pub(super) fn carry_latch(&mut self, old_up: Vec3, subject: &Subject) {
        if let Some(held) = &mut self.stick {
            held.is_screen_turning = false;
        }
        let turn = Turn::between(old_up, subject.up, subject.facing);
        if self.shift.is_some() || turn.angle > FLIP_ANGLE {
            self.latch_stick();
        } else {
            self.turn_latch(turn.whole());
        }
    }

    /// Returns the latched direction along the ground, unless it is lost or no longer needed.
    fn latched_travel(&self, on_screen: Vec3, up: Vec3) -> Option<Vec3> {
        let held = self.stick.filter(|held| held.is_latched)?;
        let level = held.travel.reject_from_normalized(up);
        if level.length() <= MIN_LEVEL_LENGTH {
            return None;
        }
        let travel = level.normalize();
        if let Mode::SideOn { normal, .. } = self.mode {
            let along = along_plane(up, normal);
            let cosine = travel.dot(along);
            let is_in_plane = cosine.abs() > MIN_SNAP_COSINE;
            return Some(if is_in_plane {
                along * cosine.signum()
            } else {
                travel
            });
        }
        let is_needed = held.is_screen_turning
            || self.mode.is_locked()
            || travel.dot(on_screen) < AGREEING_COSINE;
        is_needed.then_some(travel)
    }

    /// Returns the way along the ground that the stick points on the screen, or else zero.
    fn side_on_travel(&self, unit_stick: Vec2, up: Vec3, normal: Vec3) -> Vec3 {
        let along = along_plane(up, normal);
        // The view may still be swinging round, so this is the screen that it will have.
        let screen_up = across(self.up, normal);
        let pointed = screen_up.cross(normal) * unit_stick.x + screen_up * unit_stick.y;
        let cosine = pointed.dot(along);
        if cosine.abs() < MIN_SIDE_ON_COSINE {
            return Vec3::ZERO;
        }
        along * cosine.signum()
    }
}

/// Returns the level unit direction in the plane with this `normal`, to the right as seen upright.
fn along_plane(up: Vec3, normal: Vec3) -> Vec3 {
    across(up.cross(normal), up)
}
