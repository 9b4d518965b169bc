//! The capsule's contact query, and which contacts count.

use glam::Vec3;

use super::Body;
use crate::collision::Hit;

/// Two contacts are the same if their normals have more than this cosine.
const SAME_NORMAL_COSINE: f32 = 0.9999;
/// A capsule that slides along a curved one-way platform seems to have come from behind it. This
/// fraction of the distance that it has moved is allowed for that.
const CURVATURE_ALLOWANCE: f32 = 0.25;

/// Where the capsule last was without overlapping a one-way platform that stops it.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    center: Vec3,
    time: f64,
}

impl Approach {
    pub(super) fn new(center: Vec3, time: f64) -> Self {
        Self { center, time }
    }
}

impl Body<'_> {
    /// Records that the capsule has come to where it is from `center`.
    pub(in crate::motion) fn set_approach_start(&mut self, center: Vec3) {
        self.approach = Approach::new(center, self.time);
    }

    /// Queries the contacts at the current position and time.
    pub(in crate::motion) fn update_contacts(&mut self) {
        self.update_contacts_within(self.contact_margin());
    }

    /// Queries the contacts that are within `reach` metres.
    pub(in crate::motion) fn update_contacts_within(&mut self, reach: f32) {
        let capsule = self.capsule();
        let slop = self.slop();
        let touch_distance = self.touch_distance();
        let moved = self.center - self.approach.center;
        let elapsed = (self.time - self.approach.time) as f32;

        // A one-way platform is solid only for a capsule that has come to it from the front.
        let came_from_front = |hit: &Hit| {
            let relative_move = moved - hit.velocity * elapsed;
            let old_gap = hit.distance - hit.normal.dot(relative_move);
            let allowance = touch_distance + relative_move.length() * CURVATURE_ALLOWANCE;
            hit.is_front() && (hit.distance >= 0.0 || old_gap >= -allowance)
        };
        let is_solid = |hit: &Hit| {
            hit.normal.is_normalized()
                && hit.distance.is_finite()
                && self.filter.includes(hit.surface, hit.groups)
                && !self.crushers.contains(hit.surface)
                && (hit.material.one_way.is_none() || came_from_front(hit))
        };
        // This is what removes the inner edges of a mesh and the seams between flush boxes.
        let hides = |near: &Hit, far: &Hit| {
            let cosine = near.normal.dot(far.normal);
            cosine > SAME_NORMAL_COSINE
                || (cosine > 0.0 && near.normal.dot(far.point - near.point) <= slop)
        };

        let contacts = &mut self.contacts;
        contacts.clear();
        self.collision
            .contacts(&capsule, reach + slop, self.time, &mut |hit| {
                let place = contacts.partition_point(|old| old.distance <= hit.distance);
                if place == contacts.capacity()
                    || !is_solid(&hit)
                    || contacts[..place].iter().any(|old| hides(old, &hit))
                {
                    return;
                }
                contacts.retain(|old| old.distance <= hit.distance || !hides(&hit, old));
                contacts.truncate(contacts.capacity() - 1);
                contacts.insert(place, hit);
            });
        self.reach = reach;
        if self.overlapping().all(|hit| hit.material.one_way.is_none()) {
            self.approach = Approach::new(self.center, self.time);
        }
    }
}
