//! The solids that models are made of. Each is a stack of closed rings, which is skinned with triangles.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

/// The width of a chamfer, as a fraction of its solid's least dimension.
const CHAMFER_FRACTION: f32 = 0.2;
/// The greatest width of a chamfer, in metres.
const MAX_CHAMFER: f32 = 0.06;
/// A round solid that is smaller than this has fewer sides, in metres.
const SMALL_SIZE: f32 = 0.16;
/// The exponent that squares a ball off into a pillow.
const PILLOW_EXPONENT: f32 = 0.58;
const LOFT_SIDES: u32 = 10;
const RING_SEGMENTS: u32 = 20;
const RING_TUBE_SIDES: u32 = 6;

/// A solid that is centred on the origin, with Y as its axis. A number is its count of sides.
#[derive(Clone, Copy)]
pub(super) enum Primitive {
    /// A box with chamfered edges.
    Block,
    /// A prism with chamfered ends. With more than nine sides it is shaded as a cylinder.
    Prism(u32),
    /// A pyramid with its apex toward Y.
    Pyramid(u32),
    /// Two pyramids that are joined at their bases.
    Bipyramid(u32),
    Ball,
    /// A superellipsoid, between a ball and a box.
    Pillow,
    /// A torus. The X of its size is its outer diameter, and the Y is the thickness of its tube.
    Ring,
    /// A smooth tube through ellipses, from the lowest up. Each is its height, and its radii along X and Z.
    Loft(&'static [[f32; 3]]),
}

/// A closed surface, whose triangles are anticlockwise from outside.
pub(super) struct Shell {
    pub(super) positions: Vec<Vec3>,
    pub(super) triangles: Vec<[usize; 3]>,
}

fn ellipse(sides: u32, y: f32, radii: Vec2) -> Vec<Vec3> {
    let corner = |index: u32| {
        let (sin, cos) = (TAU * index as f32 / sides as f32).sin_cos();
        Vec3::new(sin * radii.x, y, cos * radii.y)
    };
    (0..sides).map(corner).collect()
}

/// Returns a rectangle with its corners cut off by `chamfer`.
fn octagon(y: f32, half: Vec2, chamfer: f32) -> Vec<Vec3> {
    let inner = half - chamfer;
    let right_side = [
        Vec3::new(inner.x, y, half.y),
        Vec3::new(half.x, y, inner.y),
        Vec3::new(half.x, y, -inner.y),
        Vec3::new(inner.x, y, -half.y),
    ];
    let left_side = right_side.map(|corner| corner * Vec3::new(-1.0, 1.0, -1.0));
    [right_side, left_side].concat()
}

fn superellipsoid(half: Vec3, exponent: f32) -> Vec<Vec<Vec3>> {
    let sides = if half.max_element() * 2.0 < SMALL_SIZE {
        8
    } else {
        16
    };
    let bands = sides / 2;
    let square_off = |point: Vec3| point.signum() * point.abs().powf(exponent) * half;
    let ring = |band: u32| {
        let (sin, cos) = (PI * band as f32 / bands as f32).sin_cos();
        let radius = if band == bands { 0.0 } else { sin };
        let circle = ellipse(sides, -cos, Vec2::splat(radius));
        circle.into_iter().map(square_off).collect()
    };
    (0..=bands).map(ring).collect()
}

fn torus(size: Vec3) -> Vec<Vec<Vec3>> {
    let ring = |side: u32| {
        let angle = TAU * (side % RING_TUBE_SIDES) as f32 / RING_TUBE_SIDES as f32;
        let offset = Vec2::from_angle(angle) * size.y * 0.5;
        let radius = (size.x - size.y) * 0.5 + offset.x;
        ellipse(RING_SEGMENTS, offset.y, Vec2::splat(radius))
    };
    (0..=RING_TUBE_SIDES).map(ring).collect()
}

impl Primitive {
    /// Returns the cosine of the largest angle between two faces that are shaded as one.
    pub(super) fn crease_cosine(self) -> f32 {
        match self {
            Self::Block | Self::Pyramid(_) | Self::Bipyramid(_) => 0.99,
            Self::Prism(_) => 0.78,
            Self::Ball | Self::Pillow | Self::Ring | Self::Loft(_) => 0.3,
        }
    }

    fn rings(self, size: Vec3) -> Vec<Vec<Vec3>> {
        let half = size * 0.5;
        let radii = half.xz();
        let chamfer = (size.min_element() * CHAMFER_FRACTION).min(MAX_CHAMFER);
        match self {
            Self::Block => vec![
                octagon(-half.y, radii - chamfer, chamfer * 0.4),
                octagon(chamfer - half.y, radii, chamfer),
                octagon(half.y - chamfer, radii, chamfer),
                octagon(half.y, radii - chamfer, chamfer * 0.4),
            ],
            Self::Prism(sides) => vec![
                ellipse(sides, -half.y, radii - chamfer),
                ellipse(sides, chamfer - half.y, radii),
                ellipse(sides, half.y - chamfer, radii),
                ellipse(sides, half.y, radii - chamfer),
            ],
            Self::Pyramid(sides) => vec![
                ellipse(sides, -half.y, radii),
                ellipse(sides, half.y, Vec2::ZERO),
            ],
            Self::Bipyramid(sides) => vec![
                ellipse(sides, -half.y, Vec2::ZERO),
                ellipse(sides, 0.0, radii),
                ellipse(sides, half.y, Vec2::ZERO),
            ],
            Self::Ball => superellipsoid(half, 1.0),
            Self::Pillow => superellipsoid(half, PILLOW_EXPONENT),
            Self::Ring => torus(size),
            Self::Loft(rows) => rows
                .iter()
                .map(|&[y, x, z]| ellipse(LOFT_SIDES, y * size.y, Vec2::new(x, z) * size.xz()))
                .collect(),
        }
    }

    /// Returns the solid's surface. Points that coincide are welded, so that normals can be averaged there.
    pub(super) fn shell(self, size: Vec3) -> Shell {
        let rings = self.rings(size);
        let mut shell = Shell {
            positions: Vec::new(),
            triangles: Vec::new(),
        };
        let mut indices = Vec::new();
        for ring in &rings {
            indices.push(Vec::from_iter(ring.iter().map(|&point| shell.weld(point))));
        }
        let sides = rings[0].len();
        for pair in indices.windows(2) {
            for side in 0..sides {
                let next = (side + 1) % sides;
                shell.add_triangle([pair[0][side], pair[0][next], pair[1][next]]);
                shell.add_triangle([pair[0][side], pair[1][next], pair[1][side]]);
            }
        }
        if !matches!(self, Self::Ring) {
            let bottom = &indices[0];
            let top = &indices[indices.len() - 1];
            for side in 2..sides {
                shell.add_triangle([bottom[0], bottom[side], bottom[side - 1]]);
                shell.add_triangle([top[0], top[side - 1], top[side]]);
            }
        }
        shell
    }
}

impl Shell {
    fn weld(&mut self, point: Vec3) -> usize {
        let existing = self.positions.iter().position(|&other| other == point);
        existing.unwrap_or_else(|| {
            self.positions.push(point);
            self.positions.len() - 1
        })
    }

    fn add_triangle(&mut self, [a, b, c]: [usize; 3]) {
        if a != b && b != c && c != a {
            self.triangles.push([a, b, c]);
        }
    }

    /// Returns a triangle's normal, with a length of twice its area.
    pub(super) fn area_normal(&self, triangle: [usize; 3]) -> Vec3 {
        let [a, b, c] = triangle.map(|index| self.positions[index]);
        (b - a).cross(c - a)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const SIZE: Vec3 = Vec3::new(3.0, 1.0, 2.0);

    /// Returns the volume by the divergence theorem. It is negative if the triangles face inward.
    fn volume(shell: &Shell) -> f32 {
        let cone = |&triangle: &[usize; 3]| {
            shell
                .area_normal(triangle)
                .dot(shell.positions[triangle[0]])
                / 6.0
        };
        shell.triangles.iter().map(cone).sum()
    }

    #[test]
    fn every_solid_is_closed_and_has_about_the_volume_of_its_ideal_shape() {
        let box_volume = SIZE.element_product();
        let solids = [
            (Primitive::Block, box_volume),
            (Primitive::Prism(24), box_volume * PI / 4.0),
            (Primitive::Pyramid(4), box_volume / 6.0),
            (Primitive::Bipyramid(4), box_volume / 6.0),
            (Primitive::Ball, box_volume * PI / 6.0),
            // By Pappus's theorem, for a hexagonal tube that is one metre from the axis.
            (Primitive::Ring, TAU * 1.5 * 3f32.sqrt() * 0.25),
            (
                Primitive::Loft(&[[0.0, 0.5, 0.5], [1.0, 0.5, 0.5]]),
                box_volume * PI / 4.0,
            ),
        ];
        for (index, (primitive, ideal)) in solids.into_iter().enumerate() {
            let shell = primitive.shell(SIZE);
            let edges: BTreeSet<_> = (shell.triangles.iter())
                .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
                .collect();
            assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
            let ratio = volume(&shell) / ideal;
            assert!((0.92..1.001).contains(&ratio), "solid {index}: {ratio}");
        }
    }
}
