//! Shows the queued instances of each model, with entities from an object pool.

use std::collections::BTreeMap;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::MeshTag;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use super::material::ModelMaterial;
use super::{Model, ModelQueue};
use crate::world::visibility_of;

/// The distance from its first joint that no figure reaches beyond, in any pose, in the model's metres.
const FIGURE_REACH: f32 = 2.2;

#[derive(Resource, Default)]
pub(super) struct Pools(BTreeMap<Model, Pool>);

/// One model's assets, and every instance of it that has been spawned.
struct Pool {
    mesh: Handle<Mesh>,
    material: Handle<ModelMaterial>,
    inverse_bindposes: Handle<SkinnedMeshInverseBindposes>,
    /// The number of joints of each instance. A rigid model has none.
    joint_count: usize,
    instances: Vec<Entity>,
    /// The joints of all the instances, in order.
    joints: Vec<Entity>,
}

impl Pool {
    fn spawn_instance(&mut self, commands: &mut Commands) {
        let mut joints = Vec::new();
        for _ in 0..self.joint_count {
            joints.push(commands.spawn(Transform::IDENTITY).id());
        }
        self.joints.extend(&joints);
        let mut instance = commands.spawn((
            Mesh3d(self.mesh.clone()),
            MeshMaterial3d(self.material.clone()),
            MeshTag::default(),
            Visibility::Hidden,
        ));
        if !joints.is_empty() {
            let skin = SkinnedMesh {
                inverse_bindposes: self.inverse_bindposes.clone(),
                joints,
            };
            let reach = Vec3::splat(FIGURE_REACH);
            instance.insert((skin, Aabb::from_min_max(-reach, reach), NoAutoAabb));
        }
        self.instances.push(instance.id());
    }
}

/// Builds each model that is new to the queue, and spawns more instances of each that has too few.
///
/// Every model has at least one, so that its shader is compiled before it is first drawn.
pub(super) fn grow(
    queue: Res<ModelQueue>,
    mut pools: ResMut<Pools>,
    mut material: Local<Option<Handle<ModelMaterial>>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ModelMaterial>>,
    mut bindposes: ResMut<Assets<SkinnedMeshInverseBindposes>>,
    mut commands: Commands,
) {
    let material = material.get_or_insert_with(|| materials.add(ModelMaterial {}));
    for (&model, batch) in &queue.0 {
        let pool = pools.0.entry(model).or_insert_with(|| {
            let builder = model.build();
            let unbind = |&joint: &Vec3| Mat4::from_translation(-joint);
            Pool {
                inverse_bindposes: bindposes.add(Vec::from_iter(builder.rest().iter().map(unbind))),
                joint_count: builder.rest().len(),
                mesh: meshes.add(builder.build()),
                material: material.clone(),
                instances: Vec::new(),
                joints: Vec::new(),
            }
        });
        while pool.instances.len() < batch.instances.len().max(1) {
            pool.spawn_instance(&mut commands);
        }
    }
}

/// Moves pooled entities to the queued transforms, hides the spare ones, and empties the queue.
pub(super) fn place(
    mut queue: ResMut<ModelQueue>,
    pools: Res<Pools>,
    mut instances: Query<(&mut Transform, &mut Visibility, &mut MeshTag)>,
    mut joints: Query<&mut Transform, Without<MeshTag>>,
) {
    for (model, batch) in &mut queue.0 {
        let pool = &pools.0[model];
        for (index, &entity) in pool.instances.iter().enumerate() {
            let Ok((mut transform, mut visibility, mut tag)) = instances.get_mut(entity) else {
                continue;
            };
            visibility.set_if_neq(visibility_of(index < batch.instances.len()));
            if let Some(instance) = batch.instances.get(index) {
                transform.set_if_neq(instance.transform);
                tag.set_if_neq(instance.tint.tag());
            }
        }
        for (&entity, &pose) in pool.joints.iter().zip(&batch.joints) {
            if let Ok(mut transform) = joints.get_mut(entity) {
                *transform = pose;
            }
        }
        batch.instances.clear();
        batch.joints.clear();
    }
}
