//! Gates: points on a sphere round a moving frame, through which a flight reaches that frame.
//!
//! The octree holds only what is still. A search that starts or ends on a mover joins the mover's
//! mesh to the octree through its gates, where they are at the time of the search.

use glam::Vec3;

use super::{Air, Landing, landing_from};
use crate::nav::mesh::NavMesh;
use crate::nav::probe::Probe;
use crate::nav::survey::WORLD;

/// The gates are this many times the frame's radius from its middle, so that the line between two
/// neighbours passes outside it.
const RADIUS_FACTOR: f32 = 1.15;
/// They are also this many of the agent's radii farther out.
const MARGIN_RADII: f32 = 6.0;
/// Two gates are neighbours if their directions have at least this cosine.
const NEIGHBOUR_COSINE: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Gate {
    pub(in crate::nav) frame: u16,
    /// Its position in the world.
    pub(in crate::nav) point: Vec3,
    direction: Vec3,
    /// The distance to the frame's nearest surface, in metres.
    pub(in crate::nav) clearance: f32,
    pub(in crate::nav) landing: Option<Landing>,
    /// A voxel that is in sight of it.
    pub(in crate::nav) voxel: Option<u32>,
}

impl Gate {
    /// Creates a gate of the world frame, which only joins a landing to a voxel that is in sight of it.
    pub(in crate::nav) fn outlet(
        point: Vec3,
        clearance: f32,
        landing: Landing,
        voxel: u32,
    ) -> Self {
        Self {
            frame: WORLD,
            point,
            direction: Vec3::ZERO,
            clearance,
            landing: Some(landing),
            voxel: Some(voxel),
        }
    }

    pub(in crate::nav) fn is_beside(&self, other: &Self) -> bool {
        self.frame == other.frame && self.direction.dot(other.direction) >= NEIGHBOUR_COSINE
    }
}

/// Returns the gates of a moving frame: one beyond each face and each corner of its box.
pub(in crate::nav) fn gates(probe: &Probe<'_>, air: &Air, mesh: &NavMesh, frame: u16) -> Vec<Gate> {
    let Some(bounds) = probe.survey.frame(frame).bounds else {
        return Vec::new();
    };
    let local = probe.within(frame);
    let radius = mesh.dimensions.radius;
    let distance = bounds.size().length() * 0.5 * RADIUS_FACTOR + radius * MARGIN_RADII;
    let corners = (0..8).map(|octant| {
        (glam::UVec3::new(octant & 1, octant >> 1 & 1, octant >> 2).as_vec3() - 0.5).normalize()
    });
    let directions = Vec3::AXES
        .into_iter()
        .flat_map(|axis| [axis, -axis])
        .chain(corners);
    let gate = |direction: Vec3| {
        let own_point = bounds.center() + direction * distance;
        let point = local.pose.to_world(own_point);
        let nearest = local.nearest(own_point, distance * 2.0)?;
        let voxel = air
            .leaves_near(point, radius)
            .first()
            .filter(|(gap, _)| *gap <= 0.0)
            .map(|&(_, voxel)| voxel);
        let landing = landing_from(
            probe,
            mesh,
            frame,
            own_point,
            nearest.normal,
            nearest.distance,
        );
        Some(Gate {
            frame,
            point,
            direction,
            clearance: nearest.distance,
            landing,
            voxel,
        })
    };
    directions.filter_map(gate).collect()
}
