//! An SVG page with a title, a framed plot with axes, and a margin on the right for a legend.
//!
//! Positions are in pixels from the top left corner of the plot, with y pointing down. The position
//! of a text is on its baseline.

use std::fmt::{Display, Write};
use std::ops::Range;

use anydown::glam::Vec2;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver};

use super::ticks::{Tick, ticks};
use crate::terminal::escape;

/// The colour of text and axes.
pub(super) const FOREGROUND: &str = "#22263a";
/// The colour of secondary text and lines.
pub(super) const MUTED: &str = "#646b85";
/// The attribute that centres a text on its position.
pub(super) const CENTERED: &str = "text-anchor='middle'";
/// The distance from the middle of a line of text down to its baseline, in pixels.
pub(super) const BASELINE_OFFSET: f32 = 4.5;

/// The margins to the left of the plot and above it, in pixels.
const TOP_LEFT_MARGIN: Vec2 = Vec2::new(76.0, 76.0);
/// The margins to the right of the plot and below it, in pixels.
const BOTTOM_RIGHT_MARGIN: Vec2 = Vec2::new(210.0, 62.0);
const TITLE_POSITION: Vec2 = Vec2::new(0.0, -42.0);
const SUBTITLE_POSITION: Vec2 = Vec2::new(0.0, -18.0);
/// The approximate distance between ticks on the horizontal and the vertical axis, in pixels.
const TICK_SPACING: Vec2 = Vec2::new(90.0, 80.0);
/// The length of a tick mark, in pixels.
const TICK_LENGTH: f32 = 5.0;
/// The offset from a tick on the horizontal axis to its label, in pixels.
const X_LABEL_OFFSET: Vec2 = Vec2::new(0.0, 21.0);
/// The offset from a tick on the vertical axis to its label, in pixels.
const Y_LABEL_OFFSET: Vec2 = Vec2::new(-9.0, BASELINE_OFFSET);
/// The distance from the horizontal axis to its title, in pixels.
const X_TITLE_DISTANCE: f32 = 45.0;
/// The distance from the vertical axis to its title, in pixels.
const Y_TITLE_DISTANCE: f32 = 56.0;
/// The number of PNG pixels for each SVG pixel.
const PNG_SCALE: f32 = 1.5;

/// Points that are joined by straight lines, in pixels.
pub(super) type Polyline = Vec<Vec2>;

/// An axis of a plot.
pub(super) struct Axis {
    pub(super) title: String,
    /// The values from left to right, or from bottom to top.
    pub(super) range: Range<f32>,
}

impl Axis {
    /// Returns how far along the axis `value` is, from 0 to 1.
    fn fraction(&self, value: f32) -> f32 {
        (value - self.range.start) / (self.range.end - self.range.start)
    }
}

/// The two axes of a plot, which map values to pixels.
pub(super) struct Axes {
    pub(super) x: Axis,
    pub(super) y: Axis,
    /// The size of the plot, in pixels.
    pub(super) size: Vec2,
}

impl Axes {
    /// Returns the pixel column of a value on the horizontal axis.
    pub(super) fn pixel_x(&self, value: f32) -> f32 {
        self.x.fraction(value) * self.size.x
    }

    /// Returns the pixel row of a value on the vertical axis.
    pub(super) fn pixel_y(&self, value: f32) -> f32 {
        (1.0 - self.y.fraction(value)) * self.size.y
    }

    fn x_ticks(&self) -> Vec<Tick> {
        ticks(&self.x.range, self.size.x / TICK_SPACING.x)
    }

    pub(super) fn y_ticks(&self) -> Vec<Tick> {
        ticks(&self.y.range, self.size.y / TICK_SPACING.y)
    }
}

/// A picture that is being drawn. Each `attributes` argument is a list of SVG attributes.
pub(super) struct Figure {
    /// The size of the plot without its margins, in pixels.
    pub(super) size: Vec2,
    /// The SVG elements so far, one on each line.
    body: String,
}

impl Figure {
    pub(super) fn new(size: Vec2, title: &str, subtitle: &str) -> Self {
        let mut figure = Self {
            size,
            body: String::new(),
        };
        figure.text(TITLE_POSITION, title, "font-size='21'");
        figure.text(SUBTITLE_POSITION, subtitle, &format!("fill='{MUTED}'"));
        figure
    }

    /// Adds raw SVG.
    pub(super) fn add(&mut self, element: impl Display) {
        _ = writeln!(self.body, "{element}");
    }

    /// Clips everything that is added until [`Self::end_clip`] to the plot's rectangle.
    pub(super) fn begin_clip(&mut self) {
        self.add("<g clip-path='url(#plot)'>");
    }

    pub(super) fn end_clip(&mut self) {
        self.add("</g>");
    }

    /// Draws `text`, which may contain any character.
    pub(super) fn text(&mut self, position: Vec2, text: &str, attributes: &str) {
        let Vec2 { x, y } = position;
        let text = escape(text)
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        self.add(format_args!(
            "<text x='{x:.1}' y='{y:.1}' {attributes}>{text}</text>"
        ));
    }

    pub(super) fn line(&mut self, start: Vec2, end: Vec2, attributes: &str) {
        self.polylines(&[vec![start, end]], attributes);
    }

    /// Draws `lines` as one path, so that a fill can have holes.
    pub(super) fn polylines(&mut self, lines: &[Polyline], attributes: &str) {
        let mut path = String::new();
        for line in lines {
            for (index, Vec2 { x, y }) in line.iter().enumerate() {
                let prefix = if index == 0 { 'M' } else { ' ' };
                _ = write!(path, "{prefix}{x:.1} {y:.1}");
            }
        }
        if !path.is_empty() {
            self.add(format_args!("<path d='{path}' {attributes}/>"));
        }
    }

    pub(super) fn rectangle(&mut self, top_left: Vec2, size: Vec2, attributes: &str) {
        self.add(format_args!(
            "<rect x='{:.1}' y='{:.1}' width='{:.1}' height='{:.1}' {attributes}/>",
            top_left.x, top_left.y, size.x, size.y
        ));
    }

    /// Draws the plot's frame, and the ticks and the title of each axis.
    pub(super) fn axes(&mut self, axes: &Axes) {
        let size = axes.size;
        let stroke = format!("fill='none' stroke='{FOREGROUND}'");
        self.rectangle(Vec2::ZERO, size, &stroke);
        for tick in axes.x_ticks() {
            let position = Vec2::new(axes.pixel_x(tick.value), size.y);
            self.line(position, position + Vec2::Y * TICK_LENGTH, &stroke);
            self.text(position + X_LABEL_OFFSET, &tick.label, CENTERED);
        }
        for tick in axes.y_ticks() {
            let position = Vec2::new(0.0, axes.pixel_y(tick.value));
            self.line(position, position - Vec2::X * TICK_LENGTH, &stroke);
            self.text(position + Y_LABEL_OFFSET, &tick.label, "text-anchor='end'");
        }
        let x_title_position = Vec2::new(size.x * 0.5, size.y + X_TITLE_DISTANCE);
        self.text(x_title_position, &axes.x.title, CENTERED);
        // This position is in the rotated frame, whose x points up the page.
        let y_title_position = Vec2::new(size.y * -0.5, -Y_TITLE_DISTANCE);
        let rotated = format!("{CENTERED} transform='rotate(-90)'");
        self.text(y_title_position, &axes.y.title, &rotated);
    }

    /// Returns the size of the whole page, in pixels.
    fn page_size(&self) -> Vec2 {
        (self.size + TOP_LEFT_MARGIN + BOTTOM_RIGHT_MARGIN).ceil()
    }

    pub(super) fn to_svg(&self) -> String {
        let [width, height] = self.page_size().to_array();
        let [plot_width, plot_height] = self.size.to_array();
        let [left, top] = TOP_LEFT_MARGIN.to_array();
        let body = &self.body;
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
             viewBox='0 0 {width} {height}'>\n\
             <clipPath id='plot'><rect width='{plot_width}' height='{plot_height}'/></clipPath>\n\
             <rect width='{width}' height='{height}' fill='white'/>\n\
             <g transform='translate({left} {top})' \
             font-family='Hack, DejaVu Sans Mono, Menlo, Consolas, monospace' font-size='13' \
             fill='{FOREGROUND}' stroke-linejoin='round'>\n\
             {body}</g>\n\
             </svg>\n"
        )
    }

    /// Renders the figure as a PNG file. Returns `None` if the renderer fails.
    pub(super) fn to_png(&self) -> Option<Vec<u8>> {
        let resolvers = usvg::Resolvers {
            font: &EmbeddedFont,
            ..usvg::Resolvers::default()
        };
        let svg = self.to_svg();
        let tree = usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers).ok()?;
        let size = (self.page_size() * PNG_SCALE).as_uvec2();
        let mut pixmap = Pixmap::new(size.x, size.y)?;
        let transform = Transform::from_scale(PNG_SCALE, PNG_SCALE);
        resvg::render(&tree, transform, &mut pixmap.as_mut());
        pixmap.encode_png().ok()
    }
}

/// Resolves every font to one that is built in, so that a PNG is the same on every machine.
struct EmbeddedFont;

impl FontResolver for EmbeddedFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(epaint_default_fonts::HACK_REGULAR, 0))
    }
}
