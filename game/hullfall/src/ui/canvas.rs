//! The screen, drawn afresh each frame: boxes, words and icons, in the order in which they are asked for.
//! It is [`HEIGHT`] units tall whatever the window's size.

mod icons;

use bevy::prelude::*;
use bevy::ui::widget::NodeImageMode;

pub(crate) use self::icons::Icon;

use crate::{Phase, palette};

const HEIGHT: f32 = 720.0;
/// In a narrow window, everything shrinks until this much width fits.
const MIN_WIDTH: f32 = 1100.0;
/// The width of a letter, and the height of a line, as parts of the type's size.
const LETTER: Vec2 = Vec2::new(0.6, 1.25);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Canvas>()
        .add_systems(Startup, icons::make)
        .add_systems(
            Update,
            (measure.before(Phase::Listen), show.after(Phase::Write)),
        );
}

enum Mark {
    /// With the radius of its corners.
    Box(f32),
    /// With the type's size.
    Words(String, f32),
    /// With radians clockwise.
    Icon(Icon, f32),
}

#[derive(Resource, Default)]
pub(crate) struct Canvas {
    pub(crate) size: Vec2,
    /// Where the mouse is.
    pub(crate) pointer: Option<Vec2>,
    marks: Vec<(Rect, Color, Mark)>,
}

/// Which point of a thing is put at a place: from (0, 0), its top left, to (1, 1).
pub(crate) mod anchor {
    use bevy::math::Vec2;

    pub(crate) const TOP_LEFT: Vec2 = Vec2::ZERO;
    pub(crate) const TOP: Vec2 = Vec2::new(0.5, 0.0);
    pub(crate) const TOP_RIGHT: Vec2 = Vec2::X;
    pub(crate) const LEFT: Vec2 = Vec2::new(0.0, 0.5);
    pub(crate) const MIDDLE: Vec2 = Vec2::splat(0.5);
    pub(crate) const RIGHT: Vec2 = Vec2::new(1.0, 0.5);
    pub(crate) const BOTTOM_LEFT: Vec2 = Vec2::Y;
    pub(crate) const BOTTOM_RIGHT: Vec2 = Vec2::ONE;
}

/// The box of this `size` whose `anchor` is `at`.
pub(crate) fn placed(at: Vec2, anchor: Vec2, size: Vec2) -> Rect {
    Rect::from_corners(at - size * anchor, at + size * (1.0 - anchor))
}

/// The room that `text` takes.
pub(crate) fn extent(text: &str, size: f32) -> Vec2 {
    let longest = text
        .lines()
        .map(|line| line.chars().count())
        .max()
        .unwrap_or_default();
    Vec2::new(longest as f32, text.lines().count() as f32) * LETTER * size
}

/// `text`, broken into lines of at most `columns` letters: between words where it can be.
pub(crate) fn wrapped(text: &str, columns: usize) -> String {
    let mut lines = Vec::new();
    for line in text.lines() {
        let mut letters = &Vec::from_iter(line.chars())[..];
        while letters.len() > columns {
            let space = letters[..=columns]
                .iter()
                .rposition(|&letter| letter == ' ')
                .filter(|&at| at > 0);
            lines.push(String::from_iter(&letters[..space.unwrap_or(columns)]));
            letters = &letters[space.map_or(columns, |at| at + 1)..];
        }
        lines.push(String::from_iter(letters));
    }
    lines.join("\n")
}

impl Canvas {
    /// The point at this part of the screen, moved by `offset`.
    pub(crate) fn at(&self, part: Vec2, offset: [f32; 2]) -> Vec2 {
        self.size * part + Vec2::from(offset)
    }

    pub(crate) fn fill(&mut self, rect: Rect, radius: f32, color: Color) {
        self.marks.push((rect, color, Mark::Box(radius)));
    }

    pub(crate) fn panel(&mut self, rect: Rect) {
        self.fill(rect, 8.0, palette::PANEL);
    }

    /// Returns the room that it takes.
    pub(crate) fn write(
        &mut self,
        text: impl Into<String>,
        at: Vec2,
        anchor: Vec2,
        size: f32,
        color: Color,
    ) -> Rect {
        let text = text.into();
        let rect = placed(at, anchor, extent(&text, size));
        self.marks.push((rect, color, Mark::Words(text, size)));
        rect
    }

    /// Words in a panel of their own. Returns the panel.
    pub(crate) fn card(
        &mut self,
        text: &str,
        at: Vec2,
        anchor: Vec2,
        size: f32,
        color: Color,
    ) -> Rect {
        let rect = placed(at, anchor, extent(text, size) + Vec2::new(24.0, 13.0));
        self.panel(rect);
        self.write(text, rect.center(), anchor::MIDDLE, size, color);
        rect
    }

    pub(crate) fn icon(&mut self, icon: Icon, at: Vec2, size: f32, color: Color) {
        self.turned(
            icon,
            placed(at, anchor::MIDDLE, Vec2::splat(size)),
            0.0,
            color,
        );
    }

    pub(crate) fn turned(&mut self, icon: Icon, rect: Rect, radians: f32, color: Color) {
        self.marks.push((rect, color, Mark::Icon(icon, radians)));
    }

    /// An icon whose top points along `way`.
    pub(crate) fn pointing(&mut self, icon: Icon, at: Vec2, size: f32, way: Vec2, color: Color) {
        self.turned(
            icon,
            placed(at, anchor::MIDDLE, Vec2::splat(size)),
            way.x.atan2(-way.y),
            color,
        );
    }

    /// A bar that is this `part` full.
    pub(crate) fn bar(&mut self, rect: Rect, part: f32, color: Color) {
        self.fill(rect.inflate(1.0), 3.0, Color::srgba(0.2, 0.21, 0.34, 0.9));
        self.fill(
            placed(
                rect.min,
                anchor::TOP_LEFT,
                rect.size() * Vec2::new(part.clamp(0.0, 1.0), 1.0),
            ),
            2.0,
            color,
        );
    }
}

fn measure(window: Single<&Window>, mut canvas: ResMut<Canvas>, mut scale: ResMut<UiScale>) {
    let factor = (window.size() / Vec2::new(MIN_WIDTH, HEIGHT))
        .min_element()
        .max(0.05);
    if scale.0 != factor {
        scale.0 = factor;
    }
    (canvas.size, canvas.pointer) = (
        window.size() / factor,
        window.cursor_position().map(|at| at / factor),
    );
}

type Drawn<'a> = (
    &'a mut Node,
    &'a mut GlobalZIndex,
    &'a mut BackgroundColor,
    &'a mut UiTransform,
    Option<(
        &'a mut Text,
        &'a mut TextFont,
        &'a mut TextColor,
        &'a mut TextShadow,
    )>,
    Option<&'a mut ImageNode>,
);

/// Entities are kept from frame to frame, in a pool for each kind of mark.
fn show(
    mut canvas: ResMut<Canvas>,
    atlas: Res<icons::Atlas>,
    mut pools: Local<[Vec<Entity>; 3]>,
    mut drawn: Query<Drawn>,
    mut commands: Commands,
) {
    let mut used = [0; 3];
    for (order, (rect, color, mark)) in (0..).zip(std::mem::take(&mut canvas.marks)) {
        let (kind, radius, radians) = match mark {
            Mark::Box(radius) => (0, radius, 0.0),
            Mark::Words(..) => (1, 0.0, 0.0),
            Mark::Icon(_, radians) => (2, 0.0, radians),
        };
        let (left, top, border_radius) = (
            px(rect.min.x),
            px(rect.min.y),
            BorderRadius::all(px(radius)),
        );
        let (width, height) = if kind == 1 {
            (Val::Auto, Val::Auto)
        } else {
            (px(rect.width()), px(rect.height()))
        };
        let node = Node {
            position_type: PositionType::Absolute,
            left,
            top,
            width,
            height,
            border_radius,
            ..default()
        };
        let (ground, turn) = (
            BackgroundColor(if kind == 0 { color } else { Color::NONE }),
            UiTransform::from_rotation(Rot2::radians(radians)),
        );
        let font = |size: f32| TextFont {
            font_size: FontSize::Px(size),
            ..default()
        };
        let shadow = TextShadow {
            offset: Vec2::splat(1.0),
            color: Color::BLACK.with_alpha(color.alpha() * color.luminance().min(0.2) * 4.5),
        };
        let image = |icon: Icon| ImageNode {
            color,
            rect: Some(icon.rect()),
            image_mode: NodeImageMode::Stretch,
            ..ImageNode::new(atlas.0.clone())
        };
        used[kind] += 1;
        let Some(Ok((mut old, mut z, mut old_ground, mut old_turn, words, old_image))) = pools
            [kind]
            .get(used[kind] - 1)
            .map(|&entity| drawn.get_mut(entity))
        else {
            let mut entity = commands.spawn((node, GlobalZIndex(order), ground, turn));
            match mark {
                Mark::Box(_) => {}
                Mark::Words(text, size) => {
                    let lines = (
                        TextLayout::no_wrap(),
                        bevy::text::LineHeight::RelativeToFont(LETTER.y),
                    );
                    entity.insert((Text(text), font(size), TextColor(color), shadow, lines));
                }
                Mark::Icon(icon, _) => _ = entity.insert(image(icon)),
            }
            pools[kind].push(entity.id());
            continue;
        };
        _ = (
            old.set_if_neq(node),
            z.set_if_neq(GlobalZIndex(order)),
            old_ground.set_if_neq(ground),
            old_turn.set_if_neq(turn),
        );
        match (mark, words, old_image) {
            (
                Mark::Words(words, size),
                Some((mut text, mut old_font, mut ink, mut old_shadow)),
                _,
            ) => {
                _ = (
                    text.set_if_neq(Text(words)),
                    old_font.set_if_neq(font(size)),
                    ink.set_if_neq(TextColor(color)),
                    old_shadow.set_if_neq(shadow),
                )
            }
            (Mark::Icon(icon, _), _, Some(mut old)) => *old = image(icon),
            _ => {}
        }
    }
    for &entity in pools
        .iter()
        .zip(used)
        .flat_map(|(pool, used)| &pool[used..])
    {
        if let Ok((mut node, ..)) = drawn.get_mut(entity) {
            node.set_if_neq(Node {
                display: Display::None,
                ..default()
            });
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_break_between_words_and_inside_a_word_that_is_too_long() {
        assert_eq!(
            super::wrapped("to be or not\nabcdefghijkl m", 5),
            "to be\nor\nnot\nabcde\nfghij\nkl m"
        );
    }
}
