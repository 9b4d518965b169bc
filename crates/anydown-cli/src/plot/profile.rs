//! One source's strength against height.

use anydown::formats::Problem;
use anydown::glam::Vec2;
use anydown::{Field, Layer, Shape};

use super::Arguments;
use super::sheet::{FAINT, INK, Sheet, ticks};

const SIZE: Vec2 = Vec2::new(860.0, 440.0);
const TINTS: [&str; 4] = ["#dcebfb", "#dff3e3", "#fdf0d3", "#f1e3f8"];

/// A layer, and the heights that it covers; under the ground they are negative.
struct Band {
    name: String,
    layer: Layer,
    from: f32,
    to: f32,
}

fn bands(key: &str, layers: &[Layer], end: f32) -> Vec<Band> {
    let mut from = 0.0;
    let band = |(index, &layer): (usize, &Layer)| {
        let to = layer.until.unwrap_or(f32::MAX).min(end.abs()).copysign(end);
        Band {
            name: format!("{key}[{index}]"),
            layer,
            from: std::mem::replace(&mut from, to),
            to,
        }
    };
    layers
        .iter()
        .enumerate()
        .map(band)
        .filter(|band| band.from != band.to)
        .collect()
}

fn draw_band(sheet: &mut Sheet, row: usize, band: &Band, x: impl Fn(f32) -> f32) {
    let (
        Band {
            name,
            layer,
            from,
            to,
        },
        tint,
    ) = (band, TINTS[row % TINTS.len()]);
    let (left, width, corner) = (
        x(from.min(*to)),
        (x(*to) - x(*from)).abs(),
        Vec2::new(SIZE.x + 20.0, row as f32 * 58.0),
    );
    sheet.rectangle(
        Vec2::X * left,
        SIZE.with_x(width),
        &format!("fill='{tint}'"),
    );
    sheet.lines(
        [[Vec2::X * x(*to), SIZE.with_x(x(*to))]],
        &format!("stroke='{FAINT}' stroke-dasharray='4 4'"),
    );
    if width > 70.0 {
        sheet.text(
            Vec2::new(left + width * 0.5, 18.0),
            name,
            "text-anchor='middle'",
        );
    }
    let law = serde_json::json!(layer.falloff)
        .as_str()
        .unwrap_or_default()
        .to_owned();
    let details = [
        (layer.factor != 1.0).then(|| format!("factor {}", layer.factor)),
        (layer.drag > 0.0).then(|| format!("drag {}", layer.drag)),
    ];
    let until = layer
        .until
        .map_or("for ever".into(), |until| format!("to {until} m"));
    sheet.rectangle(
        corner,
        Vec2::splat(14.0),
        &format!("fill='{tint}' stroke='{FAINT}'"),
    );
    sheet.text(
        corner + Vec2::new(21.0, 12.0),
        &format!("{name} {until}"),
        "",
    );
    for (line, text) in [
        (28.0, law),
        (
            43.0,
            Vec::from_iter(details.into_iter().flatten()).join(", "),
        ),
    ] {
        sheet.text(
            corner + Vec2::new(21.0, line),
            &text,
            &format!("fill='{FAINT}' font-size='12'"),
        );
    }
}

pub(super) fn draw(arguments: &Arguments, field: &Field, name: &str) -> Result<Sheet, Problem> {
    let Some((id, source)) = field.sources().find(|(_, source)| source.name == name) else {
        let names = Vec::from_iter(
            field
                .sources()
                .take(30)
                .map(|(_, source)| source.name.as_str()),
        );
        return Err(Problem::new(
            &arguments.scene,
            format!("no source is named `{name}`"),
            format!("use one of `{}`", names.join("`, `")),
        ));
    };
    if matches!(source.shape, Shape::Grid(_)) {
        return Err(Problem::new(
            &arguments.scene,
            format!("`{name}` is a stored field, which has no layers"),
            "plot a slice",
        ));
    }
    let strength = |height: f32| field.strength_at(id, height).unwrap_or_default();
    let last = |layers: &[Layer]| {
        layers
            .iter()
            .filter_map(|layer| layer.until)
            .fold(0.0, f32::max)
    };
    let half = Some(source.shape.bounds().size().min_element() * 0.5)
        .filter(|half| half.is_finite() && *half > 0.0)
        .unwrap_or(10.0);
    let least = (last(&source.above) * 1.25).max(half.max(5.0));
    let faded = (0..12_u8)
        .map(|step| least * 1.25_f32.powi(step.into()))
        .find(|&height| strength(height) <= strength(0.0) * 0.08);
    let top = arguments.size.unwrap_or(if source.inside {
        half
    } else {
        faded.map_or(least * 2.0, |height| height * 1.1)
    });
    let bottom = -(last(&source.below) * 1.25).max(if source.below.is_empty() {
        top * 0.08
    } else {
        half.min(top)
    });

    let curve = Vec::from_iter(
        (0..=1720_u16)
            .map(|step| bottom + (top - bottom) * f32::from(step) / 1720.0)
            .map(|height| (height, strength(height))),
    );
    let most = curve
        .iter()
        .map(|&(_, strength)| strength)
        .fold(1e-3, f32::max)
        .min(strength(0.0).max(1e-3) * 5.0)
        * 1.15;
    let (x, y) = (
        |height: f32| (height - bottom) / (top - bottom) * SIZE.x,
        |strength: f32| (1.0 - strength / most) * SIZE.y,
    );
    let way = if source.strength < 0.0 {
        "push"
    } else {
        "pull"
    };
    let mut sheet = Sheet::new(
        SIZE,
        &format!("Strength of {name}"),
        &format!(
            "its {way} alone, with {} m/s² at the ground",
            source.strength.abs()
        ),
    );
    let above = if source.above.is_empty() {
        &[Layer::constant()][..]
    } else {
        &source.above
    };
    for (row, band) in bands("above", above, top)
        .iter()
        .chain(&bands("below", &source.below, bottom))
        .enumerate()
    {
        draw_band(&mut sheet, row, band, x);
    }
    sheet.clipped(|sheet| {
        sheet.lines(
            ticks(&(0.0..most), SIZE.y / 80.0)
                .iter()
                .map(|&(value, _)| [Vec2::Y * y(value), SIZE.with_y(y(value))]),
            "stroke='#22263a' stroke-opacity='0.12'",
        );
        sheet.rectangle(
            Vec2::ZERO,
            SIZE.with_x(x(0.0)),
            "fill='#6b5b45' fill-opacity='0.18'",
        );
        sheet.lines(
            [[Vec2::X * x(0.0), SIZE.with_x(x(0.0))]],
            &format!("stroke='{INK}' stroke-width='1.5'"),
        );
        sheet.text(Vec2::new(x(0.0) + 6.0, SIZE.y - 10.0), "ground", "");
        sheet.lines(
            [Vec::from_iter(curve.iter().map(|&(height, strength)| {
                Vec2::new(x(height), y(strength))
            }))],
            "fill='none' stroke='#342c7c' stroke-width='3'",
        );
    });
    sheet.axes(("height (m)", bottom..top), ("strength (m/s²)", 0.0..most));
    Ok(sheet)
}
