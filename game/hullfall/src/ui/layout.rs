//! Lays out a widget with Taffy, the flexbox library that Bevy's UI uses, and flattens it into elements.
//!
//! Bevy would lay out its own nodes only at the end of the frame. Doing it here gives a panel's size at once,
//! which docking and markers need.

use std::sync::Arc;

use bevy::color::{Alpha, Color};
use bevy::math::{Rect, Vec2};
use taffy::TaffyResult;
use taffy::prelude::{
    AvailableSpace, JustifyContent, NodeId, Size, TaffyTree, TraversePartialTree, length,
    max_content,
};

use super::canvas::{Content, Element};
use super::typesetter::{Line, Typesetter, widest};
use super::widget::{Hotspot, Kind, TextBlock, Widget};

/// Points of a rectangle, from (0, 0) at its top left to (1, 1) at its bottom right.
pub(crate) mod anchor {
    use bevy::math::Vec2;

    pub(crate) const TOP_LEFT: Vec2 = Vec2::ZERO;
    pub(crate) const TOP: Vec2 = Vec2::new(0.5, 0.0);
    pub(crate) const TOP_RIGHT: Vec2 = Vec2::X;
    pub(crate) const LEFT: Vec2 = Vec2::new(0.0, 0.5);
    pub(crate) const CENTER: Vec2 = Vec2::splat(0.5);
    pub(crate) const RIGHT: Vec2 = Vec2::new(1.0, 0.5);
    pub(crate) const BOTTOM_LEFT: Vec2 = Vec2::Y;
    pub(crate) const BOTTOM: Vec2 = Vec2::new(0.5, 1.0);
    pub(crate) const BOTTOM_RIGHT: Vec2 = Vec2::ONE;
}

/// Returns the rectangle of this `size` whose `anchor` point is at `position`.
pub(crate) fn anchored_rect(position: Vec2, anchor: Vec2, size: Vec2) -> Rect {
    Rect::from_corners(position - size * anchor, position + size * (1.0 - anchor))
}

/// A widget that has been laid out, with its top left at the origin.
#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) size: Vec2,
    pub(super) elements: Vec<Element>,
    pub(super) hotspots: Vec<(Hotspot, Rect)>,
}

impl Layout {
    pub(super) fn new(widget: &Widget, typesetter: &mut Typesetter) -> Self {
        let mut solver = Solver {
            tree: TaffyTree::new(),
            typesetter,
            layout: Self::default(),
        };
        solver
            .solve(widget)
            .expect("Taffy fails only for a node of another tree");
        solver.layout
    }
}

impl TextBlock {
    fn lines(&self, max_width: f32, typesetter: &mut Typesetter) -> Arc<[Line]> {
        typesetter.lines(&self.text, self.style, self.overflow, max_width)
    }

    fn measure(&self, max_width: f32, typesetter: &mut Typesetter) -> Size<f32> {
        let lines = self.lines(max_width, typesetter);
        Size {
            width: widest(&lines).ceil(),
            height: lines.len() as f32 * self.style.line_height(),
        }
    }
}

struct Solver<'a> {
    tree: TaffyTree<&'a TextBlock>,
    typesetter: &'a mut Typesetter,
    layout: Layout,
}

impl<'a> Solver<'a> {
    fn solve(&mut self, widget: &'a Widget) -> TaffyResult<()> {
        self.tree.disable_rounding();
        let root = self.add(widget)?;
        let mut size = self.compute(root)?;
        // Flexbox applies a container's greatest width only after it has measured the heights of its text.
        if let Some(max_width) = widget.style.max_size.width.into_option()
            && size.x >= max_width
        {
            let mut style = (*widget.style).clone();
            style.size.width = length(max_width);
            self.tree.set_style(root, style)?;
            size = self.compute(root)?;
        }
        self.layout.size = size;
        self.flatten(widget, root, Vec2::ZERO, 1.0)
    }

    fn add(&mut self, widget: &'a Widget) -> TaffyResult<NodeId> {
        let style = (*widget.style).clone();
        match &widget.kind {
            Kind::Text(block, _) => self.tree.new_leaf_with_context(style, block),
            Kind::Art(..) => self.tree.new_leaf(style),
            Kind::Container(children) => {
                let children = children.iter().map(|child| self.add(child));
                let children = children.collect::<TaffyResult<Vec<_>>>()?;
                self.tree.new_with_children(style, &children)
            }
        }
    }

    /// Lays out the tree, and returns its size.
    fn compute(&mut self, root: NodeId) -> TaffyResult<Vec2> {
        let typesetter = &mut *self.typesetter;
        self.tree.compute_layout_with_measure(
            root,
            max_content::<Size<AvailableSpace>>(),
            |known, available, _, block, _| {
                let max_width = known.width.or(available.width.into_option());
                block.map_or(Size::ZERO, |block| {
                    block.measure(max_width.unwrap_or(f32::MAX), typesetter)
                })
            },
        )?;
        let size = self.tree.layout(root)?.size;
        Ok(Vec2::new(size.width, size.height))
    }

    /// Adds the elements of `widget`, whose parent has its top left at `origin` and is this opaque.
    fn flatten(
        &mut self,
        widget: &Widget,
        node: NodeId,
        origin: Vec2,
        opacity: f32,
    ) -> TaffyResult<()> {
        let taffy::Layout { location, size, .. } = *self.tree.layout(node)?;
        let corner = origin + Vec2::new(location.x, location.y);
        let rect = anchored_rect(corner, anchor::TOP_LEFT, Vec2::new(size.width, size.height));
        let opacity = opacity * widget.opacity;
        let mut push = |rect, color: Color, content| {
            self.layout.elements.push(Element {
                rect,
                color: color.with_alpha(color.alpha() * opacity),
                angle: widget.angle,
                content,
            });
        };
        if let Some((shape, color)) = widget.background
            && !rect.is_empty()
        {
            push(rect, color, Content::Box(shape));
        }
        match &widget.kind {
            Kind::Art(art, color) => push(rect, *color, Content::Art(*art)),
            Kind::Text(block, color) => {
                let alignment = match widget.style.justify_content {
                    Some(JustifyContent::Center) => anchor::TOP,
                    Some(JustifyContent::End) => anchor::TOP_RIGHT,
                    _ => anchor::TOP_LEFT,
                };
                let mut position = rect.min + rect.size() * alignment;
                for line in block.lines(rect.width(), self.typesetter).iter() {
                    let size = Vec2::new(line.width, block.style.line_height());
                    if !line.text.is_empty() {
                        let content = Content::Text(line.text.clone(), block.style);
                        push(anchored_rect(position, alignment, size), *color, content);
                    }
                    position.y += size.y;
                }
            }
            Kind::Container(_) => {}
        }
        if let Some(hotspot) = widget.hotspot {
            self.layout.hotspots.push((hotspot, rect));
        }
        if let Kind::Container(children) = &widget.kind {
            for (index, child) in children.iter().enumerate() {
                self.flatten(child, self.tree.get_child_id(node, index), corner, opacity)?;
            }
        }
        Ok(())
    }
}
