//! The navigation mesh of one kind of agent: convex polygons on every surface that it can use.

mod build;
mod dimensions;
mod islands;
mod nearest;
mod polygon;
mod raycast;
mod relabel;
mod relink;
mod update;

use std::sync::OnceLock;

use glam::Vec3;

pub(super) use self::dimensions::{Dimensions, Grip};
pub(super) use self::islands::{Islands, Reach};
pub(super) use self::nearest::Location;
pub(super) use self::polygon::{Gait, Polygon, PolygonId, PolygonRef, Portal, PortalKind, Terrain};
pub(super) use self::raycast::Crossing;
pub(super) use self::update::Update;
use super::air::{Landing, Takeoff};
use super::links::Link;
use crate::space::Aabb;
use crate::space::bvh::Bvh;

/// The polygons of one tile of the survey.
#[derive(Clone, Debug, Default)]
pub(super) struct MeshTile {
    pub(super) frame: u16,
    pub(super) polygons: Vec<Polygon>,
    corners: Vec<Vec3>,
    portals: Vec<Portal>,
    tree: Bvh,
    charts: Vec<build::CutChart>,
    /// The links that start here, in the order of their polygons.
    pub(super) links: Vec<Link>,
    /// The ways from here into the air, in the order of their polygons.
    pub(super) takeoffs: Vec<Takeoff>,
    region_count: u16,
    /// Each region of another tile, or of this one, that a region here leads to.
    exits: Vec<islands::Exit>,
}

impl MeshTile {
    #[inline]
    pub(super) fn polygon(&self, index: u16) -> PolygonRef<'_> {
        let polygon = &self.polygons[usize::from(index)];
        let first_corner = polygon.first_corner as usize;
        let first_portal = polygon.first_portal as usize;
        PolygonRef {
            polygon,
            corners: &self.corners[first_corner..first_corner + usize::from(polygon.corner_count)],
            portals: &self.portals[first_portal..first_portal + usize::from(polygon.portal_count)],
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (u16, PolygonRef<'_>)> {
        (0..self.polygons.len() as u16).map(|index| (index, self.polygon(index)))
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.tree
            .nodes()
            .first()
            .map_or(Aabb::EMPTY, |root| root.bounds)
    }

    /// Calls `visit` with the index of each polygon that may overlap `region`.
    #[inline]
    pub(super) fn visit_near(&self, region: &Aabb, mut visit: impl FnMut(u16)) {
        self.tree.walk(
            |_, bounds| bounds.overlaps(region),
            |index| visit(index as u16),
        );
    }

    #[inline]
    pub(super) fn links_from(&self, index: u16) -> impl Iterator<Item = (usize, &Link)> {
        let first = self
            .links
            .partition_point(|link| link.from.polygon.index < index);
        let rest = self.links.iter().enumerate().skip(first);
        rest.take_while(move |(_, link)| link.from.polygon.index == index)
    }

    #[inline]
    pub(super) fn takeoffs_from(&self, index: u16) -> impl Iterator<Item = &Takeoff> {
        let first = self
            .takeoffs
            .partition_point(|takeoff| takeoff.polygon < index);
        self.takeoffs[first..]
            .iter()
            .take_while(move |takeoff| takeoff.polygon == index)
    }
}

#[derive(Clone, Debug)]
pub(super) struct NavMesh {
    pub(super) dimensions: Dimensions,
    /// One for each tile of the survey.
    pub(super) tiles: Vec<MeshTile>,
    /// Where the agent can land from each voxel of the air.
    pub(super) landings: Vec<Option<Landing>>,
    /// This is found on first use after each change.
    pub(super) islands: OnceLock<Islands>,
}

impl NavMesh {
    pub(super) fn new(dimensions: Dimensions) -> Self {
        Self {
            dimensions,
            tiles: Vec::new(),
            landings: Vec::new(),
            islands: OnceLock::new(),
        }
    }

    #[inline]
    pub(super) fn tile(&self, id: PolygonId) -> &MeshTile {
        &self.tiles[usize::from(id.tile)]
    }

    #[inline]
    pub(super) fn polygon(&self, id: PolygonId) -> PolygonRef<'_> {
        self.tile(id).polygon(id.index)
    }

    pub(super) fn polygon_count(&self) -> usize {
        self.tiles.iter().map(|tile| tile.polygons.len()).sum()
    }
}
