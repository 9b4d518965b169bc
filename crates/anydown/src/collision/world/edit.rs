//! Adding, removing, replacing and moving the solids of a world.

use super::{Slot, SolidKey, World, handle};
use crate::collision::SurfaceId;
use crate::invalid::Invalid;
use crate::scene::Solid;
use crate::space::{FrameMove, Placement};

impl World {
    /// Returns a number that rises with each edit. It tells a copy of the world, such as a physics
    /// engine's, when to catch up.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Returns the revision at which a solid was added or last replaced, or `None` if there is no
    /// such solid. It is zero for one that was given to [`Self::new`], and moving it does not change it.
    pub fn solid_revision(&self, solid: impl Into<SolidKey>) -> Option<u64> {
        Some(self.slots[self.index(solid)?].revision)
    }

    /// Adds a solid, and returns its handle. It takes the index of a removed solid if there is one.
    ///
    /// # Errors
    /// If the solid is invalid. The world is then unchanged.
    pub fn add(&mut self, solid: &Solid) -> Result<SurfaceId, Invalid> {
        solid.check()?;
        let id = self.allocate_id()?;
        self.fill_slot(id, solid);
        Ok(id)
    }

    /// Removes a solid. Its handle then names nothing, and every other handle stays valid.
    ///
    /// # Errors
    /// If there is no such solid.
    pub fn remove(&mut self, solid: impl Into<SolidKey>) -> Result<(), Invalid> {
        let index = self.require(solid.into())?;
        self.clear_slot(index);
        self.free_slots.push(index);
        self.revision += 1;
        Ok(())
    }

    /// Puts `replacement` in the place of a solid. It keeps the handle, so whoever stands on it stays on it.
    ///
    /// # Errors
    /// If there is no such solid, or the replacement is invalid. The world is then unchanged.
    pub fn replace(
        &mut self,
        solid: impl Into<SolidKey>,
        replacement: &Solid,
    ) -> Result<(), Invalid> {
        replacement.check()?;
        let index = self.require(solid.into())?;
        self.clear_slot(index);
        self.fill_slot(self.slots[index].id, replacement);
        Ok(())
    }

    /// Gives a solid another placement, as when a door is opened.
    ///
    /// # Errors
    /// If there is no such solid, or the placement is invalid. The world is then unchanged.
    pub fn place(
        &mut self,
        solid: impl Into<SolidKey>,
        placement: Placement,
    ) -> Result<(), Invalid> {
        placement.check()?;
        let index = self.require(solid.into())?;
        self.slots[index].set_placement(placement);
        self.refit(index);
        Ok(())
    }

    /// Moves the solids that ride on a frame. For a whole level, use `Level::move_frame`.
    pub fn move_frame(&mut self, frame_move: &FrameMove) {
        for index in 0..self.slots.len() {
            let slot = &mut self.slots[index];
            if (slot.placement.as_mut()).is_some_and(|placement| placement.follow(frame_move)) {
                slot.update_static_poses();
                self.refit(index);
            }
        }
    }

    /// Updates the broad phase after the solid at `index` has got another placement.
    fn refit(&mut self, index: usize) {
        self.revision += 1;
        let slot = &mut self.slots[index];
        for piece in 0..slot.colliders.len() {
            let entry = slot.broad_phase_entry(piece);
            self.broad_phase.update(&mut slot.proxies[piece], &entry);
        }
    }

    /// Returns an id that no solid has had, and whose slot is empty.
    fn allocate_id(&mut self) -> Result<SurfaceId, Invalid> {
        while let Some(index) = self.free_slots.pop() {
            if let Some(id) = handle::successor(self.slots[index].id) {
                return Ok(id);
            }
        }
        let id = handle::first_id(self.slots.len())?;
        self.slots.push(Slot::empty(id));
        Ok(id)
    }

    fn fill_slot(&mut self, id: SurfaceId, solid: &Solid) {
        self.revision += 1;
        let mut slot = Slot::new(id, solid);
        slot.revision = self.revision;
        for piece in 0..slot.colliders.len() {
            let proxy = self.broad_phase.insert(&slot.broad_phase_entry(piece));
            slot.proxies.push(proxy);
        }
        self.slots[handle::index(id)] = slot;
    }

    fn clear_slot(&mut self, index: usize) {
        let slot = &mut self.slots[index];
        for proxy in &slot.proxies {
            self.broad_phase.remove(proxy);
        }
        *slot = Slot::empty(slot.id);
    }
}
