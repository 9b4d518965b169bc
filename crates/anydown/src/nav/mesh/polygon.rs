//! The polygons of a mesh, and the portals between them.

use glam::Vec3;

use crate::nav::geometry::{Span, Spans, convex};
use crate::shape::triangle::along_segment;
use crate::space::Aabb;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::nav) struct PolygonId {
    pub(in crate::nav) tile: u16,
    pub(in crate::nav) index: u16,
}

/// How an agent moves on a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::nav) enum Gait {
    Walk,
    Crouch,
    /// The polygon is the bottom of water that is too deep to stand in.
    Swim,
    /// The field does not hold the agent there. It uses a power, or flies along the surface.
    Cling,
    /// It was too low or too wet to cling to, and is no longer a floor.
    Closed,
}

/// What a polygon is, apart from its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::nav) struct Terrain {
    pub(in crate::nav) gait: Gait,
    /// Whether powers are refused there.
    pub(in crate::nav) is_warded: bool,
    /// A bit for each type of navigation area that it is in.
    pub(in crate::nav) areas: u32,
}

/// A region in which the agent fits everywhere. It is convex when seen along its axis.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Polygon {
    /// The direction in which an agent stands here.
    pub(in crate::nav) axis: Vec3,
    /// The normal of the plane through the middle of the corners that fits the ground best.
    pub(in crate::nav) normal: Vec3,
    /// The greatest distance along the axis from that plane to the ground, in metres.
    pub(in crate::nav) thickness: f32,
    pub(in crate::nav) terrain: Terrain,
    /// The gait under the gravity in which it was built.
    pub(super) built_gait: Gait,
    pub(super) first_corner: u32,
    pub(super) first_portal: u32,
    pub(super) corner_count: u8,
    pub(super) portal_count: u16,
    /// Its connected part of the tile.
    pub(in crate::nav) region: u16,
    pub(in crate::nav) has_steps: bool,
    /// Whether it is on the back of a sheet, whose front is in the same place.
    pub(in crate::nav) is_back: bool,
}

impl Polygon {
    pub(in crate::nav) fn is_floor(&self) -> bool {
        !matches!(self.terrain.gait, Gait::Cling | Gait::Closed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::nav) enum PortalKind {
    Flat,
    Step,
    /// The two polygons meet at a corner, round which the agent's axis turns.
    Hinge,
}

/// A part of a polygon's edge across which the agent gets to another polygon.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Portal {
    pub(in crate::nav) to: PolygonId,
    /// The fractions of the edge at which the portal starts and ends. Going through it, the start is on the right.
    pub(in crate::nav) start: f32,
    pub(in crate::nav) end: f32,
    pub(in crate::nav) edge: u8,
    pub(in crate::nav) kind: PortalKind,
    /// Whether the polygon beyond is a dead end, or a scrap that leads only to where this one does.
    pub(in crate::nav) is_detour: bool,
    /// Whether there is a crack between the two edges, which is clear only straight across.
    pub(in crate::nav) has_gap: bool,
}

/// A polygon with its corners, which run anticlockwise about its axis, and its portals.
#[derive(Clone, Copy)]
pub(in crate::nav) struct PolygonRef<'a> {
    pub(in crate::nav) polygon: &'a Polygon,
    pub(in crate::nav) corners: &'a [Vec3],
    pub(in crate::nav) portals: &'a [Portal],
}

impl std::ops::Deref for PolygonRef<'_> {
    type Target = Polygon;

    fn deref(&self) -> &Polygon {
        self.polygon
    }
}

impl PolygonRef<'_> {
    pub(in crate::nav) fn center(&self) -> Vec3 {
        convex::center(self.corners)
    }

    pub(in crate::nav) fn bounds(&self) -> Aabb {
        let corners = Aabb::around(self.corners.iter().copied());
        let reach = self.axis.abs() * self.thickness * 2.0;
        Aabb {
            min: corners.min - reach,
            max: corners.max + reach,
        }
    }

    /// Returns the right and the left end of one of its portals.
    #[inline]
    pub(in crate::nav) fn ends(&self, portal: &Portal) -> (Vec3, Vec3) {
        let (from, to) = convex::edge(self.corners, usize::from(portal.edge));
        (
            from + (to - from) * portal.start,
            from + (to - from) * portal.end,
        )
    }

    /// Returns the parts of its edges that are at least `min_length` metres long, and have no portal that `counts` accepts.
    pub(in crate::nav) fn borders(
        &self,
        min_length: f32,
        counts: impl Fn(&Portal) -> bool,
    ) -> impl Iterator<Item = [Vec3; 2]> {
        convex::edges(self.corners)
            .enumerate()
            .flat_map(move |(edge, (from, to))| {
                let mut open = Spans::new(Span::WHOLE, min_length / from.distance(to));
                for portal in self
                    .portals
                    .iter()
                    .filter(|portal| usize::from(portal.edge) == edge && counts(portal))
                {
                    open.remove(Span {
                        start: portal.start,
                        end: portal.end,
                    });
                }
                open.into_iter()
                    .map(move |span| [from.lerp(to, span.start), from.lerp(to, span.end)])
            })
    }

    /// Returns `point`, moved along the axis into the polygon's plane.
    pub(in crate::nav) fn on_plane(&self, point: Vec3) -> Vec3 {
        let anchor = if self.thickness == 0.0 {
            self.corners[0]
        } else {
            self.center()
        };
        point - self.axis * ((point - anchor).dot(self.normal) / self.axis.dot(self.normal))
    }

    /// Returns the point of the polygon that is closest to `point` when seen along the axis.
    pub(in crate::nav) fn closest_point(&self, point: Vec3) -> Vec3 {
        let mut closest = None;
        let mut least = f32::MAX;
        for (from, to) in convex::edges(self.corners) {
            if (to - from).cross(self.axis).dot(point - from) > 0.0 {
                let flatten = |other: Vec3| (other - from).reject_from_normalized(self.axis);
                let fraction = along_segment(flatten(point), Vec3::ZERO, flatten(to));
                let distance = flatten(point).distance_squared(flatten(to) * fraction);
                if distance < least {
                    least = distance;
                    closest = Some(from + (to - from) * fraction);
                }
            }
        }
        closest.unwrap_or_else(|| self.on_plane(point))
    }
}
