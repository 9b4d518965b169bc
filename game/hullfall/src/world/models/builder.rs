//! Merges painted primitives into one mesh, which may be skinned.
//!
//! For each piece:
//!
//! 1. Its primitive is tapered, placed and perhaps mirrored.
//! 2. Normals are averaged over the faces that meet at less than the primitive's crease angle.
//! 3. Each vertex is weighted to the joints that the builder is bound to.
//! 4. A figure's larger pieces get an inverted hull, which the shader widens into an outline.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;

use super::material::{Paint, Surface};
use super::primitives::{Primitive, Shell};

/// The distance on each side of a joint over which its weight fades in, in metres.
const BLEND_DISTANCE: f32 = 0.07;
/// A piece that is smaller than this has no outline, in metres.
const MIN_OUTLINED_SIZE: f32 = 0.2;
/// A face of a block is a chamfer if no component of its normal is above this.
const MAX_CHAMFER_COMPONENT: f32 = 0.9;
const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

/// A primitive with a size, a pose and a paint.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    primitive: Primitive,
    size: Vec3,
    /// The scale of the top along X and Z, relative to the bottom.
    taper: Vec2,
    transform: Transform,
    paint: Paint,
}

impl Primitive {
    pub(super) fn piece(self, size: [f32; 3], position: [f32; 3], paint: Paint) -> Piece {
        Piece {
            primitive: self,
            size: size.into(),
            taper: Vec2::ONE,
            transform: Transform::from_translation(position.into()),
            paint,
        }
    }

    /// Returns a piece whose axis runs from `start` to `end`, and which is `widths` across.
    pub(super) fn spanning(self, start: Vec3, end: Vec3, widths: [f32; 2], paint: Paint) -> Piece {
        let size = [widths[0], start.distance(end), widths[1]];
        let mut piece = self.piece(size, start.midpoint(end).into(), paint);
        piece.transform.rotation = Quat::from_rotation_arc(Vec3::Y, (end - start).normalize());
        piece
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

    /// Points the piece's Y axis along X.
    pub(super) fn facing_right(self) -> Self {
        self.rotated([0.0, 0.0, -90.0])
    }

    /// Scales the piece's top along its X and Z.
    pub(super) fn tapered(mut self, x: f32, z: f32) -> Self {
        self.taper = Vec2::new(x, z);
        self
    }

    fn place(&self, point: Vec3) -> Vec3 {
        let scale = Vec2::ONE.lerp(self.taper, point.y / self.size.y + 0.5);
        self.transform
            .transform_point(point * Vec3::new(scale.x, 1.0, scale.y))
    }
}

#[derive(Default)]
pub(super) struct ModelBuilder {
    /// The position of each joint at rest. A rigid model has none.
    rest: Vec<Vec3>,
    /// The joints that move the pieces that are added next.
    chain: Vec<usize>,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    surfaces: Vec<Surface>,
    joints: Vec<[u16; 4]>,
    weights: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl ModelBuilder {
    /// Starts a skinned and outlined figure, whose joints are at these positions at rest.
    pub(super) fn figure(rest: impl IntoIterator<Item = Vec3>) -> Self {
        Self {
            rest: rest.into_iter().collect(),
            chain: vec![0],
            ..default()
        }
    }

    pub(super) fn rest(&self) -> &[Vec3] {
        &self.rest
    }

    /// Binds the next pieces to a chain of up to four joints, in which each is the child of the one before.
    pub(super) fn bind<const N: usize>(&mut self, chain: [impl Into<usize>; N]) -> &mut Self {
        const { assert!(0 < N && N <= 4) };
        self.chain = chain.map(Into::into).to_vec();
        self
    }

    pub(super) fn add(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        for piece in pieces {
            self.add_piece(&piece, false);
        }
    }

    /// Adds each piece, and its mirror image from left to right, which is bound to the opposite joints.
    pub(super) fn add_mirrored(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        for piece in pieces {
            self.add_piece(&piece, false);
            self.mirror_chain();
            self.add_piece(&piece, true);
            self.mirror_chain();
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

    fn mirror_chain(&mut self) {
        for joint in &mut self.chain {
            let opposite = self.rest[*joint] * MIRROR;
            let found = self.rest.iter().position(|&other| other == opposite);
            *joint = found.unwrap_or(*joint);
        }
    }

    /// Adds a vertex, and returns its index. Past each joint of the chain, that joint takes over from its parent.
    fn add_vertex(&mut self, position: Vec3, normal: Vec3, surface: Surface) -> u32 {
        let mut joints = [0; 4];
        let mut weights = [1.0, 0.0, 0.0, 0.0];
        for (link, &joint) in self.chain.iter().enumerate() {
            joints[link] = joint as u16;
            if link > 0 {
                let bone = (self.rest[joint] - self.rest[self.chain[link - 1]]).normalize();
                let past = (position - self.rest[joint]).dot(bone) / BLEND_DISTANCE;
                weights[link] =
                    weights[link - 1] * SmoothStepCurve.sample_clamped(0.5 + 0.5 * past);
                weights[link - 1] -= weights[link];
            }
        }
        self.positions.push(position);
        self.normals.push(normal);
        self.surfaces.push(surface);
        self.joints.push(joints);
        self.weights.push(weights);
        self.positions.len() as u32 - 1
    }

    fn add_piece(&mut self, piece: &Piece, is_mirrored: bool) {
        let mut shell = piece.primitive.shell(piece.size);
        let is_worn = Vec::from_iter(shell.triangles.iter().map(|&triangle| {
            let normal = shell.area_normal(triangle).normalize_or_zero();
            matches!(piece.primitive, Primitive::Block)
                && normal.abs().max_element() < MAX_CHAMFER_COMPONENT
        }));
        for position in &mut shell.positions {
            *position = piece.place(*position) * if is_mirrored { MIRROR } else { Vec3::ONE };
        }
        if is_mirrored {
            for triangle in &mut shell.triangles {
                triangle.reverse();
            }
        }
        let mut faces_at = vec![Vec::new(); shell.positions.len()];
        for &triangle in &shell.triangles {
            for corner in triangle {
                faces_at[corner].push(shell.area_normal(triangle));
            }
        }

        let mut added = vec![Vec::<u32>::new(); shell.positions.len()];
        for (&triangle, is_worn) in shell.triangles.iter().zip(is_worn) {
            let face = shell.area_normal(triangle).normalize_or_zero();
            let is_smooth = |other: &&Vec3| {
                other.normalize_or_zero().dot(face) > piece.primitive.crease_cosine()
            };
            for corner in triangle {
                let sum: Vec3 = faces_at[corner].iter().filter(is_smooth).sum();
                let normal = sum.normalize_or(Vec3::Y);
                let is_same = |index: &u32| self.normals[*index as usize] == normal;
                let existing = added[corner].iter().copied().find(is_same);
                let index = existing.unwrap_or_else(|| {
                    self.add_vertex(
                        shell.positions[corner],
                        normal,
                        piece.paint.surface(is_worn),
                    )
                });
                added[corner].push(index);
                self.indices.push(index);
            }
        }
        let is_large = piece.size.max_element() >= MIN_OUTLINED_SIZE;
        if !self.rest.is_empty() && is_large && !piece.paint.is_luminous() {
            self.add_outline(&shell, &faces_at);
        }
    }

    fn add_outline(&mut self, shell: &Shell, faces_at: &[Vec<Vec3>]) {
        let first = self.positions.len() as u32;
        for (&position, faces) in shell.positions.iter().zip(faces_at) {
            let sum: Vec3 = faces.iter().map(|face| face.normalize_or_zero()).sum();
            self.add_vertex(position, sum.normalize_or(Vec3::Y), Surface::OUTLINE);
        }
        for &[a, b, c] in &shell.triangles {
            self.indices
                .extend([c, b, a].map(|corner| first + corner as u32));
        }
    }

    pub(super) fn build(self) -> Mesh {
        let mut mesh = Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
        .with_inserted_indices(Indices::U32(self.indices));
        Surface::insert_attributes(&self.surfaces, &mut mesh);
        if !self.rest.is_empty() {
            let joints = VertexAttributeValues::Uint16x4(self.joints);
            mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints);
            mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, self.weights);
        }
        mesh
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirrored_limb_follows_the_bones_of_its_own_side_and_is_shared_evenly_at_the_elbow() {
        let rest = [[1.0, 2.0], [1.0, 1.0], [-1.0, 2.0], [-1.0, 1.0]];
        let mut model = ModelBuilder::figure(rest.map(|[x, y]| Vec3::new(x, y, 0.0)));
        let arm = Primitive::Loft(&[[0.0, 0.1, 0.1], [1.0, 0.1, 0.1], [2.0, 0.1, 0.1]]);
        model
            .bind([0_usize, 1])
            .add_mirrored([arm.piece([1.0; 3], [1.0, 0.0, 0.0], Paint::Trim)]);
        for (index, position) in model.positions.iter().enumerate() {
            let bones = if position.x > 0.0 { [0, 1] } else { [2, 3] };
            assert_eq!(model.joints[index][..2], bones);
            let upper = position.y / 2.0;
            assert_eq!(model.weights[index], [upper, 1.0 - upper, 0.0, 0.0]);
        }
    }
}
