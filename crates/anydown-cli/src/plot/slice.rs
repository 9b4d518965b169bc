//! A flat cut through a scene.

use anydown::glam::{BVec3, IVec2, Vec2, Vec3};
use anydown::space::Aabb;
use anydown::{Field, Placement, Scene, Shape};
use base64::prelude::{BASE64_STANDARD, Engine};
use resvg::tiny_skia::{IntSize, Pixmap};

use super::flow::{self, Flow};
use super::sheet::{INK, Sheet, ticks};
use super::trace::{PITCH, Regions};
use super::{Arguments, Plane, Style};
use crate::failure::Refusal;
use crate::terminal::escape;
use crate::vector::show;

/// The most pixels across and down, and the fewest down.
const LARGEST: Vec2 = Vec2::new(960.0, 720.0);
const LOWEST: f32 = 440.0;
/// From no gravity to the strongest. Each is lighter than the last, and white shows on all.
const RAMP: [[f32; 3]; 5] = [
    [14.0, 16.0, 38.0],
    [52.0, 44.0, 124.0],
    [38.0, 104.0, 160.0],
    [34.0, 148.0, 140.0],
    [126.0, 176.0, 72.0],
];
const SOLID: &str = "fill='#e9e6df' fill-rule='evenodd' stroke='#22263a' stroke-width='1.4'";
const UNSOLID: &str = "fill='none' stroke='#ffffff' stroke-width='2' stroke-dasharray='2 4'";
const AREA: &str = "fill='none' stroke='#ff8fd0' stroke-width='2' stroke-dasharray='11 4 2 4'";
const BOUNDS: &str = "fill='none' stroke='#a8e4ff' stroke-width='1.6' stroke-dasharray='14 6'";
const HANDOVER: &str = "fill='none' stroke='#ffc53d' stroke-width='2.2' stroke-dasharray='6 4'";
/// Names that are written on one picture, of the largest things first.
const NAMES: usize = 24;
/// The fewest different positions that there must be across a slice.
const MIN_COLUMNS: f32 = 50.0;

/// Where the page lies in the world.
struct Cut {
    center: Vec3,
    right: Vec3,
    up: Vec3,
    size: Vec2,
    /// Metres for each pixel.
    scale: f32,
}

fn corners(bounds: Aabb) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |corner| {
        Vec3::select(
            BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0),
            bounds.max,
            bounds.min,
        )
    })
}

impl Cut {
    fn new(arguments: &Arguments, scene: &Scene) -> Self {
        let (time, extent) = (
            arguments.moment.time,
            scene.shape_extent(arguments.moment.time),
        );
        let plane = arguments
            .plane
            .unwrap_or(if extent.size().z > extent.size().x * 1.2 {
                Plane::Yz
            } else {
                Plane::Xy
            });
        let normal = arguments
            .normal
            .unwrap_or([Vec3::Z, Vec3::Y, Vec3::NEG_X][plane as usize]);
        let right = Vec3::Y.cross(normal).try_normalize().unwrap_or(Vec3::X);
        let mut bounded = scene
            .sources
            .iter()
            .filter(|source| source.shape.bounds().is_finite());
        let first = bounded.next().map(|source| {
            source
                .placement
                .at_time(time)
                .pose
                .to_world(source.shape.bounds().center())
        });
        let center = arguments.center.unwrap_or(
            extent.center()
                + first.map_or(Vec3::ZERO, |first| {
                    (first - extent.center()).project_onto(normal)
                }),
        );
        let up = normal.cross(right);
        let half = corners(extent)
            .map(|corner| Vec2::new((corner - center).dot(right), (corner - center).dot(up)).abs())
            .fold(Vec2::splat(1e-3), Vec2::max);
        let metres = arguments
            .size
            .map_or(half * 2.0, |size| LARGEST / LARGEST.x * size);
        let scale = (metres / LARGEST).max_element();
        Self {
            center,
            right,
            up,
            size: ((metres / scale).max(Vec2::splat(LOWEST)) / PITCH).round() * PITCH,
            scale,
        }
    }

    /// Refuses a slice so small and so far off that its points would round to a few stripes.
    fn check_precision(&self) -> Result<(), Refusal> {
        let distance = self.center.abs().max_element();
        let least = distance * f32::EPSILON * MIN_COLUMNS;
        if self.scale * LARGEST.x >= least {
            return Ok(());
        }
        let cause = format!(
            "{distance} m from the origin, positions are too coarse for a slice this small"
        );
        let fitting = 10_f64.powf(f64::from(least).log10().ceil());
        Err(Refusal::new(
            cause,
            format!("give a --size of {fitting} or more, or a nearer --center"),
        ))
    }

    fn normal(&self) -> Vec3 {
        self.right.cross(self.up)
    }

    fn world(&self, pixel: Vec2) -> Vec3 {
        let offset = (pixel - self.size * 0.5) * self.scale;
        self.center + self.right * offset.x - self.up * offset.y
    }

    /// To the right, down the page, and toward the viewer.
    fn turned(&self, vector: Vec3) -> Vec3 {
        Vec3::new(
            vector.dot(self.right),
            -vector.dot(self.up),
            vector.dot(self.normal()),
        )
    }

    fn last(&self) -> IVec2 {
        (self.size / PITCH).as_ivec2()
    }

    /// The name of the page's axis along `way`, and its values from end to end.
    fn axis(&self, way: Vec3, pixels: f32) -> (String, std::ops::Range<f32>) {
        let (half, which) = (pixels * self.scale * 0.5, way.abs().max_position());
        match way[which].abs() > 0.9999 {
            true => (
                format!("{} (m)", ["x", "y", "z"][which]),
                self.center[which] - half * way[which]..self.center[which] + half * way[which],
            ),
            false => (format!("m along {}", show(way)), -half..half),
        }
    }

    /// Closed lines round all that is less than `within` metres outside the shape, and the lattice's points in them.
    fn outline(
        &self,
        shape: &Shape,
        placement: &Placement,
        time: f64,
        within: f32,
    ) -> (Vec<Vec<Vec2>>, Vec<IVec2>) {
        let (pose, mut low, mut high) = (
            placement.at_time(time).pose,
            Vec3::splat(-1e9),
            Vec3::splat(1e9),
        );
        if shape.bounds().is_finite() {
            let on_page = corners(shape.bounds()).map(|corner| {
                self.turned(pose.to_world(corner) - self.center) / self.scale
                    + (self.size * 0.5).extend(0.0)
            });
            (low, high) = on_page.fold((high, low), |(low, high), at| {
                (
                    low.min(at - within / self.scale),
                    high.max(at + within / self.scale),
                )
            });
        }
        if low.z > 0.0 || high.z < 0.0 {
            return Default::default();
        }
        let is_inside = |pixel: Vec2| {
            pixel.cmpgt(Vec2::splat(-PITCH * 2.0)).all()
                && pixel.cmplt(self.size + PITCH * 2.0).all()
                && shape.distance(pose.to_local(self.world(pixel))).distance < within
        };
        // A shape may reach more pixels beyond the page than an integer holds.
        let near_page = |pixel: Vec3| {
            (pixel.truncate() / PITCH)
                .as_ivec2()
                .clamp(IVec2::splat(-8), self.last() + 8)
        };
        let first = (near_page(low) - 2).max(IVec2::splat(-3));
        let last = (near_page(high) + 2).min(self.last() + 3);
        let regions = Regions::new(first, last, &is_inside);
        (
            regions.borders(&is_inside),
            regions
                .all()
                .filter_map(|(point, is_inside)| is_inside.then_some(point))
                .collect(),
        )
    }
}

fn color(part: f32) -> [u8; 4] {
    let place = part.clamp(0.0, 1.0) * (RAMP.len() - 1) as f32;
    let low = (place as usize).min(RAMP.len() - 2);
    Vec3::from(RAMP[low])
        .lerp(RAMP[low + 1].into(), place - low as f32)
        .extend(255.0)
        .to_array()
        .map(|part| part as u8)
}

/// Lines of one kind, with the legend's word for them.
struct Outlines {
    label: &'static str,
    style: &'static str,
    things: Vec<(String, Vec<Vec<Vec2>>)>,
}

/// Also marks the points of `flow` that are in solids.
fn outlines(
    cut: &Cut,
    arguments: &Arguments,
    scene: &Scene,
    field: &Field,
    flow: &mut Flow,
) -> [Outlines; 5] {
    let time = arguments.moment.time;
    let lines = |shape: &Shape, placement: &Placement| cut.outline(shape, placement, time, 0.0).0;
    let solid = |solid: &anydown::Solid| {
        let (mut lines, mut points) = cut.outline(&solid.shape, &solid.placement, time, 0.0);
        if let Some((outer, all)) = solid
            .shell
            .map(|thickness| cut.outline(&solid.shape, &solid.placement, time, thickness))
        {
            lines.extend(outer);
            points = all
                .into_iter()
                .filter(|point| {
                    points
                        .binary_search_by_key(&(point.y, point.x), |hollow| (hollow.y, hollow.x))
                        .is_err()
                })
                .collect();
        }
        points.into_iter().for_each(|point| {
            flow.index(point)
                .into_iter()
                .for_each(|index| flow.is_solid[index] = true)
        });
        (solid.name.clone(), lines)
    };
    let leader = |pixel: Vec2| {
        field
            .sample(arguments.moment.query(cut.world(pixel)))
            .source
    };
    let sources = || scene.sources.iter().filter(|source| source.enabled);
    let unsolid =
        sources().filter(|source| !scene.solids.iter().any(|solid| solid.name == source.name));
    let bounds = sources().filter_map(|source| {
        source.bounds.as_ref().map(|bounds| {
            (
                String::new(),
                lines(
                    &bounds.shape,
                    &Placement::from(bounds.pose).child_of(&source.placement),
                ),
            )
        })
    });
    let mut all = [
        (
            "handover",
            HANDOVER,
            vec![(
                String::new(),
                Regions::new(IVec2::ZERO, cut.last(), &leader).borders(&leader),
            )],
        ),
        ("source's bounds", BOUNDS, bounds.collect()),
        (
            "area",
            AREA,
            scene
                .areas
                .iter()
                .map(|area| (area.name.clone(), lines(&area.shape, &area.placement)))
                .collect(),
        ),
        (
            "source, not solid",
            UNSOLID,
            unsolid
                .map(|source| (source.name.clone(), lines(&source.shape, &source.placement)))
                .collect(),
        ),
        (
            "solid",
            SOLID,
            scene
                .solids
                .iter()
                .filter(|solid| solid.collides)
                .map(solid)
                .collect(),
        ),
    ];
    all.iter_mut()
        .for_each(|(_, _, things)| things.retain(|(_, lines)| !lines.is_empty()));
    all.map(|(label, style, things)| Outlines {
        label,
        style,
        things,
    })
}

/// A name goes in a solid that has room for it, and otherwise over or under its longest line.
fn draw_names(sheet: &mut Sheet, outlines: &[Outlines]) {
    let named = outlines
        .iter()
        .flat_map(|kind| kind.things.iter().map(|thing| (thing, kind.style == SOLID)))
        .filter(|((name, _), _)| !name.is_empty());
    let mut named = Vec::from_iter(named.filter_map(|((name, lines), is_solid)| {
        Some((name, is_solid, lines.iter().max_by_key(|line| line.len())?))
    }));
    named.sort_by_key(|(.., line)| std::cmp::Reverse(line.len()));
    let mut taken: Vec<(Vec2, Vec2)> = Vec::new();
    for (name, is_solid, line) in named.into_iter().take(NAMES) {
        let name = String::from_iter(escape(name).chars().take(24));
        let ((low, high), half) = (
            line.iter()
                .fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| {
                    (low.min(at), high.max(at))
                }),
            Vec2::new(name.chars().count() as f32 * 3.95 + 5.0, 10.0),
        );
        let (middle, top) = (
            low.midpoint(high),
            Vec2::new(low.midpoint(high).x, low.y - 12.0),
        );
        let places = if is_solid && (high - low).cmpgt(half * 2.0).all() {
            [middle, top]
        } else {
            [top, top.with_y(high.y + 12.0)]
        };
        let is_free = |at: &Vec2| {
            taken
                .iter()
                .all(|(other, its)| (*at - *other).abs().cmpgt(half + *its).any())
        };
        let Some(at) = places
            .map(|at| at.clamp(half + 2.0, sheet.size - half - 2.0))
            .into_iter()
            .find(is_free)
        else {
            continue;
        };
        sheet.rectangle(
            at - half,
            half * 2.0,
            "rx='4' fill='white' fill-opacity='0.88'",
        );
        sheet.text(at + Vec2::Y * 4.5, &name, "text-anchor='middle'");
        taken.push((at, half));
    }
}

fn draw_legend(sheet: &mut Sheet, strongest: f32, outlines: &[Outlines], goes_through: bool) {
    let (corner, bar) = (Vec2::new(sheet.size.x + 22.0, 26.0), Vec2::new(20.0, 190.0));
    sheet.text(corner - Vec2::Y * 14.0, "strength (m/s²)", "");
    let stops = String::from_iter((0_u8..).zip(RAMP).map(|(index, [r, g, b])| {
        format!(
            "<stop offset='{}' stop-color='rgb({r},{g},{b})'/>",
            f32::from(index) / 4.0
        )
    }));
    sheet.add(format_args!(
        "<linearGradient id='ramp' x1='0' y1='1' x2='0' y2='0'>{stops}</linearGradient>"
    ));
    sheet.rectangle(corner, bar, &format!("fill='url(#ramp)' stroke='{INK}'"));
    for (value, text) in ticks(&(0.0..strongest), 5.0) {
        let at = corner + bar * Vec2::new(1.0, 1.0 - value / strongest);
        sheet.lines([[at, at + Vec2::X * 4.0]], &format!("stroke='{INK}'"));
        sheet.text(at + Vec2::new(8.0, 4.5), &text, "");
    }
    let (left, right, middle) = (
        Vec2::new(4.0, 10.0),
        Vec2::new(34.0, 10.0),
        Vec2::new(19.0, 10.0),
    );
    let block = vec![vec![
        left - Vec2::Y * 5.0,
        right - Vec2::Y * 5.0,
        right + Vec2::Y * 5.0,
        left + Vec2::Y * 5.0,
        left - Vec2::Y * 5.0,
    ]];
    let mut rows = vec![(
        "down",
        flow::STROKE,
        vec![vec![left, right], flow::head(right, Vec2::X)],
    )];
    rows.extend(
        [("down, toward you", true), ("down, away", false)]
            .map(|(label, comes)| (label, flow::STROKE, flow::through(middle, comes)))
            .into_iter()
            .filter(|_| goes_through),
    );
    let drawn = outlines.iter().rev().filter(|kind| !kind.things.is_empty());
    rows.extend(drawn.map(|kind| {
        (
            kind.label,
            kind.style,
            if kind.style == SOLID {
                block.clone()
            } else {
                vec![vec![left, right]]
            },
        )
    }));
    for (row, (label, style, lines)) in (0_u8..).zip(rows) {
        let at = corner + Vec2::Y * (bar.y + 22.0 + f32::from(row) * 25.0);
        sheet.rectangle(at, Vec2::new(38.0, 20.0), "rx='3' fill='rgb(44,74,142)'");
        sheet.lines(
            lines
                .iter()
                .map(|line| Vec::from_iter(line.iter().map(|&point| point + at))),
            style,
        );
        sheet.text(at + Vec2::new(45.0, 14.5), label, "");
    }
}

pub(super) fn draw(arguments: &Arguments, scene: &Scene, field: &Field) -> Result<Sheet, Refusal> {
    let (cut, moment) = (Cut::new(arguments, scene), &arguments.moment);
    cut.check_precision()?;
    let counts = cut.last() + 1;
    let points =
        Vec::from_iter((0..counts.element_product()).map(|index| {
            cut.world(IVec2::new(index % counts.x, index / counts.x).as_vec2() * PITCH)
        }));
    let gravity = Vec::from_iter(
        moment
            .batch()
            .gravity(field, &points)
            .into_iter()
            .map(|gravity| cut.turned(gravity)),
    );
    let mut flow = Flow {
        counts,
        gravity,
        is_solid: vec![false; points.len()],
    };
    let outlines = outlines(&cut, arguments, scene, field, &mut flow);

    // The few points beside a point source would otherwise leave all the rest one colour.
    let mut strengths = Vec::from_iter(
        flow.gravity
            .iter()
            .zip(&flow.is_solid)
            .filter(|(_, is_solid)| !**is_solid)
            .map(|(gravity, _)| gravity.length()),
    );
    strengths.sort_unstable_by(f32::total_cmp);
    let at = |part: f32| {
        strengths
            .get((strengths.len().saturating_sub(1) as f32 * part) as usize)
            .copied()
            .filter(|&strength| strength > 0.0)
    };
    let strongest = at(0.99)
        .map_or(f32::MAX, |most| most * 3.0)
        .min(at(1.0).unwrap_or(1.0))
        * 1.1;
    let pixels = Vec::from_iter(
        flow.gravity
            .iter()
            .flat_map(|gravity| color(gravity.length() / strongest)),
    );
    let image = IntSize::from_wh(counts.x as u32, counts.y as u32)
        .and_then(|size| Pixmap::from_vec(pixels, size)?.encode_png().ok());

    let channel = moment
        .channel
        .as_ref()
        .map_or(String::new(), |channel| format!(", on channel {channel}"));
    let name = arguments
        .scene
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let subtitle = format!(
        "a slice through {}, at {} s{channel}",
        show(cut.center),
        moment.time
    );
    let (mut sheet, mut goes_through) = (
        Sheet::new(cut.size, &format!("Gravity in {name}"), &subtitle),
        false,
    );
    sheet.clipped(|sheet| {
        let (Vec2 { x: width, y: height }, image) = (cut.size + PITCH, BASE64_STANDARD.encode(image.unwrap_or_default()));
        sheet.add(format_args!("<image x='-1' y='-1' width='{width}' height='{height}' preserveAspectRatio='none' href='data:image/png;base64,{image}'/>"));
        if arguments.style == Style::Arrows { flow.draw_arrows(sheet) } else { flow.draw_streamlines(sheet) }
        goes_through = flow.draw_through(sheet);
        outlines.iter().for_each(|kind| kind.things.iter().for_each(|(_, lines)| sheet.lines(lines, kind.style)));
        draw_names(sheet, &outlines);
    });
    let (across, up) = (
        cut.axis(cut.right, cut.size.x),
        cut.axis(cut.up, cut.size.y),
    );
    sheet.axes((&across.0, across.1), (&up.0, up.1));
    draw_legend(&mut sheet, strongest, &outlines, goes_through);
    Ok(sheet)
}
