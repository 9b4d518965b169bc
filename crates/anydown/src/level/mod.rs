//! A scene that is ready to play, with its gravity field and its collision world built.

mod frames;
mod pads;
mod solids;
mod spawn;
mod volumes;
mod warp;

pub use volumes::{AsVolumes, SceneVolumes};
pub use warp::Warp;

use crate::collision::{Capsule, Collision, World};
use crate::field::Field;
use crate::invalid::Invalid;
use crate::motion::{PlaneLock, Surroundings};
use crate::scene::{Scene, Spawn};

/// A scene with its gravity and its collision.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// The scene from which the level was built.
    pub scene: Scene,
    /// The level's gravity.
    pub field: Field,
    /// The level's collision.
    pub world: World,
}

impl Level {
    /// Builds the field and the collision world of `scene`.
    ///
    /// # Errors
    /// Fails if any value in the scene is invalid.
    pub fn new(scene: Scene) -> Result<Self, Invalid> {
        let field = scene.field()?;
        volumes::prepare(&scene);
        Ok(Self {
            field,
            world: World::new(&scene.solids)?,
            scene,
        })
    }

    /// Returns what a controller needs for the tick that starts at `time` and lasts `dt` seconds.
    pub fn surroundings(&self, time: f64, dt: f64) -> Surroundings<'_> {
        let surroundings = Surroundings::new(&self.field, &self.world, time, dt)
            .plane_lock(self.scene.plane_lock.and_then(PlaneLock::new));
        if self.volumes().is_empty() {
            return surroundings;
        }
        surroundings.volumes(self)
    }

    /// Returns the scene's first spawn, where it is in the world at `time`.
    ///
    /// If the scene has none, this finds a place to stand at `time`, on the first solid that has one,
    /// preferring level ground to slopes. With nowhere to stand, the spawn is clear of every solid.
    pub fn spawn(&self, time: f64) -> Spawn {
        match self.scene.spawns.first() {
            Some(spawn) => spawn.at_time(time),
            None => spawn::find(self, time),
        }
    }

    /// Returns whether `capsule` neither touches a solid at `time` nor lies inside one.
    pub(crate) fn is_clear(&self, capsule: &Capsule, time: f64) -> bool {
        let mut has_contact = false;
        self.world
            .contacts(capsule, 0.0, time, &mut |_| has_contact = true);
        !has_contact && self.world.depenetration(capsule.a, time).is_none()
    }
}
