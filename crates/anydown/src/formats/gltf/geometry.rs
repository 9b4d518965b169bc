//! The triangles of a glTF mesh, and the places at which a node draws them.

use glam::{Affine3, Vec3};

use super::asset::Asset;
use super::deform::{self, Skeleton, normal_matrix};
use super::hierarchy::from_trs;
use super::json::Primitive;
use super::{accessor, material};
use crate::formats::Problem;
use crate::invalid::Invalid;
use crate::scene::SurfaceMesh;
use crate::scene::surface::shaded;
use crate::shape::Mesh;
use crate::shape::triangle::area_vector;

/// glTF's numbers for the modes of a primitive that make triangles.
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// How much of a mesh is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Detail {
    /// Only the triangles, so that no image is opened.
    Collision,
    /// The triangles with their normals, colours and textures.
    Drawn,
}

/// The triangles that the accessors promise for `mesh`, in all the instances of `node`. Each instance counts
/// for at least one.
pub(super) fn triangle_count(asset: &Asset, mesh: usize, node: Option<usize>) -> u64 {
    let length = |index: &usize| {
        asset
            .root
            .accessors
            .get(*index)
            .map_or(0, |accessor| accessor.count as u64)
    };
    let of_primitive = |primitive: &Primitive| {
        let corners = primitive
            .attributes
            .values()
            .chain(&primitive.indices)
            .map(length)
            .max()
            .unwrap_or(0);
        match primitive.mode.unwrap_or(TRIANGLES) {
            TRIANGLES => corners.div_ceil(3),
            TRIANGLE_STRIP | TRIANGLE_FAN => corners,
            _ => 0,
        }
    };
    let primitives = asset
        .root
        .meshes
        .get(mesh)
        .into_iter()
        .flat_map(|mesh| &mesh.primitives);
    let triangles = primitives.map(of_primitive).fold(0, u64::saturating_add);
    let attributes = node.map(|node| &asset.root.nodes[node].extensions.instancing.attributes);
    let instances = attributes.and_then(|attributes| attributes.values().map(length).max());
    triangles.max(1).saturating_mul(instances.unwrap_or(1))
}

/// The transform of each copy of its mesh that `node` draws, given the node's own `transform`.
///
/// A skinned mesh is placed by its joints alone, so the node's transform does not apply to it.
pub(super) fn instances(
    asset: &Asset,
    node: usize,
    transform: Affine3,
) -> Result<Vec<Affine3>, Problem> {
    let keys = &asset.root.nodes[node];
    let transform = if keys.skin.is_some() {
        Affine3::IDENTITY
    } else {
        transform
    };
    let attributes = &keys.extensions.instancing.attributes;
    let Some(&first) = attributes.values().next() else {
        return Ok(vec![transform]);
    };
    let count = asset
        .item(&asset.root.accessors, ("accessors", first))?
        .count;
    for &index in attributes.values() {
        accessor::check_count(asset, index, count)?;
    }
    let vectors = |name: &str| {
        attributes
            .get(name)
            .map_or(Ok(Vec::new()), |&index| accessor::vectors(asset, index))
    };
    let translations = vectors("TRANSLATION")?;
    let scales = vectors("SCALE")?;
    let rotations = attributes
        .get("ROTATION")
        .map_or(Ok(Vec::new()), |&index| accessor::floats(asset, index))?;
    let mut instances = Vec::new();
    for i in 0..count {
        let translation = translations.get(i).copied().unwrap_or(Vec3::ZERO);
        let instance = transform
            * from_trs(
                translation,
                rotations.get(i).copied(),
                scales.get(i).copied(),
            );
        if !instance.is_finite() {
            return Err(asset.problem(
                ("nodes", node),
                "has an instance whose transform is not finite",
            ));
        }
        instances.push(instance);
    }
    Ok(instances)
}

/// The primitives of mesh `index`, morphed and skinned as `node` says. Points and lines are left out.
///
/// They are in the mesh's own space, or in the world's if the node has a skin. They have no normals where the
/// file gives none, until they are [`transformed`].
pub(super) fn primitives(
    asset: &Asset,
    index: usize,
    node: Option<usize>,
    detail: Detail,
) -> Result<Vec<SurfaceMesh>, Problem> {
    let mesh = asset.item(&asset.root.meshes, ("meshes", index))?;
    let weights = node
        .and_then(|node| asset.root.nodes[node].weights.as_ref())
        .unwrap_or(&mesh.weights);
    let skeleton = node.map_or(Ok(None), |node| Skeleton::of(asset, node))?;
    let mut surfaces = Vec::new();
    for primitive in &mesh.primitives {
        let Some(mut surface) = bare_surface(asset, index, primitive)? else {
            continue;
        };
        if detail == Detail::Drawn {
            if let Some(&normals) = primitive.attributes.get("NORMAL") {
                let normals = accessor::vectors(asset, normals)?;
                if normals.len() == surface.positions.len() {
                    surface.normals = normals;
                }
            }
            material::apply(asset, primitive, &mut surface)?;
        }
        deform::morph(asset, primitive, weights, &mut surface)?;
        if let Some(skeleton) = &skeleton {
            skeleton.skin(asset, primitive, &mut surface)?;
        }
        if !surface
            .positions
            .iter()
            .all(|position| position.is_finite())
        {
            return Err(asset.problem(("meshes", index), "has a vertex that is not finite"));
        }
        surfaces.push(surface);
    }
    Ok(surfaces)
}

/// The positions and triangles of a primitive of `mesh`; none if it has no triangles.
fn bare_surface(
    asset: &Asset,
    mesh: usize,
    primitive: &Primitive,
) -> Result<Option<SurfaceMesh>, Problem> {
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    let Some(&positions) = primitive.attributes.get("POSITION") else {
        return Ok(None);
    };
    if !matches!(mode, TRIANGLES | TRIANGLE_STRIP | TRIANGLE_FAN) {
        return Ok(None);
    }
    let positions = accessor::vectors(asset, positions)?;
    let indices: Vec<u32> = match primitive.indices {
        Some(indices) => accessor::integers::<1>(asset, indices)?.into_flattened(),
        None => (0..positions.len() as u32).collect(),
    };
    if let Some(index) = indices
        .iter()
        .find(|&&index| index as usize >= positions.len())
    {
        let cause = format!("names vertex {index}, and there are {}", positions.len());
        return Err(asset.problem(("meshes", mesh), &cause));
    }
    let triangles: Vec<[u32; 3]> = match mode {
        TRIANGLE_FAN => indices
            .windows(2)
            .skip(1)
            .map(|pair| [indices[0], pair[0], pair[1]])
            .collect(),
        TRIANGLE_STRIP => {
            let triangle =
                |(i, three): (usize, &[u32])| [three[0], three[1 + i % 2], three[2 - i % 2]];
            indices.windows(3).enumerate().map(triangle).collect()
        }
        _ => indices.as_chunks().0.to_vec(),
    };
    if triangles.is_empty() {
        return Ok(None);
    }
    Ok(Some(SurfaceMesh {
        positions,
        triangles,
        ..SurfaceMesh::default()
    }))
}

/// Copies of `surfaces` under `transform`, still facing outward, and each with a unit normal at every vertex.
pub(super) fn transformed(surfaces: &[SurfaceMesh], transform: Affine3) -> Vec<SurfaceMesh> {
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    let normal_matrix = normal_matrix(transform.matrix3);
    let place = |mut surface: SurfaceMesh| {
        for position in &mut surface.positions {
            *position = transform.transform_point3(*position);
        }
        for normal in &mut surface.normals {
            *normal = (normal_matrix * *normal).normalize_or(Vec3::Y);
        }
        if is_mirrored {
            for triangle in &mut surface.triangles {
                triangle.swap(1, 2);
            }
        }
        with_normals(surface)
    };
    surfaces.iter().cloned().map(place).collect()
}

fn with_normals(surface: SurfaceMesh) -> SurfaceMesh {
    if !surface.normals.is_empty() {
        return surface;
    }
    // Sharp edges need their vertices split, which only a surface with no other attributes allows.
    if surface.uvs.is_empty() && surface.colors.is_empty() {
        let shaded = shaded(&surface.positions, &surface.triangles);
        return SurfaceMesh {
            color: surface.color,
            glow: surface.glow,
            ..shaded
        };
    }
    let mut sums = vec![Vec3::ZERO; surface.positions.len()];
    for triangle in &surface.triangles {
        let area = area_vector(&triangle.map(|corner| surface.positions[corner as usize]));
        for &corner in triangle {
            sums[corner as usize] += area;
        }
    }
    SurfaceMesh {
        normals: sums
            .into_iter()
            .map(|sum| sum.normalize_or(Vec3::Y))
            .collect(),
        ..surface
    }
}

/// Whether any triangle of `surfaces` has an area. Exporters hide an object by scaling it to zero.
pub(super) fn has_area(surfaces: &[SurfaceMesh]) -> bool {
    surfaces.iter().any(|surface| {
        let area = |triangle: &[u32; 3]| {
            area_vector(&triangle.map(|corner| surface.positions[corner as usize]))
        };
        surface
            .triangles
            .iter()
            .any(|triangle| area(triangle).try_normalize().is_some())
    })
}

/// One mesh to measure and collide with, which is drawn as these surfaces.
pub(super) fn drawn_mesh(surfaces: Vec<SurfaceMesh>) -> Result<Mesh, Invalid> {
    let mut mesh = Mesh::joined(&surfaces)?;
    mesh.drawn = surfaces;
    Ok(mesh)
}
