//! Joins the air to a mesh. The surface point that is nearest to a voxel's centre is always in sight
//! of it, so each voxel near a surface gets one landing there, with no cast to check it.

use glam::Vec3;
use rayon::prelude::*;

use super::Air;
use crate::nav::mesh::{Location, NavMesh};
use crate::nav::probe::Probe;
use crate::nav::survey::WORLD;
use crate::nav::zones::Zones;

/// Where an agent lands from a voxel, and takes off for it.
pub(in crate::nav) type Landing = Location;

/// A polygon of a tile, and a voxel whose landing is on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::nav) struct Takeoff {
    pub(in crate::nav) polygon: u16,
    pub(in crate::nav) voxel: u32,
}

/// Returns the landing from a point of `frame` that is `distance` metres along `away` from the nearest surface.
pub(in crate::nav) fn landing_from(
    probe: &Probe<'_>,
    mesh: &NavMesh,
    frame: u16,
    point: Vec3,
    away: Vec3,
    distance: f32,
) -> Option<Landing> {
    let landing = mesh.locate(probe.survey, frame, point - away * distance, away)?;
    (!mesh.polygon(landing.polygon).terrain.is_warded).then_some(landing)
}

/// Finds the landings of these voxels again, and returns the tiles whose takeoffs have changed.
pub(in crate::nav) fn update_landings(
    probe: &Probe<'_>,
    wards: &Zones<'_>,
    air: &Air,
    mesh: &mut NavMesh,
    mut voxels: Vec<u32>,
) -> Vec<usize> {
    voxels.sort_unstable();
    voxels.dedup();
    let find = |&index: &u32| {
        let voxel = &air.voxels[index as usize];
        if !voxel.is_open() || voxel.away == Vec3::ZERO || voxel.clearance < mesh.dimensions.radius
        {
            return None;
        }
        let landing = landing_from(
            probe,
            mesh,
            WORLD,
            voxel.center,
            voxel.away,
            voxel.clearance,
        )?;
        (mesh.dimensions.flies || !wards.is_warded(landing.point, voxel.center)).then_some(landing)
    };
    let found: Vec<Option<Landing>> = voxels.par_iter().map(find).collect();

    mesh.landings.resize(air.voxels.len(), None);
    let old = voxels
        .iter()
        .filter_map(|&voxel| mesh.landings[voxel as usize]);
    let mut tiles = Vec::from_iter(
        old.chain(found.iter().flatten().copied())
            .map(|landing| usize::from(landing.polygon.tile)),
    );
    tiles.sort_unstable();
    tiles.dedup();
    for &tile in &tiles {
        mesh.tiles[tile]
            .takeoffs
            .retain(|takeoff| voxels.binary_search(&takeoff.voxel).is_err());
    }
    for (voxel, landing) in voxels.into_iter().zip(found) {
        mesh.landings[voxel as usize] = landing;
        if let Some(Location { polygon, .. }) = landing {
            mesh.tiles[usize::from(polygon.tile)]
                .takeoffs
                .push(Takeoff {
                    polygon: polygon.index,
                    voxel,
                });
        }
    }
    for &tile in &tiles {
        mesh.tiles[tile].takeoffs.sort_unstable();
    }
    tiles
}
