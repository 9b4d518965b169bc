//! Creates the materials and textures of a scenery, and shares them so that draws can be batched.

use std::sync::Arc;

use anydown::scene::{Look, Pattern, Texture};
use bevy::asset::RenderAssetUsages;
use bevy::image::{
    CompressedImageFormats, ImageAddressMode, ImageSampler, ImageSamplerDescriptor, ImageType,
};
use bevy::prelude::*;

use super::finish::Finish;
use super::pattern::{self, GroundMaterial};
use super::scenery::{Instance, Surface};

/// Everything that a material is made from.
#[derive(Debug, PartialEq)]
struct MaterialKey {
    look: Look,
    finish: Finish,
    color: Color,
    texture: Option<Handle<Image>>,
}

/// The materials and textures that have been created for one scenery.
#[derive(Debug, Default)]
pub(super) struct MaterialCache {
    materials: Vec<(MaterialKey, Handle<GroundMaterial>)>,
    /// Each texture with its image, or with `None` if it could not be decoded.
    textures: Vec<(Arc<Texture>, Option<Handle<Image>>)>,
}

impl MaterialCache {
    /// Returns the material for one surface of `instance`, and creates it if it is new.
    pub(super) fn material(
        &mut self,
        instance: &Instance,
        surface: &Surface,
        materials: &mut Assets<GroundMaterial>,
        images: &mut Assets<Image>,
    ) -> Handle<GroundMaterial> {
        // Only the fields that affect shading are copied, so that more looks compare equal.
        let mut look = Look::default();
        look.accent = instance.look.accent;
        look.pattern_size = instance.look.pattern_size;
        look.glow = instance.look.glow + surface.glow;
        look.pattern = if surface.glow > 0.0 {
            Pattern::Plain
        } else {
            instance.look.pattern
        };
        let color = match surface.color {
            Some(color) if instance.look.color.is_none() => color,
            _ => instance.color,
        };
        let texture = surface
            .texture
            .as_ref()
            .and_then(|texture| self.image(texture, images));
        let key = MaterialKey {
            look,
            finish: instance.finish,
            color,
            texture,
        };
        if let Some((_, handle)) = self.materials.iter().find(|(cached, _)| *cached == key) {
            return handle.clone();
        }
        let material = pattern::material(&look, key.finish, color, key.texture.clone());
        let handle = materials.add(material);
        self.materials.push((key, handle.clone()));
        handle
    }

    fn image(
        &mut self,
        texture: &Arc<Texture>,
        images: &mut Assets<Image>,
    ) -> Option<Handle<Image>> {
        let mut cached = self.textures.iter();
        if let Some((_, handle)) = cached.find(|(cached, _)| Arc::ptr_eq(cached, texture)) {
            return handle.clone();
        }
        let handle = decode(texture).map(|image| images.add(image));
        self.textures.push((texture.clone(), handle.clone()));
        handle
    }
}

/// Decodes a repeating sRGB texture. Logs a warning and returns `None` if that fails.
fn decode(texture: &Texture) -> Option<Image> {
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    let is_srgb = true;
    Image::from_buffer(
        &texture.bytes,
        ImageType::MimeType(texture.mime_type),
        CompressedImageFormats::NONE,
        is_srgb,
        ImageSampler::Descriptor(sampler),
        RenderAssetUsages::RENDER_WORLD,
    )
    .inspect_err(|error| warn!("a texture is left out: {error}"))
    .ok()
}
