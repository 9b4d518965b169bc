//! glTF and GLB, as a mesh or as a level with the OMI physics extensions.

mod asset;
mod geometry;
mod level;
mod nodes;
mod omi;
#[cfg(feature = "worldgen")]
pub(crate) mod write;

use std::path::Path;

use glam::{Affine3A, Vec3};

pub(super) use self::asset::{unescaped, unpack};
pub(super) use self::nodes::solids;

use self::asset::Asset;
use super::Problem;
use super::files::Files;
use crate::field::Source;
use crate::scene::Scene;
use crate::shape::Mesh;

/// Everything that the file draws, as one mesh.
pub(super) fn mesh(path: &Path, scale: Vec3, files: &mut Files) -> Result<Mesh, Problem> {
    whole(&Asset::open(path, files)?, scale)
}

/// A level if the file says anything about gravity, and otherwise a planet called `name`.
pub(super) fn scene(path: &Path, name: &str, files: &mut Files) -> Result<Scene, Problem> {
    let asset = Asset::open(path, files)?;
    let physics: omi::Physics = asset.document.read(&asset.document.root)?;
    match physics.has_gravity() {
        true => level::build(&asset, &physics),
        false => Ok(Scene::default().planet(Source::new(name, whole(&asset, Vec3::ONE)?))),
    }
}

fn whole(asset: &Asset, scale: Vec3) -> Result<Mesh, Problem> {
    let mut surfaces = Vec::new();
    for (node, transform) in asset.root.nodes.iter().zip(asset.transforms()?) {
        if let Some((mesh, transform)) = node.mesh.zip(transform) {
            surfaces.extend(geometry::surfaces(
                asset,
                mesh.value(),
                Affine3A::from_scale(scale) * transform,
            )?);
        }
    }
    geometry::drawn_mesh(surfaces).map_err(|invalid| super::model::unusable(&asset.document.path, &invalid))
}
