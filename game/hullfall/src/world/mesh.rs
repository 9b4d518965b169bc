//! Builds an indexed triangle mesh with vertex colours.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

#[derive(Default)]
pub(super) struct ColoredMesh {
    positions: Vec<Vec3>,
    colors: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl ColoredMesh {
    pub(super) fn vertex_count(&self) -> u32 {
        self.positions.len() as u32
    }

    pub(super) fn add_vertex(&mut self, position: Vec3, color: LinearRgba) {
        self.positions.push(position);
        self.colors.push(color.to_f32_array());
    }

    pub(super) fn add_triangle(&mut self, indices: [u32; 3]) {
        self.indices.extend(indices);
    }

    pub(super) fn build(self) -> Mesh {
        Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colors)
        .with_inserted_indices(Indices::U32(self.indices))
    }
}
