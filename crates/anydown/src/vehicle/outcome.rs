//! What a hull met during a tick, from which a fleet resolves the collisions between vehicles.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::contacts::Manifold;
use super::rigid_body::RigidBody;
use crate::collision::SurfaceId;
use crate::space::Aabb;

/// The most surfaces that an [`Outcome`] lists.
const MAX_TOUCHES: usize = 8;

/// The first point at which a hull touched a surface during a tick, in the vehicle's frame.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    not(feature = "world"),
    expect(dead_code, reason = "only a fleet reads it")
)]
pub(super) struct Touch {
    pub(super) surface: SurfaceId,
    /// The vector from the centre of mass to the point.
    pub(super) lever: Vec3,
    pub(super) normal: Vec3,
}

/// What a hull met during a tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Outcome {
    pub(super) touches: ArrayVec<Touch, MAX_TOUCHES>,
    /// The deepest overlap that could not be resolved, in metres.
    pub(super) squeeze: f32,
}

impl Outcome {
    /// Lists each touched surface that is not yet listed, at the middle of its contacts.
    pub(super) fn record(&mut self, manifold: &Manifold, body: &RigidBody) {
        for contact in manifold.touching() {
            let surface = contact.hit.surface;
            if self.touches.is_full() || self.touches.iter().any(|touch| touch.surface == surface) {
                continue;
            }
            let contacts = || (manifold.touching()).filter(|other| other.hit.surface == surface);
            let to_local = body.rotation.conjugate();
            let patch = Aabb::around(contacts().map(|contact| to_local * contact.lever));
            let normal = contacts().map(|contact| contact.hit.normal).sum::<Vec3>();
            self.touches.push(Touch {
                surface,
                lever: patch.center(),
                normal: to_local * normal.normalize_or(contact.hit.normal),
            });
        }
    }
}
