//! The material that draws a solid's procedural pattern.
//!
//! It needs no texture coordinates. The pattern is a function of position in the solid's own frame,
//! so it moves with the solid.

use anydown::scene::{Look, Pattern};
use bevy::asset::embedded_asset;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{
    ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline,
};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::{ShaderDefVal, ShaderRef};

use crate::ToBevy;

/// The colours that solids without one of their own take in turn, as sRGB hex codes.
const PALETTE: [u32; 6] = [0x6cc486, 0xf29470, 0x5fb4e0, 0xb592ec, 0xf2c766, 0xf08cb4];
/// The PBR roughness of all ground, which is nearly matte.
const ROUGHNESS: f32 = 0.85;
/// The PBR reflectance of all ground, which is half of Bevy's default.
const REFLECTANCE: f32 = 0.25;

pub(crate) type GroundMaterial = ExtendedMaterial<StandardMaterial, PatternExtension>;

/// The uniforms of `pattern.wgsl`, which extends Bevy's standard material.
#[derive(Asset, AsBindGroup, TypePath, Clone, Debug)]
#[bind_group_data(PatternKey)]
pub(crate) struct PatternExtension {
    #[uniform(100)]
    accent: LinearRgba,
    pattern: PatternKey,
    #[uniform(100)]
    size: f32,
    #[uniform(100)]
    glow: f32,
}

/// The shader variant of a pattern. Its value is `PATTERN` in `pattern.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PatternKey {
    Plain = 0,
    Checks = 1,
    Tiles = 2,
    Patches = 3,
    Bands = 4,
    Spots = 5,
}

impl From<&PatternExtension> for PatternKey {
    fn from(extension: &PatternExtension) -> Self {
        extension.pattern
    }
}

impl MaterialExtension for PatternExtension {
    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.push(ShaderDefVal::UInt(
                "PATTERN".into(),
                key.bind_group_data as u32,
            ));
        }
        Ok(())
    }

    fn fragment_shader() -> ShaderRef {
        "embedded://bevy_anydown/draw/pattern.wgsl".into()
    }
}

pub(crate) fn register(app: &mut App) {
    embedded_asset!(app, "pattern.wgsl");
    app.add_plugins(MaterialPlugin::<GroundMaterial>::default());
}

/// Returns the colour of `look`, or if it has none, the palette's colour for `index`.
pub(crate) fn base_color(look: &Look, index: usize) -> Color {
    look.color
        .unwrap_or_else(|| anydown::scene::Color::hex(PALETTE[index % PALETTE.len()]))
        .to_bevy()
}

pub(crate) fn material(
    look: &Look,
    color: Color,
    texture: Option<Handle<Image>>,
) -> GroundMaterial {
    let pattern = match look.pattern {
        _ if texture.is_some() => PatternKey::Plain,
        Pattern::Checks => PatternKey::Checks,
        Pattern::Tiles => PatternKey::Tiles,
        Pattern::Patches => PatternKey::Patches,
        Pattern::Bands => PatternKey::Bands,
        Pattern::Spots => PatternKey::Spots,
        _ => PatternKey::Plain,
    };
    // An accent with zero alpha makes the shader darken the base colour instead.
    let accent = look
        .accent
        .map_or(LinearRgba::NONE, |accent| accent.to_bevy().into());
    let base = StandardMaterial {
        base_color: color,
        base_color_texture: texture,
        perceptual_roughness: ROUGHNESS,
        reflectance: REFLECTANCE,
        // Models often have holes and single-sided sheets, and both sides can be stood on.
        double_sided: true,
        cull_mode: None,
        ..default()
    };
    GroundMaterial {
        base,
        extension: PatternExtension {
            accent,
            pattern,
            size: look.pattern_size,
            glow: look.glow,
        },
    }
}
