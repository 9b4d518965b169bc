//! Turns the nodes of a file into solids and loose bodies.
//!
//! 1. Set aside the meshes and the colliders that belong to a dynamic body.
//! 2. Make a solid of every other collider. These are drawn only if there is no scenery.
//! 3. Make a solid of every other mesh, which is scenery. These collide only if step 2 made no solids.
//! 4. Make one loose body of each dynamic body's colliders and meshes.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3, Mat3};

use super::asset::{Asset, DrawnNode};
use super::collider::{ColliderBuilder, union_at};
use super::geometry::{self, Detail};
use super::physics::Physics;
use super::transform::Decomposed;
use crate::formats::{Problem, scene_file};
use crate::invalid::{Invalid, Key};
use crate::scene::{Body, Scene, Solid, SurfaceMesh};
use crate::shape::{Part, Shape};

/// The solids and the loose bodies of a file.
pub(in crate::formats) struct Objects {
    /// The solids of colliders come before those of meshes, and each kind is in the order of its nodes.
    pub(in crate::formats) solids: Vec<Solid>,
    pub(in crate::formats) bodies: Vec<Body>,
    /// The names of the solids' collision groups, as in [`Scene::group_names`].
    pub(in crate::formats) group_names: Vec<String>,
}

/// The colliders and the meshes that belong to one dynamic body.
#[derive(Default)]
struct BodyParts {
    /// The colliders, at their world poses.
    colliders: Vec<Part>,
    meshes: Vec<DrawnNode>,
}

pub(super) fn build(asset: &Asset, physics: &Physics) -> Result<Objects, Problem> {
    let mut parts_by_body = BTreeMap::<usize, BodyParts>::new();
    let mut scenery = Vec::new();
    for drawn in asset.drawn_nodes() {
        match physics.dynamic_owner(drawn.node) {
            Some(owner) => parts_by_body.entry(owner).or_default().meshes.push(drawn),
            None => scenery.push(drawn),
        }
    }

    let mut solids = Vec::new();
    // This scene only collects the names of groups.
    let mut groups = Scene::default();
    let mut colliders = ColliderBuilder::new(asset);
    for (node, geometry) in physics.colliders() {
        let Some(part) = colliders.build(geometry, node)? else {
            continue;
        };
        if let Some(owner) = physics.dynamic_owner(node) {
            parts_by_body.entry(owner).or_default().colliders.push(part);
            continue;
        }
        let mut solid = new_solid(asset, physics, node, part)?;
        solid.visible = scenery.is_empty();
        apply_extras(asset, node, &mut solid, &mut groups)?;
        // On a node that also has a mesh, `visible` in the extras is meant for the mesh.
        solid.visible &= asset.root.nodes[node].mesh.is_none();
        solids.push(solid);
    }

    let scenery_collides = solids.is_empty();
    let mut meshes = MeshBuilder {
        asset,
        cache: HashMap::new(),
    };
    for drawn in scenery {
        for part in meshes.build(drawn)? {
            let mut solid = new_solid(asset, physics, drawn.node, part)?;
            solid.collides = scenery_collides;
            apply_extras(asset, drawn.node, &mut solid, &mut groups)?;
            solids.push(solid);
        }
    }

    let mut bodies = Vec::new();
    for (node, parts) in parts_by_body {
        bodies.extend(build_loose_body(physics, node, parts, &mut meshes)?);
    }
    Ok(Objects {
        solids,
        bodies,
        group_names: groups.group_names,
    })
}

/// Creates and validates the solid for a `part` of `node`.
fn new_solid(asset: &Asset, physics: &Physics, node: usize, part: Part) -> Result<Solid, Problem> {
    let mut solid = Solid::new(part.shape).placed(physics.placement(asset, node, part.pose));
    solid.name = asset.node_name(node);
    solid
        .check()
        .map_err(|invalid| asset.invalid_node(node, &invalid))?;
    Ok(solid)
}

/// Applies the keys under the node's `extras.anydown`, if it has any.
fn apply_extras(
    asset: &Asset,
    node: usize,
    solid: &mut Solid,
    groups: &mut Scene,
) -> Result<(), Problem> {
    let path = [
        Key::Name("nodes"),
        Key::Index(node),
        Key::Name("extras"),
        Key::Name("anydown"),
    ];
    match asset.document.root.find(&path) {
        Some(extras) => scene_file::apply_extras(solid, groups, &asset.document, extras),
        None => Ok(()),
    }
}

/// Builds the dynamic body at `node`. Returns `None` if it has neither colliders nor meshes.
///
/// A body with no colliders collides with its meshes.
fn build_loose_body(
    physics: &Physics,
    node: usize,
    parts: BodyParts,
    meshes: &mut MeshBuilder<'_, '_>,
) -> Result<Option<Body>, Problem> {
    let asset = meshes.asset;
    let invalid_node = |invalid| asset.invalid_node(node, &invalid);
    let mut colliders = parts.colliders;
    let mut model = Vec::new();
    for drawn in parts.meshes {
        model.extend(meshes.build(drawn)?);
    }
    if colliders.is_empty() {
        colliders = std::mem::take(&mut model);
    }
    let Some(rigid_body) = physics.nodes[node].body else {
        return Ok(None);
    };
    let pose = match &colliders[..] {
        [] => return Ok(None),
        [only] => only.pose,
        _ => asset.decomposed_transform(node).pose,
    };
    let shape = union_at(&pose, colliders).map_err(invalid_node)?;
    let mut body = Body::new(shape, pose, rigid_body.mass);
    body.gravity_scale = rigid_body.gravity_factor;
    body.velocity = rigid_body.linear_velocity;
    body.spin = rigid_body.angular_velocity;
    if !model.is_empty() {
        body.model = Some(union_at(&pose, model).map_err(invalid_node)?);
    }
    // The body is validated in a scene of its own, so that an error can name its node.
    let scene = Scene::default().body(body.clone());
    scene.field().map_err(invalid_node)?;
    Ok(Some(body))
}

#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    mesh: usize,
    /// The node, if its own skin or morph weights change the mesh.
    deformed_by: Option<usize>,
    stretch_bits: [u32; 9],
}

/// Builds the shapes that nodes draw. Nodes that use one mesh at one scale share its triangles.
struct MeshBuilder<'a, 'files> {
    asset: &'a Asset<'files>,
    /// The shapes that have been built. A mesh with no area is cached as `None`.
    cache: HashMap<MeshKey, Option<Shape>>,
}

impl MeshBuilder<'_, '_> {
    /// Builds each instance that a node draws, at its world pose.
    fn build(&mut self, drawn: DrawnNode) -> Result<Vec<Part>, Problem> {
        let asset = self.asset;
        let node = &asset.root.nodes[drawn.node];
        let is_deformed = node.skin.is_some() || node.weights.is_some();
        // The primitives are read at the first cache miss, and reused for later instances.
        let mut primitives = Vec::new();
        let mut parts = Vec::new();
        for instance in geometry::instance_transforms(asset, drawn.node, drawn.world_transform)? {
            let instance = Decomposed::new(instance);
            let key = MeshKey {
                mesh: drawn.mesh,
                deformed_by: is_deformed.then_some(drawn.node),
                stretch_bits: instance.stretch_bits(),
            };
            let shape = match self.cache.get(&key) {
                Some(cached) => cached.clone(),
                None => {
                    if primitives.is_empty() {
                        let node = Some(drawn.node);
                        primitives =
                            geometry::read_primitives(asset, drawn.mesh, node, Detail::Drawn)?;
                    }
                    let shape = stretched_shape(&primitives, instance.stretch)
                        .map_err(|invalid| asset.invalid_node(drawn.node, &invalid))?;
                    self.cache.insert(key, shape.clone());
                    shape
                }
            };
            if let Some(shape) = shape {
                parts.push(Part::new(shape, instance.pose));
            }
        }
        Ok(parts)
    }
}

/// Builds a mesh shape from `primitives` with `stretch` baked in. Returns `None` if that leaves no area.
fn stretched_shape(primitives: &[SurfaceMesh], stretch: Mat3) -> Result<Option<Shape>, Invalid> {
    let surfaces = geometry::transformed(primitives, Affine3::from_mat3(stretch));
    if !geometry::has_area(&surfaces) {
        return Ok(None);
    }
    Ok(Some(geometry::merge_surfaces(surfaces)?.into()))
}
