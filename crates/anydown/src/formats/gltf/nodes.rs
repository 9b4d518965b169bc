//! A glTF file as one solid for each node that has a mesh.

use std::collections::HashMap;
use std::path::Path;

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::asset::Asset;
use super::geometry;
use crate::formats::files::Files;
use crate::formats::{Problem, scene_file};
use crate::invalid::Key;
use crate::scene::Solid;
use crate::shape::Shape;
use crate::space::Pose;

/// A node whose axes are within this of being unit vectors at right angles is only turned and moved.
const RIGID: f32 = 1e-4;

/// In the order of the nodes. Those that use one mesh at one scale share its triangles.
pub(in crate::formats) fn solids(path: &Path, files: &mut Files) -> Result<Vec<Solid>, Problem> {
    let asset = Asset::open(path, files)?;
    let (mut shapes, mut solids) = (HashMap::<_, Option<Shape>>::new(), Vec::new());
    for (index, (node, transform)) in asset.root.nodes.iter().zip(asset.transforms()?).enumerate() {
        let Some((mesh, transform)) = node.mesh.zip(transform) else { continue };
        let (rotation, stretch) = turn_and_stretch(transform.matrix3);
        let key = (mesh.value(), stretch.to_cols_array().map(f32::to_bits));
        if let std::collections::hash_map::Entry::Vacant(unknown) = shapes.entry(key) {
            let surfaces = geometry::surfaces(&asset, mesh.value(), Affine3A::from_mat3(stretch.into()))?;
            unknown.insert(geometry::drawn_mesh(surfaces).ok().map(Shape::from));
        }
        let Some(shape) = shapes[&key].clone() else { continue };
        let mut solid = Solid::new(shape).placed(Pose { position: transform.translation.into(), rotation });
        solid.name = node.name.clone().unwrap_or_default();
        let keys = [Key::Name("nodes"), Key::Index(index), Key::Name("extras"), Key::Name("anydown")];
        match asset.document.root.follow(&keys) {
            (extras, []) => scene_file::apply_extras(&mut solid, &asset.document, extras)?,
            _ => solid.check().map_err(|invalid| asset.problem(("nodes", index), invalid.cause()))?,
        }
        solids.push(solid);
    }
    Ok(solids)
}

/// A rotation, and what must be done to the mesh before it.
fn turn_and_stretch(axes: Mat3A) -> (Quat, Mat3A) {
    let x = Vec3::from(axes.x_axis).normalize_or(Vec3::X);
    let y = crate::space::turn::across(axes.y_axis.into(), x);
    let rotation = Quat::from_mat3(&glam::Mat3::from_cols(x, y, x.cross(y))).normalize();
    let stretch = Mat3A::from_quat(rotation.conjugate()) * axes;
    (rotation, if stretch.abs_diff_eq(Mat3A::IDENTITY, RIGID) { Mat3A::IDENTITY } else { stretch })
}
