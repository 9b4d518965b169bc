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

use super::finish::Finish;
use crate::ToBevy;

/// The colours that solids without one of their own take in turn, as sRGB hex codes.
const PALETTE: [u32; 6] = [0x6cc486, 0xf29470, 0x5fb4e0, 0xb592ec, 0xf2c766, 0xf08cb4];
/// The PBR roughness of all ground, which is nearly matte.
const ROUGHNESS: f32 = 0.85;
/// The PBR reflectance of all ground, which is half of Bevy's default.
const REFLECTANCE: f32 = 0.25;
/// The PBR roughness of ice, water and rails.
const GLOSSY_ROUGHNESS: f32 = 0.22;
/// The PBR reflectance of ice, water and rails.
const GLOSSY_REFLECTANCE: f32 = 0.7;
/// The opacity of water that is seen head-on.
const WATER_OPACITY: f32 = 0.5;
/// The depth bias of water, which hides the faces that it shares with the walls of its pool.
const WATER_DEPTH_BIAS: f32 = -500.0;

pub(crate) type GroundMaterial = ExtendedMaterial<StandardMaterial, PatternExtension>;

/// The uniforms of `pattern.wgsl`, which extends Bevy's standard material.
#[derive(Asset, AsBindGroup, TypePath, Clone, Debug)]
#[bind_group_data(PatternKey)]
pub(crate) struct PatternExtension {
    #[uniform(100)]
    accent: LinearRgba,
    #[uniform(100)]
    flow: Vec3,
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
    Belt = 6,
    Ice = 7,
    Lattice = 8,
    Water = 9,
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

/// Returns the colour of `look`, or else that of `finish`, or else the palette's colour for `index`.
pub(crate) fn base_color(look: &Look, finish: Finish, index: usize) -> Color {
    let from_palette = || anydown::scene::Color::hex(PALETTE[index % PALETTE.len()]).to_bevy();
    look.color
        .map(|color| color.to_bevy())
        .or(finish.default_color())
        .unwrap_or_else(from_palette)
}

/// Returns the shader variant. The markings of a finish replace the look's pattern.
fn pattern_key(look: &Look, finish: Finish, is_textured: bool) -> PatternKey {
    match finish {
        Finish::Belt(_) => PatternKey::Belt,
        Finish::Ice => PatternKey::Ice,
        Finish::Climbable => PatternKey::Lattice,
        Finish::Water(_) => PatternKey::Water,
        Finish::Rail | Finish::Pad => PatternKey::Plain,
        Finish::Matte if is_textured => PatternKey::Plain,
        Finish::Matte => match look.pattern {
            Pattern::Checks => PatternKey::Checks,
            Pattern::Tiles => PatternKey::Tiles,
            Pattern::Patches => PatternKey::Patches,
            Pattern::Bands => PatternKey::Bands,
            Pattern::Spots => PatternKey::Spots,
            _ => PatternKey::Plain,
        },
    }
}

pub(crate) fn material(
    look: &Look,
    finish: Finish,
    color: Color,
    texture: Option<Handle<Image>>,
) -> GroundMaterial {
    let pattern = pattern_key(look, finish, texture.is_some());
    // An accent with zero alpha makes the shader darken the base colour instead.
    let accent = look
        .accent
        .map_or(LinearRgba::NONE, |accent| accent.to_bevy().into());
    let mut base = StandardMaterial {
        base_color: color,
        base_color_texture: texture,
        perceptual_roughness: ROUGHNESS,
        reflectance: REFLECTANCE,
        // Models often have holes and single-sided sheets, and both sides can be stood on.
        double_sided: true,
        cull_mode: None,
        ..default()
    };
    if matches!(finish, Finish::Ice | Finish::Water(_) | Finish::Rail) {
        base.perceptual_roughness = GLOSSY_ROUGHNESS;
        base.reflectance = GLOSSY_REFLECTANCE;
    }
    if finish.is_translucent() {
        base.base_color.set_alpha(WATER_OPACITY);
        base.alpha_mode = AlphaMode::Blend;
        base.depth_bias = WATER_DEPTH_BIAS;
    }
    GroundMaterial {
        base,
        extension: PatternExtension {
            accent,
            flow: finish.flow(),
            pattern,
            size: look.pattern_size,
            glow: look.glow,
        },
    }
}
