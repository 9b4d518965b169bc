//! Adding, removing and moving the solids of a level, with its scene and its world kept in step.

use super::Level;
use crate::collision::{SolidKey, SurfaceId};
use crate::invalid::Invalid;
use crate::scene::Solid;
use crate::shape::Shape;
use crate::space::Placement;

impl Level {
    /// Returns the solid with this handle or index, or `None` if there is none.
    pub fn solid(&self, solid: impl Into<SolidKey>) -> Option<&Solid> {
        self.scene.solids.get(self.world.index(solid)?)
    }

    /// Returns each solid with its handle, in the order of their indices.
    pub fn solids(&self) -> impl Iterator<Item = (SurfaceId, &Solid)> {
        let solids = self.scene.solids.iter().enumerate();
        solids.filter_map(|(index, solid)| Some((self.world.id(index)?, solid)))
    }

    /// Adds a solid, and returns its handle. It takes the index of a removed solid if there is one.
    ///
    /// # Errors
    /// Fails if the solid is invalid. The level is then unchanged.
    pub fn add_solid(&mut self, solid: Solid) -> Result<SurfaceId, Invalid> {
        let id = self.world.add(&solid)?;
        let index = self.world.require(id.into())?;
        *self.scene_solid(index) = solid;
        Ok(id)
    }

    /// Removes a solid, and returns it. Its handle then names nothing, and every other stays valid.
    ///
    /// The scene keeps a placeholder at its index, which is neither drawn nor collided with.
    ///
    /// # Errors
    /// Fails if there is no such solid.
    pub fn remove_solid(&mut self, solid: impl Into<SolidKey>) -> Result<Solid, Invalid> {
        let index = self.world.require(solid.into())?;
        self.world.remove(index)?;
        Ok(std::mem::replace(self.scene_solid(index), placeholder()))
    }

    /// Puts `replacement` in the place of a solid, and returns the old one. The handle stays the
    /// same, so whoever stands on the solid stays on it.
    ///
    /// # Errors
    /// Fails if there is no such solid, or the replacement is invalid. The level is then unchanged.
    pub fn replace_solid(
        &mut self,
        solid: impl Into<SolidKey>,
        replacement: Solid,
    ) -> Result<Solid, Invalid> {
        let index = self.world.require(solid.into())?;
        self.world.replace(index, &replacement)?;
        Ok(std::mem::replace(self.scene_solid(index), replacement))
    }

    /// Gives the solid with this handle or index a new placement, as when a gate is locked.
    ///
    /// # Errors
    /// Fails if there is no such solid, or the placement is invalid. The level is then unchanged.
    pub fn place_solid(
        &mut self,
        solid: impl Into<SolidKey>,
        placement: impl Into<Placement>,
    ) -> Result<(), Invalid> {
        let index = self.world.require(solid.into())?;
        let placement = placement.into();
        self.world.place(index, placement.clone())?;
        self.scene_solid(index).placement = placement;
        Ok(())
    }

    /// Returns the scene's solid at `index`, after padding the list to that length.
    fn scene_solid(&mut self, index: usize) -> &mut Solid {
        if index >= self.scene.solids.len() {
            self.scene.solids.resize_with(index + 1, placeholder);
        }
        &mut self.scene.solids[index]
    }
}

/// Returns the solid that holds the index of a removed one.
fn placeholder() -> Solid {
    Solid {
        collides: false,
        visible: false,
        ..Solid::new(Shape::sphere(0.0))
    }
}
