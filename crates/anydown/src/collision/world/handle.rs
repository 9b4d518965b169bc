//! Generational handles: how a world's [`SurfaceId`] names a solid, and stops naming it.

use super::World;
use crate::collision::SurfaceId;
use crate::invalid::Invalid;

/// The bits of an id that hold the solid's index.
const INDEX_MASK: u64 = (1 << 31) - 1;
/// The position of the generation in an id.
const GENERATION_SHIFT: u32 = 32;
/// The last generation of an index. It leaves the two highest bits of an id clear.
const MAX_GENERATION: u64 = (1 << 30) - 1;

/// Names a solid of a [`World`]. Both a [`SurfaceId`] and a `usize` convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolidKey {
    /// The solid with this handle. Once that is removed, the key names nothing.
    Id(SurfaceId),
    /// Whichever solid has this index now.
    Index(usize),
}

impl From<SurfaceId> for SolidKey {
    fn from(id: SurfaceId) -> Self {
        Self::Id(id)
    }
}

impl From<usize> for SolidKey {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

pub(super) fn index(id: SurfaceId) -> usize {
    (id.0 & INDEX_MASK) as usize
}

/// Returns the id of the first solid to have this index.
pub(super) fn first_id(index: usize) -> Result<SurfaceId, Invalid> {
    if index as u64 > INDEX_MASK {
        let cause = format!("a world holds at most {} solids", INDEX_MASK + 1);
        return Err(Invalid::new("solid", cause, "remove some"));
    }
    Ok(SurfaceId(index as u64))
}

/// Returns the id of the next solid to have the index of `id`, or `None` if the index is used up.
pub(super) fn successor(id: SurfaceId) -> Option<SurfaceId> {
    let generation = id.0 >> GENERATION_SHIFT;
    (generation < MAX_GENERATION).then(|| SurfaceId(id.0 + (1 << GENERATION_SHIFT)))
}

impl World {
    /// Returns the index of a solid, or `None` if there is no such solid.
    #[inline]
    pub fn index(&self, solid: impl Into<SolidKey>) -> Option<usize> {
        let key = solid.into();
        let index = match key {
            SolidKey::Id(id) => index(id),
            SolidKey::Index(index) => index,
        };
        let slot = self.slots.get(index)?;
        let is_stale = matches!(key, SolidKey::Id(id) if id != slot.id);
        (slot.placement.is_some() && !is_stale).then_some(index)
    }

    /// Returns the handle of a solid, or `None` if there is no such solid.
    pub fn id(&self, solid: impl Into<SolidKey>) -> Option<SurfaceId> {
        Some(self.slots[self.index(solid)?].id)
    }

    /// Returns the index of a solid, or an error that says why there is none.
    pub(crate) fn require(&self, solid: SolidKey) -> Result<usize, Invalid> {
        self.index(solid).ok_or_else(|| match solid {
            SolidKey::Index(index) if index >= self.slots.len() => {
                let cause = format!("there is no solid {index} among {}", self.slots.len());
                Invalid::new("solid", cause, "count from zero")
            }
            SolidKey::Index(index) => {
                let cause = format!("solid {index} has been removed");
                Invalid::new("solid", cause, "add it again")
            }
            SolidKey::Id(id) => {
                let cause = format!("no solid has the id {:#x}", id.0);
                let fix = "use the id of a solid that is in this world, and has not been removed";
                Invalid::new("solid", cause, fix)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_is_retired_before_its_generation_reaches_the_reserved_bits() {
        let last_index = first_id(INDEX_MASK as usize).unwrap();
        let next_to_last = SurfaceId(last_index.0 | (MAX_GENERATION - 1) << GENERATION_SHIFT);
        let last = successor(next_to_last).unwrap();
        assert_eq!(last.0 & (1 << 31 | 1 << 62 | 1 << 63), 0);
        assert_eq!(index(last), index(last_index));
        assert_eq!(successor(last), None);
    }
}
