//! Triangles that follow a shape's surface.

mod clip;
mod contour;
mod csg;
mod formula;
mod partition;
mod shading;
mod tube;

use std::sync::Arc;

use glam::{Vec2, Vec3};

pub(crate) use contour::contour;
pub(crate) use shading::shaded;
pub(crate) use tube::{is_gentle, pipe};

use crate::shape::{Combined, Shape, triangle};
use crate::space::{Aabb, Pose, turn};

/// How far the middle of a chord may lie from its arc, in metres. A surface that curves both ways
/// sags by twice this.
pub(crate) const SAG: f32 = 0.007;
/// An endless curved surface is meshed for this many metres beyond the shape's finite parts.
pub(crate) const ENDLESS_CONTOUR_REACH: f32 = 100.0;

/// An image as its file holds it.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// The bytes of a PNG or JPEG file.
    pub bytes: Vec<u8>,
    /// `image/png` or `image/jpeg`.
    pub mime_type: &'static str,
}

/// Triangles to draw, wound anticlockwise as seen from outside.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SurfaceMesh {
    /// One for each vertex.
    pub positions: Vec<Vec3>,
    /// A unit vector for each vertex.
    pub normals: Vec<Vec3>,
    /// One for each vertex if there is a texture, and otherwise none.
    pub uvs: Vec<Vec2>,
    /// One for each vertex, or none: linear red, green and blue, which multiply `color`.
    pub colors: Vec<[f32; 3]>,
    /// Indices of vertices.
    pub triangles: Vec<[u32; 3]>,
    /// The colour that a model's own material gives it, in linear RGBA.
    pub color: Option<[f32; 4]>,
    /// The image that `color` multiplies.
    pub texture: Option<Arc<Texture>>,
    /// How brightly a model's own material shines, as [`Look::glow`](crate::scene::Look::glow) counts it.
    pub glow: f32,
}

impl SurfaceMesh {
    pub(crate) fn placed(mut self, pose: &Pose) -> Self {
        self.positions
            .iter_mut()
            .for_each(|position| *position = pose.to_world(*position));
        self.normals
            .iter_mut()
            .for_each(|normal| *normal = pose.rotation * *normal);
        self
    }

    pub(crate) fn inside_out(mut self) -> Self {
        self.normals
            .iter_mut()
            .for_each(|normal| *normal = -*normal);
        self.triangles
            .iter_mut()
            .for_each(|triangle| triangle.swap(1, 2));
        self
    }

    /// Returns the new vertex's index.
    fn add_vertex(&mut self, position: Vec3, normal: Vec3) -> u32 {
        self.positions.push(position);
        self.normals.push(normal);
        self.positions.len() as u32 - 1
    }

    /// Adds a sheet of `rows` by `columns` vertices, each a position and a normal.
    /// Triangles face the way their normals do, and those with no area are left out.
    fn add_sheet(
        &mut self,
        rows: usize,
        columns: usize,
        vertex: impl Fn(usize, usize) -> (Vec3, Vec3),
    ) {
        let first = self.positions.len();
        for (position, normal) in (0..rows * columns).map(|i| vertex(i / columns, i % columns)) {
            self.positions.push(position);
            self.normals.push(normal);
        }
        for corner in
            (1..rows).flat_map(|row| (1..columns).map(move |column| first + row * columns + column))
        {
            let [a, b, c, d] = [corner - columns - 1, corner - columns, corner, corner - 1];
            for mut face in [[a, b, c], [a, c, d]] {
                let area = triangle::area_vector(&face.map(|i| self.positions[i]));
                if area.dot(face.iter().map(|&i| self.normals[i]).sum()) < 0.0 {
                    face.swap(1, 2);
                }
                if area.length_squared() > 1e-16 {
                    self.triangles.push(face.map(|i| i as u32));
                }
            }
        }
    }
}

/// The surface that lies `offset` metres outside `shape`'s own.
pub(crate) fn of(shape: &Shape, offset: f32) -> SurfaceMesh {
    if let Some(mesh) = formula::of(shape, offset) {
        return mesh;
    }
    match shape {
        Shape::Path(path) if is_gentle(path, offset) => tube::capped(path, offset),
        Shape::Mesh(mesh) => {
            let outward = |(i, &[a, b, c]): (usize, &[u32; 3])| {
                if mesh.is_flipped(i) {
                    [a, c, b]
                } else {
                    [a, b, c]
                }
            };
            let triangles: Vec<_> = mesh.triangles().iter().enumerate().map(outward).collect();
            shaded(&swollen(mesh.vertices(), &triangles, offset), &triangles)
        }
        Shape::Combined(whole) if offset == 0.0 => of_combined(whole).clone(),
        Shape::Combined(whole) => contour(
            &|p| whole.estimate(p).less(offset),
            contour_bounds(shape, offset),
            &part_boxes(whole),
        ),
        _ => contour(
            &|p| shape.measure(p).less(offset),
            contour_bounds(shape, offset),
            &[],
        ),
    }
}

/// The surface of a union, an intersection or a subtraction. It is meshed once, and kept.
pub(crate) fn of_combined(whole: &Combined) -> &SurfaceMesh {
    whole
        .surface
        .get_or_init(|| csg::surface(whole, &focus_of_combined(whole)))
}

fn contour_bounds(shape: &Shape, offset: f32) -> Aabb {
    let reach = if shape.bounds().is_finite() {
        0.0
    } else {
        ENDLESS_CONTOUR_REACH
    };
    focus_of(shape).grown(offset + reach)
}

/// A finite box round the detail of `shape`: all of it, or if it is endless, its origin and its finite parts.
pub(crate) fn focus_of(shape: &Shape) -> Aabb {
    match shape {
        Shape::Combined(whole) => focus_of_combined(whole),
        _ if shape.bounds().is_finite() => shape.bounds(),
        _ => Aabb::centered(Vec3::ZERO),
    }
}

fn focus_of_combined(whole: &Combined) -> Aabb {
    if whole.bounds().is_finite() {
        return whole.bounds();
    }
    let mut focus = Aabb::centered(Vec3::ZERO);
    for part in whole.parts() {
        focus = focus.join(&focus_of(&part.shape).placed(&part.pose));
    }
    focus.grown(whole.smooth() * csg::BLEND_REACH)
}

/// Moves each vertex out until its faces have moved `offset`, or at a spike three times as far.
fn swollen(vertices: &[Vec3], triangles: &[[u32; 3]], offset: f32) -> Vec<Vec3> {
    let mut sums = vec![(Vec3::ZERO, 0.0); vertices.len()];
    for face in triangles.iter().filter(|_| offset != 0.0) {
        let corners = face.map(|i| vertices[i as usize]);
        let normal = triangle::area_vector(&corners).normalize_or_zero();
        for (k, &i) in face.iter().enumerate() {
            let angle = turn::angle(
                corners[(k + 1) % 3] - corners[k],
                corners[(k + 2) % 3] - corners[k],
            );
            sums[i as usize] = (
                sums[i as usize].0 + normal * angle,
                sums[i as usize].1 + angle,
            );
        }
    }
    let moved = |(vertex, (normals, angles)): (&Vec3, (Vec3, f32))| {
        *vertex + normals.normalize_or_zero() * (offset * (angles / normals.length()).min(3.0))
    };
    vertices.iter().zip(sums).map(moved).collect()
}

/// The box of each finite shape that `whole` is made of.
fn part_boxes(whole: &Combined) -> Vec<Aabb> {
    let mut boxes = Vec::new();
    for part in whole.parts() {
        list_parts(&part.shape, part.pose, &mut boxes);
    }
    boxes
}

fn list_parts(shape: &Shape, pose: Pose, boxes: &mut Vec<Aabb>) {
    match shape {
        Shape::Combined(whole) => {
            whole
                .parts()
                .iter()
                .for_each(|part| list_parts(&part.shape, pose.then(&part.pose), boxes));
        }
        _ => boxes.extend(Some(shape.bounds().placed(&pose)).filter(Aabb::is_finite)),
    }
}

/// How many chords an arc needs: enough to stay within [`SAG`], and to look round when small.
/// The cap on a whole circle is reached at a radius of about 1.5 km.
fn chords(radius: f32, radians: f32) -> usize {
    let per_circle = (std::f32::consts::TAU * (radius / (8.0 * SAG)).sqrt()).clamp(24.0, 1024.0);
    (per_circle * radians / std::f32::consts::TAU)
        .ceil()
        .max(1.0) as usize
}

/// The unit vector at `step` of `steps` round a circle; the last is exactly the first.
fn round_circle(step: usize, steps: usize) -> Vec2 {
    unit(std::f32::consts::TAU * (step % steps) as f32 / steps as f32)
}

fn unit(radians: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(radians);
    Vec2::new(cos, sin)
}
