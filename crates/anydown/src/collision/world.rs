//! The built-in collision world.
//!
//! The broad phase is a dynamic tree over the box that each collider sweeps along its whole motion,
//! so it holds at every time. The narrow phase moves the query into the collider's frame.

mod broad_phase;
mod edit;
mod handle;
mod movers;
mod query;
#[cfg(feature = "nav")]
pub(crate) mod surfaces;
mod tree;

use broad_phase::{BroadPhase, ColliderKey, Proxy};
pub use handle::SolidKey;

use super::SurfaceId;
use super::collider::Collider;
use crate::invalid::Invalid;
use crate::scene::piece::pieces;
use crate::scene::{Solid, check_all};
use crate::space::{Aabb, Moving, Placement};

/// Collision with a scene's solids, which may be added, removed and moved at any time.
///
/// Primitive shapes are collided with exactly. The rest use the triangles that draw them. The answer
/// to a query depends only on the solids and their indices, and not on the edits that led to them.
///
/// A [`SurfaceId`] here is a generational handle. Bits 0 to 30 hold the solid's index, and bits 32
/// to 61 count the solids that had that index before it. So the id of a solid that was given to
/// [`World::new`] is its index. Bits 31, 62 and 63 are never set, and are free for other surfaces.
#[derive(Clone, Debug, Default)]
pub struct World {
    slots: Vec<Slot>,
    /// The indices of the empty slots that can be used again.
    free_slots: Vec<usize>,
    broad_phase: BroadPhase,
    /// The number of edits so far.
    revision: u64,
}

/// One index of the world, which holds a solid or is empty.
#[derive(Clone, Debug)]
struct Slot {
    /// The id of the solid that is here, or that was here last.
    id: SurfaceId,
    /// The solid's placement, or `None` if the slot is empty.
    placement: Option<Placement>,
    /// The revision of the world at which the solid was added or last replaced.
    revision: u64,
    colliders: Vec<Collider>,
    /// The entry of each collider in the broad phase.
    proxies: Vec<Proxy>,
}

impl Slot {
    /// Creates the slot of a valid `solid`. Its colliders are not yet in the broad phase.
    fn new(id: SurfaceId, solid: &Solid) -> Self {
        let mut slot = Self::empty(id);
        if solid.collides {
            for piece in pieces(solid) {
                slot.colliders.extend(Collider::new(id, piece, solid));
            }
        }
        slot.set_placement(solid.placement.clone());
        slot
    }

    fn empty(id: SurfaceId) -> Self {
        Self {
            id,
            placement: None,
            revision: 0,
            colliders: Vec::new(),
            proxies: Vec::new(),
        }
    }

    fn set_placement(&mut self, placement: Placement) {
        self.placement = Some(placement);
        self.update_static_poses();
    }

    fn update_static_poses(&mut self) {
        let still = self
            .placement
            .as_ref()
            .filter(|placement| placement.is_still());
        let static_pose = still.map(|placement| placement.at_time(0.0).pose);
        for collider in &mut self.colliders {
            collider.static_pose = static_pose.map(|pose| pose.then(&collider.pose));
        }
    }

    /// Returns what the broad phase needs to know of the collider with the index `piece`.
    fn broad_phase_entry(&self, piece: usize) -> broad_phase::Entry {
        let collider = &self.colliders[piece];
        let swept_bounds = |placement: &Placement| placement.sweep(&collider.bounds);
        broad_phase::Entry {
            key: ColliderKey::new(handle::index(self.id), piece),
            bounds: self.placement.as_ref().map_or(Aabb::EMPTY, swept_bounds),
            is_moving: collider.static_pose.is_none(),
        }
    }

    #[inline]
    fn collider_frame(&self, collider: &Collider, time: f64) -> Moving {
        if let Some(pose) = collider.static_pose {
            return Moving::still(pose);
        }
        let at_time = |placement: &Placement| placement.at_time(time);
        let solid = self.placement.as_ref().map(at_time).unwrap_or_default();
        let pose = solid.pose.then(&collider.pose);
        Moving {
            pose,
            velocity: solid.velocity_at(pose.position),
            spin: solid.spin,
        }
    }
}

impl World {
    /// Builds the world of those `solids` that collide.
    ///
    /// # Errors
    /// If a solid is invalid.
    pub fn new(solids: &[Solid]) -> Result<Self, Invalid> {
        check_all("solid", solids, Solid::check)?;
        let mut slots = Vec::with_capacity(solids.len());
        let mut entries = Vec::new();
        for (index, solid) in solids.iter().enumerate() {
            let slot = Slot::new(handle::first_id(index)?, solid);
            entries.extend((0..slot.colliders.len()).map(|piece| slot.broad_phase_entry(piece)));
            slots.push(slot);
        }
        let (broad_phase, proxies) = BroadPhase::new(&entries);
        for (entry, proxy) in entries.iter().zip(proxies) {
            slots[entry.key.solid()].proxies.push(proxy);
        }
        Ok(Self {
            slots,
            free_slots: Vec::new(),
            broad_phase,
            revision: 0,
        })
    }

    /// Returns the placement that a solid has now, or `None` if there is no such solid.
    pub fn placement(&self, solid: impl Into<SolidKey>) -> Option<&Placement> {
        self.slots[self.index(solid)?].placement.as_ref()
    }

    /// A box that holds, at every time, all the solids that are finite and stay in one region.
    pub fn bounds(&self) -> Option<Aabb> {
        self.broad_phase.bounds()
    }

    /// Returns the collider with this key, and the slot that holds it.
    #[inline]
    fn collider(&self, key: ColliderKey) -> (&Slot, &Collider) {
        let slot = &self.slots[key.solid()];
        (slot, &slot.colliders[key.piece()])
    }

    /// Calls `visit` with each collider that may reach into `region`, and its frame at `time`.
    /// The colliders come in the order of their solids.
    fn visit_near<'a>(
        &'a self,
        region: &Aabb,
        time: f64,
        mut visit: impl FnMut(&'a Collider, Moving),
    ) {
        self.broad_phase.visit_in_order(region, |key| {
            let (slot, collider) = self.collider(key);
            visit(collider, slot.collider_frame(collider, time));
        });
    }
}
