//! Reads glTF and GLB: as one mesh, as solids and bodies to import, or as a level with its own gravity.

mod accessor;
mod asset;
mod collider;
mod deform;
mod extensions;
mod geometry;
mod gravity;
mod hierarchy;
mod json;
mod material;
mod objects;
mod physics;
#[cfg(feature = "worldgen")]
pub(crate) mod write;

use std::path::Path;

use glam::{Affine3, Vec3};

pub(super) use self::asset::{unescaped, unpack};
pub(super) use self::objects::Objects;

use self::asset::Asset;
use self::collider::ShapeBuilder;
use self::geometry::Detail;
use self::physics::Physics;
use super::Problem;
use super::files::Files;
use super::model::unusable;
use crate::field::Source;
use crate::scene::{Scene, Solid};
use crate::shape::Mesh;

/// Reads everything that the file draws as one mesh; or its colliders, if it draws nothing.
pub(super) fn mesh(path: &Path, scale: Vec3, files: &mut Files) -> Result<Mesh, Problem> {
    one_mesh(&Asset::open(path, files)?, scale)
}

/// Reads the file's solids and loose bodies, without its gravity.
pub(super) fn import(path: &Path, files: &mut Files) -> Result<Objects, Problem> {
    let asset = Asset::open(path, files)?;
    objects::build(&asset, &Physics::read(&asset)?)
}

/// Reads a level if the file has gravity, colliders or bodies, and otherwise a planet called `name`.
pub(super) fn scene(path: &Path, name: &str, files: &mut Files) -> Result<Scene, Problem> {
    let asset = Asset::open(path, files)?;
    let physics = Physics::read(&asset)?;
    if !physics.describes_level() {
        return Ok(Scene::default().planet(Source::new(name, one_mesh(&asset, Vec3::ONE)?)));
    }
    let Objects { solids, bodies } = objects::build(&asset, &physics)?;
    let mut scene = Scene {
        solids,
        bodies,
        ..Scene::default()
    };
    gravity::add_sources(&asset, &physics, &mut scene)?;
    scene.field().map_err(|invalid| unusable(path, &invalid))?;
    Ok(scene)
}

fn one_mesh(asset: &Asset, scale: Vec3) -> Result<Mesh, Problem> {
    let scale = Affine3::from_scale(scale);
    let mut surfaces = Vec::new();
    for drawn in asset.drawn_nodes() {
        let primitives = geometry::primitives(asset, drawn.mesh, Some(drawn.node), Detail::Drawn)?;
        for transform in geometry::instances(asset, drawn.node, drawn.world)? {
            surfaces.extend(geometry::transformed(&primitives, scale * transform));
        }
    }
    if surfaces.is_empty() {
        let physics = Physics::read(asset)?;
        let mut shapes = ShapeBuilder::new(asset);
        for (node, geometry) in physics.colliders() {
            let Some(part) = shapes.build(geometry, node)? else {
                continue;
            };
            let transform =
                Affine3::from_rotation_translation(part.pose.rotation, part.pose.position);
            surfaces.extend(geometry::transformed(
                &Solid::new(part.shape).surface(),
                scale * transform,
            ));
        }
    }
    if surfaces.is_empty() {
        let cause = "the scene that the file opens with has no triangles";
        return Err(Problem::new(
            asset.path(),
            cause,
            "export the scene that holds the model",
        ));
    }
    geometry::drawn_mesh(surfaces).map_err(|invalid| unusable(asset.path(), &invalid))
}
