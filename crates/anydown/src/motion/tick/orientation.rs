//! Righting: rotating a character's body about its lower sphere, toward its up direction.
//!
//! The body turns the shortest way. Where that is blocked, an upside-down body slides its head along
//! the obstacle, and a body that rests on something moves away from it. It stays as it is only if there is no room.

use glam::{Quat, Vec3};

use super::Tick;
use crate::collision::{Hit, Ray};
use crate::motion::body::Body;
use crate::space::quat;
use crate::space::turn::{Turn, across, angle};

/// A contact is under the body if its normal has more than this cosine with the body's up.
const MIN_UNDERFOOT_COSINE: f32 = 0.1;
/// A rotation smaller than this many radians may skip its collision test.
const MAX_UNTESTED_ANGLE: f32 = 0.1;
/// The body counts as aligned when less than this many radians are left to rotate.
const ALIGNED_ANGLE: f32 = 1e-6;
/// A turn of more than this many radians (179°) is a half turn, which can go either way.
const HALF_TURN: f32 = 3.124;
/// The number of blocked rotations after which the body stops aligning for this tick. Each one
/// halves the next attempt.
const MAX_BLOCKED_ROTATIONS: u32 = 4;
/// The body may move this many times as far as its head, to make room for it.
const MAX_SHIFT_FACTOR: f32 = 1.5;
/// The head slides toward the target if one way along the obstacle is nearer to it by this sine.
const MIN_SLIDE_SINE: f32 = 1e-3;
/// Two surfaces face each other if their normals have less than this cosine (160°).
const FACING_COSINE: f32 = -0.94;
/// A head that slides between such surfaces moves away from its own by this fraction of the way.
const BRACED_RELEASE: f32 = 0.25;

/// The rate at which the body follows gravity over the edge of a facet, in degrees per metre run.
const FACET_TURN_PER_METRE: f32 = 20.0;
/// The lowest such rate, in degrees per second.
const MIN_FACET_TURN_RATE: f32 = 40.0;
/// The highest such rate, in degrees per second.
const MAX_FACET_TURN_RATE: f32 = 110.0;
/// Farther than this many body heights above the facets, their gravity is smooth enough.
const MAX_FACET_HEIGHTS: f32 = 2.0;
/// On facets, the body may turn this many times as fast as gravity has been turning on average.
const MEAN_TURN_FACTOR: f32 = 1.1;
/// That average is taken over the time in which the facet rate turns by this many degrees.
const MEAN_TURN_DEGREES: f32 = 55.0;
/// A turn of more than this many degrees is round a corner, and not over the edge of a facet.
const MAX_FACET_ANGLE: f32 = 45.0;
/// The most degrees by which a body lags behind gravity as it runs round an edge.
const MAX_LAG: f32 = 60.0;
const MAX_LAG_COSINE: f32 = 0.5;

/// Gravity that turns by fewer degrees than this in a tick is steady.
const MIN_TURN_DEGREES: f32 = 1e-3;

/// What a body does when its rotation is blocked.
#[derive(Clone, Copy, PartialEq)]
enum Blocked {
    Stop,
    MakeRoom,
}

impl<'a> Tick<'a> {
    /// Returns the axis of a half turn: `forward`, or the normal of the plane that holds the body.
    pub(in crate::motion) fn roll_axis(&self, forward: Vec3) -> Vec3 {
        (self.surroundings.plane_lock).map_or(forward, |lock| lock.normal())
    }

    /// Turns a body in a plane round if gravity has just reversed. It cannot roll about its facing,
    /// and a half turn within the plane would leave it facing back the way that it came.
    pub(super) fn keep_forward_through_flip(&mut self) {
        if let Some(lock) = self.surroundings.plane_lock
            && angle(self.character.gravity_up, self.gravity_up()) > HALF_TURN
        {
            let facing = self.character.facing;
            self.character.facing = facing - lock.project(facing) * 2.0;
        }
    }

    /// Returns the shortest turn from the body's up to `up`. A half turn rolls about the facing.
    pub(in crate::motion) fn turn_to_up(&self, up: Vec3) -> Turn {
        Turn::between(self.body.up, up, self.roll_axis(self.character.facing))
    }

    /// Rotates the body of a character on foot toward gravity's up, for one tick.
    pub(in crate::motion) fn stand_upright(&mut self) {
        let rate = self.smoothed_righting_speed(self.settings.righting_speed);
        self.right_body(rate);
    }

    /// Returns the rate at which to follow gravity on this tick, in degrees per second.
    ///
    /// The gravity of a coarse mesh turns all at once at each edge. On or just above it, the body spreads
    /// that turn out, but keeps up with the mean rate. Call this once a tick.
    pub(in crate::motion) fn smoothed_righting_speed(&mut self, full_rate: f32) -> f32 {
        if self.character.ground.is_some() && self.body.touching().next().is_some() {
            self.character.contact_memory.is_ground_curved =
                self.body.touching().any(|hit| hit.curved);
        }
        let is_on_facets = self.gravity_sample.source.is_some()
            && self.gravity_sample.height < self.settings.height * MAX_FACET_HEIGHTS
            && !self.character.contact_memory.is_ground_curved;
        let up = self.gravity_up();
        let speed = self.relative_velocity().length() / self.body.scale;
        let facet_rate =
            (speed * FACET_TURN_PER_METRE).clamp(MIN_FACET_TURN_RATE, MAX_FACET_TURN_RATE);
        let mean_time = MEAN_TURN_DEGREES / facet_rate;
        let mean_rate = &mut self.character.contact_memory.gravity_turn_rate;
        if !is_on_facets {
            *mean_rate = 0.0;
            return full_rate;
        }
        let turned = angle(self.character.gravity_up, up).to_degrees();
        *mean_rate = (*mean_rate * mean_time + turned) / (mean_time + self.dt);
        // A mean that only decays would change the character's saved bytes on every tick.
        if turned < MIN_TURN_DEGREES && *mean_rate < MIN_FACET_TURN_RATE * 0.5 {
            *mean_rate = 0.0;
        }
        // A sharp corner is not a facet, and the whole turn round it is made quickly.
        if angle(self.body.up, up).to_degrees() > MAX_FACET_ANGLE {
            *mean_rate = full_rate;
        }
        facet_rate.max(*mean_rate * MEAN_TURN_FACTOR).min(full_rate)
    }

    /// Rotates a body that is running round an edge, as fast as it must to stay off the ground
    /// behind it. At a sprint round a thin edge, that is faster than `righting_speed`.
    pub(in crate::motion) fn keep_up_round_edge(&mut self) {
        let up = self.gravity_up();
        if self.body.up.dot(up) < MAX_LAG_COSINE {
            let excess = angle(self.body.up, up).to_degrees() - MAX_LAG;
            let turned = angle(self.character.gravity_up, up).to_degrees();
            self.align_body(up, excess.min(turned) / self.dt);
        }
    }

    /// Rotates the body toward gravity's up, and moves it if that makes room.
    pub(in crate::motion) fn right_body(&mut self, degrees_per_second: f32) {
        self.rotate_body(self.gravity_up(), degrees_per_second, Blocked::MakeRoom);
    }

    /// Rotates the body toward the unit `target_up`, as far as there is room where it is.
    pub(in crate::motion) fn align_body(&mut self, target_up: Vec3, degrees_per_second: f32) {
        self.rotate_body(target_up, degrees_per_second, Blocked::Stop);
    }

    fn rotate_body(&mut self, target_up: Vec3, degrees_per_second: f32, blocked: Blocked) {
        let turn = self.turn_to_up(target_up);
        let mut angle_left = turn.angle.min(degrees_per_second.to_radians() * self.dt);
        if angle_left <= ALIGNED_ANGLE {
            return;
        }
        let head_distance = angle_left * self.body.segment_length;
        let touches_only_underfoot = (self.body.contacts.iter())
            .all(|hit| hit.normal.dot(self.body.up) > MIN_UNDERFOOT_COSINE);
        if touches_only_underfoot
            && head_distance < self.body.contact_margin()
            && angle_left < MAX_UNTESTED_ANGLE
        {
            let rotation = quat::from_axis_angle(turn.axis, angle_left);
            self.body.up = (rotation * self.body.up).normalize();
            self.character.facing = rotation * self.character.facing;
            return;
        }

        let mut axis = self.roomier_axis(turn);
        let mut substep_angle = angle_left / self.body.substep_count(head_distance) as f32;
        let mut blocked_count = 0;
        while angle_left > ALIGNED_ANGLE && blocked_count < MAX_BLOCKED_ROTATIONS {
            let angle = substep_angle.min(angle_left);
            let rotation = quat::from_axis_angle(axis, angle);
            let rotated = self.rotated_body(rotation);
            let makes_room = blocked == Blocked::MakeRoom;
            if self.fits(&rotated) {
                self.adopt(rotated, rotation);
            } else if makes_room && let Some(slid) = self.slide_head(&rotated, angle, Blocked::Stop)
            {
                self.adopt_slid(slid);
                axis = self.turn_to_up(target_up).axis;
            } else if makes_room && let Some(shifted) = self.shifted(rotated.clone(), angle) {
                self.adopt(shifted, rotation);
            } else if makes_room && let Some(slid) = self.slide_head(&rotated, angle, blocked) {
                self.adopt_slid(slid);
                axis = self.turn_to_up(target_up).axis;
            } else {
                substep_angle *= 0.5;
                blocked_count += 1;
                continue;
            }
            angle_left -= angle;
        }
    }

    /// Returns the axis of `turn`, reversed if it is a half turn with more room on the other side.
    fn roomier_axis(&self, turn: Turn) -> Vec3 {
        if turn.angle < HALF_TURN {
            return turn.axis;
        }
        let length = self.body.segment_length + self.body.radius;
        let room = |axis: Vec3| {
            let ray = Ray::new(self.body.center, axis.cross(self.body.up), length);
            self.body.cast(ray).map_or(length, |hit| hit.distance)
        };
        if room(-turn.axis) > room(turn.axis) + self.body.contact_margin() {
            -turn.axis
        } else {
            turn.axis
        }
    }

    fn rotated_body(&self, rotation: Quat) -> Body<'a> {
        let mut body = self.body.clone();
        body.up = (rotation * body.up).normalize();
        body.update_contacts();
        body
    }

    /// Returns whether `rotated` overlaps no more than the body does now.
    fn fits(&self, rotated: &Body<'_>) -> bool {
        rotated.penetration_depth() <= self.body.penetration_depth().max(self.body.slop())
    }

    fn adopt(&mut self, rotated: Body<'a>, rotation: Quat) {
        self.body = rotated;
        self.character.facing = rotation * self.character.facing;
    }

    /// Adopts a body that has left the shortest way, and keeps the player's forward as it was.
    fn adopt_slid(&mut self, slid: Body<'a>) {
        let forward = self.horizontal_forward();
        self.body = slid;
        let facing = self.turn_to_up(self.gravity_up()).whole().conjugate() * forward;
        self.character.facing = across(facing, self.body.up);
    }

    /// Returns an upside-down body turned by `angle` radians along an obstacle that `stopped`
    /// overlaps, if there is room.
    fn slide_head(&self, stopped: &Body<'_>, angle: f32, blocked: Blocked) -> Option<Body<'a>> {
        let up = self.gravity_up();
        if self.body.up.dot(up) >= 0.0 || self.surroundings.plane_lock.is_some() {
            return None;
        }
        stopped.overlapping().find_map(|obstacle| {
            let along = self.body.up.cross(obstacle.normal).try_normalize()?;
            let preferred = if along.dot(up).abs() > MIN_SLIDE_SINE {
                up
            } else {
                self.character.facing
            };
            let mut direction = along * along.dot(preferred).signum();
            // Between two walls, sliding along one leaves no play for the move that makes room.
            if self.is_braced() {
                direction += obstacle.normal * BRACED_RELEASE;
            }
            let axis = self.body.up.cross(direction).try_normalize()?;
            let slid = self.rotated_body(quat::from_axis_angle(axis, angle));
            match blocked {
                Blocked::Stop => self.fits(&slid).then_some(slid),
                Blocked::MakeRoom => self.shifted(slid, angle),
            }
        })
    }

    /// Returns whether the body spans the gap between two surfaces that face each other.
    fn is_braced(&self) -> bool {
        let contacts = &self.body.contacts;
        let faces_another = |hit: &Hit| {
            contacts
                .iter()
                .any(|other| other.normal.dot(hit.normal) < FACING_COSINE)
        };
        contacts.iter().any(faces_another)
    }

    /// Returns `rotated`, which has turned by `angle` radians, after a short move that frees it.
    fn shifted(&self, mut rotated: Body<'a>, angle: f32) -> Option<Body<'a>> {
        // A falling body soon has room, and its path must stay a parabola.
        let up = self.gravity_up();
        let is_supported = self.character.ground.is_some()
            || self.is_braced()
            || (self.body.contacts.iter()).any(|hit| hit.normal.dot(up) > MIN_UNDERFOOT_COSINE);
        let floor_normal = self.character.ground.map(|ground| ground.normal);
        let max_distance = angle * rotated.segment_length * MAX_SHIFT_FACTOR;
        let has_room = is_supported
            && self.probe.depenetrate(&mut rotated, floor_normal)
            && rotated.center.distance(self.body.center) <= max_distance;
        // Righting must not pull back the feet that drag a head out of a slot.
        let opposes_drag = || {
            (rotated.center - self.body.center).dot(self.wish_velocity()) < 0.0
                && self.is_head_caught()
        };
        (has_room && !opposes_drag()).then_some(rotated)
    }
}
