//! A level's loose bodies in rapier, and how characters find and push them.

use anydown::actor::{LooseBodies, LooseBody};
use anydown::collision::SurfaceId;
use anydown::glam::Vec3;
use anydown::scene::Body;
use anydown::space::Moving;
use rapier3d::prelude::{RigidBodyBuilder, RigidBodyHandle};

use super::shapes::ShapeCache;
use super::{CollisionLayer, Engine};
use crate::collision::{RapierCollision, max_point_speed};
use crate::convert::{inverse_inertia, to_rapier};

/// The friction coefficient of a loose body.
const FRICTION: f32 = 0.6;
/// The angular damping of a loose body, per second. It stands in for rolling resistance, without
/// which a ball on a planet would never come to rest.
const ANGULAR_DAMPING: f32 = 0.3;

impl Engine {
    pub(super) fn add_loose_body(&mut self, body: &Body, shapes: &mut ShapeCache) {
        let rigid_body = RigidBodyBuilder::dynamic()
            .pose(to_rapier(&body.pose))
            .linvel(body.velocity)
            .angvel(body.spin)
            .angular_damping(ANGULAR_DAMPING)
            .gravity_scale(body.gravity_scale)
            .ccd_enabled(true);
        let handle = self.world.insert_body(rigid_body);
        if let Some(mut shape) = shapes.body_shape(&body.shape) {
            self.gravity.set_volume(handle, shape.volume());
            shape.mass_properties.set_mass(body.mass, true);
            let collider = shapes
                .collider(shape.shape)
                .mass_properties(shape.mass_properties)
                .friction(FRICTION)
                .collision_groups(CollisionLayer::LooseBody.groups());
            let collider = self.world.insert_collider(collider, Some(handle));
            self.surfaces.insert(
                &mut self.world.colliders,
                collider,
                body.material,
                body.groups,
            );
        }
        self.gravity.set_channel(handle, body.channel.as_deref());
        self.loose_bodies.push(handle);
    }

    /// Teleports a body, and sets its velocity and whether it is asleep.
    pub(crate) fn set_body_state(
        &mut self,
        handle: RigidBodyHandle,
        state: &Moving,
        is_asleep: bool,
    ) {
        let body = &mut self.world.bodies[handle];
        body.set_position(to_rapier(&state.pose), true);
        let center_of_mass = state.pose.to_world(body.local_center_of_mass());
        body.set_linvel(state.velocity_at(center_of_mass), true);
        body.set_angvel(state.spin, true);
        if is_asleep {
            body.sleep();
        }
        self.are_queries_stale = true;
    }

    /// Finds the speed of the fastest loose body, which queries at other times must allow for.
    pub(super) fn update_max_speed(&mut self) {
        let bodies = self
            .loose_bodies
            .iter()
            .map(|&body| &self.world.bodies[body]);
        self.max_speed = max_point_speed(bodies, &self.world.colliders);
    }

    /// Returns collision queries against only the loose bodies, or `None` if there are none.
    pub(crate) fn loose_body_collision(&self) -> Option<RapierCollision<'_>> {
        if self.loose_bodies.is_empty() {
            return None;
        }
        let queries = self
            .world
            .query_pipeline_with_filter(CollisionLayer::LooseBody.query_filter());
        let collision = RapierCollision::with_max_speed(queries, self.time, self.max_speed);
        Some(collision.surfaces(&self.surfaces))
    }

    /// Returns the loose body that `surface` belongs to, if any.
    pub(crate) fn loose_body_of(&self, surface: SurfaceId) -> Option<RigidBodyHandle> {
        let collider = self
            .world
            .colliders
            .get(RapierCollision::collider(surface)?)?;
        collider
            .parent()
            .filter(|_| CollisionLayer::LooseBody.holds(collider))
    }
}

impl LooseBodies for Engine {
    fn body(&self, surface: SurfaceId) -> Option<LooseBody> {
        let body = &self.world.bodies[self.loose_body_of(surface)?];
        Some(LooseBody {
            mass: body.mass(),
            inverse_inertia: inverse_inertia(body),
            center: body.center_of_mass(),
            velocity: body.linvel(),
            spin: body.angvel(),
        })
    }

    fn apply_impulse(&mut self, surface: SurfaceId, impulse: Vec3, point: Vec3, wakes: bool) {
        if let Some(handle) = self.loose_body_of(surface) {
            self.world.bodies[handle].apply_impulse_at_point(impulse, point, wakes);
        }
    }
}
