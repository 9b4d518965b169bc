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

#[derive(Resource)]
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

/// Builds every model and spawns one of each, so that none is built or has its shader compiled during play.
pub(super) fn build_all(
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ModelMaterial>>,
    mut bindposes: ResMut<Assets<SkinnedMeshInverseBindposes>>,
    mut commands: Commands,
) {
    let material = materials.add(ModelMaterial {});
    let mut pools = BTreeMap::new();
    for &model in Model::ALL {
        let builder = model.build();
        let unbind = |&joint: &Vec3| Mat4::from_translation(-joint);
        let mut pool = Pool {
            inverse_bindposes: bindposes.add(Vec::from_iter(builder.rest().iter().map(unbind))),
            joint_count: builder.rest().len(),
            mesh: meshes.add(builder.build()),
            material: material.clone(),
            instances: Vec::new(),
            joints: Vec::new(),
        };
        pool.spawn_instance(&mut commands);
        pools.insert(model, pool);
    }
    commands.insert_resource(Pools(pools));
}

/// Spawns more instances of each model that has too few.
pub(super) fn grow(queue: Res<ModelQueue>, mut pools: ResMut<Pools>, mut commands: Commands) {
    for (model, pool) in &mut pools.0 {
        let wanted = queue.0.get(model).map_or(0, |batch| batch.instances.len());
        while pool.instances.len() < wanted {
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
