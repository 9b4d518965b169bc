//! Widgets: a description of what to show, as rows and columns of text, art and boxes. Lengths are in canvas units.

use bevy::math::Vec2;
use bevy::prelude::Color;
use hullfall_profile::ShopItem;
use taffy::prelude::{
    AlignItems, FlexDirection, FlexWrap, JustifyContent, Position, Size, Style, length, percent,
};

use super::art::{Art, Icon, PICTURE_ASPECT};
use super::canvas::angle_toward;
use super::font::TextStyle;
use super::shape::Shape;
use super::typesetter::{Cut, Overflow};
use crate::base::palette;

/// The size of the cut corners of a plate.
const PLATE_CHAMFER: f32 = 8.0;

/// A part of a menu that the mouse can click, with the index of its row or key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hotspot {
    Item(usize),
    /// The part of a row that stands for pressing left.
    Left(usize),
    /// The part of a row that stands for pressing right.
    Right(usize),
}

pub(super) struct TextBlock {
    pub(super) text: String,
    pub(super) style: TextStyle,
    pub(super) overflow: Overflow,
}

pub(super) enum Kind {
    Container(Vec<Widget>),
    Text(TextBlock, Color),
    Art(Art, Color),
}

#[must_use]
pub(crate) struct Widget {
    pub(super) kind: Kind,
    pub(super) style: Box<Style>,
    pub(super) background: Option<(Shape, Color)>,
    pub(super) opacity: f32,
    /// The clockwise rotation of text or art, in radians.
    pub(super) angle: f32,
    pub(super) hotspot: Option<Hotspot>,
}

/// Returns an empty widget, which is given a size or a background.
pub(crate) fn space() -> Widget {
    Widget::new(Kind::Container(Vec::new()))
}

/// Returns a row, whose children are centred vertically.
pub(crate) fn row(children: impl IntoIterator<Item = Widget>) -> Widget {
    let mut row = Widget::new(Kind::Container(children.into_iter().collect()));
    row.style.align_items = Some(AlignItems::Center);
    row
}

/// Returns a column, whose children are stretched to its width.
pub(crate) fn column(children: impl IntoIterator<Item = Widget>) -> Widget {
    let mut column = Widget::new(Kind::Container(children.into_iter().collect()));
    column.style.flex_direction = FlexDirection::Column;
    column
}

fn text_block(text: String, style: TextStyle, color: Color, overflow: Overflow) -> Widget {
    let text = if style.is_caps {
        text.to_uppercase()
    } else {
        text
    };
    let block = TextBlock {
        text,
        style,
        overflow,
    };
    Widget::new(Kind::Text(block, color))
}

/// Returns text that keeps its width.
pub(crate) fn text(text: impl Into<String>, style: TextStyle, color: Color) -> Widget {
    text_block(text.into(), style, color, Overflow::Visible)
}

/// Returns text that wraps to the room that it has.
pub(crate) fn paragraph(text: impl Into<String>, style: TextStyle, color: Color) -> Widget {
    text_block(text.into(), style, color, Overflow::Wrap).shrink()
}

/// Returns one line of text, which is cut short if it has too little room.
pub(crate) fn elided(text: &str, cut: Cut, style: TextStyle, color: Color) -> Widget {
    let line = text.replace(char::is_control, " ");
    text_block(line, style, color, Overflow::Elide(cut)).shrink()
}

pub(crate) fn icon(icon: Icon, size: f32, color: Color) -> Widget {
    Widget::new(Kind::Art(Art::Icon(icon), color)).size(size, size)
}

pub(crate) fn picture(item: ShopItem, width: f32) -> Widget {
    Widget::new(Kind::Art(Art::Picture(item), Color::WHITE)).size(width, width / PICTURE_ASPECT)
}

impl Widget {
    fn new(kind: Kind) -> Self {
        let style = Style {
            flex_shrink: 0.0,
            min_size: Size::zero(),
            ..Style::DEFAULT
        };
        Self {
            kind,
            style: Box::new(style),
            background: None,
            opacity: 1.0,
            angle: 0.0,
            hotspot: None,
        }
    }

    /// Adds children to a row or a column. An `Option` adds one or none.
    pub(crate) fn with(mut self, more: impl IntoIterator<Item = Widget>) -> Self {
        if let Kind::Container(children) = &mut self.kind {
            children.extend(more);
        }
        self
    }

    pub(crate) fn gap(mut self, gap: f32) -> Self {
        self.style.gap = length(gap);
        self
    }

    pub(crate) fn padding(mut self, horizontal: f32, vertical: f32) -> Self {
        self.style.padding = taffy::Rect {
            left: length(horizontal),
            right: length(horizontal),
            top: length(vertical),
            bottom: length(vertical),
        };
        self
    }

    pub(crate) fn width(mut self, width: f32) -> Self {
        self.style.size.width = length(width);
        self
    }

    pub(crate) fn height(mut self, height: f32) -> Self {
        self.style.size.height = length(height);
        self
    }

    pub(crate) fn size(self, width: f32, height: f32) -> Self {
        self.width(width).height(height)
    }

    /// Makes the widget this fraction of its parent's width.
    pub(crate) fn width_fraction(mut self, fraction: f32) -> Self {
        self.style.size.width = percent(fraction);
        self
    }

    pub(crate) fn min_width(mut self, width: f32) -> Self {
        self.style.min_size.width = length(width);
        self
    }

    pub(crate) fn max_width(mut self, width: f32) -> Self {
        self.style.max_size.width = length(width);
        self
    }

    /// Gives the widget an equal share of the room that its fixed siblings leave.
    pub(crate) fn grow(mut self) -> Self {
        self.style.flex_grow = 1.0;
        self.style.flex_basis = length(0.0_f32);
        self
    }

    /// Lets the widget be smaller than its content, where its parent is too small.
    pub(crate) fn shrink(mut self) -> Self {
        self.style.flex_shrink = 1.0;
        self
    }

    /// Centres a container's children in both directions, or the lines of text.
    pub(crate) fn centered(mut self) -> Self {
        self.style.align_items = Some(AlignItems::Center);
        self.style.justify_content = Some(JustifyContent::Center);
        self
    }

    /// Moves a row's children, or the lines of text, to the right.
    pub(crate) fn right_aligned(mut self) -> Self {
        self.style.justify_content = Some(JustifyContent::End);
        self
    }

    /// Spreads a container's children from one end to the other.
    pub(crate) fn spread(mut self) -> Self {
        self.style.justify_content = Some(JustifyContent::SpaceBetween);
        self
    }

    /// Lines up a row's children by their tops.
    pub(crate) fn top_aligned(mut self) -> Self {
        self.style.align_items = Some(AlignItems::Start);
        self
    }

    /// Lets a row's children flow onto further lines.
    pub(crate) fn wrapping(mut self) -> Self {
        self.style.flex_wrap = FlexWrap::Wrap;
        self
    }

    /// Takes the widget out of the flow, and puts its top left this far from its parent's.
    pub(crate) fn at(mut self, corner: Vec2) -> Self {
        self.style.position = Position::Absolute;
        self.style.inset.left = length(corner.x);
        self.style.inset.top = length(corner.y);
        self
    }

    pub(crate) fn background(mut self, shape: Shape, color: Color) -> Self {
        self.background = Some((shape, color));
        self
    }

    /// Gives the widget a background with cut corners.
    pub(crate) fn plate(self, color: Color) -> Self {
        self.background(Shape::Chamfered(PLATE_CHAMFER), color)
    }

    /// Gives the widget the usual dark plate and padding.
    pub(crate) fn panel(self) -> Self {
        self.plate(palette::PANEL).padding(12.0, 8.0)
    }

    pub(crate) fn opacity(mut self, opacity: f32) -> Self {
        self.opacity = opacity.clamp(0.0, 1.0);
        self
    }

    /// Turns text or art so that its top points along `direction`.
    pub(crate) fn pointing(mut self, direction: Vec2) -> Self {
        self.angle = angle_toward(direction);
        self
    }

    pub(crate) fn hotspot(mut self, hotspot: Hotspot) -> Self {
        self.hotspot = Some(hotspot);
        self
    }
}
