//! The points of a mesh from which links are looked for.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashSet;

use crate::nav::geometry::{Plan, Rect, convex};
use crate::nav::mesh::{Location, NavMesh, Polygon, PolygonId, PolygonRef, PortalKind};

/// The usual distance between sites along an edge, in radii.
pub(super) const SPACING_RADII: f32 = 8.0;
/// A part of an edge that is shorter than this many radii has no site. Such parts are bevels.
const MIN_EDGE_RADII: f32 = 0.9;
/// The most rows of sites that one polygon has inside it.
const MAX_ROWS: f32 = 8.0;

/// A point on an edge that has no ground beyond it.
#[derive(Clone, Copy)]
pub(in crate::nav) struct Site {
    pub(in crate::nav) location: Location,
    pub(in crate::nav) outward: Vec3,
    pub(in crate::nav) axis: Vec3,
}

/// Lets one site speak for those near it that face the same way.
#[derive(Default)]
pub(super) struct Thinner(FxHashSet<(IVec3, IVec3)>);

impl Thinner {
    pub(super) fn is_first(&mut self, point: Vec3, direction: Vec3, spacing: f32) -> bool {
        /// Rounding a direction at this scale tells apart those that differ by about 45°.
        const DIRECTION_SCALE: f32 = 1.4;
        self.0.insert((
            (point / spacing).floor().as_ivec3(),
            (direction * DIRECTION_SCALE).round().as_ivec3(),
        ))
    }
}

/// Returns sites about `spacing_radii` apart round the polygons of a tile that `accepts` allows.
pub(in crate::nav) fn edge_sites(
    mesh: &NavMesh,
    tile: usize,
    spacing_radii: f32,
    accepts: impl Fn(&Polygon) -> bool,
) -> Vec<Site> {
    let radius = mesh.dimensions.radius;
    let spacing = radius * spacing_radii;
    let mut sites = Vec::new();
    let mut thinner = Thinner::default();
    for (index, polygon) in mesh.tiles[tile]
        .iter()
        .filter(|(_, polygon)| accepts(polygon))
    {
        let min_length = radius * MIN_EDGE_RADII.min(spacing_radii * 0.2);
        for [from, to] in polygon.borders(min_length, |portal| portal.kind != PortalKind::Hinge) {
            let (outward, length) = (to - from).cross(polygon.axis).normalize_and_length();
            let count = (length / spacing).ceil();
            for step in 0..count as u32 {
                let point = from.lerp(to, (step as f32 + 0.5) / count);
                if thinner.is_first(point, outward, spacing * 0.5) {
                    let location = Location {
                        polygon: PolygonId {
                            tile: tile as u16,
                            index,
                        },
                        point,
                    };
                    sites.push(Site {
                        location,
                        outward,
                        axis: polygon.axis,
                    });
                }
            }
        }
    }
    sites
}

/// Returns the middle of a polygon, and a grid of points in it if it is larger than `spacing` metres.
pub(in crate::nav) fn inner_points(polygon: &PolygonRef<'_>, spacing: f32) -> Vec<Vec3> {
    let center = polygon.center();
    let plan = Plan::new(
        center,
        polygon.axis,
        polygon.corners[1] - polygon.corners[0],
    );
    let corners = Vec::from_iter(polygon.corners.iter().map(|&corner| plan.flatten(corner)));
    let rect = Rect::around(corners.iter().copied());
    let counts = (rect.size() / spacing)
        .ceil()
        .min(glam::Vec2::splat(MAX_ROWS));
    let mut points = vec![center];
    if counts.max_element() > 1.0 {
        let lines = convex::lines(&corners);
        for row in 0..counts.y as u32 {
            for column in 0..counts.x as u32 {
                let point = rect.min
                    + rect.size() * (glam::UVec2::new(column, row).as_vec2() + 0.5) / counts;
                if convex::outside_by(&lines, point) < 0.0 {
                    points.push(polygon.on_plane(plan.unproject(point.extend(0.0))));
                }
            }
        }
    }
    points
}
