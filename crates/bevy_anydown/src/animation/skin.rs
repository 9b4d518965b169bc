//! Finds the joints of skinned meshes, and the vertices that each moves.

use bevy::ecs::system::SystemParam;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use super::bind::JointSkins;

#[derive(SystemParam)]
pub(super) struct Skins<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    skinned: Query<'w, 's, (&'static SkinnedMesh, &'static Mesh3d)>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
    bind_poses: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
}

impl Skins<'_, '_> {
    /// Returns the joints of the skinned meshes below `actor`, or `None` while one is loading.
    pub(super) fn below(&self, actor: Entity) -> Option<JointSkins> {
        let mut joints = JointSkins::default();
        for (skin, mesh) in self
            .skinned
            .iter_many(self.children.iter_descendants(actor))
        {
            let bind_poses = self.bind_poses.as_ref()?.get(&skin.inverse_bindposes)?;
            let mesh = self.meshes.as_ref()?.get(mesh)?;
            for &joint in &skin.joints {
                joints.entry(joint).or_default();
            }
            for (position, index) in dominant_joints(mesh).into_iter().flatten() {
                if let (Some(&joint), Some(to_joint)) =
                    (skin.joints.get(index), bind_poses.get(index))
                {
                    let vertex = to_joint.transform_point3(position);
                    joints.entry(joint).or_default().push(vertex);
                }
            }
        }
        Some(joints)
    }
}

/// Returns each vertex with the index of the joint that has the most weight on it. There are none
/// if the mesh is kept only on the GPU.
fn dominant_joints(mesh: &Mesh) -> Option<impl Iterator<Item = (Vec3, usize)>> {
    let attribute = |id| mesh.try_attribute(id).ok();
    let positions = attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?;
    let VertexAttributeValues::Uint16x4(indices) = attribute(Mesh::ATTRIBUTE_JOINT_INDEX)? else {
        return None;
    };
    let VertexAttributeValues::Float32x4(weights) = attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT)? else {
        return None;
    };
    let vertices = positions.iter().zip(indices).zip(weights);
    Some(vertices.map(|((&position, indices), &weights)| {
        let heaviest = Vec4::from(weights).max_position();
        (position.into(), usize::from(indices[heaviest]))
    }))
}
