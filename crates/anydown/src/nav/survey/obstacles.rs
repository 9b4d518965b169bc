//! Obstacles: shapes that block routes, but are not solids of the level.

use crate::Level;
use crate::collision::{SurfaceId, World};
use crate::invalid::Invalid;
use crate::scene::Solid;
use crate::space::Placement;

/// Identifies an obstacle of one [`Navigation`](crate::nav::Navigation).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObstacleId(SurfaceId);

#[derive(Clone, Debug)]
struct Obstacle {
    id: SurfaceId,
    solid: Solid,
    /// The mass in kilograms. It is infinite for an obstacle that no agent can push.
    mass: f32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Obstacles {
    pub(in crate::nav) world: World,
    /// The obstacle at each index of the world.
    slots: Vec<Option<Obstacle>>,
    /// The obstacle that stands for each of the scene's bodies.
    bodies: Vec<Option<ObstacleId>>,
}

impl Obstacles {
    /// Creates an obstacle for each loose body of the scene, where it starts.
    pub(super) fn of_bodies(level: &Level, time: f64) -> Self {
        let mut obstacles = Self::default();
        for body in &level.scene.bodies {
            let placement = match &body.parent {
                Some(parent) => Placement::from(body.pose).child_of(parent),
                None => body.start(time).pose.into(),
            };
            let mut solid = Solid::new(body.shape.clone()).placed(placement);
            solid.groups = body.groups;
            let id = obstacles.add(solid, body.mass).ok();
            obstacles.bodies.push(id);
        }
        obstacles
    }

    pub(in crate::nav) fn add(&mut self, solid: Solid, mass: f32) -> Result<ObstacleId, Invalid> {
        let id = self.world.add(&solid)?;
        let index = id.index() as usize;
        self.slots.resize(self.slots.len().max(index + 1), None);
        self.slots[index] = Some(Obstacle { id, solid, mass });
        Ok(ObstacleId(id))
    }

    fn require(&self, ObstacleId(id): ObstacleId) -> Result<SurfaceId, Invalid> {
        match self.world.index(id) {
            Some(_) => Ok(id),
            None => Err(Invalid::new(
                "obstacle",
                "there is no such obstacle",
                "use an id that has not been removed",
            )),
        }
    }

    pub(in crate::nav) fn remove(&mut self, obstacle: ObstacleId) -> Result<(), Invalid> {
        let id = self.require(obstacle)?;
        self.slots[id.index() as usize] = None;
        self.world.remove(id)
    }

    pub(in crate::nav) fn place(
        &mut self,
        obstacle: ObstacleId,
        placement: Placement,
    ) -> Result<(), Invalid> {
        self.world.place(self.require(obstacle)?, placement)
    }

    pub(in crate::nav) fn of_body(&self, index: usize) -> Option<ObstacleId> {
        self.bodies.get(index).copied().flatten()
    }

    pub(in crate::nav) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Returns the mass of the obstacle at this index, in kilograms.
    pub(in crate::nav) fn mass(&self, index: u32) -> f32 {
        self.slots[index as usize]
            .as_ref()
            .map_or(0.0, |obstacle| obstacle.mass)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (SurfaceId, &Solid)> {
        self.slots
            .iter()
            .flatten()
            .map(|obstacle| (obstacle.id, &obstacle.solid))
    }
}
