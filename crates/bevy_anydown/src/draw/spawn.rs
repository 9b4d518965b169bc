//! Turns scenery into entities.

use std::sync::Arc;

use anydown::Placement;
use anydown::scene::{Look, Texture};
use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::VisibilityRange;
use bevy::ecs::system::SystemParam;
use bevy::image::{
    CompressedImageFormats, ImageAddressMode, ImageSampler, ImageSamplerDescriptor, ImageType,
};
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::pattern::{self, GroundMaterial};
use super::scenery::{Item, Surface};
use crate::{CurrentLevel, Scenery, ToBevy};

/// A solid that glows this much also lights what is round it.
const LAMP_GLOW: f32 = 3.0;
/// Vertices of new meshes that take about as long as one entity does.
const VERTICES_AN_ENTITY: usize = 200;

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

/// On a [`Scenery`] until all of it has been spawned.
#[derive(Component, Debug, Default)]
pub struct Drawing {
    /// The index of the next item.
    next: usize,
    /// By the index of each form that has been met.
    meshes: Vec<Vec<Handle<Mesh>>>,
    materials: Vec<(Finish, Handle<GroundMaterial>)>,
    /// With the image, if it could be read.
    textures: Vec<(Arc<Texture>, Option<Handle<Image>>)>,
}

/// All that a material is made from.
type Finish = (Look, Color, Option<Handle<Image>>);

#[derive(SystemParam)]
pub(crate) struct Studio<'w, 's> {
    pub(super) commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<GroundMaterial>>,
    images: ResMut<'w, Assets<Image>>,
}

impl Drawing {
    fn texture(
        &mut self,
        texture: &Arc<Texture>,
        images: &mut Assets<Image>,
    ) -> Option<Handle<Image>> {
        if let Some((_, known)) = self
            .textures
            .iter()
            .find(|(known, _)| Arc::ptr_eq(known, texture))
        {
            return known.clone();
        }
        let mut sampler = ImageSamplerDescriptor::linear();
        sampler.set_address_mode(ImageAddressMode::Repeat);
        let (kind, sampler) = (
            ImageType::MimeType(texture.mime_type),
            ImageSampler::Descriptor(sampler),
        );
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
            .map(|image| images.add(image));
        self.textures.push((texture.clone(), handle.clone()));
        handle
    }

    /// Things that look alike share a material, and so are drawn together.
    fn material(
        &mut self,
        item: &Item,
        surface: &Surface,
        studio: &mut Studio,
    ) -> Handle<GroundMaterial> {
        let mut look = Look::default();
        (look.accent, look.pattern_size, look.glow) = (
            item.look.accent,
            item.look.pattern_size,
            item.look.glow + surface.glow,
        );
        look.pattern = if surface.glow > 0.0 {
            anydown::scene::Pattern::Plain
        } else {
            item.look.pattern
        };
        let color = surface
            .color
            .filter(|_| item.look.color.is_none())
            .unwrap_or(item.color);
        let finish = (
            look,
            color,
            surface
                .texture
                .as_ref()
                .and_then(|texture| self.texture(texture, &mut studio.images)),
        );
        if let Some((_, known)) = self.materials.iter().find(|(known, _)| *known == finish) {
            return known.clone();
        }
        let handle = studio
            .materials
            .add(pattern::material(&look, color, finish.2.clone()));
        self.materials.push((finish, handle.clone()));
        handle
    }

    /// Returns about how much work that was, in entities.
    pub(super) fn draw(
        &mut self,
        item: &Item,
        form: &[Surface],
        root: Entity,
        studio: &mut Studio,
    ) -> usize {
        let mut work = form.len();
        if item.form == self.meshes.len() {
            work += form
                .iter()
                .map(|surface| surface.mesh.count_vertices() / VERTICES_AN_ENTITY)
                .sum::<usize>();
            self.meshes.push(
                form.iter()
                    .map(|surface| studio.meshes.add(surface.mesh.clone()))
                    .collect(),
            );
        }
        let (look, mut parent, mut at) =
            (&item.look, root, item.placement.at_time(0.0).pose.to_bevy());
        if item.body.is_some() || !item.placement.is_still() {
            let mut whole = studio
                .commands
                .spawn((at, Visibility::default(), ChildOf(root)));
            match item.body {
                Some(index) => whole.insert(LooseBody(index)),
                None => whole.insert(Mover(item.placement.clone())),
            };
            (parent, at) = (whole.id(), Transform::IDENTITY);
        }
        for (index, surface) in form.iter().enumerate() {
            let (mesh, material) = (
                self.meshes[item.form][index].clone(),
                self.material(item, surface, studio),
            );
            let range = VisibilityRange::abrupt(look.draw_from, look.draw_to.unwrap_or(f32::MAX));
            studio
                .commands
                .spawn((Mesh3d(mesh), MeshMaterial3d(material), at, ChildOf(parent)))
                .insert_if(NotShadowCaster, || {
                    look.glow + surface.glow >= 1.0 || item.is_vast()
                })
                .insert_if(range, || look.draw_from > 0.0 || look.draw_to.is_some());
        }
        if look.glow >= LAMP_GLOW && item.bounds.is_finite() {
            let radius = item.bounds.size().min_element() * 0.5;
            // Lumens, in proportion to the area that glows.
            let intensity = look.glow * radius * radius * 400_000.0;
            let lamp = PointLight {
                color: item.color,
                intensity,
                range: radius * 14.0,
                ..default()
            };
            studio.commands.spawn((
                lamp,
                at * Transform::from_translation(item.bounds.center().to_bevy()),
                ChildOf(parent),
            ));
        }
        work
    }
}

pub(crate) fn redraw(
    current: Res<CurrentLevel>,
    old: Query<Entity, With<OfLevel>>,
    mut commands: Commands,
) {
    old.iter()
        .for_each(|entity| commands.entity(entity).despawn());
    commands.spawn((OfLevel, current.scenery.clone()));
}

pub(crate) fn go_on(mut unfinished: Query<(Entity, &Scenery, &mut Drawing)>, mut studio: Studio) {
    let mut work = 0;
    for (root, scenery, mut drawing) in &mut unfinished {
        while let Some(item) = scenery
            .items
            .get(drawing.next)
            .filter(|_| work < scenery.pace)
        {
            work += drawing.draw(item, &scenery.forms[item.form], root, &mut studio);
            drawing.next += 1;
        }
        if drawing.next == scenery.items.len() {
            studio.commands.entity(root).remove::<Drawing>();
        }
    }
}

pub(crate) fn pose_movers(time: Res<SceneTime>, mut movers: Query<(&Mover, &mut Transform)>) {
    for (Mover(placement), mut transform) in &mut movers {
        *transform = placement.at_time(time.0).pose.to_bevy();
    }
}
