//! Has each shader compiled when something that needs it is spawned, and not when that first comes into view.
//!
//! Bevy compiles a pipeline in the background once a mesh that uses it is visible, and leaves the mesh out until
//! then. So for each new pairing of a material and a vertex layout, this spawns a copy that is too small to see but
//! is never culled, and keeps it for a few frames. The next sphere's scenery is spawned long before it can be seen.

use std::any::TypeId;
use std::collections::HashSet;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshVertexAttributeId;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;

/// The number of frames for which a copy is kept. Its mesh and material take a few to reach the graphics card.
const COPY_FRAMES: u32 = 4;
/// The transform of a copy and of its joints.
const SPECK: Transform = Transform::from_scale(Vec3::splat(1e-9));

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (despawn_copies, spawn_copies).chain().after(super::Submit),
    );
}

/// A copy or its joint, with the number of frames that it has left.
#[derive(Component)]
struct WarmUp(u32);

/// Everything that decides which pipelines a mesh is drawn with.
#[derive(PartialEq, Eq, Hash)]
struct Pairing {
    /// The hash of the material's handle.
    material: u64,
    attributes: Vec<MeshVertexAttributeId>,
    casts_shadow: bool,
}

/// Returns the type of each kind of `MeshMaterial3d`. It takes reflection, since the scenery's is private to its crate.
fn material_types(world: &World) -> Vec<TypeId> {
    let registry = world.resource::<AppTypeRegistry>().read();
    let types = registry.iter().map(|registration| registration.type_info());
    types
        .filter(|info| info.type_path_table().ident() == Some("MeshMaterial3d"))
        .map(|info| info.type_id())
        .collect()
}

fn pairing_of(entity: Entity, material_type: TypeId, world: &World) -> Option<Pairing> {
    let material = world.get_reflect(entity, material_type).ok()?;
    let handle = material.reflect_ref().as_tuple_struct().ok()?.field(0)?;
    let mesh = world
        .resource::<Assets<Mesh>>()
        .get(world.get::<Mesh3d>(entity)?)?;
    Some(Pairing {
        material: handle.reflect_hash()?,
        attributes: mesh
            .try_attributes()
            .ok()?
            .map(|(attribute, _)| attribute.id)
            .collect(),
        casts_shadow: world.get::<NotShadowCaster>(entity).is_none(),
    })
}

fn spawn_copy(original: Entity, material_type: TypeId, world: &mut World) {
    let copy = world
        .entity_mut(original)
        .clone_and_spawn_with_opt_in(move |cloner| {
            cloner
                .allow::<(Mesh3d, NotShadowCaster)>()
                .allow_by_ids([material_type]);
        });
    if let Some(mut skin) = world.get::<SkinnedMesh>(original).cloned() {
        skin.joints
            .fill(world.spawn((WarmUp(COPY_FRAMES), SPECK)).id());
        world.entity_mut(copy).insert(skin);
    }
    world.entity_mut(copy).insert((
        WarmUp(COPY_FRAMES),
        SPECK,
        Visibility::Visible,
        NoFrustumCulling,
    ));
}

type IsNew = (Added<Mesh3d>, Without<WarmUp>);

fn spawn_copies(
    world: &mut World,
    new_meshes: &mut QueryState<Entity, IsNew>,
    mut types: Local<Vec<TypeId>>,
    mut seen: Local<HashSet<Pairing>>,
) {
    if types.is_empty() {
        *types = material_types(world);
    }
    for entity in Vec::from_iter(new_meshes.iter(world)) {
        for &material_type in &*types {
            if world.entity(entity).contains_type_id(material_type)
                && pairing_of(entity, material_type, world).is_some_and(|it| seen.insert(it))
            {
                spawn_copy(entity, material_type, world);
            }
        }
    }
}

fn despawn_copies(mut copies: Query<(Entity, &mut WarmUp)>, mut commands: Commands) {
    for (entity, mut frames_left) in &mut copies {
        frames_left.0 -= 1;
        if frames_left.0 == 0 {
            commands.entity(entity).despawn();
        }
    }
}
