//! Buoyancy for rapier's rigid bodies.

use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::motion::Volumes;
use anydown::space::Aabb;
use anydown_bodies::{Buoyancy, FloatingBody, WaterAcceleration};
use rapier3d::prelude::{ColliderSet, Pose, RigidBody, Shape};

use super::state::{BodyState, Step};
use crate::convert::{body_motion, inverse_inertia};

/// The density at which a shape's mass equals its volume.
const UNIT_DENSITY: f32 = 1.0;

/// The water of one step, and the colliders that displace it.
#[derive(Clone, Copy)]
pub(super) struct Water<'a> {
    pub(super) volumes: &'a dyn Volumes,
    pub(super) colliders: &'a ColliderSet,
}

impl<'a> Water<'a> {
    /// Returns what the water does to a body that has this gravity, or `None` if it is dry.
    pub(super) fn acceleration(
        &self,
        state: &mut BodyState,
        body: &RigidBody,
        gravity: Vec3,
        step: &Step<'_>,
    ) -> Option<WaterAcceleration> {
        if state.volume == Some(0.0) {
            return None;
        }
        // Sampling a shape is slow, so it waits until the body comes near water.
        if state.buoyancy.is_none() {
            let bounds = self.local_bounds(body)?;
            let center = body.position().transform_point(bounds.center());
            self.volumes
                .water(center, bounds.size().length(), step.start_time)?;
            state.buoyancy = Some(Arc::new(self.sample(body, bounds, state.volume)));
        }
        let floating = FloatingBody {
            motion: body_motion(body),
            center: body.center_of_mass(),
            mass: body.mass(),
            inverse_inertia: inverse_inertia(body),
            gravity,
        };
        let buoyancy = state.buoyancy.as_ref()?;
        buoyancy.acceleration(&floating, self.volumes, step.start_time, step.dt)
    }

    /// Returns the shape of each solid collider of `body`, with its pose in the body's frame.
    fn shapes(&self, body: &'a RigidBody) -> impl Iterator<Item = (&'a dyn Shape, &'a Pose)> {
        let colliders = self.colliders;
        body.colliders()
            .iter()
            .filter_map(|&handle| colliders.get(handle))
            .filter(|collider| !collider.is_sensor())
            .filter_map(|collider| Some((collider.shape(), collider.position_wrt_parent()?)))
    }

    fn local_bounds(&self, body: &RigidBody) -> Option<Aabb> {
        self.shapes(body)
            .map(|(shape, pose)| shape.compute_aabb(pose))
            .map(|bounds| Aabb::new(bounds.mins, bounds.maxs))
            .reduce(|a, b| Aabb::new(a.min.min(b.min), a.max.max(b.max)))
    }

    fn sample(&self, body: &RigidBody, bounds: Aabb, volume: Option<f32>) -> Buoyancy {
        let volume = volume.unwrap_or_else(|| {
            self.shapes(body)
                .map(|(shape, _)| shape.mass_properties(UNIT_DENSITY).mass())
                .sum()
        });
        Buoyancy::new(bounds, volume, |point| {
            self.shapes(body)
                .any(|(shape, pose)| shape.contains_point(pose, point))
        })
    }
}
