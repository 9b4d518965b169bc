//! Turns the canvas's elements into Bevy UI nodes.
//!
//! The nodes are kept from frame to frame, in object pools:
//!
//! 1. Each element takes a node that showed the same thing in the last frame, so that text is not shaped again.
//! 2. Each other element takes a spare node of its kind, or spawns one.
//! 3. The nodes that are left over are hidden.

use std::collections::HashMap;

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::text::{LetterSpacing, LineHeight};
use bevy::ui::widget::NodeImageMode;

use super::art::Art;
use super::canvas::{Canvas, Content, Element};
use super::font::{self, TextStyle, Typeface};

/// The width up to which art is rasterized at exactly the size that it is shown, in pixels.
const MAX_EXACT_WIDTH: f32 = 64.0;
/// The number of larger sizes to each doubling. Art that grows and shrinks is stretched between them.
const SIZES_PER_OCTAVE: f32 = 4.0;

/// The font of each typeface, by its index.
#[derive(Resource)]
pub(super) struct FontHandles([Handle<Font>; Typeface::ALL.len()]);

impl FromWorld for FontHandles {
    fn from_world(world: &mut World) -> Self {
        let mut fonts = world.resource_mut::<Assets<Font>>();
        Self(Typeface::ALL.map(|typeface| fonts.add(Font::from_bytes(typeface.file().to_vec()))))
    }
}

impl FontHandles {
    fn text_font(&self, style: TextStyle) -> TextFont {
        TextFont {
            font: self.0[style.typeface as usize].clone().into(),
            font_size: FontSize::Px(style.size()),
            font_features: font::features(),
            ..default()
        }
    }
}

/// The art that has been rasterized, by its width in pixels.
#[derive(Default)]
pub(super) struct ArtCache {
    images: HashMap<u32, Vec<(Art, ImageNode)>>,
    /// The canvas's pixel density when the images were made.
    pixel_density: f32,
}

impl ArtCache {
    fn image_node(&mut self, art: Art, element: &Element, images: &mut Assets<Image>) -> ImageNode {
        let mut width = element.rect.width() * self.pixel_density;
        if width > MAX_EXACT_WIDTH {
            width = ((width.log2() * SIZES_PER_OCTAVE).ceil() / SIZES_PER_OCTAVE).exp2();
        }
        let width = width.round() as u32;
        let same_width = self.images.entry(width).or_default();
        let node = match same_width.iter().find(|(other, _)| *other == art) {
            Some((_, node)) => node.clone(),
            None => {
                let image = art.rasterize(width).map(|image| images.add(image));
                let node = image.map(ImageNode::new).unwrap_or_default();
                same_width.push((art, node.clone()));
                node
            }
        };
        node.with_color(element.color)
            .with_mode(NodeImageMode::Stretch)
    }
}

/// What a node shows, as far as it matters to which element reuses it.
#[derive(Clone, PartialEq, Eq, Hash)]
enum PoolKey {
    Box,
    Art,
    Text(String, TextStyle),
}

/// The nodes of the last frame, and the hidden ones for text.
#[derive(Default)]
pub(super) struct Pools {
    by_key: HashMap<PoolKey, Vec<Entity>>,
    spare_texts: Vec<Entity>,
}

/// The components of a pooled node that change from frame to frame.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct PooledNode {
    node: &'static mut Node,
    z_index: &'static mut GlobalZIndex,
    transform: &'static mut UiTransform,
    background: &'static mut BackgroundColor,
    gradient: Option<&'static mut BackgroundGradient>,
    text_color: Option<&'static mut TextColor>,
    image: Option<&'static mut ImageNode>,
}

impl Element {
    fn pool_key(&self) -> PoolKey {
        match &self.content {
            Content::Box(_) => PoolKey::Box,
            Content::Art(_) => PoolKey::Art,
            Content::Text(text, style) => PoolKey::Text(text.clone(), *style),
        }
    }

    fn node(&self) -> Node {
        let corner_radius = match self.content {
            Content::Box(shape) => shape.corner_radius(),
            _ => 0.0,
        };
        Node {
            position_type: PositionType::Absolute,
            left: px(self.rect.min.x),
            top: px(self.rect.min.y),
            width: px(self.rect.width()),
            height: px(self.rect.height()),
            border_radius: BorderRadius::all(px(corner_radius)),
            ..default()
        }
    }
}

/// Everything that is set on a node in every frame.
struct Appearance {
    node: Node,
    z_index: GlobalZIndex,
    transform: UiTransform,
    background: BackgroundColor,
    gradient: BackgroundGradient,
    text_color: TextColor,
    image: Option<ImageNode>,
}

impl Appearance {
    fn new(element: &Element, z_index: i32, pixel_density: f32, image: Option<ImageNode>) -> Self {
        let mut background = BackgroundColor(Color::NONE);
        let mut gradient = BackgroundGradient::default();
        if let Content::Box(shape) = element.content {
            match shape.gradient(element.rect.size(), element.color, pixel_density) {
                Some(fill) => gradient.0.push(fill),
                None => background.0 = element.color,
            }
        }
        Self {
            node: element.node(),
            z_index: GlobalZIndex(z_index),
            transform: UiTransform::from_rotation(Rot2::radians(element.angle)),
            background,
            gradient,
            text_color: TextColor(element.color),
            image,
        }
    }

    fn spawn(self, key: &PoolKey, commands: &mut Commands) -> Entity {
        let mut entity = commands.spawn((self.node, self.z_index, self.transform, self.background));
        match key {
            PoolKey::Box => entity.insert(self.gradient),
            PoolKey::Art => entity.insert(self.image.unwrap_or_default()),
            PoolKey::Text(..) => entity.insert((
                self.text_color,
                TextLayout::no_wrap(),
                LineHeight::RelativeToFont(font::LINE_HEIGHT),
            )),
        };
        entity.id()
    }

    fn apply(self, mut pooled: PooledNodeItem) {
        pooled.node.set_if_neq(self.node);
        pooled.z_index.set_if_neq(self.z_index);
        pooled.transform.set_if_neq(self.transform);
        pooled.background.set_if_neq(self.background);
        if let Some(mut gradient) = pooled.gradient {
            gradient.set_if_neq(self.gradient);
        }
        if let Some(mut text_color) = pooled.text_color {
            text_color.set_if_neq(self.text_color);
        }
        if let (Some(mut old), Some(new)) = (pooled.image, self.image)
            && (old.image != new.image || old.color != new.color)
        {
            *old = new;
        }
    }
}

/// Shows this frame's elements, and clears the canvas.
pub(super) fn sync_nodes(
    mut canvas: ResMut<Canvas>,
    fonts: Res<FontHandles>,
    mut images: ResMut<Assets<Image>>,
    mut art_cache: Local<ArtCache>,
    mut pools: Local<Pools>,
    mut nodes: Query<PooledNode>,
    mut commands: Commands,
) {
    let pixel_density = canvas.pixel_density;
    if art_cache.pixel_density != pixel_density {
        art_cache.images.clear();
        art_cache.pixel_density = pixel_density;
    }
    let mut unused = std::mem::take(&mut pools.by_key);
    for entities in unused.values_mut() {
        // Popping then takes the nodes in the order of the last frame.
        entities.reverse();
    }
    for (z_index, element) in (0..).zip(canvas.take_elements()) {
        let image = match element.content {
            Content::Art(art) => Some(art_cache.image_node(art, &element, &mut images)),
            _ => None,
        };
        let appearance = Appearance::new(&element, z_index, pixel_density, image);
        let key = element.pool_key();
        let same = unused.get_mut(&key).and_then(Vec::pop);
        let reused = match key {
            PoolKey::Text(..) => same.or_else(|| pools.spare_texts.pop()),
            _ => same,
        };
        let entity = match reused.map(|entity| (entity, nodes.get_mut(entity))) {
            Some((entity, Ok(pooled))) => {
                appearance.apply(pooled);
                entity
            }
            _ => appearance.spawn(&key, &mut commands),
        };
        if let (Content::Text(text, style), None) = (element.content, same) {
            let spacing = LetterSpacing::Px(style.letter_spacing());
            commands
                .entity(entity)
                .insert((Text(text), fonts.text_font(style), spacing));
        }
        pools.by_key.entry(key).or_default().push(entity);
    }
    for (key, entities) in unused {
        for &entity in &entities {
            if let Ok(mut pooled) = nodes.get_mut(entity)
                && pooled.node.display != Display::None
            {
                pooled.node.display = Display::None;
            }
        }
        match key {
            PoolKey::Text(..) => pools.spare_texts.extend(entities),
            _ => pools
                .by_key
                .entry(key)
                .or_default()
                .extend(entities.into_iter().rev()),
        }
    }
}
