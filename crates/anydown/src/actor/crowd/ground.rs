//! Characters as the ground of other characters.
//!
//! A controller sees another character only where it could stand on it. If it saw the sides too, it
//! would stop at them as at a wall, and the solver would find no push to share out.
//!
//! The controllers run in any order, so each sees the others keep the velocities with which they
//! began the tick. [`riding`](super::riding) corrects the error afterwards. A character that
//! rises seems to stop when the one above it reaches a ceiling, so that it never squeezes that one.

use glam::Vec3;

use super::headroom::{Lift, limit_rise};
use super::pair::{bounds, closest, translated};
use super::{Crowd, Member};
use crate::collision::{Capsule, Collision, Groups, Hit, Ray, SurfaceId, Sweep, SweepHit};
use crate::space::{Moving, Pose};

/// A controller does not see a character that it overlaps by more than this, in radii. The solver
/// separates them gently.
const MAX_OVERLAP_RADII: f32 = 0.75;
/// A controller does not see this much of an overlap that the solver has left, in radii. Under a
/// ceiling, it would count as a squeeze.
const HIDDEN_OVERLAP_RADII: f32 = 0.05;

/// A world's collision, with the characters that one member of a [`Crowd`] could stand on.
///
/// Their hits are `loose`, and are in the group [`Groups::CHARACTERS`]. Casts pass through them.
#[derive(Clone, Copy)]
pub struct CrowdCollision<'a> {
    world: &'a dyn Collision,
    /// The crowd's other members, if this one takes part.
    neighbours: Option<Others<'a>>,
    /// The same, if it could land on them.
    others: Option<Others<'a>>,
}

impl<'a> CrowdCollision<'a> {
    pub(super) fn new(crowd: &'a Crowd, index: usize, world: &'a dyn Collision) -> Self {
        let neighbours = crowd
            .members
            .get(index)
            .filter(|member| crowd.order.len() > 1 && member.takes_part())
            .map(|member| Others {
                crowd,
                member,
                world,
            });
        let others = neighbours.filter(|others| others.member.can_land());
        Self {
            world,
            neighbours,
            others,
        }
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

    fn can_lift_characters(&self, sweep: &Sweep) -> bool {
        self.neighbours.is_none_or(
            |Others {
                 crowd,
                 member,
                 world,
             }| {
                Lift::new(crowd, world, sweep.time.start).has_room(
                    member,
                    &sweep.capsule,
                    sweep.displacement,
                )
            },
        )
    }
}

/// The other members of a crowd, as the ground of `member`.
#[derive(Clone, Copy)]
struct Others<'a> {
    crowd: &'a Crowd,
    member: &'a Member,
    world: &'a dyn Collision,
}

impl Others<'_> {
    /// Returns the seconds from the start of the tick to `time`.
    fn elapsed(&self, time: f64) -> f32 {
        (time - self.crowd.time) as f32
    }

    /// Returns the velocity in its frame at which `member` sees `other` move.
    fn seen_velocity(&self, other: &Member) -> Vec3 {
        limit_rise(self.crowd, self.world, self.member, other)
    }

    /// Returns the feet of `other` as a rigid body, which moves at `velocity` in its frame and turns
    /// only with that.
    fn feet(&self, other: &Member, velocity: Vec3, time: f64) -> Moving {
        let elapsed = self.elapsed(time);
        let in_frame = Moving {
            pose: Pose::at(other.start.position + velocity * elapsed),
            velocity,
            spin: Vec3::ZERO,
        };
        other.frame.carry_body(&in_frame, elapsed)
    }

    /// Returns the offset of `other` that hides a slight overlap at the start of the tick.
    fn hidden_overlap(&self, other: &Member) -> Vec3 {
        let own = self.member.start_capsule();
        let contact = closest(&own, &other.start_capsule());
        let depth = (-contact.gap)
            .max(0.0)
            .min(own.radius * HIDDEN_OVERLAP_RADII);
        contact.normal.map_or(Vec3::ZERO, |normal| -normal * depth)
    }

    /// Returns the contact of `capsule` with `other`, if that is ground.
    fn ground_hit(&self, other: &Member, capsule: &Capsule, time: f64) -> Option<Hit> {
        if !self.member.can_be_carried_by(other) {
            return None;
        }
        let velocity = self.seen_velocity(other);
        let elapsed = self.elapsed(time);
        let offset = velocity * elapsed + self.hidden_overlap(other);
        let in_frame = translated(&other.start_capsule(), offset);
        let shape = other.frame.carry_capsule(&in_frame, elapsed);
        let contact = closest(capsule, &shape);
        let normal = contact.normal?;
        let is_ground = self.member.can_stand_on(other, normal)
            && contact.gap > -capsule.radius * MAX_OVERLAP_RADII;
        if !is_ground {
            return None;
        }
        let point = contact.point + normal * shape.radius;
        Some(Hit {
            velocity: self.feet(other, velocity, time).velocity_at(point),
            curved: true,
            loose: true,
            groups: Groups::CHARACTERS,
            ..Hit::new(point, normal, contact.gap, Crowd::surface(other.id))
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

    /// Returns a frame that does not turn with the carrier, so that its rider does not.
    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        let other = &self.crowd.members[self.crowd.index_of(surface)?];
        Some(self.feet(other, self.seen_velocity(other), time))
    }
}
