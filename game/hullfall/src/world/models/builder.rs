//! Plain solids with flat faces, gathered into one lit mesh and one that shines.

use bevy::prelude::*;

#[derive(Clone, Copy)]
pub(super) enum Paint {
    Plain(u32),
    Lamp(u32),
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Block,
    /// With this many sides, along Y.
    Drum(u32),
    /// With its point toward Y.
    Spike(u32),
    Gem(u32),
    Ball,
    /// About Y. Its size is its width and the thickness of its tube.
    Ring,
}

#[derive(Default)]
pub(super) struct Kit([Option<Mesh>; 2]);

/// A solid that is about to be added.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    form: Form,
    size: Vec3,
    place: Transform,
    paint: Paint,
}

impl Form {
    pub(super) fn of(self, size: [f32; 3], at: [f32; 3], paint: Paint) -> Piece {
        Piece {
            form: self,
            size: size.into(),
            place: Transform::from_translation(at.into()),
            paint,
        }
    }

    fn mesh(self, size: Vec3) -> Mesh {
        let unit = match self {
            Self::Block => Cuboid::from_length(1.0).into(),
            Self::Drum(sides) => Cylinder::new(0.5, 1.0).mesh().resolution(sides).build(),
            Self::Spike(sides) => Cone::new(0.5, 1.0).mesh().resolution(sides).build(),
            Self::Gem(sides) => Sphere::new(0.5)
                .mesh()
                .uv(sides, 2)
                .rotated_by(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)),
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
        unit.scaled_by(size)
    }
}

impl Piece {
    /// Turned by these degrees about X, Y and Z.
    pub(super) fn turned(mut self, [x, y, z]: [f32; 3]) -> Self {
        self.place.rotation = Quat::from_euler(
            EulerRot::YZX,
            y.to_radians(),
            z.to_radians(),
            x.to_radians(),
        );
        self
    }

    /// With its Y toward −Z.
    pub(super) fn forward(self) -> Self {
        self.turned([-90.0, 0.0, 0.0])
    }
}

impl Kit {
    pub(super) fn add(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        for Piece {
            form,
            size,
            place,
            paint,
        } in pieces
        {
            let (Paint::Plain(hex) | Paint::Lamp(hex)) = paint;
            let mut mesh = form
                .mesh(size)
                .transformed_by(place)
                .with_duplicated_vertices()
                .with_computed_flat_normals();
            let color = Color::srgb_u8((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
                .to_linear()
                .to_f32_array();
            mesh.remove_attribute(Mesh::ATTRIBUTE_UV_0);
            mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, vec![color; mesh.count_vertices()]);
            match &mut self.0[usize::from(matches!(paint, Paint::Lamp(_)))] {
                Some(all) => all
                    .merge(&mesh)
                    .expect("every piece has the same attributes"),
                none => *none = Some(mesh),
            }
        }
    }

    /// Each piece, and its mirror image from left to right.
    pub(super) fn pair(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        for piece in pieces {
            let (mut twin, [x, y, z, w]) = (piece, piece.place.rotation.to_array());
            (twin.place.translation.x, twin.place.rotation) =
                (-piece.place.translation.x, Quat::from_xyzw(x, -y, -z, w));
            self.add([piece, twin]);
        }
    }

    /// This many copies of each piece, round Y.
    pub(super) fn around(&mut self, copies: u32, pieces: impl IntoIterator<Item = Piece>) {
        for piece in pieces {
            let turn = |copy: u32| {
                Transform::from_rotation(Quat::from_rotation_y(
                    std::f32::consts::TAU * copy as f32 / copies as f32,
                ))
            };
            self.add((0..copies).map(|copy| Piece {
                place: turn(copy) * piece.place,
                ..piece
            }));
        }
    }

    pub(super) fn meshes(self) -> [Option<Mesh>; 2] {
        self.0
    }
}
