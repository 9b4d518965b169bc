//! A glTF mesh as surfaces to draw.

use glam::{Affine3A, Vec2, Vec3};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::asset::Asset;
use crate::formats::Problem;
use crate::invalid::Invalid;
use crate::scene::SurfaceMesh;
use crate::scene::surface::shaded;
use crate::shape::Mesh;

/// One mesh to measure and collide with, which is drawn as these surfaces.
pub(super) fn drawn_mesh(surfaces: Vec<SurfaceMesh>) -> Result<Mesh, Invalid> {
    let mut mesh = Mesh::joined(&surfaces)?;
    mesh.drawn = surfaces;
    Ok(mesh)
}

/// The triangles of mesh `index` under `transform`. Points and lines are left out.
pub(super) fn surfaces(
    asset: &Asset,
    index: usize,
    transform: Affine3A,
) -> Result<Vec<SurfaceMesh>, Problem> {
    let primitives = &asset.item(&asset.root.meshes, ("meshes", index))?.primitives;
    primitives
        .iter()
        .filter_map(|primitive| surface(asset, index, primitive, transform).transpose())
        .collect()
}

fn surface(
    asset: &Asset,
    mesh: usize,
    primitive: &Primitive,
    transform: Affine3A,
) -> Result<Option<SurfaceMesh>, Problem> {
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).map(|accessor| accessor.value());
    let vectors = |accessor| {
        Ok::<Vec<_>, Problem>(
            read(asset, accessor)?.into_iter().map(|xyz| Vec3::from(xyz.map(|n| n as f32))).collect(),
        )
    };
    let Some(positions) = attribute(Semantic::Positions).map(vectors).transpose()? else { return Ok(None) };
    let indices: Vec<u32> = match primitive.indices {
        Some(accessor) => read(asset, accessor.value())?.into_iter().map(|[index]| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= positions.len()) {
        return Err(asset
            .problem(("meshes", mesh), &format!("names vertex {index}, and there are {}", positions.len())));
    }
    let mut triangles: Vec<[u32; 3]> = match primitive.mode {
        Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
        Valid(Mode::TriangleFan) => {
            indices.windows(2).skip(1).map(|pair| [indices[0], pair[0], pair[1]]).collect()
        }
        Valid(Mode::TriangleStrip) => indices
            .windows(3)
            .enumerate()
            .map(|(i, three)| [three[0], three[1 + i % 2], three[2 - i % 2]])
            .collect(),
        _ => return Ok(None),
    };
    if transform.matrix3.determinant() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    let positions: Vec<Vec3> =
        positions.into_iter().map(|position| transform.transform_point3(position)).collect();
    if !positions.iter().all(|position| position.is_finite()) {
        return Err(asset.problem(("meshes", mesh), "has a vertex that is not finite"));
    }

    let material = primitive.material.and_then(|material| asset.root.materials.get(material.value()));
    let paint = material.map(|material| &material.pbr_metallic_roughness);
    let textured = paint.and_then(|paint| paint.base_color_texture.as_ref()).and_then(|info| {
        let image = asset.images.get(asset.root.textures.get(info.index.value())?.source.value())?.clone()?;
        Some((image, attribute(Semantic::TexCoords(info.tex_coord))?))
    });
    let uvs = textured.as_ref().map_or(Ok(Vec::new()), |&(_, accessor)| read(asset, accessor))?;
    let uvs: Vec<Vec2> = uvs.into_iter().map(|uv| Vec2::from(uv.map(|n| n as f32))).collect();
    let texture = textured.map(|(image, _)| image).filter(|_| uvs.len() == positions.len());
    // With its texture gone, a material is plain white. The renderer's own pattern does better.
    let lost_texture = texture.is_none() && paint.is_some_and(|paint| paint.base_color_texture.is_some());
    let color = paint.map(|paint| paint.base_color_factor.0).filter(|_| !lost_texture);

    let colors = attribute(Semantic::Colors(0)).map_or(Ok(Vec::new()), |accessor| colors(asset, accessor))?;
    let colors = if colors.len() == positions.len() { colors } else { Vec::new() };
    let glow = material.map_or(0.0, glow);

    let normals =
        attribute(Semantic::Normals).map(vectors).transpose()?.filter(|all| all.len() == positions.len());
    let normals = match normals {
        Some(given) => {
            let turn = transform.matrix3.inverse().transpose();
            given.into_iter().map(|normal| (turn * normal).normalize_or(Vec3::Y)).collect()
        }
        None if texture.is_none() && colors.is_empty() => {
            return Ok(Some(SurfaceMesh { color, glow, ..shaded(&positions, &triangles) }));
        }
        None => smooth_normals(&positions, &triangles),
    };
    let uvs = if texture.is_some() { uvs } else { Vec::new() };
    Ok(Some(SurfaceMesh { positions, normals, uvs, colors, triangles, color, texture, glow }))
}

/// With or without alpha, which is left out.
fn colors(asset: &Asset, accessor: usize) -> Result<Vec<[f32; 3]>, Problem> {
    let rgb = |parts: &[f64]| std::array::from_fn(|i| (parts[i] as f32).clamp(0.0, 1.0));
    read::<4>(asset, accessor)
        .map(|all| all.iter().map(|rgba| rgb(rgba)).collect())
        .or_else(|_| read::<3>(asset, accessor).map(|all| all.iter().map(|parts| rgb(parts)).collect()))
}

/// What a material gives off, against its own colour. One that does so only through a texture gives none.
fn glow(material: &gltf::json::Material) -> f32 {
    let strength = material.extensions.as_ref().and_then(|extensions| {
        extensions.others.get("KHR_materials_emissive_strength")?.get("emissiveStrength")?.as_f64()
    });
    let own = Vec3::from_slice(&material.pbr_metallic_roughness.base_color_factor.0).max_element();
    let glow = Vec3::from(material.emissive_factor.0).max_element() * strength.unwrap_or(1.0) as f32 / own;
    if glow.is_finite() && material.emissive_texture.is_none() { glow.clamp(0.0, 100.0) } else { 0.0 }
}

fn smooth_normals(positions: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in triangles {
        let area = crate::shape::triangle::area_vector(&triangle.map(|corner| positions[corner as usize]));
        triangle.iter().for_each(|&corner| sums[corner as usize] += area);
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
}

/// The elements of an accessor that has `N` numbers in each. f64 holds every kind of them exactly.
fn read<const N: usize>(asset: &Asset, index: usize) -> Result<Vec<[f64; N]>, Problem> {
    let accessor = asset.item(&asset.root.accessors, ("accessors", index))?;
    let fault = |cause: &str| asset.problem(("accessors", index), cause);
    let (Valid(GenericComponentType(kind)), Valid(form)) = (accessor.component_type, accessor.type_) else {
        return Err(fault("has an unknown type"));
    };
    if form.multiplicity() != N {
        return Err(fault(&format!("should have {N} numbers in each element")));
    }
    let too_long = || fault("runs past the end of its buffer view");
    let (count, number) = (accessor.count.0 as usize, (kind, accessor.normalized));
    let mut values = match accessor.buffer_view {
        Some(view) => {
            let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
            elements(asset.view(view.value())?, offset, count, number).ok_or_else(too_long)?
        }
        None if count <= 1 << 24 => vec![[0.0; N]; count],
        None => return Err(fault("has no data")),
    };
    if let Some(sparse) = &accessor.sparse {
        let Valid(place_kind) = sparse.indices.component_type else {
            return Err(fault("has an unknown type"));
        };
        let (places, changes, count) = (&sparse.indices, &sparse.values, sparse.count.0 as usize);
        let places = elements(
            asset.view(places.buffer_view.value())?,
            places.byte_offset.0,
            count,
            (place_kind.0, false),
        );
        let changes =
            elements(asset.view(changes.buffer_view.value())?, changes.byte_offset.0, count, number);
        for ([place], change) in places.ok_or_else(too_long)?.into_iter().zip(changes.ok_or_else(too_long)?) {
            *values.get_mut(place as usize).ok_or_else(too_long)? = change;
        }
    }
    Ok(values)
}

fn elements<const N: usize>(
    (view, stride): (&[u8], Option<usize>),
    offset: u64,
    count: usize,
    (kind, normalized): (ComponentType, bool),
) -> Option<Vec<[f64; N]>> {
    let (bytes, size) = (view.get(offset as usize..)?, kind.size());
    let number = |bytes: &[u8]| {
        let word = std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0));
        let (value, most): (f64, f64) = match (kind, u32::from_le_bytes(word)) {
            (ComponentType::F32, _) => (f32::from_le_bytes(word).into(), 1.0),
            (ComponentType::I8, bits) => ((bits as i8).into(), 127.0),
            (ComponentType::I16, bits) => ((bits as i16).into(), 32767.0),
            (_, bits) => (bits.into(), ((1_u64 << (8 * size)) - 1) as f64),
        };
        if normalized { value / most } else { value }
    };
    let element = |i: usize| {
        let element = bytes.get(i.checked_mul(stride.unwrap_or(size * N))?..)?.get(..size * N)?;
        Some(std::array::from_fn(|part| number(&element[part * size..][..size])))
    };
    (0..count).map(element).collect()
}
