//! Collision with an endless cut or blend, away from its finite parts.
//!
//! Triangles cannot cover an endless surface. Out there the shape is made of its endless parts
//! alone, so it is collided with through their distance function, at any distance.

use glam::Vec3;

use super::{Capsule, LocalHit, Ray, exact};
use crate::scene::piece::Piece;
use crate::shape::{Combined, Part, Shape};
use crate::space::{Aabb, Pose};
use crate::surface::{ENDLESS_CONTOUR_REACH, detail_bounds};

/// A point is on the surface within this many metres, plus [`ROUNDING_PER_METRE`] of its distance from the origin.
const ON_SURFACE: f32 = 1e-4;
const ROUNDING_PER_METRE: f32 = 1e-6;

#[derive(Clone, Debug)]
pub(super) struct FarField {
    /// The box within which the piece's triangles are used instead.
    near: Aabb,
    /// The piece without its finite parts.
    piece: Piece,
    /// The poses of its planes. In an inner corner, the distance function reports only the nearer one.
    planes: Vec<Pose>,
}

/// `shape` without its finite parts, or none if it is finite itself.
fn endless_parts(shape: &Shape) -> Option<Shape> {
    if shape.bounds().is_finite() {
        return None;
    }
    let Shape::Combined(whole) = shape else {
        return Some(shape.clone());
    };
    let parts = whole
        .parts()
        .iter()
        .filter_map(|part| Some(Part::new(endless_parts(&part.shape)?, part.pose)));
    Combined::new(whole.operation(), parts, whole.smooth())
        .ok()
        .map(Shape::from)
}

fn list_planes(shape: &Shape, pose: Pose, planes: &mut Vec<Pose>) {
    match shape {
        Shape::Plane => planes.push(pose),
        Shape::Combined(whole) => {
            for part in whole.parts() {
                list_planes(&part.shape, pose.then(&part.pose), planes);
            }
        }
        _ => {}
    }
}

impl FarField {
    /// The far field of an endless piece. A finite piece has none.
    pub(super) fn of(piece: &Piece) -> Option<Self> {
        let shape = endless_parts(&piece.shape)?;
        let mut planes = Vec::new();
        list_planes(&shape, Pose::IDENTITY, &mut planes);
        let near = detail_bounds(&piece.shape).grown(ENDLESS_CONTOUR_REACH * 0.5);
        Some(Self {
            near,
            piece: Piece {
                shape,
                ..piece.clone()
            },
            planes,
        })
    }

    /// Whether `point` is far from the finite parts, where the far field is used.
    pub(super) fn covers(&self, point: Vec3) -> bool {
        self.near.distance_squared(point) > 0.0
    }

    /// The height of `point` over each plane, with that plane's normal on the point's side.
    fn heights(&self, point: Vec3) -> impl Iterator<Item = (f32, Vec3)> {
        self.planes.iter().map(move |plane| {
            let height = plane.to_local(point).y;
            (height.abs(), plane.rotation * Vec3::Y * height.signum())
        })
    }

    /// Whether the surface passes through `point`, and faces along `normal` there.
    fn has_face(&self, point: Vec3, normal: Vec3) -> bool {
        let surface = self.piece.measure(point + normal * tolerance(point));
        surface.distance.abs() <= tolerance(point) * 2.0 && surface.normal.dot(normal) > 0.0
    }

    pub(super) fn contacts(
        &self,
        capsule: &Capsule,
        reach: f32,
        report: &mut impl FnMut(LocalHit),
    ) {
        exact::contacts(&self.piece, capsule, reach, report);
        for end in [capsule.a, capsule.b] {
            for (height, normal) in self.heights(end) {
                let point = end - normal * height;
                if height <= capsule.radius + reach && self.has_face(point, normal) {
                    report(LocalHit {
                        point,
                        normal,
                        distance: height - capsule.radius,
                    });
                }
            }
        }
    }

    /// The first hit of `ray`. `cast_near` casts the span of it that is near the finite parts.
    pub(super) fn cast(
        &self,
        ray: &Ray,
        cast_near: impl Fn(&Ray) -> Option<LocalHit>,
    ) -> Option<LocalHit> {
        let cast_far = |ray: &Ray| self.cast_far(ray);
        let Some(inside) = self.near.ray_span(ray.origin, ray.direction) else {
            return cast_far(ray);
        };
        let cast_span = |from: f32, to: f32, cast: &dyn Fn(&Ray) -> Option<LocalHit>| {
            if from > ray.length || from == to {
                return None;
            }
            let hit = cast(&Ray {
                origin: ray.at(from),
                length: to.min(ray.length) - from,
                ..*ray
            })?;
            Some(LocalHit {
                distance: from + hit.distance,
                ..hit
            })
        };
        cast_span(0.0, inside.start, &cast_far)
            .or_else(|| cast_span(inside.start, inside.end, &cast_near))
            .or_else(|| cast_span(inside.end, f32::INFINITY, &cast_far))
    }

    /// Intersects planes exactly, however thin the slab or shallow the angle, and sphere traces edges and blends.
    fn cast_far(&self, ray: &Ray) -> Option<LocalHit> {
        let mut ray = *ray;
        let mut on_plane = None;
        for (height, normal) in self.heights(ray.origin) {
            let closing_rate = -normal.dot(ray.direction);
            let distance = (height - ray.radius).max(0.0) / closing_rate;
            let point = ray.at(distance) - normal * ray.radius.min(height);
            if closing_rate > 0.0 && distance <= ray.length && self.has_face(point, normal) {
                ray.length = distance;
                on_plane = Some(LocalHit {
                    point,
                    normal,
                    distance,
                });
            }
        }
        exact::cast(&self.piece, &ray).or(on_plane)
    }
}

fn tolerance(point: Vec3) -> f32 {
    ON_SURFACE + ROUNDING_PER_METRE * point.abs().max_element()
}
