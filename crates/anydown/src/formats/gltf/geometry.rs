//! Reads the triangles of a glTF mesh, and the transforms of the instances at which a node draws them.

use glam::{Affine3, Vec3};

use super::asset::Asset;
use super::deform::{self, Skeleton};
use super::item::Item;
use super::json::Primitive;
use super::transform::{from_trs, normal_matrix};
use super::{accessor, material};
use crate::formats::Problem;
use crate::invalid::Invalid;
use crate::scene::SurfaceMesh;
use crate::shape::Mesh;
use crate::shape::triangle::area_vector;
use crate::surface::shaded;

// These are glTF's codes for the primitive modes that make triangles.
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// How much of a mesh is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Detail {
    /// Only the triangles are read, so that no image is loaded.
    Collision,
    /// The triangles are read with their normals, colours and textures.
    Drawn,
}

/// Estimates the triangles of `mesh` in all the instances of `node` from the accessors' counts, without
/// loading a buffer. Each instance counts as at least one triangle.
pub(super) fn triangle_count(asset: &Asset, mesh: usize, node: Option<usize>) -> u64 {
    let mut triangles: u64 = 0;
    if let Some(mesh) = asset.root.meshes.get(mesh) {
        for primitive in &mesh.primitives {
            let accessors = primitive.attributes.values().chain(&primitive.indices);
            let vertices = max_element_count(asset, accessors).unwrap_or(0);
            triangles = triangles.saturating_add(match primitive.mode.unwrap_or(TRIANGLES) {
                TRIANGLES => vertices.div_ceil(3),
                TRIANGLE_STRIP | TRIANGLE_FAN => vertices,
                _ => 0,
            });
        }
    }
    let instances = node.and_then(|node| {
        let instancing = &asset.root.nodes[node].extensions.instancing;
        max_element_count(asset, instancing.attributes.values())
    });
    triangles.max(1).saturating_mul(instances.unwrap_or(1))
}

/// Returns the largest `count` among `accessors`. An index that is out of range counts as zero.
fn max_element_count<'a>(asset: &Asset, accessors: impl Iterator<Item = &'a usize>) -> Option<u64> {
    accessors
        .map(|&index| asset.root.accessors.get(index))
        .map(|accessor| accessor.map_or(0, |accessor| accessor.count as u64))
        .max()
}

/// Returns the transform of each copy of the mesh that node `index` draws: `node_transform` alone, or that
/// combined with each instance of `EXT_mesh_gpu_instancing`.
///
/// A skinned mesh is placed by its joints alone, so `node_transform` does not apply to it.
pub(super) fn instance_transforms(
    asset: &Asset,
    index: usize,
    node_transform: Affine3,
) -> Result<Vec<Affine3>, Problem> {
    let node = &asset.root.nodes[index];
    let base = match node.skin {
        Some(_) => Affine3::IDENTITY,
        None => node_transform,
    };
    let attributes = &node.extensions.instancing.attributes;
    let Some(&first_accessor) = attributes.values().next() else {
        return Ok(vec![base]);
    };
    let first_accessor = asset.get(&asset.root.accessors, Item::Accessor(first_accessor))?;
    for &attribute in attributes.values() {
        accessor::check_count(asset, attribute, first_accessor.count)?;
    }
    let read_vectors = |name: &str| match attributes.get(name) {
        Some(&attribute) => accessor::read_vectors(asset, attribute),
        None => Ok(Vec::new()),
    };
    let translations = read_vectors("TRANSLATION")?;
    let scales = read_vectors("SCALE")?;
    let rotations = match attributes.get("ROTATION") {
        Some(&attribute) => accessor::read_floats(asset, attribute)?,
        None => Vec::new(),
    };
    let mut transforms = Vec::new();
    for instance in 0..first_accessor.count {
        let translation = translations.get(instance).copied().unwrap_or(Vec3::ZERO);
        let rotation = rotations.get(instance).copied();
        let scale = scales.get(instance).copied();
        let transform = base * from_trs(translation, rotation, scale);
        if !transform.is_finite() {
            let cause = "has an instance whose transform is not finite";
            return Err(asset.problem(Item::Node(index), cause));
        }
        transforms.push(transform);
    }
    Ok(transforms)
}

/// Reads the primitives of mesh `index`, morphed and skinned as `node` says. Points and lines are left out.
///
/// The result is in the mesh's own space, or in world space if the node has a skin. A primitive for which the
/// file gives no normals has none until it is [`transformed`].
pub(super) fn read_primitives(
    asset: &Asset,
    index: usize,
    node: Option<usize>,
    detail: Detail,
) -> Result<Vec<SurfaceMesh>, Problem> {
    let mesh = asset.get(&asset.root.meshes, Item::Mesh(index))?;
    let morph_weights = node
        .and_then(|node| asset.root.nodes[node].weights.as_ref())
        .unwrap_or(&mesh.weights);
    let skeleton = match node {
        Some(node) => Skeleton::of_node(asset, node)?,
        None => None,
    };
    let mut surfaces = Vec::new();
    for primitive in &mesh.primitives {
        let Some(mut surface) = read_triangles(asset, index, primitive)? else {
            continue;
        };
        if detail == Detail::Drawn {
            if let Some(&attribute) = primitive.attributes.get("NORMAL") {
                let normals = accessor::read_vectors(asset, attribute)?;
                if normals.len() == surface.positions.len() {
                    surface.normals = normals;
                }
            }
            material::apply(asset, primitive, &mut surface)?;
        }
        deform::apply_morph_targets(asset, primitive, morph_weights, &mut surface)?;
        if let Some(skeleton) = &skeleton {
            skeleton.skin(asset, primitive, &mut surface)?;
        }
        if !surface.positions.iter().all(|vertex| vertex.is_finite()) {
            return Err(asset.problem(Item::Mesh(index), "has a vertex that is not finite"));
        }
        surfaces.push(surface);
    }
    Ok(surfaces)
}

/// Reads the positions and the indices of a primitive of `mesh`. Returns `None` if it has no triangles.
fn read_triangles(
    asset: &Asset,
    mesh: usize,
    primitive: &Primitive,
) -> Result<Option<SurfaceMesh>, Problem> {
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    let Some(&position_accessor) = primitive.attributes.get("POSITION") else {
        return Ok(None);
    };
    if !matches!(mode, TRIANGLES | TRIANGLE_STRIP | TRIANGLE_FAN) {
        return Ok(None);
    }
    let positions = accessor::read_vectors(asset, position_accessor)?;
    let vertex_count = positions.len();
    let indices: Vec<u32> = match primitive.indices {
        Some(indices) => accessor::read_integers::<1>(asset, indices)?.into_flattened(),
        None => (0..vertex_count as u32).collect(),
    };
    for &index in &indices {
        if index as usize >= vertex_count {
            let cause = format!("names vertex {index}, and there are {vertex_count}");
            return Err(asset.problem(Item::Mesh(mesh), &cause));
        }
    }
    let triangles = assemble_triangles(mode, &indices);
    if triangles.is_empty() {
        return Ok(None);
    }
    Ok(Some(SurfaceMesh {
        positions,
        triangles,
        ..SurfaceMesh::default()
    }))
}

/// Converts the indices of a triangle list, strip or fan to separate triangles.
fn assemble_triangles(mode: u32, indices: &[u32]) -> Vec<[u32; 3]> {
    match mode {
        TRIANGLE_FAN => indices
            .array_windows()
            .skip(1)
            .map(|&[b, c]| [indices[0], b, c])
            .collect(),
        // Every second triangle of a strip is flipped, so that all have the same winding.
        TRIANGLE_STRIP => indices
            .array_windows()
            .enumerate()
            .map(|(i, &[a, b, c])| if i % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        _ => {
            let (triangles, _) = indices.as_chunks();
            triangles.to_vec()
        }
    }
}

/// Returns copies of `surfaces` under `transform`. They still face outward, and every vertex has a unit normal.
pub(super) fn transformed(surfaces: &[SurfaceMesh], transform: Affine3) -> Vec<SurfaceMesh> {
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    let normal_matrix = normal_matrix(transform.matrix3);
    let transform_surface = |mut surface: SurfaceMesh| {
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
    surfaces.iter().cloned().map(transform_surface).collect()
}

/// Generates normals for a surface that has none.
fn with_normals(mut surface: SurfaceMesh) -> SurfaceMesh {
    if !surface.normals.is_empty() {
        return surface;
    }
    // Sharp edges need their vertices split, which only a surface with no other attributes allows.
    if surface.uvs.is_empty() && surface.colors.is_empty() {
        return SurfaceMesh {
            color: surface.color,
            glow: surface.glow,
            ..shaded(&surface.positions, &surface.triangles)
        };
    }
    // Otherwise each vertex gets the area-weighted mean of the normals of its faces.
    let mut normals = vec![Vec3::ZERO; surface.positions.len()];
    for triangle in &surface.triangles {
        let weighted_normal = triangle_area_vector(&surface, triangle);
        for &vertex in triangle {
            normals[vertex as usize] += weighted_normal;
        }
    }
    for normal in &mut normals {
        *normal = normal.normalize_or(Vec3::Y);
    }
    surface.normals = normals;
    surface
}

fn triangle_area_vector(surface: &SurfaceMesh, triangle: &[u32; 3]) -> Vec3 {
    area_vector(&triangle.map(|vertex| surface.positions[vertex as usize]))
}

/// Returns whether any triangle of `surfaces` has an area. Exporters hide an object by scaling it to zero.
pub(super) fn has_area(surfaces: &[SurfaceMesh]) -> bool {
    surfaces.iter().any(|surface| {
        surface
            .triangles
            .iter()
            .map(|triangle| triangle_area_vector(surface, triangle))
            .any(|area| area.try_normalize().is_some())
    })
}

/// Merges `surfaces` into one mesh for gravity and collision, which keeps them for drawing.
pub(super) fn merge_surfaces(surfaces: Vec<SurfaceMesh>) -> Result<Mesh, Invalid> {
    let mut mesh = Mesh::joined(&surfaces)?;
    mesh.drawn = surfaces;
    Ok(mesh)
}
