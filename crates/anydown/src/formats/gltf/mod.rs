//! Reads glTF and GLB: as one mesh, as solids and bodies to import, or as a level with its own gravity.
//!
//! 1. `asset` parses the JSON, checks its `extensions`, and walks the node `hierarchy` of the default scene.
//! 2. `geometry` reads the primitives of each mesh, through `accessor`, `material` and `deform`.
//! 3. `physics` reads the OMI and Khronos physics extensions into one form, and `collider` builds its shapes.
//! 4. `objects` turns the nodes into solids and loose bodies, and `gravity` turns the volumes into sources.

mod accessor;
mod asset;
mod collider;
mod deform;
mod extensions;
mod geometry;
pub(super) mod glb;
mod gravity;
mod hierarchy;
mod item;
mod json;
mod material;
#[cfg(feature = "nav")]
pub(super) mod navigation;
mod objects;
mod physics;
#[cfg(feature = "worldgen")]
pub(crate) mod solids;
mod transform;
pub(super) mod uri;
#[cfg(any(feature = "nav", feature = "worldgen"))]
pub(crate) mod write;

use std::path::Path;

use glam::{Affine3, Vec3};

use self::asset::Asset;
use self::collider::ColliderBuilder;
use self::geometry::Detail;
pub(super) use self::objects::Objects;
use self::physics::Physics;
use super::Problem;
use super::file_reader::FileReader;
use crate::field::Source;
use crate::scene::{Scene, Solid, SurfaceMesh};
use crate::shape::Mesh;

/// The fix for a malformed file.
const EXPORT_AGAIN: &str = "export the file again";

/// Reads everything that the file draws as one mesh. If it draws nothing, reads its colliders instead.
pub(super) fn read_mesh(path: &Path, scale: Vec3, files: &mut FileReader) -> Result<Mesh, Problem> {
    merge_into_mesh(&Asset::open(path, files)?, scale)
}

/// Reads the file's solids and loose bodies, without its gravity.
pub(super) fn read_objects(path: &Path, files: &mut FileReader) -> Result<Objects, Problem> {
    let asset = Asset::open(path, files)?;
    objects::build(&asset, &Physics::read(&asset)?)
}

/// Reads a level if the file has gravity, colliders or bodies, and otherwise a planet called `name`.
pub(super) fn read_scene(
    path: &Path,
    name: &str,
    files: &mut FileReader,
) -> Result<Scene, Problem> {
    let asset = Asset::open(path, files)?;
    let physics = Physics::read(&asset)?;
    if !physics.describes_level() {
        let mesh = merge_into_mesh(&asset, Vec3::ONE)?;
        return Ok(Scene::default().planet(Source::new(name, mesh)));
    }
    let Objects {
        solids,
        bodies,
        group_names,
    } = objects::build(&asset, &physics)?;
    let mut scene = Scene {
        solids,
        bodies,
        group_names,
        ..Scene::default()
    };
    gravity::add_sources(&asset, &physics, &mut scene)?;
    // Building the gravity field validates the scene.
    scene
        .field()
        .map_err(|invalid| Problem::from_invalid(path, &invalid))?;
    Ok(scene)
}

fn merge_into_mesh(asset: &Asset, scale: Vec3) -> Result<Mesh, Problem> {
    let scale = Affine3::from_scale(scale);
    let mut surfaces = drawn_surfaces(asset, scale)?;
    if surfaces.is_empty() {
        surfaces = collider_surfaces(asset, scale)?;
    }
    if surfaces.is_empty() {
        let cause = "the scene that the file opens with has no triangles";
        let fix = "export the scene that holds the model";
        return Err(Problem::new(asset.path(), cause, fix));
    }
    geometry::merge_surfaces(surfaces)
        .map_err(|invalid| Problem::from_invalid(asset.path(), &invalid))
}

/// Returns the primitives of every instance that the scene draws, in world space and then scaled.
fn drawn_surfaces(asset: &Asset, scale: Affine3) -> Result<Vec<SurfaceMesh>, Problem> {
    let mut surfaces = Vec::new();
    for drawn in asset.drawn_nodes() {
        let primitives =
            geometry::read_primitives(asset, drawn.mesh, Some(drawn.node), Detail::Drawn)?;
        for instance in geometry::instance_transforms(asset, drawn.node, drawn.world_transform)? {
            surfaces.extend(geometry::transformed(&primitives, scale * instance));
        }
    }
    Ok(surfaces)
}

/// Returns the triangles of every collider, in world space and then scaled.
fn collider_surfaces(asset: &Asset, scale: Affine3) -> Result<Vec<SurfaceMesh>, Problem> {
    let physics = Physics::read(asset)?;
    let mut colliders = ColliderBuilder::new(asset);
    let mut surfaces = Vec::new();
    for (node, geometry) in physics.colliders() {
        let Some(part) = colliders.build(geometry, node)? else {
            continue;
        };
        let world_transform = transform::from_pose(&part.pose);
        let local = Solid::new(part.shape).surface();
        surfaces.extend(geometry::transformed(&local, scale * world_transform));
    }
    Ok(surfaces)
}
