//! Characters as the ground of other characters.
//!
//! A controller sees another character only where it could stand on it. If it saw the sides too, it
//! would stop at them as at a wall, and the solver would find no push to share out.
//!
//! The controllers run in any order, so each sees the others keep the velocities with which they
//! began the tick. [`riding`](super::riding) corrects the error afterwards.

use glam::Vec3;

use super::pair::{bounds, closest};
use super::{Crowd, Member};
use crate::collision::{Capsule, Collision, Groups, Hit, Ray, SurfaceId, Sweep, SweepHit};
use crate::space::{Moving, Pose};

/// A contact is on a character's underside if its normal has less than this cosine (120°) with
/// that character's up. Two who meet feet first must not each stand on the other.
const UNDERSIDE_COSINE: f32 = -0.5;
/// A controller does not see a character that it overlaps by more than this, in radii. The solver
/// separates them gently.
const MAX_OVERLAP_RADII: f32 = 0.75;

/// A world's collision, with the characters that one member of a [`Crowd`] could stand on.
///
/// Their hits are `loose`, and are in the group [`Groups::CHARACTERS`]. Casts pass through them.
#[derive(Clone, Copy)]
pub struct CrowdCollision<'a> {
    world: &'a dyn Collision,
    others: Option<Others<'a>>,
}

impl<'a> CrowdCollision<'a> {
    pub(super) fn new(crowd: &'a Crowd, index: usize, world: &'a dyn Collision) -> Self {
        // One who stands on the level pushes even the smallest character, and does not climb it.
        let can_land = |member: &&Member| {
            crowd.order.len() > 1 && member.takes_part() && member.floor_normal().is_none()
        };
        let others = crowd
            .members
            .get(index)
            .filter(can_land)
            .map(|member| Others {
                crowd,
                member,
                min_ground_cosine: libm::cosf(member.settings().max_slope.to_radians()),
            });
        Self { world, others }
    }
}

impl Collision for CrowdCollision<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        self.world.contacts(capsule, reach, time, report);
        if let Some(others) = &self.others {
            others.contacts(capsule, reach, time, report);
        }
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        self.world.cast(ray, time)
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.others
            .and_then(|others| others.frame(surface, time))
            .or_else(|| self.world.frame(surface, time))
    }

    fn depenetration(&self, point: Vec3, time: f64) -> Option<Vec3> {
        self.world.depenetration(point, time)
    }

    fn sweep(&self, sweep: &Sweep) -> Option<SweepHit> {
        let on_character = self.others.and_then(|others| others.sweep(sweep));
        self.world
            .sweep(sweep)
            .into_iter()
            .chain(on_character)
            .min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }

    /// Counts only the world's surfaces. The crowd's solver stops a fast character.
    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        self.world.mover_speed(sweep)
    }
}

/// The other members of a crowd, as the ground of `member`.
#[derive(Clone, Copy)]
struct Others<'a> {
    crowd: &'a Crowd,
    member: &'a Member,
    /// The cosine of the steepest slope that `member` can stand on.
    min_ground_cosine: f32,
}

impl Others<'_> {
    /// Returns the seconds from the start of the tick to `time`.
    fn elapsed(&self, time: f64) -> f32 {
        (time - self.crowd.time) as f32
    }

    /// Returns the contact of `capsule` with `other`, if that is ground.
    fn ground_hit(&self, other: &Member, capsule: &Capsule, time: f64) -> Option<Hit> {
        let own = &self.member.start;
        let surface = Crowd::surface(other.id);
        let is_ridden = own.ground.is_some_and(|ground| ground.surface == surface);
        let can_carry = is_ridden || other.is_supported();
        if other.id == self.member.id || !can_carry || !self.member.collides_with(other) {
            return None;
        }
        let shape = other.predicted_path(self.elapsed(time)).end;
        let contact = closest(capsule, &shape);
        let normal = contact.normal?;
        let is_ground = normal.dot(own.up) >= self.min_ground_cosine
            && normal.dot(other.start.up) > UNDERSIDE_COSINE
            && contact.gap > -capsule.radius * MAX_OVERLAP_RADII;
        if !is_ground {
            return None;
        }
        let point = contact.point + normal * shape.radius;
        Some(Hit {
            velocity: other.start_velocity(),
            curved: true,
            loose: true,
            groups: Groups::CHARACTERS,
            ..Hit::new(point, normal, contact.gap, surface)
        })
    }
}

impl Collision for Others<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        let crowd = self.crowd;
        crowd
            .tree
            .query(&bounds(capsule).grown(reach), &mut |rank| {
                let other = &crowd.members[crowd.order[rank]];
                if let Some(hit) = self.ground_hit(other, capsule, time)
                    && hit.distance <= reach
                {
                    report(hit);
                }
            });
    }

    fn cast(&self, _ray: &Ray, _time: f64) -> Option<Hit> {
        None
    }

    /// Returns a frame that does not rotate, so that a rider does not turn with its carrier.
    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        let other = &self.crowd.members[self.crowd.index_of(surface)?];
        let velocity = other.start_velocity();
        Some(Moving {
            pose: Pose::at(other.start.position + velocity * self.elapsed(time)),
            velocity,
            spin: Vec3::ZERO,
        })
    }
}
