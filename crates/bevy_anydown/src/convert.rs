use anydown::scene::SurfaceMesh;
use anydown::{Pose, glam};
use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

/// One of anydown's values as Bevy has it.
pub trait ToBevy {
    /// Bevy's type for it.
    type Bevy;

    /// Converts it.
    fn to_bevy(&self) -> Self::Bevy;
}

/// One of Bevy's vectors as anydown has it.
pub fn to_anydown(vector: Vec3) -> glam::Vec3 {
    vector.to_array().into()
}

impl ToBevy for glam::Vec3 {
    type Bevy = Vec3;

    fn to_bevy(&self) -> Vec3 {
        self.to_array().into()
    }
}

impl ToBevy for glam::Quat {
    type Bevy = Quat;

    fn to_bevy(&self) -> Quat {
        Quat::from_array(self.to_array())
    }
}

impl ToBevy for Pose {
    type Bevy = Transform;

    fn to_bevy(&self) -> Transform {
        Transform::from_translation(self.position.to_bevy()).with_rotation(self.rotation.to_bevy())
    }
}

impl ToBevy for anydown::scene::Color {
    type Bevy = Color;

    fn to_bevy(&self) -> Color {
        Color::srgb_from_array(self.0)
    }
}

impl ToBevy for SurfaceMesh {
    type Bevy = Mesh;

    fn to_bevy(&self) -> Mesh {
        let arrays = |vectors: &[glam::Vec3]| Vec::from_iter(vectors.iter().map(glam::Vec3::to_array));
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, arrays(&self.positions))
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, arrays(&self.normals))
            .with_inserted_indices(Indices::U32(self.triangles.as_flattened().to_vec()));
        if !self.colors.is_empty() {
            let colors = self.colors.iter().map(|&[r, g, b]| [r, g, b, 1.0]);
            mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, Vec::from_iter(colors));
        }
        if !self.uvs.is_empty() {
            mesh.insert_attribute(
                Mesh::ATTRIBUTE_UV_0,
                Vec::from_iter(self.uvs.iter().map(glam::Vec2::to_array)),
            );
        }
        mesh
    }
}
