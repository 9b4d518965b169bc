//! The material that paints a solid's pattern. It needs no texture coordinates: the pattern is a
//! function of position in the solid's own frame, so it rides along with a mover.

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

/// For solids that name no colour, in turn.
const PALETTE: [u32; 6] = [0x6cc486, 0xf29470, 0x5fb4e0, 0xb592ec, 0xf2c766, 0xf08cb4];

pub(crate) type GroundMaterial = ExtendedMaterial<StandardMaterial, Painted>;

#[derive(Asset, AsBindGroup, TypePath, Clone, Debug)]
#[bind_group_data(Painting)]
pub(crate) struct Painted {
    #[uniform(100)]
    accent: LinearRgba,
    pattern: Painting,
    #[uniform(100)]
    size: f32,
    #[uniform(100)]
    glow: f32,
}

/// A pattern, as `pattern.wgsl` numbers them. Each has a shader of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Painting(u32);

impl From<&Painted> for Painting {
    fn from(painted: &Painted) -> Self {
        painted.pattern
    }
}

impl MaterialExtension for Painted {
    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if let Some(fragment) = &mut descriptor.fragment {
            fragment
                .shader_defs
                .push(ShaderDefVal::UInt("PATTERN".into(), key.bind_group_data.0));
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

/// The colour of the `index`th thing in a scene, unless its model has one.
pub(crate) fn color_of(look: &Look, index: usize) -> Color {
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
        _ if texture.is_some() => 0,
        Pattern::Checks => 1,
        Pattern::Tiles => 2,
        Pattern::Patches => 3,
        Pattern::Bands => 4,
        Pattern::Spots => 5,
        _ => 0,
    };
    // With no alpha, the shader darkens whatever colour is there.
    let accent = look
        .accent
        .map_or(LinearRgba::NONE, |accent| accent.to_bevy().into());
    let base = StandardMaterial {
        base_color: color,
        base_color_texture: texture,
        perceptual_roughness: 0.85,
        reflectance: 0.25,
        // Holes and loose sheets are ordinary in a model, and both sides of them can be stood on.
        double_sided: true,
        cull_mode: None,
        ..default()
    };
    GroundMaterial {
        base,
        extension: Painted {
            accent,
            pattern: Painting(pattern),
            size: look.pattern_size,
            glow: look.glow,
        },
    }
}
