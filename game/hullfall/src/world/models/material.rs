//! The one material of all models, so that the instances of a model are one draw call.
//!
//! A surface's look is in its vertices, and an instance's [`Tint`] is packed into its `MeshTag`. Both
//! layouts are shared with `model.wgsl`.

use bevy::asset::embedded_asset;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

const SHADER: &str = "embedded://hullfall/world/models/model.wgsl";
/// The brightness of a luminous surface, as a multiple of its colour.
const GLOW: f32 = 3.0;
/// The factor by which a worn edge is brighter than its paint.
const WEAR_GAIN: f32 = 1.35;
/// The grey that a worn edge gains besides, in linear RGB.
const WEAR_GREY: f32 = 0.025;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "model.wgsl");
    app.add_plugins(MaterialPlugin::<ModelMaterial>::default());
}

#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub(super) struct ModelMaterial {}

impl Material for ModelMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn enable_prepass() -> bool {
        false
    }

    /// A figure's only shadow is the blob straight below it, which shows where it will land.
    fn enable_shadows() -> bool {
        false
    }
}

/// A piece's surface. A number is its sRGB colour, as `0xRRGGBB`.
#[derive(Clone, Copy)]
pub(super) enum Paint {
    Lit(u32),
    Cloth(u32),
    Metal(u32),
    /// A mirror, such as a visor.
    Glass(u32),
    Emissive(u32),
    /// Paint in the colour of the instance's [`Tint::trim`].
    Trim,
    /// A light in the colour of the instance's [`Tint::lamp`].
    Lamp,
}

/// Where a surface takes its colour from.
#[derive(Clone, Copy)]
enum Role {
    Own = 0,
    Trim = 1,
    Lamp = 2,
    Outline = 3,
}

/// The look of one vertex.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    color: LinearRgba,
    roughness: f32,
    /// How much the surface mirrors its surroundings, from 0 to 1.
    sheen: f32,
    glow: f32,
    role: Role,
}

impl Paint {
    pub(super) fn is_luminous(self) -> bool {
        matches!(self, Self::Emissive(_) | Self::Lamp)
    }

    /// Returns the look of this paint on a face, or on an edge that `is_worn`.
    pub(super) fn surface(self, is_worn: bool) -> Surface {
        let surface = |rgb: u32, roughness: f32, sheen: f32, role: Role| {
            let [_, red, green, blue] = rgb.to_be_bytes();
            let mut color = Color::srgb_u8(red, green, blue).to_linear();
            if is_worn && !self.is_luminous() {
                color = color * WEAR_GAIN + LinearRgba::gray(WEAR_GREY);
            }
            Surface {
                color,
                roughness,
                sheen,
                glow: if self.is_luminous() { GLOW } else { 0.0 },
                role,
            }
        };
        match self {
            Self::Lit(rgb) | Self::Emissive(rgb) => surface(rgb, 0.45, 0.12, Role::Own),
            Self::Cloth(rgb) => surface(rgb, 0.9, 0.0, Role::Own),
            Self::Metal(rgb) => surface(rgb, 0.35, 0.5, Role::Own),
            Self::Glass(rgb) => surface(rgb, 0.15, 1.0, Role::Own),
            Self::Trim => surface(0xe6e6e6, 0.5, 0.08, Role::Trim),
            Self::Lamp => surface(0xffffff, 0.5, 0.0, Role::Lamp),
        }
    }
}

impl Surface {
    pub(super) const OUTLINE: Self = Self {
        color: LinearRgba::BLACK,
        roughness: 1.0,
        sheen: 0.0,
        glow: 0.0,
        role: Role::Outline,
    };

    /// Gives `mesh` one surface for each vertex. Models have no textures, so the UV channels are free for this.
    pub(super) fn insert_attributes(surfaces: &[Self], mesh: &mut Mesh) {
        let colors = surfaces.iter().map(|it| it.color.to_f32_array());
        let finishes = surfaces.iter().map(|it| [it.roughness, it.sheen]);
        let roles = surfaces
            .iter()
            .map(|it| [it.glow, f32::from(it.role as u8)]);
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, Vec::from_iter(colors));
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(finishes));
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, Vec::from_iter(roles));
    }
}

/// What sets one instance of a model apart.
#[derive(Clone, Copy)]
pub(crate) struct Tint {
    pub(crate) trim: Color,
    pub(crate) lamp: Color,
    /// How far the whole model flashes white, from 0 to 1.
    pub(crate) flash: f32,
    /// How far the lamps are driven toward white heat, from 0 to 1.
    pub(crate) charge: f32,
    /// Whether the model glows in the colour of its trim, the more so the farther it is, and ignores fog.
    pub(crate) is_highlighted: bool,
}

impl Tint {
    pub(crate) const fn new(trim: Color, lamp: Color) -> Self {
        Self {
            trim,
            lamp,
            flash: 0.0,
            charge: 0.0,
            is_highlighted: false,
        }
    }

    /// Packs the tint. From the lowest bit, it has 12 for the trim, 12 for the lamp, 3 for the flash, 4 for the
    /// charge, and 1 for the highlight.
    pub(super) fn tag(&self) -> MeshTag {
        let quantize = |value: f32, bits: u32| {
            (value.clamp(0.0, 1.0) * ((1 << bits) - 1) as f32).round() as u32
        };
        let pack_color = |color: Color| {
            let [red, green, blue, _] = color.to_srgba().to_f32_array().map(|it| quantize(it, 4));
            red | green << 4 | blue << 8
        };
        MeshTag(
            pack_color(self.trim)
                | pack_color(self.lamp) << 12
                | quantize(self.flash, 3) << 24
                | quantize(self.charge, 4) << 27
                | u32::from(self.is_highlighted) << 31,
        )
    }
}
