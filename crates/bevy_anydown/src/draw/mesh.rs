//! Converts anydown's colours and render meshes to Bevy's.

use anydown::glam;
use anydown::scene::SurfaceMesh;
use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

use crate::ToBevy;

impl ToBevy for anydown::scene::Color {
    type Bevy = Color;

    fn to_bevy(&self) -> Color {
        Color::srgb_from_array(self.0)
    }
}

impl ToBevy for SurfaceMesh {
    type Bevy = Mesh;

    fn to_bevy(&self) -> Mesh {
        let arrays =
            |vectors: &[glam::Vec3]| Vec::from_iter(vectors.iter().map(glam::Vec3::to_array));
        let mut mesh = Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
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
