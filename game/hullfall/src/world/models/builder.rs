//! Builds low-poly models from flat-shaded primitives, merged into one lit mesh and one emissive mesh.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::prelude::*;

/// A piece's surface, with its sRGB colour as `0xRRGGBB`.
#[derive(Clone, Copy)]
pub(super) enum Paint {
    Lit(u32),
    Emissive(u32),
}

/// A solid that is centred on the origin, with Y as its axis. A number is its count of sides.
#[derive(Clone, Copy)]
pub(super) enum Primitive {
    Block,
    Prism(u32),
    /// A pyramid with its apex toward Y.
    Pyramid(u32),
    /// Two pyramids that are joined at their bases.
    Bipyramid(u32),
    Ball,
    /// A torus. The X of its size is its outer diameter, and the Y is the thickness of its tube.
    Ring,
}

/// A primitive with a size, a pose and a paint.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    primitive: Primitive,
    size: Vec3,
    transform: Transform,
    paint: Paint,
}

#[derive(Default)]
pub(super) struct ModelBuilder {
    pub(super) lit: Option<Mesh>,
    pub(super) emissive: Option<Mesh>,
}

impl Primitive {
    pub(super) fn piece(self, size: [f32; 3], position: [f32; 3], paint: Paint) -> Piece {
        Piece {
            primitive: self,
            size: size.into(),
            transform: Transform::from_translation(position.into()),
            paint,
        }
    }

    fn mesh(self, size: Vec3) -> Mesh {
        let unit_mesh = match self {
            Self::Block => Cuboid::from_length(1.0).into(),
            Self::Prism(sides) => Cylinder::new(0.5, 1.0).mesh().resolution(sides).build(),
            Self::Pyramid(sides) => Cone::new(0.5, 1.0).mesh().resolution(sides).build(),
            Self::Bipyramid(sides) => Sphere::new(0.5)
                .mesh()
                .uv(sides, 2)
                .rotated_by(Quat::from_rotation_x(FRAC_PI_2)),
            Self::Ball => Sphere::new(0.5)
                .mesh()
                .ico(1)
                .expect("one subdivision is not too many"),
            Self::Ring => {
                let torus = Torus {
                    major_radius: (size.x - size.y) * 0.5,
                    minor_radius: size.y * 0.5,
                };
                return torus
                    .mesh()
                    .minor_resolution(4)
                    .major_resolution(20)
                    .build();
            }
        };
        unit_mesh.scaled_by(size)
    }
}

impl Piece {
    /// Sets the piece's rotation, in degrees about X, Y and Z.
    pub(super) fn rotated(mut self, degrees: [f32; 3]) -> Self {
        let [x, y, z] = degrees.map(f32::to_radians);
        self.transform.rotation = Quat::from_euler(EulerRot::YZX, y, z, x);
        self
    }

    /// Points the piece's Y axis along −Z.
    pub(super) fn facing_forward(self) -> Self {
        self.rotated([-90.0, 0.0, 0.0])
    }

    /// Returns the piece's mirror image from left to right.
    fn mirrored(mut self) -> Self {
        let [x, y, z, w] = self.transform.rotation.to_array();
        self.transform.rotation = Quat::from_xyzw(x, -y, -z, w);
        self.transform.translation.x = -self.transform.translation.x;
        self
    }

    fn mesh(&self) -> Mesh {
        let (Paint::Lit(rgb) | Paint::Emissive(rgb)) = self.paint;
        let [_, red, green, blue] = rgb.to_be_bytes();
        let color = Color::srgb_u8(red, green, blue).to_linear().to_f32_array();
        let mut mesh = self
            .primitive
            .mesh(self.size)
            .transformed_by(self.transform)
            .with_duplicated_vertices()
            .with_computed_flat_normals();
        mesh.remove_attribute(Mesh::ATTRIBUTE_UV_0);
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, vec![color; mesh.count_vertices()]);
        mesh
    }
}

impl ModelBuilder {
    pub(super) fn add(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        for piece in pieces {
            let target = match piece.paint {
                Paint::Lit(_) => &mut self.lit,
                Paint::Emissive(_) => &mut self.emissive,
            };
            match target {
                Some(merged) => merged
                    .merge(&piece.mesh())
                    .expect("every piece has the same attributes"),
                None => *target = Some(piece.mesh()),
            }
        }
    }

    /// Adds each piece, and its mirror image from left to right.
    pub(super) fn add_mirrored(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        for piece in pieces {
            self.add([piece, piece.mirrored()]);
        }
    }

    /// Adds `count` copies of each piece, evenly spaced round the Y axis.
    pub(super) fn add_radial(&mut self, count: u32, pieces: impl IntoIterator<Item = Piece>) {
        for piece in pieces {
            for index in 0..count {
                let rotation = Quat::from_rotation_y(TAU * index as f32 / count as f32);
                let transform = Transform::from_rotation(rotation) * piece.transform;
                self.add([Piece { transform, ..piece }]);
            }
        }
    }
}
