//! Turns the canvas's elements into Bevy UI nodes.
//!
//! The nodes are kept from frame to frame, in an object pool for each kind of element:
//!
//! 1. Each element takes the next node of its pool and updates it, or spawns one if the pool is used up.
//! 2. The nodes that are left over are hidden.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::text::LineHeight;
use bevy::ui::widget::NodeImageMode;

use super::canvas::{Canvas, Content, Element};
use super::icons::{Atlas, Icon};
use super::layout::GLYPH_SIZE;

#[derive(Default)]
struct Pool {
    entities: Vec<Entity>,
    /// The number of entities that this frame has taken.
    used: usize,
}

#[derive(Default)]
pub(super) struct Pools {
    boxes: Pool,
    texts: Pool,
    icons: Pool,
}

/// The components of a pooled node that change from frame to frame.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct PooledNode {
    node: &'static mut Node,
    z_index: &'static mut GlobalZIndex,
    background: &'static mut BackgroundColor,
    transform: &'static mut UiTransform,
    text: Option<PooledText>,
    image: Option<&'static mut ImageNode>,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct PooledText {
    text: &'static mut Text,
    font: &'static mut TextFont,
    color: &'static mut TextColor,
    shadow: &'static mut TextShadow,
}

impl Element {
    fn node(&self) -> Node {
        let mut node = Node {
            position_type: PositionType::Absolute,
            left: px(self.rect.min.x),
            top: px(self.rect.min.y),
            width: px(self.rect.width()),
            height: px(self.rect.height()),
            border_radius: BorderRadius::all(px(0.0)),
            ..default()
        };
        match self.content {
            Content::Box { corner_radius } => {
                node.border_radius = BorderRadius::all(px(corner_radius));
            }
            Content::Text { .. } => {
                node.width = Val::Auto;
                node.height = Val::Auto;
            }
            Content::Icon { .. } => {}
        }
        node
    }

    fn background(&self) -> BackgroundColor {
        match self.content {
            Content::Box { .. } => BackgroundColor(self.color),
            _ => BackgroundColor(Color::NONE),
        }
    }

    fn transform(&self) -> UiTransform {
        let angle = match self.content {
            Content::Icon { angle, .. } => angle,
            _ => 0.0,
        };
        UiTransform::from_rotation(Rot2::radians(angle))
    }
}

fn text_font(size: f32) -> TextFont {
    TextFont {
        font_size: FontSize::Px(size),
        ..default()
    }
}

/// Returns the drop shadow for text of this colour. Dark text gets little or none.
fn text_shadow(color: Color) -> TextShadow {
    TextShadow {
        offset: Vec2::splat(1.0),
        color: Color::BLACK.with_alpha(color.alpha() * color.luminance().min(0.2) * 4.5),
    }
}

fn icon_image(icon: Icon, color: Color, atlas: &Atlas) -> ImageNode {
    ImageNode {
        color,
        rect: Some(icon.atlas_rect()),
        image_mode: NodeImageMode::Stretch,
        ..ImageNode::new(atlas.0.clone())
    }
}

fn spawn_node(element: Element, z_index: i32, atlas: &Atlas, commands: &mut Commands) -> Entity {
    let mut entity = commands.spawn((
        element.node(),
        GlobalZIndex(z_index),
        element.background(),
        element.transform(),
    ));
    match element.content {
        Content::Box { .. } => {}
        Content::Text { text, font_size } => {
            entity.insert((
                Text(text),
                text_font(font_size),
                TextColor(element.color),
                text_shadow(element.color),
                TextLayout::no_wrap(),
                LineHeight::RelativeToFont(GLYPH_SIZE.y),
            ));
        }
        Content::Icon { icon, .. } => {
            entity.insert(icon_image(icon, element.color, atlas));
        }
    }
    entity.id()
}

fn update_node(mut pooled: PooledNodeItem, element: Element, z_index: i32, atlas: &Atlas) {
    pooled.node.set_if_neq(element.node());
    pooled.z_index.set_if_neq(GlobalZIndex(z_index));
    pooled.background.set_if_neq(element.background());
    pooled.transform.set_if_neq(element.transform());
    match (element.content, pooled.text, pooled.image) {
        (Content::Text { text, font_size }, Some(mut pooled), _) => {
            pooled.text.set_if_neq(Text(text));
            pooled.font.set_if_neq(text_font(font_size));
            pooled.color.set_if_neq(TextColor(element.color));
            pooled.shadow.set_if_neq(text_shadow(element.color));
        }
        (Content::Icon { icon, .. }, _, Some(mut image)) => {
            *image = icon_image(icon, element.color, atlas);
        }
        _ => {}
    }
}

/// Shows this frame's elements, and clears the canvas.
pub(super) fn sync_nodes(
    mut canvas: ResMut<Canvas>,
    atlas: Res<Atlas>,
    mut pools: Local<Pools>,
    mut nodes: Query<PooledNode>,
    mut commands: Commands,
) {
    let pools = &mut *pools;
    for (z_index, element) in (0..).zip(std::mem::take(&mut canvas.elements)) {
        let pool = match element.content {
            Content::Box { .. } => &mut pools.boxes,
            Content::Text { .. } => &mut pools.texts,
            Content::Icon { .. } => &mut pools.icons,
        };
        if let Some(&entity) = pool.entities.get(pool.used)
            && let Ok(pooled) = nodes.get_mut(entity)
        {
            update_node(pooled, element, z_index, &atlas);
        } else {
            pool.entities
                .push(spawn_node(element, z_index, &atlas, &mut commands));
        }
        pool.used += 1;
    }
    for pool in [&mut pools.boxes, &mut pools.texts, &mut pools.icons] {
        for &entity in &pool.entities[pool.used..] {
            if let Ok(mut pooled) = nodes.get_mut(entity) {
                pooled.node.set_if_neq(Node {
                    display: Display::None,
                    ..default()
                });
            }
        }
        pool.used = 0;
    }
}
