//! Turns the nodes of a file into solids and loose bodies.
//!
//! The colliders of a dynamic body become one loose body. Every other collider and mesh becomes a solid.
//! Those colliders are not drawn, and those meshes are not collided with, unless the file has only one kind.

use std::collections::{BTreeMap, HashMap};

use glam::Affine3;

use super::asset::{Asset, DrawnNode};
use super::collider::{ShapeBuilder, union_at};
use super::geometry::{self, Detail};
use super::hierarchy::Frame;
use super::physics::Physics;
use crate::formats::{Problem, scene_file};
use crate::invalid::Key;
use crate::scene::{Body, Scene, Solid};
use crate::shape::{Part, Shape};

/// The solids and the loose bodies of a file. Colliders come before meshes, and each in the order of the nodes.
pub(in crate::formats) struct Objects {
    pub(in crate::formats) solids: Vec<Solid>,
    pub(in crate::formats) bodies: Vec<Body>,
}

/// What belongs to one dynamic body.
#[derive(Default)]
struct BodyParts {
    /// At their world poses.
    colliders: Vec<Part>,
    meshes: Vec<DrawnNode>,
}

pub(super) fn build(asset: &Asset, physics: &Physics) -> Result<Objects, Problem> {
    let mut body_parts = BTreeMap::<usize, BodyParts>::new();
    let mut scenery = Vec::new();
    for drawn in asset.drawn_nodes() {
        match physics.dynamic_owner(drawn.node) {
            Some(owner) => body_parts.entry(owner).or_default().meshes.push(drawn),
            None => scenery.push(drawn),
        }
    }
    let new_solid = |node: usize, part: Part| Solid {
        name: asset.node_name(node),
        ..Solid::new(part.shape).placed(physics.placement(asset, node, part.pose))
    };

    let mut solids = Vec::new();
    let mut shapes = ShapeBuilder::new(asset);
    for (node, geometry) in physics.colliders() {
        let Some(part) = shapes.build(geometry, node)? else {
            continue;
        };
        if let Some(owner) = physics.dynamic_owner(node) {
            body_parts.entry(owner).or_default().colliders.push(part);
            continue;
        }
        let mut solid = Solid {
            visible: scenery.is_empty(),
            ..new_solid(node, part)
        };
        apply_extras(asset, node, &mut solid)?;
        // On a node that also has a mesh, `visible` is meant for the mesh.
        solid.visible &= asset.root.nodes[node].mesh.is_none();
        solids.push(solid);
    }

    let meshes_collide = solids.is_empty();
    let mut meshes = MeshBuilder {
        asset,
        shapes: HashMap::new(),
    };
    for drawn in scenery {
        for part in meshes.build(drawn)? {
            let mut solid = Solid {
                collides: meshes_collide,
                ..new_solid(drawn.node, part)
            };
            apply_extras(asset, drawn.node, &mut solid)?;
            solids.push(solid);
        }
    }

    let mut bodies = Vec::new();
    for (node, parts) in body_parts {
        bodies.extend(loose_body(physics, node, parts, &mut meshes)?);
    }
    Ok(Objects { solids, bodies })
}

/// Applies the keys under the node's `extras.anydown`, and checks the solid.
fn apply_extras(asset: &Asset, node: usize, solid: &mut Solid) -> Result<(), Problem> {
    solid
        .check()
        .map_err(|invalid| asset.unusable_node(node, &invalid))?;
    let path = [
        Key::Name("nodes"),
        Key::Index(node),
        Key::Name("extras"),
        Key::Name("anydown"),
    ];
    match asset.document.root.follow(&path) {
        (extras, []) => scene_file::apply_extras(solid, &asset.document, extras),
        _ => Ok(()),
    }
}

/// The dynamic body at `node`. With no collider it collides with its meshes, and with neither there is none.
fn loose_body(
    physics: &Physics,
    node: usize,
    parts: BodyParts,
    meshes: &mut MeshBuilder<'_, '_>,
) -> Result<Option<Body>, Problem> {
    let asset = meshes.asset;
    let unusable = |invalid| asset.unusable_node(node, &invalid);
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
        _ => Frame::of(asset.hierarchy.world(node)).pose,
    };
    let mut body = Body::new(
        union_at(&pose, colliders).map_err(unusable)?,
        pose,
        rigid_body.mass,
    );
    body.gravity_scale = rigid_body.gravity_factor;
    body.velocity = rigid_body.linear_velocity;
    body.spin = rigid_body.angular_velocity;
    if !model.is_empty() {
        body.model = Some(union_at(&pose, model).map_err(unusable)?);
    }
    Scene::default()
        .body(body.clone())
        .field()
        .map_err(unusable)?;
    Ok(Some(body))
}

#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    mesh: usize,
    /// The node, if its own skin or morph weights change the mesh.
    deformed_by: Option<usize>,
    stretch: [u32; 9],
}

/// Builds the shapes that nodes draw. Those that use one mesh at one scale share its triangles.
struct MeshBuilder<'a, 'files> {
    asset: &'a Asset<'files>,
    /// A mesh with no area has no shape.
    shapes: HashMap<MeshKey, Option<Shape>>,
}

impl MeshBuilder<'_, '_> {
    /// Each instance that the node draws, at its world pose.
    fn build(&mut self, DrawnNode { node, mesh, world }: DrawnNode) -> Result<Vec<Part>, Problem> {
        let asset = self.asset;
        let keys = &asset.root.nodes[node];
        let deformed_by = (keys.skin.is_some() || keys.weights.is_some()).then_some(node);
        let mut primitives = Vec::new();
        let mut parts = Vec::new();
        for instance in geometry::instances(asset, node, world)? {
            let frame = Frame::of(instance);
            let key = MeshKey {
                mesh,
                deformed_by,
                stretch: frame.stretch_bits(),
            };
            let shape = match self.shapes.get(&key) {
                Some(shape) => shape.clone(),
                None => {
                    if primitives.is_empty() {
                        primitives = geometry::primitives(asset, mesh, Some(node), Detail::Drawn)?;
                    }
                    let surfaces =
                        geometry::transformed(&primitives, Affine3::from_mat3(frame.stretch));
                    let mut shape = None;
                    if geometry::has_area(&surfaces) {
                        let built = geometry::drawn_mesh(surfaces);
                        shape = Some(
                            built
                                .map_err(|invalid| asset.unusable_node(node, &invalid))?
                                .into(),
                        );
                    }
                    self.shapes.insert(key, shape.clone());
                    shape
                }
            };
            parts.extend(shape.map(|shape| Part::new(shape, frame.pose)));
        }
        Ok(parts)
    }
}
