//! Finds paths with Detour: the nearest polygon to each end, A* over polygons, and string pulling.

use std::marker::PhantomData;
use std::ptr::null_mut;

use anydown::glam::Vec3;
use recastnavigation_sys as sys;

use crate::course::Pair;
use crate::recast::{NavMesh, Owned, WALKABLE_FLAG};

/// The size of the search's node pool, as in Recast's demo. A larger pool takes longer to clear.
const MAX_NODES: i32 = 2048;
/// The most polygons in a corridor, and the most corners in a path.
const MAX_PATH_LENGTH: usize = 512;
/// The half-size of the box in which an end's polygon is looked for, in metres. The ends are on
/// the ground, and this is faster than the demo's box of 2 by 4 m.
const SNAP_EXTENTS: [f32; 3] = [0.5; 3];

/// A query object with its buffers, so that a search allocates nothing.
pub(crate) struct Pathfinder<'mesh> {
    query: Owned<sys::dtNavMeshQuery>,
    filter: sys::dtQueryFilter,
    corridor: [sys::dtPolyRef; MAX_PATH_LENGTH],
    corners: [Vec3; MAX_PATH_LENGTH],
    mesh: PhantomData<&'mesh NavMesh>,
}

impl<'mesh> Pathfinder<'mesh> {
    pub(crate) fn new(mesh: &'mesh NavMesh) -> Self {
        // SAFETY: The query is paired with its own deleter, and the lifetime keeps its mesh alive.
        let query = unsafe {
            let query = Owned::new(sys::dtAllocNavMeshQuery(), sys::dtFreeNavMeshQuery);
            assert_eq!(
                (*query.pointer).init(mesh.detour.pointer, MAX_NODES),
                sys::DT_SUCCESS
            );
            query
        };
        Self {
            query,
            filter: sys::dtQueryFilter {
                m_areaCost: [1.0; _],
                m_includeFlags: WALKABLE_FLAG,
                m_excludeFlags: 0,
            },
            corridor: [0; _],
            corners: [Vec3::ZERO; _],
            mesh: PhantomData,
        }
    }

    /// Returns the corners of the path, with both ends, or `None` if it does not reach the goal.
    pub(crate) fn find(&mut self, pair: Pair) -> Option<&[Vec3]> {
        let (start_polygon, start) = self.snap(pair.from)?;
        let (goal_polygon, goal) = self.snap(pair.to)?;
        let mut polygon_count = 0;
        let mut corner_count = 0;
        // SAFETY: Each buffer holds `MAX_PATH_LENGTH` items, and a `Vec3` is three floats.
        unsafe {
            let query = &*self.query.pointer;
            query.findPath(
                start_polygon,
                goal_polygon,
                start.as_ptr(),
                goal.as_ptr(),
                &self.filter,
                self.corridor.as_mut_ptr(),
                &mut polygon_count,
                MAX_PATH_LENGTH as i32,
            );
            if self.corridor[..polygon_count as usize].last() != Some(&goal_polygon) {
                return None;
            }
            query.findStraightPath(
                start.as_ptr(),
                goal.as_ptr(),
                self.corridor.as_ptr(),
                polygon_count,
                self.corners.as_mut_ptr().cast(),
                null_mut(),
                null_mut(),
                &mut corner_count,
                MAX_PATH_LENGTH as i32,
                0,
            );
        }
        Some(&self.corners[..corner_count as usize])
    }

    /// Returns the polygon that is nearest to `point`, and the nearest point on it.
    fn snap(&self, point: Vec3) -> Option<(sys::dtPolyRef, [f32; 3])> {
        let mut polygon = 0;
        let mut nearest = [0.0; 3];
        // SAFETY: Each vector has three floats.
        unsafe {
            (*self.query.pointer).findNearestPoly(
                point.to_array().as_ptr(),
                SNAP_EXTENTS.as_ptr(),
                &self.filter,
                &mut polygon,
                nearest.as_mut_ptr(),
            );
        }
        (polygon != 0).then_some((polygon, nearest))
    }
}
