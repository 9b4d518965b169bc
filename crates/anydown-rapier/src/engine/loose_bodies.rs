//! A level's loose bodies in rapier, and how characters find and push them.

use std::collections::BTreeMap;

use anydown::Level;
use anydown::actor::{LooseBodies, LooseBody};
use anydown::collision::SurfaceId;
use anydown::glam::Vec3;
use anydown::motion::PlaneLock;
use anydown::scene::Body;
use anydown::space::Moving;
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle, SharedShape};

use super::shapes::{BodyShape, ShapeCache};
use super::{CollisionLayer, Engine};
use crate::BodyId;
use crate::collision::{RapierCollision, max_point_speed};
use crate::convert::{body_motion, inverse_inertia, to_rapier};

/// The friction coefficient of a loose body.
const FRICTION: f32 = 0.6;
/// The angular damping of a loose body, per second. It stands in for rolling resistance, without
/// which a ball on a planet would never come to rest.
const ANGULAR_DAMPING: f32 = 0.3;

#[derive(Clone)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
struct Entry {
    handle: RigidBodyHandle,
    tag: String,
}

/// The loose bodies, by their ids. Each rigid body holds its id as its user data.
#[derive(Clone, Default)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LooseBodySet {
    entries: BTreeMap<BodyId, Entry>,
    /// A number above that of every body so far.
    next_index: usize,
    /// The scene's bodies that have a parent, until the first tick says what the time is.
    unstarted: Vec<BodyId>,
}

impl LooseBodySet {
    pub(crate) fn unused_id(&self) -> BodyId {
        self.next_index.into()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.entries.keys().copied()
    }

    pub(crate) fn handles(&self) -> impl Iterator<Item = RigidBodyHandle> {
        self.entries.values().map(|entry| entry.handle)
    }

    pub(crate) fn handle(&self, id: BodyId) -> Option<RigidBodyHandle> {
        Some(self.entries.get(&id)?.handle)
    }

    pub(crate) fn tag(&self, id: BodyId) -> Option<&String> {
        Some(&self.entries.get(&id)?.tag)
    }
}

impl Engine {
    pub(super) fn add_scene_bodies(&mut self, level: &Level) {
        let mut shapes = ShapeCache::default();
        for (index, body) in level.scene.bodies.iter().enumerate() {
            let shape = shapes.body_shape(&body.shape);
            self.add_loose_body(level, index.into(), body, shape, |shape| {
                shapes.collider(shape)
            });
            if body.parent.is_some() {
                self.loose_bodies.unstarted.push(index.into());
            }
        }
    }

    /// Moves the scene's bodies to where their parents are, if the first tick is not at time zero.
    pub(super) fn start_parented_bodies(&mut self, level: &Level) {
        for id in std::mem::take(&mut self.loose_bodies.unstarted) {
            if self.time != 0.0
                && let Some(body) = level.scene.bodies.get(id.index())
                && let Some(handle) = self.loose_bodies.handle(id)
            {
                let impulses =
                    body_motion(&self.world.bodies[handle]).velocity - body.start(0.0).velocity;
                let mut state = body.start(self.time);
                state.velocity += impulses;
                self.set_body_state(id, &state, false);
            }
        }
    }

    /// Adds a valid body that is not the scene's, in place of any with this id.
    pub(crate) fn spawn_loose_body(&mut self, level: &Level, id: BodyId, body: &Body) {
        self.remove_loose_body(id);
        self.ensure_ground(level);
        let shape = self.recent_shapes.body_shape(&body.shape);
        // The level cannot supply this shape, so a snapshot must store it.
        self.add_loose_body(level, id, body, shape, ColliderBuilder::new);
        self.has_body_set_changed = true;
    }

    pub(crate) fn remove_loose_body(&mut self, id: BodyId) {
        self.loose_bodies.unstarted.retain(|&other| other != id);
        if let Some(entry) = self.loose_bodies.entries.remove(&id) {
            self.remove_body(entry.handle);
            self.has_body_set_changed = true;
        }
    }

    fn add_loose_body(
        &mut self,
        level: &Level,
        id: BodyId,
        body: &Body,
        shape: Option<BodyShape>,
        new_collider: impl FnOnce(SharedShape) -> ColliderBuilder,
    ) {
        let start = body.start(self.time);
        let rigid_body = RigidBodyBuilder::dynamic()
            .pose(to_rapier(&start.pose))
            .linvel(start.velocity)
            .angvel(start.spin)
            .angular_damping(ANGULAR_DAMPING)
            .gravity_scale(body.gravity_scale)
            .ccd_enabled(true)
            .user_data(id.index() as u128);
        let handle = self.world.insert_body(rigid_body);
        if let Some(mut shape) = shape {
            self.gravity.set_volume(handle, shape.volume());
            shape.mass_properties.set_mass(body.mass, true);
            let collider = new_collider(shape.shape)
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
        let rigid_body = &mut self.world.bodies[handle];
        rigid_body.recompute_mass_properties_from_colliders(&self.world.colliders);
        self.gravity.set_channel(handle, body.channel.as_deref());
        let normal = body.plane_lock.or(level.scene.plane_lock);
        self.gravity
            .set_plane_lock(handle, normal.and_then(PlaneLock::new));
        let set = &mut self.loose_bodies;
        let tag = body.tag.clone();
        set.entries.insert(id, Entry { handle, tag });
        set.next_index = set.next_index.max(id.index().saturating_add(1));
    }

    pub(crate) fn is_asleep(&self, handle: RigidBodyHandle) -> bool {
        self.world.bodies[handle].is_sleeping() || self.gravity.rests_in_frame(handle)
    }

    /// Teleports a body, and sets its velocity and whether it is asleep.
    pub(crate) fn set_body_state(&mut self, id: BodyId, state: &Moving, is_asleep: bool) {
        let Some(handle) = self.loose_bodies.handle(id) else {
            return;
        };
        self.loose_bodies.unstarted.retain(|&other| other != id);
        let body = &mut self.world.bodies[handle];
        body.set_position(to_rapier(&state.pose), true);
        let center_of_mass = state.pose.to_world(body.local_center_of_mass());
        body.set_linvel(state.velocity_at(center_of_mass), true);
        body.set_angvel(state.spin, true);
        // A body that sleeps while it moves is at rest in a moving frame.
        let is_moving = *state != Moving::still(state.pose);
        if is_asleep && !is_moving {
            body.sleep();
        }
        self.gravity.teleport(handle, is_asleep && is_moving);
        self.are_queries_stale = true;
    }

    /// Finds the speed of the fastest loose body, which queries at other times must allow for.
    pub(super) fn update_max_speed(&mut self) {
        let handles = self.loose_bodies.handles();
        let bodies = handles.map(|body| &self.world.bodies[body]);
        self.max_speed = max_point_speed(bodies, &self.world.colliders);
    }

    /// Returns collision queries against only the loose bodies, or `None` if there are none.
    pub(crate) fn loose_body_collision(&self) -> Option<RapierCollision<'_>> {
        if self.loose_bodies.entries.is_empty() {
            return None;
        }
        let queries = self
            .world
            .query_pipeline_with_filter(CollisionLayer::LooseBody.query_filter());
        let collision = RapierCollision::with_max_speed(queries, self.time, self.max_speed);
        Some(collision.surfaces(&self.surfaces).gravity(&self.gravity))
    }

    /// Returns the id of the loose body that `surface` belongs to, if any.
    pub(crate) fn loose_body_id(&self, surface: SurfaceId) -> Option<BodyId> {
        let body = &self.world.bodies[self.loose_body_of(surface)?];
        Some((body.user_data as usize).into())
    }

    /// Returns the loose body that `surface` belongs to, if any.
    fn loose_body_of(&self, surface: SurfaceId) -> Option<RigidBodyHandle> {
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
        if let Some(handle) = self.loose_body_of(surface)
            && (wakes || !self.gravity.rests_in_frame(handle))
        {
            self.world.bodies[handle].apply_impulse_at_point(impulse, point, wakes);
        }
    }

    fn apply_load(&mut self, surface: SurfaceId, impulse: Vec3, point: Vec3) {
        if let Some(handle) = self.loose_body_of(surface)
            && !self.gravity.rests_in_frame(handle)
            && !self.world.bodies[handle].is_sleeping()
        {
            self.loads.add(handle, impulse, point);
        }
    }
}
