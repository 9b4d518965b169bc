//! The colours of generated faces.

use glam::Vec3;

use crate::formats::scene_file::values::Paint;
use crate::scene::Color;

/// A flat colour, which may be emissive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Material {
    /// The colour, in linear RGB.
    pub(super) rgb: Vec3,
    /// The emitted light, as a multiple of the colour. Zero means that it is not emissive.
    pub(super) glow: f32,
}

impl From<Color> for Material {
    fn from(Color(srgb): Color) -> Self {
        Self {
            rgb: Vec3::from_array(srgb.map(srgb_to_linear)),
            glow: 0.0,
        }
    }
}

impl From<Paint> for Material {
    fn from(paint: Paint) -> Self {
        paint.0.into()
    }
}

impl Material {
    pub(super) fn with_glow(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    /// Scales the brightness. An emissive material is unchanged, because each variant of one would
    /// cost a draw call.
    pub(super) fn shade(self, brightness: f32) -> Self {
        if self.glow > 0.0 {
            return self;
        }
        Self {
            rgb: (self.rgb * brightness).min(Vec3::ONE),
            ..self
        }
    }

    /// Interpolates between two colours. The result is not emissive.
    pub(super) fn lerp(self, other: Self, t: f32) -> Self {
        Self {
            rgb: self.rgb.lerp(other.rgb, t),
            glow: 0.0,
        }
    }
}

/// Decodes one channel with the standard sRGB transfer function.
fn srgb_to_linear(channel: f32) -> f32 {
    if channel <= 0.04045 {
        channel / 12.92
    } else {
        libm::powf((channel + 0.055) / 1.055, 2.4)
    }
}
