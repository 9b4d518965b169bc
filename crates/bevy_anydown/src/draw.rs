//! Turns the current level into entities.

use std::sync::Arc;

use anydown::scene::{Look, SurfaceMesh, Texture};
use anydown::{Placement, Shape};
use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::{
    CompressedImageFormats, ImageAddressMode, ImageSampler, ImageSamplerDescriptor, ImageType,
};
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use crate::pattern::{self, GroundMaterial};
use crate::{CurrentLevel, ToBevy};

/// A solid that glows this much also lights what is round it.
const LAMP_GLOW: f32 = 3.0;

/// Seconds of scene time at which moving solids are drawn.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct SceneTime(pub f64);

/// Draws the loose body with this index in the scene. Its `Transform` is yours to keep up to date.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct LooseBody(pub usize);

#[derive(Component)]
pub(crate) struct OfLevel;

#[derive(Component)]
pub(crate) struct Mover(Placement);

/// A texture, and its image if it could be read.
type Decoded = (Arc<Texture>, Option<Handle<Image>>);

#[derive(SystemParam)]
pub(crate) struct Studio<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<GroundMaterial>>,
    images: ResMut<'w, Assets<Image>>,
    textures: Local<'s, Vec<Decoded>>,
}

impl Studio<'_, '_> {
    fn texture(&mut self, texture: &Arc<Texture>) -> Option<Handle<Image>> {
        if let Some((_, known)) = self.textures.iter().find(|(known, _)| Arc::ptr_eq(known, texture)) {
            return known.clone();
        }
        let mut sampler = ImageSamplerDescriptor::linear();
        sampler.set_address_mode(ImageAddressMode::Repeat);
        let (kind, sampler) = (ImageType::MimeType(texture.mime_type), ImageSampler::Descriptor(sampler));
        let image = Image::from_buffer(
            &texture.bytes,
            kind,
            CompressedImageFormats::NONE,
            true,
            sampler,
            RenderAssetUsages::RENDER_WORLD,
        );
        let handle = image
            .inspect_err(|error| warn!("a texture is left out: {error}"))
            .ok()
            .map(|image| self.images.add(image));
        self.textures.push((texture.clone(), handle.clone()));
        handle
    }

    fn draw(
        &mut self,
        index: usize,
        shape: &Shape,
        look: &Look,
        surfaces: &[SurfaceMesh],
        at: Transform,
    ) -> Entity {
        let whole = self.commands.spawn((OfLevel, at, Visibility::default())).id();
        for surface in surfaces {
            let own =
                surface.color.filter(|_| look.color.is_none()).map(|[r, g, b, _]| Color::linear_rgb(r, g, b));
            let texture = surface.texture.as_ref().and_then(|texture| self.texture(texture));
            let material =
                pattern::material(look, own.unwrap_or_else(|| pattern::color_of(look, index)), texture);
            let (mesh, material) = (self.meshes.add(surface.to_bevy()), self.materials.add(material));
            let mut part = self.commands.spawn((Mesh3d(mesh), MeshMaterial3d(material), ChildOf(whole)));
            part.insert_if(NotShadowCaster, || look.glow >= 1.0);
        }
        let bounds = shape.bounds();
        if look.glow >= LAMP_GLOW && bounds.is_finite() {
            let (color, radius) = (pattern::color_of(look, index), bounds.size().min_element() * 0.5);
            // Lumens, in proportion to the area that glows.
            let intensity = look.glow * radius * radius * 400_000.0;
            let lamp = PointLight { color, intensity, range: radius * 14.0, ..default() };
            self.commands.spawn((
                lamp,
                Transform::from_translation(bounds.center().to_bevy()),
                ChildOf(whole),
            ));
        }
        whole
    }
}

pub(crate) fn redraw(current: Res<CurrentLevel>, old: Query<Entity, With<OfLevel>>, mut studio: Studio) {
    old.iter().for_each(|entity| studio.commands.entity(entity).despawn());
    let scene = &current.level().scene;
    for (index, (solid, surfaces)) in scene.solids.iter().zip(&current.solids).enumerate() {
        let entity = studio.draw(
            index,
            &solid.shape,
            &solid.look,
            surfaces,
            solid.placement.at_time(0.0).pose.to_bevy(),
        );
        studio
            .commands
            .entity(entity)
            .insert_if(Mover(solid.placement.clone()), || !solid.placement.is_still());
    }
    for (index, (body, surfaces)) in scene.bodies.iter().zip(&current.bodies).enumerate() {
        let entity = studio.draw(index + 1, &body.shape, &body.look, surfaces, body.pose.to_bevy());
        studio.commands.entity(entity).insert(LooseBody(index));
    }
    studio.textures.clear();
}

pub(crate) fn pose_movers(time: Res<SceneTime>, mut movers: Query<(&Mover, &mut Transform)>) {
    for (Mover(placement), mut transform) in &mut movers {
        *transform = placement.at_time(time.0).pose.to_bevy();
    }
}
