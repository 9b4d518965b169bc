//! A page with a title, a framed plot with axes, and a margin on the right for a legend.

use std::fmt::Write;
use std::ops::Range;

use anydown::glam::Vec2;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver};

use crate::terminal::escape;

/// Pixels left of and above the plot, and right of and below it.
const MARGINS: (Vec2, Vec2) = (Vec2::new(76.0, 76.0), Vec2::new(210.0, 62.0));
/// Pixels of a PNG for each of the SVG.
const SHARPNESS: f32 = 1.5;
pub(super) const INK: &str = "#22263a";
pub(super) const FAINT: &str = "#646b85";

/// Positions are pixels from the top left of the plot.
pub(super) struct Sheet {
    pub(super) size: Vec2,
    body: String,
}

/// The one font of a PNG, so that it is the same on every machine.
struct Embedded;

impl FontResolver for Embedded {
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

/// Round numbers within `range`, about this many, each with how it is written.
pub(super) fn ticks(range: &Range<f32>, about: f32) -> Vec<(f32, String)> {
    let (low, high) = (
        f64::from(range.start.min(range.end)),
        f64::from(range.start.max(range.end)),
    );
    let rough = ((high - low) / f64::from(about)).max(1e-9);
    let power = 10_f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|times| times * power)
        .into_iter()
        .find(|step| *step >= rough * 0.8)
        .unwrap_or(power * 10.0);
    let (first, places) = (
        (low / step - 1e-4).ceil(),
        (-step.log10().floor()).max(0.0) as usize,
    );
    let values = (0..40)
        .map(|index| (first + f64::from(index)) * step + 0.0)
        .take_while(|value| *value <= high + step * 1e-4);
    values
        .map(|value| (value as f32, format!("{value:.places$}")))
        .collect()
}

impl Sheet {
    pub(super) fn new(size: Vec2, title: &str, subtitle: &str) -> Self {
        let mut sheet = Self {
            size,
            body: String::new(),
        };
        sheet.text(Vec2::new(0.0, -42.0), title, "font-size='21'");
        sheet.text(Vec2::new(0.0, -18.0), subtitle, &format!("fill='{FAINT}'"));
        sheet
    }

    pub(super) fn add(&mut self, element: impl std::fmt::Display) {
        _ = writeln!(self.body, "{element}");
    }

    /// What `draw` adds is cut off at the plot's edge.
    pub(super) fn clipped(&mut self, draw: impl FnOnce(&mut Self)) {
        self.add("<g clip-path='url(#plot)'>");
        draw(self);
        self.add("</g>");
    }

    pub(super) fn text(&mut self, Vec2 { x, y }: Vec2, text: &str, attributes: &str) {
        let text = escape(text)
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        self.add(format_args!(
            "<text x='{x:.1}' y='{y:.1}' {attributes}>{text}</text>"
        ));
    }

    pub(super) fn lines<L: AsRef<[Vec2]>>(
        &mut self,
        lines: impl IntoIterator<Item = L>,
        attributes: &str,
    ) {
        let mut path = String::new();
        for line in lines {
            for (index, Vec2 { x, y }) in line.as_ref().iter().enumerate() {
                _ = write!(path, "{}{x:.1} {y:.1}", if index == 0 { 'M' } else { ' ' });
            }
        }
        if !path.is_empty() {
            self.add(format_args!("<path d='{path}' {attributes}/>"));
        }
    }

    pub(super) fn rectangle(&mut self, Vec2 { x, y }: Vec2, size: Vec2, attributes: &str) {
        self.add(format_args!(
            "<rect x='{x:.1}' y='{y:.1}' width='{:.1}' height='{:.1}' {attributes}/>",
            size.x, size.y
        ));
    }

    /// The frame, and for each axis its name and its values from left to right, or from bottom to top.
    pub(super) fn axes(&mut self, across: (&str, Range<f32>), up: (&str, Range<f32>)) {
        let (size, stroke) = (self.size, format!("fill='none' stroke='{INK}'"));
        let part =
            |range: &Range<f32>, value: f32| (value - range.start) / (range.end - range.start);
        self.rectangle(Vec2::ZERO, size, &stroke);
        for (value, text) in ticks(&across.1, size.x / 90.0) {
            let at = Vec2::new(part(&across.1, value) * size.x, size.y);
            self.lines([[at, at + Vec2::Y * 5.0]], &stroke);
            self.text(at + Vec2::Y * 21.0, &text, "text-anchor='middle'");
        }
        for (value, text) in ticks(&up.1, size.y / 80.0) {
            let at = Vec2::new(0.0, (1.0 - part(&up.1, value)) * size.y);
            self.lines([[at, at - Vec2::X * 5.0]], &stroke);
            self.text(at + Vec2::new(-9.0, 4.5), &text, "text-anchor='end'");
        }
        self.text(
            Vec2::new(size.x * 0.5, size.y + 45.0),
            across.0,
            "text-anchor='middle'",
        );
        self.text(
            Vec2::new(size.y * -0.5, -56.0),
            up.0,
            "text-anchor='middle' transform='rotate(-90)'",
        );
    }

    fn page(&self) -> Vec2 {
        (self.size + MARGINS.0 + MARGINS.1).ceil()
    }

    pub(super) fn svg(&self) -> String {
        let (
            Vec2 {
                x: width,
                y: height,
            },
            Vec2 { x: left, y: top },
        ) = (self.page(), MARGINS.0);
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}'>\n\
             <clipPath id='plot'><rect width='{}' height='{}'/></clipPath>\n<rect width='{width}' height='{height}' fill='white'/>\n\
             <g transform='translate({left} {top})' font-family='Hack, DejaVu Sans Mono, Menlo, Consolas, monospace' font-size='13' \
             fill='{INK}' stroke-linejoin='round'>\n{}</g>\n</svg>\n",
            self.size.x, self.size.y, self.body
        )
    }

    pub(super) fn png(&self) -> Option<Vec<u8>> {
        let resolvers = usvg::Resolvers {
            font: &Embedded,
            ..usvg::Resolvers::default()
        };
        let tree = usvg::Tree::from_str(&self.svg(), &usvg::Options::default(), &resolvers).ok()?;
        let pixels = (self.page() * SHARPNESS).as_uvec2();
        let mut pixmap = Pixmap::new(pixels.x, pixels.y)?;
        resvg::render(
            &tree,
            Transform::from_scale(SHARPNESS, SHARPNESS),
            &mut pixmap.as_mut(),
        );
        pixmap.encode_png().ok()
    }
}
