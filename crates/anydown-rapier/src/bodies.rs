//! The loose bodies of a [`Physics`]: adding, removing, reading and pushing them.

use anydown::collision::SurfaceId;
use anydown::glam::Vec3;
use anydown::motion::PlaneLock;
use anydown::scene::Body;
use anydown::space::Moving;
use anydown::{Invalid, Level};
use serde::{Deserialize, Serialize};

use crate::Physics;
use crate::collision::surface_id;
use crate::convert::body_motion;

/// Identifies a loose body in one [`Physics`]. It stays valid while other bodies come and go.
///
/// The scene's bodies are numbered by their indices, which convert to ids. A body that is added
/// later gets a number that no body has had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId(usize);

impl BodyId {
    /// Returns the body's number. For one of the scene's bodies, that is its index there.
    pub fn index(self) -> usize {
        self.0
    }
}

impl From<usize> for BodyId {
    fn from(index: usize) -> Self {
        Self(index)
    }
}

impl Physics {
    /// Adds a loose body, as it is at the end of the last tick. Queries find it from the next one.
    ///
    /// # Errors
    /// Returns an error if the body is invalid.
    pub fn add_body(&mut self, level: &Level, body: &Body) -> Result<BodyId, Invalid> {
        let id = self.engine.loose_bodies.unused_id();
        self.insert_body(level, id, body)?;
        Ok(id)
    }

    /// Adds a loose body with this id, in place of any that has it. Use it to respawn a body, or to
    /// mirror one that another machine has added.
    ///
    /// # Errors
    /// Returns an error, and changes nothing, if the body is invalid.
    pub fn insert_body(
        &mut self,
        level: &Level,
        id: impl Into<BodyId>,
        body: &Body,
    ) -> Result<(), Invalid> {
        body.check()?;
        self.engine.spawn_loose_body(level, id.into(), body);
        Ok(())
    }

    /// Removes a loose body, and returns its last state. Whatever rested on it falls.
    pub fn remove_body(&mut self, id: impl Into<BodyId>) -> Option<Moving> {
        let id = id.into();
        let state = self.body(id)?;
        self.engine.remove_loose_body(id);
        Some(state)
    }

    /// Returns the pose and velocity of a loose body, or `None` if there is no such body.
    pub fn body(&self, id: impl Into<BodyId>) -> Option<Moving> {
        let handle = self.engine.loose_bodies.handle(id.into())?;
        Some(body_motion(&self.engine.world.bodies[handle]))
    }

    /// Returns the id of each loose body, in ascending order.
    pub fn body_ids(&self) -> impl Iterator<Item = BodyId> {
        self.engine.loose_bodies.ids()
    }

    /// Returns the pose and velocity of each loose body, in the order of [`Self::body_ids`].
    pub fn bodies(&self) -> impl Iterator<Item = Moving> {
        let handles = self.engine.loose_bodies.handles();
        handles.map(|handle| body_motion(&self.engine.world.bodies[handle]))
    }

    /// Returns whether a loose body is asleep, in the world or in the frame that carries it.
    pub fn is_asleep(&self, id: impl Into<BodyId>) -> bool {
        let handle = self.engine.loose_bodies.handle(id.into());
        handle.is_some_and(|handle| self.engine.is_asleep(handle))
    }

    /// Sets the state of a loose body, for example from a network snapshot.
    ///
    /// A state that is not finite, or whose rotation is not normalised, is ignored.
    pub fn set_body(&mut self, id: impl Into<BodyId>, state: &Moving, is_asleep: bool) {
        let is_valid = (state.pose.position + state.velocity + state.spin).is_finite()
            && state.pose.rotation.is_normalized();
        if is_valid {
            self.engine.set_body_state(id.into(), state, is_asleep);
        }
    }

    /// Applies an impulse, in newton seconds, at the centre of mass of a loose body. An impulse that
    /// is not finite is ignored.
    pub fn apply_body_impulse(&mut self, id: impl Into<BodyId>, impulse: impl Into<[f32; 3]>) {
        let impulse = Vec3::from_array(impulse.into());
        if impulse.is_finite()
            && let Some(handle) = self.engine.loose_bodies.handle(id.into())
        {
            self.engine.world.bodies[handle].apply_impulse(impulse, true);
        }
    }

    /// Holds a loose body to the plane in which it is, in place of its own lock or the scene's.
    /// `None` frees it.
    pub fn set_body_plane_lock(&mut self, id: impl Into<BodyId>, lock: Option<PlaneLock>) {
        if let Some(handle) = self.engine.loose_bodies.handle(id.into()) {
            self.engine.gravity.set_plane_lock(handle, lock);
        }
    }

    /// Returns the loose body that `surface` belongs to, if any.
    pub fn body_of_surface(&self, surface: SurfaceId) -> Option<BodyId> {
        self.engine.loose_body_id(surface)
    }

    /// Returns the surface that is the ground of a character who stands on a loose body. It may
    /// differ between machines.
    pub fn surface_of_body(&self, id: impl Into<BodyId>) -> Option<SurfaceId> {
        let handle = self.engine.loose_bodies.handle(id.into())?;
        let &collider = self.engine.world.bodies[handle].colliders().first()?;
        Some(surface_id(collider))
    }
}
