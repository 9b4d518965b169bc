//! The few pieces of a world that are near some region, for asking many small questions of.

use glam::{Mat3, Vec3};

use super::{Collider, Form, World};
use crate::collision::{Capsule, Collision, Ray, exact, triangles};
use crate::shape::mesh::Face;
use crate::shape::triangle::{covers, offset_to};
use crate::shape::{Distance, Shape};
use crate::space::{Aabb, Pose};

/// A mesh with more triangles than this in a region is asked through its own tree.
const CROWD: usize = 192;
/// A box whose edges are rounded by no more than this many metres is taken to be sharp.
const SHARP: f32 = 0.2;

#[derive(Clone, Copy)]
enum Kind<'a> {
    Face(Face),
    Whole(&'a Collider, Pose),
}

/// A triangle or a whole collider, in the world.
#[derive(Clone, Copy)]
pub(crate) struct Facet<'a> {
    pub(crate) bounds: Aabb,
    /// It is at the edge of a sheet, or is part of a shape with a formula.
    pub(crate) is_rim: bool,
    /// It belongs to a cut or a blend, whose faces are triangulated in no regular way.
    pub(crate) is_cut: bool,
    kind: Kind<'a>,
}

#[derive(Default)]
pub(crate) struct Patch<'a> {
    pub(crate) facets: Vec<Facet<'a>>,
    /// The least corner of each facet's box, and the greatest negated, laid out to be compared all at once.
    boxes: Vec<[f32; 8]>,
    /// Some mesh has too many triangles here to list.
    pub(crate) is_crowded: bool,
}

/// Negative inside a shape with a formula. A triangle has no inside.
fn distance_to(collider: &Collider, pose: &Pose, point: Vec3, limit: f32) -> Option<Distance> {
    let local = pose.to_local(point);
    let found = match &collider.form {
        Form::Exact(piece) => piece.measure(local),
        Form::Triangles(mesh) => mesh
            .nearest_within(local, limit)
            .map(|(face, offset)| away(&mesh.faces[face], offset))?,
    };
    (found.distance < limit).then(|| Distance {
        normal: pose.rotation * found.normal,
        ..found
    })
}

/// A point that is on a face counts as being in front of it.
#[inline]
fn away(face: &Face, offset: Vec3) -> Distance {
    let distance = offset.length();
    Distance {
        distance,
        normal: if distance > 2e-3 {
            offset / distance
        } else {
            face.normal
        },
    }
}

/// Whether the segment is surely over `most` metres from the face: beyond its plane, or one of its sides.
#[inline]
fn is_aside(Face { corners, normal }: &Face, a: Vec3, b: Vec3, most: f32) -> bool {
    let (over_a, over_b) = ((a - corners[0]).dot(*normal), (b - corners[0]).dot(*normal));
    let over = if over_a * over_b > 0.0 {
        over_a.abs().min(over_b.abs())
    } else {
        0.0
    };
    let is_beyond = |side: usize| {
        let out = (corners[(side + 1) % 3] - corners[side]).cross(*normal);
        let past = (a - corners[side])
            .dot(out)
            .min((b - corners[side]).dot(out));
        past > 0.0 && past * past > (most * most - over * over) * out.length_squared()
    };
    over >= most || (0..3).any(is_beyond)
}

#[inline]
fn straight_over(face: &Face, a: Vec3, b: Vec3) -> Option<f32> {
    let (over_a, over_b) = (
        (a - face.corners[0]).dot(face.normal),
        (b - face.corners[0]).dot(face.normal),
    );
    let (end, over) = if over_a.abs() < over_b.abs() {
        (a, over_a)
    } else {
        (b, over_b)
    };
    (over_a * over_b > 0.0 && covers(&face.corners, face.normal, end)).then_some(over.abs())
}

#[inline]
fn packed(a: Vec3, b: Vec3) -> [f32; 8] {
    [a.x, a.y, a.z, 0.0, b.x, b.y, b.z, 0.0]
}

impl World {
    /// The surface that is nearest to `point`, if any is within `limit` metres.
    pub(crate) fn nearest(&self, point: Vec3, mut limit: f32, time: f64) -> Option<Distance> {
        let (mut best, start) = (None, limit);
        let mut visit = |index: usize| {
            if let Some(found) = distance_to(
                &self.colliders[index],
                &self.moving(index, time).pose,
                point,
                limit,
            ) {
                (limit, best) = (found.distance, Some(found));
            }
            limit.max(0.0)
        };
        let first = (self.boxed..self.colliders.len()).fold(start, |_, index| visit(index));
        self.tree
            .search(first, |_, bounds| bounds.distance(point), visit);
        best
    }

    /// Whether `point` is inside something.
    pub(crate) fn is_buried(&self, point: Vec3, time: f64) -> bool {
        self.nearest(point, 64.0, time)
            .is_some_and(|near| self.is_buried_by(point, near, time))
    }

    /// The same, given the surface that is nearest to it.
    pub(crate) fn is_buried_by(&self, point: Vec3, near: Distance, time: f64) -> bool {
        // The slow question is only asked behind a face.
        let front = || self.nearest(point - near.normal * near.distance, 0.01, time);
        near.distance < 0.0
            || (front().is_none_or(|face| face.normal.dot(near.normal) < 0.3)
                && self.way_out(point, time).is_some())
    }

    /// Fills `patch` with what reaches into `region`.
    pub(crate) fn gather<'a>(&'a self, region: &Aabb, time: f64, patch: &mut Patch<'a>) {
        patch.facets.clear();
        patch.is_crowded = false;
        let mut add = |index: usize| {
            let (collider, pose) = (&self.colliders[index], self.moving(index, time).pose);
            let Patch {
                facets, is_crowded, ..
            } = patch;
            let (before, whole) = (
                facets.len(),
                Facet {
                    bounds: Aabb::EVERYWHERE,
                    is_rim: true,
                    is_cut: false,
                    kind: Kind::Whole(collider, pose),
                },
            );
            let (turn, (middle, half)) = (
                Mat3::from_quat(pose.rotation),
                (region.center(), region.size() * 0.5),
            );
            let mut add_face = |[a, b, c]: [Vec3; 3], normal: Vec3, is_rim: bool| {
                let (normal, a) = (turn * normal, pose.position + turn * a);
                if (middle - a).dot(normal).abs() <= normal.abs().dot(half) {
                    let (b, c) = (pose.position + turn * b, pose.position + turn * c);
                    let (bounds, face) = (
                        Aabb {
                            min: a.min(b).min(c),
                            max: a.max(b).max(c),
                        },
                        Face {
                            corners: [a, b, c],
                            normal,
                        },
                    );
                    facets.extend(bounds.overlaps(region).then_some(Facet {
                        bounds,
                        is_rim,
                        is_cut: collider.volume.is_some(),
                        kind: Kind::Face(face),
                    }));
                }
                facets.len() - before
            };
            match &collider.form {
                Form::Triangles(mesh) => {
                    let (local, count) = (region.placed(&pose.inverse()), std::cell::Cell::new(0));
                    mesh.tree.walk(
                        |_, bounds| count.get() <= CROWD && bounds.overlaps(&local),
                        |face| {
                            count.set(add_face(
                                mesh.faces[face].corners,
                                mesh.faces[face].normal,
                                mesh.is_rim(face),
                            ))
                        },
                    );
                    if count.get() > CROWD {
                        facets.truncate(before);
                        facets.push(whole);
                        *is_crowded = true;
                    }
                }
                Form::Exact(piece) => match piece.shape {
                    Shape::Box { size, rounding } if rounding <= SHARP => {
                        for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                            let [out, u, v] =
                                [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * size * 0.5);
                            for half in [1.0, -1.0]
                                .into_iter()
                                .filter(|_| u != Vec3::ZERO && v != Vec3::ZERO)
                            {
                                add_face(
                                    [-u * side - v, u * side - v, u * side + v]
                                        .map(|flat| out * side + flat * half),
                                    Vec3::AXES[axis] * side,
                                    true,
                                );
                            }
                        }
                    }
                    _ if whole.nearest(region.center()).distance.abs()
                        <= region.size().length() * 0.5 =>
                    {
                        facets.push(whole)
                    }
                    _ => {}
                },
            }
        };
        (self.boxed..self.colliders.len()).for_each(&mut add);
        self.tree.walk(|_, bounds| bounds.overlaps(region), add);
        patch.boxes.clear();
        patch.boxes.extend(
            patch
                .facets
                .iter()
                .map(|facet| packed(facet.bounds.min, -facet.bounds.max)),
        );
    }
}

impl Facet<'_> {
    pub(crate) fn face(&self) -> Option<&Face> {
        if let Kind::Face(face) = &self.kind {
            Some(face)
        } else {
            None
        }
    }

    /// The least radius to which a shape with a formula curves; none if it is flat, or is triangles.
    pub(crate) fn curvature_radius(&self) -> Option<f32> {
        let Kind::Whole(
            Collider {
                form: Form::Exact(piece),
                ..
            },
            _,
        ) = self.kind
        else {
            return None;
        };
        match &piece.shape {
            Shape::Plane => None,
            Shape::Path(path) => Some(path.radius()),
            Shape::Cylinder { radius, .. } => Some(*radius),
            shape => Some(shape.bounds().size().min_element() * 0.5),
        }
    }

    #[inline]
    pub(crate) fn nearest(&self, point: Vec3) -> Distance {
        match &self.kind {
            Kind::Face(face) => away(face, offset_to(&face.corners, face.normal, point)),
            Kind::Whole(collider, pose) => {
                distance_to(collider, pose, point, f32::MAX).unwrap_or(Distance {
                    distance: f32::MAX,
                    normal: Vec3::Y,
                })
            }
        }
    }

    #[inline]
    pub(crate) fn nearest_point(&self, point: Vec3) -> Vec3 {
        let found = self.nearest(point);
        point - found.normal * found.distance
    }
}

impl Patch<'_> {
    /// The facets whose boxes are within `margin` metres of that of the segment.
    #[inline]
    fn near(&self, a: Vec3, b: Vec3, margin: f32) -> impl Iterator<Item = &Facet<'_>> {
        let limits = packed(a.max(b) + margin, margin - a.min(b));
        let overlaps =
            move |bounds: &[f32; 8]| (0..8).fold(true, |all, i| all & (bounds[i] <= limits[i]));
        self.boxes
            .iter()
            .zip(&self.facets)
            .filter(move |(bounds, _)| overlaps(bounds))
            .map(|(_, facet)| facet)
    }

    /// The surface that is nearest to `point`, if any is within `limit` metres.
    pub(crate) fn nearest(&self, point: Vec3, mut limit: f32) -> Option<Distance> {
        let mut best = None;
        for facet in self.near(point, point, limit) {
            let found = match &facet.kind {
                Kind::Whole(collider, pose) => distance_to(collider, pose, point, limit),
                Kind::Face(face) if (point - face.corners[0]).dot(face.normal).abs() < limit => {
                    Some(facet.nearest(point))
                }
                Kind::Face(_) => None,
            };
            if let Some(found) = found.filter(|found| found.distance < limit) {
                (limit, best) = (found.distance, Some(found));
            }
        }
        best
    }

    /// Metres from the segment to the nearest surface, and at most `most`. Any answer under `least` is zero.
    pub(crate) fn gap(&self, a: Vec3, b: Vec3, [least, mut most]: [f32; 2]) -> f32 {
        for facet in self.near(a, b, most) {
            match &facet.kind {
                Kind::Face(face) if is_aside(face, a, b, most) => {}
                // Where the nearer end is over the face, as it mostly is, that is the whole answer.
                Kind::Face(face) if let Some(over) = straight_over(face, a, b) => {
                    most = most.min(over)
                }
                Kind::Face(face) => {
                    most = triangles::contact(face, &Capsule { a, b, radius: 0.0 }, most)
                        .map_or(most, |found| found.distance.min(most));
                }
                Kind::Whole(collider, pose) => {
                    let (local, reach) = (
                        Capsule {
                            a: pose.to_local(a),
                            b: pose.to_local(b),
                            radius: least,
                        },
                        most - least,
                    );
                    let mut note =
                        |found: crate::collision::Found| most = most.min(found.distance + least);
                    match &collider.form {
                        Form::Exact(piece) => exact::contacts(piece, &local, reach, &mut note),
                        Form::Triangles(mesh) => {
                            triangles::contacts(mesh, &local, reach, &mut note)
                        }
                    }
                }
            }
            if most < least {
                return 0.0;
            }
        }
        most
    }

    /// The first point and normal that a ray meets within `length` metres. `direction` is a unit vector.
    pub(crate) fn ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        mut length: f32,
    ) -> Option<(Vec3, Vec3)> {
        let mut normal = None;
        for facet in self.near(origin, origin + direction * length, 1e-3) {
            let met = match &facet.kind {
                Kind::Face(face) => {
                    let closing = face.normal.dot(direction);
                    let travel = (face.corners[0] - origin).dot(face.normal) / closing;
                    let is_on = || {
                        !is_aside(
                            face,
                            origin + direction * travel,
                            origin + direction * travel,
                            1e-3,
                        )
                    };
                    ((0.0..length).contains(&travel) && is_on())
                        .then(|| (travel, face.normal * -closing.signum()))
                }
                Kind::Whole(collider, pose) => {
                    let local = Ray::new(
                        pose.to_local(origin),
                        pose.rotation.conjugate() * direction,
                        length,
                    );
                    let found = match &collider.form {
                        Form::Exact(piece) => exact::cast(piece, &local),
                        Form::Triangles(mesh) => triangles::cast(mesh, &local),
                    };
                    found.map(|found| (found.distance, pose.rotation * found.normal))
                }
            };
            if let Some(met) = met {
                (length, normal) = (met.0, Some(met.1));
            }
        }
        normal.map(|normal| (origin + direction * length, normal))
    }
}
