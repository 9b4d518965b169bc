//! Registers the components of a glTF scene, which Bevy copies by reflection when it spawns one.
//!
//! A game with Bevy's default feature `reflect_auto_register` needs none of this.

use bevy::animation::{AnimatedBy, AnimationTargetId};
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{DynamicSkinnedMeshBounds, NoFrustumCulling, VisibilityClass};
use bevy::gltf::{
    GltfExtras, GltfMaterialExtras, GltfMaterialName, GltfMeshExtras, GltfMeshName,
    GltfSceneExtras, GltfSceneName,
};
use bevy::mesh::morph::{MeshMorphWeights, MorphWeights};
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::transform::components::TransformTreeChanged;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Aabb>()
        .register_type::<AnimatedBy>()
        .register_type::<AnimationPlayer>()
        .register_type::<AnimationTargetId>()
        .register_type::<ChildOf>()
        .register_type::<Children>()
        .register_type::<DynamicSkinnedMeshBounds>()
        .register_type::<GlobalTransform>()
        .register_type::<GltfExtras>()
        .register_type::<GltfMaterialExtras>()
        .register_type::<GltfMaterialName>()
        .register_type::<GltfMeshExtras>()
        .register_type::<GltfMeshName>()
        .register_type::<GltfSceneExtras>()
        .register_type::<GltfSceneName>()
        .register_type::<InheritedVisibility>()
        .register_type::<Mesh3d>()
        .register_type::<MeshMorphWeights>()
        .register_type::<MorphWeights>()
        .register_type::<Name>()
        .register_type::<NoFrustumCulling>()
        .register_type::<SkinnedMesh>()
        .register_type::<Transform>()
        .register_type::<TransformTreeChanged>()
        .register_type::<ViewVisibility>()
        .register_type::<Visibility>()
        .register_type::<VisibilityClass>();
}
