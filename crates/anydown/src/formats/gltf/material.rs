//! Reads the vertex colours, the base colour, the texture and the emission of a primitive.

use glam::{Vec2, Vec3};

use super::accessor;
use super::asset::Asset;
use super::item::Item;
use super::json::{Material, Primitive, TextureInfo};
use crate::formats::Problem;
use crate::scene::SurfaceMesh;

const WHITE: [f32; 4] = [1.0; 4];
/// Emission is clamped to this value, in the units of [`Look::glow`](crate::scene::Look::glow).
const MAX_GLOW: f32 = 100.0;

/// Gives `surface` the primitive's vertex colours and material.
pub(super) fn apply(
    asset: &Asset,
    primitive: &Primitive,
    surface: &mut SurfaceMesh,
) -> Result<(), Problem> {
    if let Some(&index) = primitive.attributes.get("COLOR_0") {
        let colors = read_vertex_colors(asset, index)?;
        if colors.len() == surface.positions.len() {
            surface.colors = colors;
        }
    }
    let Some(material) = material_of(asset, primitive) else {
        return Ok(());
    };
    surface.glow = glow(material);
    if let Some(info) = &material.pbr_metallic_roughness.base_color_texture {
        apply_texture(asset, primitive, info, surface)?;
        // Without its texture the material would be plain white, so the renderer's own pattern is kept.
        if surface.texture.is_none() {
            return Ok(());
        }
    }
    surface.color = Some(base_color(material));
    Ok(())
}

fn material_of<'a>(asset: &'a Asset, primitive: &Primitive) -> Option<&'a Material> {
    asset.root.materials.get(primitive.material?)
}

fn base_color(material: &Material) -> [f32; 4] {
    material
        .pbr_metallic_roughness
        .base_color_factor
        .unwrap_or(WHITE)
}

/// Gives `surface` the texture of `info`, and its UVs under `KHR_texture_transform`.
///
/// The image is loaded only if the primitive has UVs with which to draw it.
fn apply_texture(
    asset: &Asset,
    primitive: &Primitive,
    info: &TextureInfo,
    surface: &mut SurfaceMesh,
) -> Result<(), Problem> {
    let transform = &info.extensions.transform;
    let set = transform.tex_coord.unwrap_or(info.tex_coord);
    let Some(&uv_accessor) = primitive.attributes.get(&format!("TEXCOORD_{set}")) else {
        return Ok(());
    };
    let Some(texture) = asset.root.textures.get(info.index) else {
        return Ok(());
    };
    let Some(image) = texture.source else {
        let cause = "has no PNG or JPEG image";
        let fix = "export it as one of those";
        asset.warn(asset.problem_with_fix(Item::Texture(info.index), cause, fix));
        return Ok(());
    };
    let uvs = accessor::read_floats::<2>(asset, uv_accessor)?;
    if uvs.len() != surface.positions.len() {
        return Ok(());
    }
    surface.texture = asset.image(image);
    if surface.texture.is_some() {
        // V points down the image, so an anticlockwise rotation takes U toward −V.
        let (sin, cos) = libm::sincosf(transform.rotation);
        let scale = transform.scale.unwrap_or(Vec2::ONE);
        let rotation = Vec2::new(cos, -sin);
        let transform_uv =
            |uv: [f32; 2]| rotation.rotate(Vec2::from(uv) * scale) + transform.offset;
        surface.uvs = uvs.into_iter().map(transform_uv).collect();
    }
    Ok(())
}

/// Reads RGB or RGBA colours. Alpha is dropped, and the rest is clamped to the range from 0 to 1.
fn read_vertex_colors(asset: &Asset, index: usize) -> Result<Vec<[f32; 3]>, Problem> {
    let has_alpha = asset
        .root
        .accessors
        .get(index)
        .and_then(accessor::component_count)
        == Some(4);
    let colors = if has_alpha {
        accessor::read_floats(asset, index)?
            .into_iter()
            .map(|[red, green, blue, _]| [red, green, blue])
            .collect()
    } else {
        accessor::read_floats(asset, index)?
    };
    Ok(colors
        .into_iter()
        .map(|color| color.map(|component| component.clamp(0.0, 1.0)))
        .collect())
}

/// Returns a material's emission relative to its base colour. Emission through a texture counts as zero.
fn glow(material: &Material) -> f32 {
    let strength = material
        .extensions
        .emission
        .emissive_strength
        .unwrap_or(1.0);
    let brightness = Vec3::from_slice(&base_color(material)).max_element();
    let glow = material.emissive_factor.max_element() * strength / brightness;
    if glow.is_finite() && material.emissive_texture.is_none() {
        glow.clamp(0.0, MAX_GLOW)
    } else {
        0.0
    }
}
