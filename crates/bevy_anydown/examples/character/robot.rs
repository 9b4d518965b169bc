//! The default model: a robot with a skeleton and a skinned mesh, and no clips.
//!
//! It stands at the origin and faces -Z. Only its right side is described, and that is mirrored.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_anydown::Actor;

const SHELL: Srgba = Srgba::rgb(0.93, 0.93, 0.9);
const TRIM: Srgba = Srgba::rgb(0.98, 0.42, 0.1);
const FRAME: Srgba = Srgba::rgb(0.16, 0.18, 0.23);
const VISOR: Srgba = Srgba::rgb(0.03, 0.04, 0.08);
const GLOW: Srgba = Srgba::rgb(0.35, 0.95, 1.0);

const HIP: Vec3 = vec3(0.115, 0.8, 0.0);
const KNEE: Vec3 = vec3(0.115, 0.46, -0.015);
const ANKLE: Vec3 = vec3(0.115, 0.11, 0.0);
const SHOULDER: Vec3 = vec3(0.27, 1.27, 0.0);
const ELBOW: Vec3 = vec3(0.45, 1.09, 0.0);
const WRIST: Vec3 = vec3(0.62, 0.92, 0.0);

/// The name, parent and position of each joint. A name that ends in `.R` also stands for its twin.
const JOINTS: [(&str, &str, Vec3); 9] = [
    ("hips", "", vec3(0.0, 0.86, 0.0)),
    ("chest", "hips", vec3(0.0, 1.05, 0.0)),
    ("head", "chest", vec3(0.0, 1.38, 0.0)),
    ("thigh.R", "hips", HIP),
    ("shin.R", "thigh.R", KNEE),
    ("foot.R", "shin.R", ANKLE),
    ("upper_arm.R", "chest", SHOULDER),
    ("forearm.R", "upper_arm.R", ELBOW),
    ("hand.R", "forearm.R", WRIST),
];

/// A piece of the mesh, which moves with one joint.
struct Piece {
    joint: &'static str,
    color: Srgba,
    mesh: Mesh,
}

/// Returns a box with rounded edges.
fn rounded_box(center: Vec3, size: [f32; 3], radius: f32) -> Mesh {
    // Each octant of a sphere is moved out to its corner.
    let mut mesh = Sphere::new(radius).mesh().uv(24, 13);
    mesh.rotate_by(Quat::from_rotation_z(std::f32::consts::PI / 24.0));
    let corner = (Vec3::from(size) / 2.0 - radius).max(Vec3::ZERO);
    if let Some(VertexAttributeValues::Float32x3(positions)) =
        mesh.attribute_mut(Mesh::ATTRIBUTE_POSITION)
    {
        for position in positions {
            let point = Vec3::from(*position);
            let octant = (point / radius * 100.0).clamp(Vec3::NEG_ONE, Vec3::ONE);
            *position = (center + point + corner * octant).into();
        }
    }
    mesh
}

fn ball(center: Vec3, radius: f32) -> Mesh {
    Sphere::new(radius).mesh().uv(20, 12).translated_by(center)
}

/// Returns a capsule along the part of a bone from fraction `start` to fraction `end`.
fn sleeve(from: Vec3, to: Vec3, [start, end]: [f32; 2], radius: f32) -> Mesh {
    let capsule = Capsule3d::new(radius, from.distance(to) * (end - start));
    let mesh = capsule.mesh().longitudes(20).latitudes(10).build();
    mesh.rotated_by(Quat::from_rotation_arc(Vec3::Y, (from - to).normalize()))
        .translated_by(from.lerp(to, start.midpoint(end)))
}

#[rustfmt::skip]
fn pieces() -> Vec<Piece> {
    let piece = |joint, color, mesh| Piece { joint, color, mesh };
    let aerial = [vec3(0.24, 1.6, 0.02), vec3(0.27, 1.86, 0.07)];
    vec![
        piece("hips", SHELL, rounded_box(vec3(0.0, 0.86, 0.0), [0.33, 0.18, 0.25], 0.085)),
        piece("hips", FRAME, rounded_box(vec3(0.0, 0.99, 0.0), [0.23, 0.24, 0.2], 0.09)),
        piece("chest", SHELL, rounded_box(vec3(0.0, 1.19, 0.0), [0.44, 0.34, 0.3], 0.125)),
        piece("chest", TRIM, rounded_box(vec3(0.0, 1.2, -0.13), [0.22, 0.15, 0.07], 0.033)),
        piece("chest", GLOW, ball(vec3(0.0, 1.2, -0.15), 0.035)),
        piece("chest", TRIM, rounded_box(vec3(0.0, 1.18, 0.19), [0.3, 0.32, 0.15], 0.055)),
        piece("head", FRAME, ball(vec3(0.0, 1.37, 0.0), 0.08)),
        piece("head", SHELL, rounded_box(vec3(0.0, 1.58, 0.0), [0.45, 0.36, 0.38], 0.14)),
        piece("head", VISOR, rounded_box(vec3(0.0, 1.575, -0.125), [0.36, 0.21, 0.17], 0.075)),
        piece("head", GLOW, rounded_box(vec3(0.07, 1.58, -0.2), [0.045, 0.085, 0.04], 0.02)),
        piece("head", GLOW, rounded_box(vec3(-0.07, 1.58, -0.2), [0.045, 0.085, 0.04], 0.02)),
        piece("head", TRIM, rounded_box(vec3(0.0, 1.58, 0.01), [0.52, 0.14, 0.14], 0.06)),
        piece("head", FRAME, sleeve(aerial[0], aerial[1], [0.0, 1.0], 0.008)),
        piece("head", GLOW, ball(aerial[1], 0.022)),
        piece("thigh.R", FRAME, sleeve(HIP, KNEE, [0.0, 1.0], 0.06)),
        piece("thigh.R", SHELL, sleeve(HIP, KNEE, [0.3, 0.68], 0.085)),
        piece("shin.R", TRIM, ball(KNEE + Vec3::NEG_Z * 0.03, 0.058)),
        piece("shin.R", FRAME, sleeve(KNEE, ANKLE, [0.0, 1.0], 0.05)),
        piece("shin.R", SHELL, sleeve(KNEE, ANKLE, [0.35, 0.75], 0.085)),
        piece("foot.R", TRIM, rounded_box(vec3(0.115, 0.07, -0.045), [0.16, 0.12, 0.28], 0.055)),
        piece("foot.R", FRAME, rounded_box(vec3(0.115, 0.02, -0.045), [0.165, 0.04, 0.285], 0.02)),
        piece("upper_arm.R", TRIM, ball(SHOULDER, 0.088)),
        piece("upper_arm.R", FRAME, sleeve(SHOULDER, ELBOW, [0.0, 1.0], 0.045)),
        piece("forearm.R", SHELL, sleeve(ELBOW, WRIST, [0.3, 0.75], 0.068)),
        piece("hand.R", FRAME, ball(ELBOW.lerp(WRIST, 1.2), 0.066)),
    ]
}

/// Returns a name with the scale that places it, and then its mirror image if it has one.
fn with_twin(name: &str) -> Vec<(String, Vec3)> {
    let mut sides = vec![(name.to_owned(), Vec3::ONE)];
    if name.ends_with(".R") {
        sides.push((name.replace(".R", ".L"), vec3(-1.0, 1.0, 1.0)));
    }
    sides
}

/// A joint that has been spawned.
struct Bone {
    name: String,
    entity: Entity,
    position: Vec3,
}

fn spawn_bones(model: Entity, commands: &mut Commands) -> Vec<Bone> {
    let mut bones: Vec<Bone> = Vec::new();
    for (name, parent, position) in JOINTS {
        for (name, mirror) in with_twin(name) {
            let side = if mirror.x < 0.0 { ".L" } else { ".R" };
            let parent = bones.iter().find(|b| b.name == parent.replace(".R", side));
            let position = position * mirror;
            let offset = position - parent.map_or(Vec3::ZERO, |parent| parent.position);
            let entity = commands.spawn((
                Name::new(name.clone()),
                Transform::from_translation(offset),
                ChildOf(parent.map_or(model, |parent| parent.entity)),
            ));
            bones.push(Bone {
                name,
                entity: entity.id(),
                position,
            });
        }
    }
    bones
}

/// Returns the pieces of one colour as a mesh in which each vertex follows one bone.
fn skinned_mesh(bones: &[Bone], color: Srgba) -> Result<Mesh> {
    let mut meshes = Vec::new();
    for piece in pieces().iter().filter(|piece| piece.color == color) {
        for (name, mirror) in with_twin(piece.joint) {
            let bone = bones.iter().position(|bone| bone.name == name);
            let bone = u16::try_from(bone.ok_or("a piece names no joint")?)?;
            let mut mesh = piece.mesh.clone().scaled_by(mirror);
            if mirror.x < 0.0 {
                mesh.invert_winding()?;
            }
            let count = mesh.count_vertices();
            let indices = VertexAttributeValues::Uint16x4(vec![[bone, 0, 0, 0]; count]);
            mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, indices);
            mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![Vec4::X; count]);
            meshes.push(mesh);
        }
    }
    let mut whole = meshes.pop().ok_or("no piece has this colour")?;
    for mesh in &meshes {
        whole.merge(mesh)?;
    }
    Ok(whole)
}

/// Spawns the robot below the actor.
pub(crate) fn spawn(
    actor: Single<Entity, With<Actor>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut bind_poses: ResMut<Assets<SkinnedMeshInverseBindposes>>,
    mut commands: Commands,
) -> Result {
    let model = (Transform::default(), Visibility::default(), ChildOf(*actor));
    let model = commands.spawn(model).id();
    let bones = spawn_bones(model, &mut commands);
    let to_bone = |bone: &Bone| Mat4::from_translation(-bone.position);
    let skin = SkinnedMesh {
        inverse_bindposes: bind_poses.add(bones.iter().map(to_bone).collect::<Vec<_>>()),
        joints: bones.iter().map(|bone| bone.entity).collect(),
    };
    for color in [SHELL, TRIM, FRAME, VISOR, GLOW] {
        let material = StandardMaterial {
            base_color: color.into(),
            perceptual_roughness: 0.35,
            unlit: color == GLOW,
            ..default()
        };
        commands.spawn((
            Mesh3d(meshes.add(skinned_mesh(&bones, color)?)),
            MeshMaterial3d(materials.add(material)),
            skin.clone(),
            NoFrustumCulling,
            ChildOf(model),
        ));
    }
    Ok(())
}
