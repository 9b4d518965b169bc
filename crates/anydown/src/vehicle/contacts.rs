//! Finds the contacts of a hull, and reduces them to a manifold.
//!
//! A capsule that lies along a face is reported at one arbitrary point of it. Each capsule that is
//! close to something is therefore queried at its two ends as well, which lets a hull rest flat.
//! An end that overhangs is dipped a little toward the face, so that the closest point is its edge.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::Vehicle;
use super::rigid_body::RigidBody;
use crate::collision::{Capsule, Collision, Filter, Hit, ROUNDING_PER_METRE};

/// The most contacts of a whole hull.
pub(super) const MAX_CONTACTS: usize = 48;
/// The most contacts of one query.
const MAX_QUERY_CONTACTS: usize = 6;
/// Surfaces within this many thicknesses count as contacts, so that depenetrating from one does not
/// push the hull into the next.
const MARGIN: f32 = 0.25;
/// The smallest gap that is not rounding error near the origin, in thicknesses.
const SLOP: f32 = 2e-3;
/// An end that overhangs is dipped by at least this many slops.
const MIN_DIP_SLOPS: f32 = 6.0;
/// Normals with a larger cosine than this (0.8°) belong to one plane.
const COPLANAR_COSINE: f32 = 0.9999;
/// A hull that is deeper than this many thicknesses in a one-way platform is passing through it.
const MAX_ONE_WAY_DEPTH: f32 = 0.6;

/// A point of the hull that touches a surface, or nearly does.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub(super) hit: Hit,
    /// The vector from the centre of mass to the hull's point.
    pub(super) lever: Vec3,
}

/// The contacts of a hull at one instant.
pub(super) struct Manifold {
    pub(super) contacts: ArrayVec<Contact, MAX_CONTACTS>,
    /// The gap to the nearest surface in metres, or the reach of the query if there is none. It is
    /// negative if they overlap.
    pub(super) clearance: f32,
    /// The smallest gap or overlap that is not rounding error, in metres.
    pub(super) slop: f32,
}

/// Returns the smallest gap or overlap at `point` that is not rounding error, in metres.
pub(super) fn slop_at(point: Vec3, thickness: f32) -> f32 {
    thickness * SLOP + point.abs().max_element() * ROUNDING_PER_METRE
}

impl Manifold {
    /// Finds the contacts of `body`, and measures its clearance up to `reach` metres.
    pub(super) fn find(
        vehicle: &Vehicle,
        body: &RigidBody,
        collision: &dyn Collision,
        reach: f32,
        time: f64,
    ) -> Self {
        let hull = &vehicle.settings.hull;
        let thickness = hull.thickness();
        let query = ContactQuery {
            body,
            collision,
            filter: Filter::ignoring(vehicle.settings.ignores),
            thickness,
            slop: slop_at(body.center(), thickness),
            time,
        };
        let reach = reach.max(query.margin());
        let mut manifold = Self {
            contacts: ArrayVec::new(),
            clearance: reach,
            slop: query.slop,
        };
        for capsule in hull.capsules() {
            let capsule = body.place(capsule);
            let nearest = query.add_contacts(&mut manifold, &capsule, reach);
            if let Some(nearest) = nearest.filter(|_| capsule.a != capsule.b) {
                let reversed = Capsule {
                    a: capsule.b,
                    b: capsule.a,
                    ..capsule
                };
                query.add_end_contacts(&mut manifold, &capsule, &nearest);
                query.add_end_contacts(&mut manifold, &reversed, &nearest);
            }
        }
        manifold
    }

    /// Returns whether the hull overlaps nothing.
    pub(super) fn is_clear(&self) -> bool {
        self.clearance >= -self.slop
    }

    /// Returns the contacts that have no gap.
    pub(super) fn touching(&self) -> impl Iterator<Item = &Contact> {
        (self.contacts.iter()).filter(|contact| contact.hit.distance <= self.slop * 2.0)
    }

    /// Adds a contact. If there is no room, it replaces the farthest.
    fn add(&mut self, contact: Contact) {
        if self.contacts.try_push(contact).is_err() {
            let by_gap =
                |a: &&mut Contact, b: &&mut Contact| a.hit.distance.total_cmp(&b.hit.distance);
            if let Some(farthest) = self.contacts.iter_mut().max_by(by_gap)
                && farthest.hit.distance > contact.hit.distance
            {
                *farthest = contact;
            }
        }
    }
}

struct ContactQuery<'a> {
    body: &'a RigidBody,
    collision: &'a dyn Collision,
    filter: Filter,
    thickness: f32,
    slop: f32,
    time: f64,
}

impl ContactQuery<'_> {
    fn margin(&self) -> f32 {
        self.thickness * MARGIN + self.slop * 2.0
    }

    /// Adds the contacts of one capsule to `manifold`, and returns the nearest.
    fn add_contacts(&self, manifold: &mut Manifold, capsule: &Capsule, reach: f32) -> Option<Hit> {
        let hits = self.find_hits(capsule, reach, &mut manifold.clearance);
        for &hit in &hits {
            manifold.add(self.contact(hit));
        }
        hits.first().copied()
    }

    /// Adds the contacts of the end `a` of a capsule whose `nearest` contact is known. If that end
    /// overhangs, it adds the last point of the capsule that is supported.
    fn add_end_contacts(&self, manifold: &mut Manifold, capsule: &Capsule, nearest: &Hit) {
        let sphere = Capsule {
            b: capsule.a,
            ..*capsule
        };
        let axis = capsule.a - capsule.b;
        let lies_along = axis.dot(nearest.normal).abs() < self.margin();
        if self
            .add_contacts(manifold, &sphere, self.margin())
            .is_some()
            || !lies_along
        {
            return;
        }
        let dip = (self.slop * MIN_DIP_SLOPS).max(-nearest.distance);
        let tilted = Capsule {
            a: capsule.a - nearest.normal * dip,
            ..*capsule
        };
        if let Some(mut hit) = self.find_hits(&tilted, 0.0, &mut 0.0).first().copied() {
            let fraction = (hit.point - capsule.b).dot(axis) / axis.length_squared();
            hit.distance += dip * fraction.clamp(0.0, 1.0) * hit.normal.dot(nearest.normal);
            manifold.add(self.contact(hit));
        }
    }

    fn contact(&self, hit: Hit) -> Contact {
        let lever = hit.point + hit.normal * hit.distance - self.body.center();
        Contact { hit, lever }
    }

    /// Returns the contacts of one capsule, nearest first. Lowers `clearance` to the least gap
    /// within `reach` metres.
    fn find_hits(
        &self,
        capsule: &Capsule,
        reach: f32,
        clearance: &mut f32,
    ) -> ArrayVec<Hit, MAX_QUERY_CONTACTS> {
        let mut nearest = ArrayVec::<Hit, MAX_QUERY_CONTACTS>::new();
        let mut examine = |hit: Hit| {
            if !self.filter.includes(hit.surface, hit.groups) || !hit.distance.is_finite() {
                return;
            }
            if hit.material.one_way.is_some() && !self.is_stopped_by_platform(&hit) {
                // It may stop the hull a moment later, so it still limits the next substep.
                *clearance = clearance.min(hit.distance.max(0.0));
                return;
            }
            *clearance = clearance.min(hit.distance);
            let is_hidden = |by: &Hit| self.hides(by, &hit, capsule.radius);
            if hit.distance > self.margin() || nearest.iter().any(is_hidden) {
                return;
            }
            nearest.retain(|other| !self.hides(&hit, other, capsule.radius));
            let place = nearest.partition_point(|other| other.distance <= hit.distance);
            if place < MAX_QUERY_CONTACTS {
                nearest.truncate(MAX_QUERY_CONTACTS - 1);
                nearest.insert(place, hit);
            }
        };
        (self.collision).contacts(capsule, reach, self.time, &mut examine);
        nearest
    }

    /// Returns whether `hit` is only a duplicate of `nearer`, or an internal edge beside it.
    fn hides(&self, nearer: &Hit, hit: &Hit, radius: f32) -> bool {
        let offset = hit.point - nearer.point;
        let is_behind = offset.dot(nearer.normal) <= self.slop;
        let is_second_support =
            hit.normal.dot(nearer.normal) > COPLANAR_COSINE && offset.length() > radius;
        nearer.distance <= hit.distance && is_behind && !is_second_support
    }

    fn is_stopped_by_platform(&self, hit: &Hit) -> bool {
        let velocity = self.body.velocity_at(hit.point - self.body.center()) - hit.velocity;
        let is_shallow = hit.distance > -self.thickness * MAX_ONE_WAY_DEPTH;
        is_shallow && self.filter.stops(hit, velocity)
    }
}
