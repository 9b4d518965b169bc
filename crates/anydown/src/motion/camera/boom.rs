//! Camera collision: a spring arm that never snaps.
//!
//! The camera always sits on the free part of an [`Arm`], so it is never in a wall. Each frame:
//!
//! 1. Ease the arm's offsets and its extension toward what a [`Forecast`] says will be free.
//! 2. Try the arm where it is wanted. If it is free, or needs only a small pull, that is all.
//! 3. Otherwise an obstacle has come between the eyes and the camera. Pull in as fast as is
//!    allowed, and bisect for the farthest that the arm can move before it meets the obstacle.
//!    The arm *trails* there, and catches up once the camera has passed the obstacle's edge.
//! 4. Move the camera off any thin thing that it would be inside.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::arm::{Arm, Obstacle};
use super::breadcrumbs::Breadcrumbs;
use super::forecast::Forecast;
use super::probe::Probe;
use super::smoothing::{Spring, decay};
use crate::collision::Hit;
use crate::space::quat;

/// The settling time with which the camera pulls in ahead of an obstacle, in seconds.
const PULL_IN_SETTLING_TIME: f32 = 0.5;
/// The settling time with which the camera backs out again, in seconds.
const BACK_OUT_SETTLING_TIME: f32 = 1.0;
/// The camera waits this many seconds before it backs out, so that a row of pillars does not pump it.
const BACK_OUT_DELAY: f32 = 0.25;
/// The time constant with which the offsets shrink ahead of a wall, in seconds.
const NARROWING_TIME: f32 = 0.1;
/// The time constant with which the offsets grow back, in seconds.
const WIDENING_TIME: f32 = 0.3;
/// A wall may take the whole of an offset in no less than this many seconds.
const MIN_NARROWING_TIME: f32 = 0.2;
/// The time constant with which a trailing arm catches up, in seconds.
const CATCH_UP_TIME: f32 = 0.1;
/// A trailing arm has caught up when it is within this fraction of a cast radius.
const CAUGHT_UP_RADII: f32 = 1e-3;
/// A trailing arm catches up at no more than this fraction of the speed at which the camera may pull in.
const MAX_CATCH_UP: f32 = 0.6;
/// With the moves of the eyes and the arm, the camera nears the eyes at no more than this many times that speed.
const MAX_CLOSING: f32 = 1.3;
/// Whatever those moves, the camera may pull in at this fraction of that speed.
const MIN_PULL: f32 = 0.3;
/// The arm catches up as if it were at least this many of the subject's radii long.
const MIN_LENGTH_RADII: f32 = 12.0;
/// The root may trail by this many of the subject's radii. Farther than that, the camera cuts.
const MAX_TRAIL_RADII: f32 = 12.0;
/// It may trail farther by the distance that the subject covers in this many seconds.
const MAX_TRAIL_TIME: f32 = 0.5;
const BISECTIONS: u32 = 5;
/// The radius of the arm's casts, as a fraction of that of its root's. It is a little smaller, so
/// that a root that stopped at a wall does not start in contact with it.
const ARM_RADIUS: f32 = 0.98;
/// The least part of its clearance that the camera keeps, beside a thin thing or a mover.
const MIN_CLEARANCE: f32 = 0.5;
/// The camera looks for room beside a thin thing in steps of this many cast radii.
const DODGE_STEP_RADII: f32 = 0.25;
const MAX_DODGE_STEPS: u32 = 5;

/// What the boom needs to know of one frame.
pub(super) struct BoomFrame<'a> {
    pub(super) probe: Probe<'a>,
    pub(super) dt: f32,
    pub(super) eyes: Vec3,
    /// The eyes in the previous frame.
    pub(super) old_eyes: Vec3,
    /// The part of their move since then that a wall caused. It can be sudden, so the root trails it.
    pub(super) push: Vec3,
    /// The greatest fraction of the arm by which the camera may pull in.
    pub(super) max_pull: f32,
    /// The subject's radius, in metres.
    pub(super) radius: f32,
    /// The subject's own speed, in m/s.
    pub(super) speed: f32,
}

impl BoomFrame<'_> {
    /// Returns whether the root may trail as far as `root`.
    fn may_trail(&self, root: Vec3) -> bool {
        root.length() <= self.radius * MAX_TRAIL_RADII + self.speed * MAX_TRAIL_TIME
    }

    /// Returns where the old eyes are now, if they rode on the surface of `hit`, as an offset from
    /// the eyes.
    fn old_eyes_on(&self, hit: &Hit) -> Vec3 {
        let frame_at = |time| self.probe.collision.frame(hit.surface, time);
        let then = frame_at(self.probe.time - f64::from(self.dt));
        let carried = match then.zip(frame_at(self.probe.time)) {
            Some((then, now)) if then.pose != now.pose => {
                now.pose.to_world(then.pose.to_local(self.old_eyes))
            }
            _ => self.old_eyes + hit.velocity * self.dt,
        };
        carried - self.eyes
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Boom {
    /// The arm as it is.
    arm: Arm,
    /// The arm as it would be if it did not trail.
    wanted: Arm,
    /// The fraction of the arm at which the camera is.
    extension: Spring,
    /// The extension that the camera is easing toward.
    goal: f32,
    /// The seconds left before that goal may grow.
    back_out_timer: f32,
    /// The fractions of the offsets to the right and up that are in use.
    room: Vec2,
    breadcrumbs: Breadcrumbs,
}

impl Boom {
    /// Creates a boom that is as far out along `arm` as there is room.
    pub(super) fn new(arm: &Arm, eyes: Vec3, probe: &Probe<'_>) -> Self {
        let probe = probe.scaled(ARM_RADIUS);
        let room = arm.room(eyes, &probe);
        let arm = arm.narrowed(room);
        let reach = arm.reach(eyes, &probe);
        Self {
            arm,
            wanted: arm,
            extension: Spring::at(reach),
            goal: reach,
            back_out_timer: 0.0,
            room,
            breadcrumbs: Breadcrumbs::default(),
        }
    }

    /// Turns the boom with its rest frame.
    pub(super) fn rotate(&mut self, rotation: Quat) {
        self.arm.rotate(rotation);
        self.wanted.rotate(rotation);
    }

    /// Moves the boom toward `full_arm`, and returns the camera's offset from the eyes.
    pub(super) fn update(
        &mut self,
        full_arm: &Arm,
        forecast: &Forecast,
        frame: &BoomFrame<'_>,
    ) -> Vec3 {
        let probe = frame.probe.scaled(ARM_RADIUS);
        self.ease_room(full_arm.room(frame.eyes, &probe), forecast.room, frame.dt);
        let wanted = full_arm.narrowed(self.room);
        let mut arm = self.catch_up(&wanted, frame);
        let obstacle = arm.obstacle(1.0, frame.eyes, &probe);
        let mut reach = obstacle.as_ref().map_or(1.0, |obstacle| obstacle.reach);

        let min_extension =
            self.extension.value - self.allowed_pull(&arm, obstacle.as_ref(), frame);
        self.ease_extension(reach.min(forecast.reach), frame.dt);
        if let Some(obstacle) = obstacle
            && reach < min_extension
            && let Some(trailing) = self.trail(&arm, &obstacle.hit, min_extension, frame)
        {
            arm = trailing;
            reach = min_extension;
        }
        let extension = self.extension.value.max(min_extension).min(reach).max(0.0);
        // A spring that a wall has pushed in must not coast on toward the eyes.
        if extension < self.extension.value {
            self.extension.speed = 0.0;
        }
        self.extension.value = extension;
        self.arm = arm;
        self.wanted = wanted;
        self.dodge_thin_things(frame)
    }

    /// Returns the fraction of the arm by which the camera may pull in. That is less if it nears the
    /// eyes anyway, on `arm` or on one that trails at `obstacle`.
    fn allowed_pull(&self, arm: &Arm, obstacle: Option<&Obstacle>, frame: &BoomFrame<'_>) -> f32 {
        let old = self.arm.at(self.extension.value);
        let mut distance = arm.at(self.extension.value).length();
        if let Some(obstacle) = obstacle {
            distance = distance.min((old + frame.old_eyes_on(&obstacle.hit)).length());
        }
        let closing = (old.length() - distance) / arm.length();
        let allowed = frame.max_pull * MAX_CLOSING - closing;
        allowed.max(frame.max_pull * MIN_PULL).min(frame.max_pull)
    }

    fn ease_room(&mut self, free: Vec2, forecast: Vec2, dt: f32) {
        for axis in 0..2 {
            let room = self.room[axis];
            let goal = free[axis].min(forecast[axis]);
            let time_constant = if goal < room {
                NARROWING_TIME
            } else {
                WIDENING_TIME
            };
            let eased = goal + (room - goal) * decay(dt, time_constant);
            self.room[axis] = eased.min(free[axis]).max(room - dt / MIN_NARROWING_TIME);
        }
    }

    fn ease_extension(&mut self, reach: f32, dt: f32) {
        self.back_out_timer = (self.back_out_timer - dt).max(0.0);
        if reach < self.goal {
            self.back_out_timer = BACK_OUT_DELAY;
        }
        if reach < self.goal || self.back_out_timer == 0.0 {
            self.goal = reach;
        }
        let settling_time = if self.goal < self.extension.value {
            PULL_IN_SETTLING_TIME
        } else {
            BACK_OUT_SETTLING_TIME
        };
        self.extension.step(self.goal, settling_time, dt);
    }

    /// Returns the arm that follows `wanted`, and trails it by less than in the previous frame.
    fn catch_up(&mut self, wanted: &Arm, frame: &BoomFrame<'_>) -> Arm {
        let turn = quat::product(self.arm.rotation, self.wanted.rotation.conjugate());
        let trailing = Arm {
            root: self.arm.root - frame.push,
            rotation: quat::compose(turn, wanted.rotation),
            end: wanted.end + self.arm.end - self.wanted.end,
        };
        let gap = trailing.root.length() + trailing.at(1.0).distance(wanted.at(1.0));
        let mut breadcrumbs = std::mem::take(&mut self.breadcrumbs);
        if gap <= frame.probe.radius * CAUGHT_UP_RADII {
            return *wanted;
        }
        // In first person the arm has no length, and only its root can trail.
        let max_step =
            frame.max_pull * MAX_CATCH_UP * wanted.length().max(frame.radius * MIN_LENGTH_RADII);
        let camera_gap = trailing
            .at(self.extension.value)
            .distance(wanted.at(self.extension.value));
        let fraction = (1.0 - decay(frame.dt, CATCH_UP_TIME)).min(max_step / camera_gap);
        let mut arm = trailing.toward(wanted, fraction);
        if let Some(wall) = frame.probe.cast(frame.eyes, arm.root) {
            let old_eyes = frame.old_eyes_on(&wall);
            let old_root = self.arm.root + old_eyes;
            let is_near = frame.may_trail(old_root);
            if !(is_near && breadcrumbs.extend(old_eyes, &frame.probe, frame.dt)) {
                return *wanted;
            }
            let distance = (old_eyes + frame.push).length() + max_step;
            arm.root = breadcrumbs.lead(old_root, distance, frame.eyes, &frame.probe);
            self.breadcrumbs = breadcrumbs;
        }
        arm
    }

    /// Returns the arm that is nearest to `blocked` on the way from the old one, and is free as far
    /// as `extension`. With `None`, the camera has to cut.
    fn trail(
        &self,
        blocked: &Arm,
        hit: &Hit,
        extension: f32,
        frame: &BoomFrame<'_>,
    ) -> Option<Arm> {
        let probe = frame.probe.scaled(ARM_RADIUS);
        let is_free = |arm: &Arm| arm.obstacle(extension, frame.eyes, &probe).is_none();
        let mut old = self.arm;
        old.root += frame.old_eyes_on(hit);
        if !frame.may_trail(old.root) {
            return None;
        }
        let mut free = 0.0_f32;
        let mut too_far = 1.0;
        for _ in 0..BISECTIONS {
            let middle = free.midpoint(too_far);
            if is_free(&old.toward(blocked, middle)) {
                free = middle;
            } else {
                too_far = middle;
            }
        }
        if free > 0.0 {
            return Some(old.toward(blocked, free));
        }
        if is_free(&old) {
            return Some(old);
        }
        // Rounding or a mover may have blocked the old arm. It serves while the camera's own way is free.
        let camera = old.at(self.extension.value);
        let probe = frame.probe.scaled(MIN_CLEARANCE);
        let wall = probe.cast_past_thin(frame.eyes + camera, old.at(extension) - camera);
        wall.is_none().then_some(old)
    }

    /// Returns the camera's offset, moved off any thin thing: to the side, or else along the arm.
    fn dodge_thin_things(&self, frame: &BoomFrame<'_>) -> Vec3 {
        let probe = frame.probe.scaled(MIN_CLEARANCE);
        let extension = self.extension.value;
        let offset = self.arm.at(extension);
        let Some(contact) = probe.deepest_contact(frame.eyes + offset) else {
            return offset;
        };
        let aside =
            offset + contact.normal * (probe.radius * (1.0 - ARM_RADIUS) - contact.distance);
        // Inside a mesh, the normal points inward, so both ways are tried.
        let others = (1..=MAX_DODGE_STEPS).flat_map(|count| {
            let distance = frame.probe.radius * DODGE_STEP_RADII * count as f32;
            let nearer = self.arm.at(extension - distance / self.arm.length());
            let sideways = contact.normal * distance;
            [offset + sideways, offset - sideways, nearer]
        });
        std::iter::once(aside)
            .chain(others)
            .find(|&offset| probe.deepest_contact(frame.eyes + offset).is_none())
            .unwrap_or(aside)
    }
}
