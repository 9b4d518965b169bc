//! The inspector's debug drawing: gravity arrows, wireframes of layers and areas, and a jump's trajectory.

use std::sync::Arc;

use anydown::collision::Collision;
use anydown::field::Batch;
use anydown::glam::{IVec3, Vec3};
use anydown::motion::{Button, ControllerKind, Input, Skater, Walker};
use anydown::{Level, Placement, Source};
use bevy::prelude::{Color, LinearRgba, Res, ResMut};
use bevy_anydown::ToBevy;
use hullfall_sim::tuning::DT;

use super::Inspector;
use crate::base::palette;
use crate::session::Session;
use crate::world::glow::{Glow, RibbonPoint, hdr};

/// The distance between the arrows of the grid, in metres.
const ARROW_SPACING: f32 = 2.5;
/// The number of arrows on each side of the grid's centre, along each axis.
const ARROWS_PER_SIDE: i32 = 5;
/// The half-width of an arrow's shaft, in metres.
const ARROW_WIDTH: f32 = 0.022;
/// The weakest gravity that gets an arrow, in m/s².
const MIN_ARROW_GRAVITY: f32 = 0.01;
/// The gravity that gets the longest arrow, in m/s².
const MAX_ARROW_GRAVITY: f32 = 20.0;
/// The most ticks of a jump that are simulated.
const MAX_JUMP_TICKS: u32 = 360;
/// The half-width of a jump's trajectory, in metres.
const JUMP_LINE_WIDTH: f32 = 0.035;
/// The most areas that are drawn.
const MAX_AREAS: usize = 24;
/// The half-width of a wireframe's lines, in metres.
const WIREFRAME_WIDTH: f32 = 0.02;
/// The colours that successive layers take in turn.
const LAYER_COLORS: [Color; 3] = [palette::SKY, palette::MINT, palette::AMBER];

/// The parts of the overlay that are switched on.
pub(super) struct Visible {
    pub(super) arrows: bool,
    pub(super) layers: bool,
    pub(super) areas: bool,
    pub(super) jump: bool,
}

impl Default for Visible {
    fn default() -> Self {
        Self {
            arrows: true,
            layers: true,
            areas: true,
            jump: true,
        }
    }
}

#[derive(Default)]
pub(super) struct Overlay {
    pub(super) visible: Visible,
    cache: Option<WireframeCache>,
}

/// Line segments in the frame of something that may move.
struct Wireframe {
    placement: Placement,
    color: Color,
    segments: Vec<[Vec3; 2]>,
}

/// The wireframes for one source of one level.
struct WireframeCache {
    level: Arc<Level>,
    source_index: usize,
    layers: Vec<Wireframe>,
    areas: Vec<Wireframe>,
}

/// Returns a wireframe for the outer boundary of each of a source's layers.
fn layer_wireframes(source: &Source) -> Vec<Wireframe> {
    let above = source.above.iter().filter_map(|layer| layer.until);
    let below = source.below.iter().filter_map(|layer| Some(-layer.until?));
    let sign = if source.inside { -1.0 } else { 1.0 };
    above
        .chain(below)
        .zip(LAYER_COLORS.into_iter().cycle())
        .map(|(height, color)| Wireframe {
            placement: source.placement.clone(),
            color,
            segments: source.shape.contours((height + source.offset) * sign),
        })
        .collect()
}

impl WireframeCache {
    fn new(level: &Arc<Level>, source_index: usize) -> Self {
        let source = level.scene.sources.get(source_index);
        let mut areas = Vec::new();
        for area in level.scene.areas.iter().take(MAX_AREAS) {
            areas.push(Wireframe {
                placement: area.placement.clone(),
                color: palette::VIOLET,
                segments: area.shape.contours(0.0),
            });
        }
        if let Some(source) = source
            && let Some(bounds) = &source.bounds
        {
            areas.push(Wireframe {
                placement: Placement::from(bounds.pose).child_of(&source.placement),
                color: palette::DANGER,
                segments: bounds.shape.contours(0.0),
            });
        }
        Self {
            level: level.clone(),
            source_index,
            layers: source.map(layer_wireframes).unwrap_or_default(),
            areas,
        }
    }
}

fn draw_wireframes(wireframes: &[Wireframe], time: f64, glow: &mut Glow) {
    for wireframe in wireframes {
        let pose = wireframe.placement.at_time(time).pose;
        for segment in &wireframe.segments {
            let ends = segment.map(|end| {
                let position = pose.to_world(end).to_bevy();
                // A line fades out between 9 m and 3 m from the camera, where it would fill the screen.
                let fade = (glow.camera_distance(position) / 6.0 - 0.5).clamp(0.0, 1.0);
                RibbonPoint::new(
                    position,
                    WIREFRAME_WIDTH,
                    hdr(wireframe.color, 1.5, 0.55 * fade),
                )
            });
            glow.ribbon(&ends);
        }
    }
}

/// Draws `vector` as an arrow that is centred on `center`.
fn draw_arrow(glow: &mut Glow, center: Vec3, vector: Vec3, width: f32, color: LinearRgba) {
    let point = |along: f32, width: f32| {
        RibbonPoint::new((center + vector * along).to_bevy(), width, color)
    };
    let shaft_start = point(-0.5, width);
    let shaft_end = point(0.15, width);
    let head_base = point(0.16, width * 4.5);
    let tip = point(0.5, 0.0);
    glow.ribbon(&[shaft_start, shaft_end, head_base, tip]);
}

/// Draws a grid of arrows around `center`. They are longer and warmer where gravity is stronger.
fn draw_gravity_arrows(session: &Session, center: Vec3, glow: &mut Glow) {
    let level = session.level();
    let side = ARROWS_PER_SIDE * 2 + 1;
    let radius = ARROW_SPACING * ARROWS_PER_SIDE as f32;
    let grid_point = |index: i32| {
        let cell = IVec3::new(index % side, index / side % side, index / side / side);
        ((center / ARROW_SPACING).round() + (cell - ARROWS_PER_SIDE).as_vec3()) * ARROW_SPACING
    };
    let points: Vec<Vec3> = (0..side.pow(3))
        .map(grid_point)
        .filter(|point| point.distance(center) < radius)
        .filter(|&point| level.world.depenetration(point, session.time()).is_none())
        .collect();
    let gravities = Batch::at(session.time()).gravity(&level.field, &points);
    for (&point, gravity) in points.iter().zip(gravities) {
        if gravity.length() > MIN_ARROW_GRAVITY {
            let strength = (gravity.length() / MAX_ARROW_GRAVITY).min(1.0);
            let edge_fade = 2.0 * (1.0 - point.distance(center) / radius);
            let camera_fade = glow.camera_distance(point.to_bevy()) * 0.25 - 0.75;
            let opacity = edge_fade.min(camera_fade).min(0.9);
            let hue = 200.0 - 230.0 * strength.min(0.85);
            let color = hdr(Color::hsl(hue, 1.0, 0.68), 1.6, opacity);
            let vector = gravity.normalize() * (0.3 + strength);
            draw_arrow(glow, point, vector, ARROW_WIDTH, color);
        }
    }
}

/// Draws the trajectory of a full jump at the player's speed, or the rest of their flight.
///
/// It is predicted by stepping the real controller.
fn draw_jump(session: &Session, glow: &mut Glow) {
    let actor = session.local_actor();
    let settings = *actor.settings();
    let (Ok(walker), Ok(skater)) = (Walker::new(settings), Skater::new(settings)) else {
        return;
    };
    let is_skater = actor.controller() == ControllerKind::Skater;
    let mut character = actor.character;
    let mut movement = Input::default();
    if !is_skater {
        let throttle = (character.velocity - character.ground_velocity) / settings.walk_speed;
        let right = character.facing.cross(character.up);
        movement = movement.moving([throttle.dot(right), throttle.dot(character.facing)]);
    }
    let color = hdr(palette::GOLD, 2.5, 0.9);
    let point = |position: Vec3| RibbonPoint::new(position.to_bevy(), JUMP_LINE_WIDTH, color);
    let mut trajectory = vec![point(character.position)];
    for tick in 0..MAX_JUMP_TICKS {
        let input = if tick == 0 && character.ground.is_some() {
            movement.press(Button::Jump)
        } else {
            movement.hold(Button::Jump)
        };
        let surroundings = session
            .level()
            .surroundings(session.time() + f64::from(tick) * DT, DT);
        if is_skater {
            _ = skater.step(&mut character, &input, &surroundings);
        } else {
            _ = walker.step(&mut character, &input, &surroundings);
        }
        trajectory.push(point(character.position));
        if let Some(ground) = character.ground {
            let center = character.position + ground.normal * 0.05;
            glow.ring(center.to_bevy(), ground.normal.to_bevy(), 0.5, 0.03, color);
            break;
        }
    }
    glow.ribbon(&trajectory);
}

fn draw_pin(session: &Session, pin: Vec3, glow: &mut Glow) {
    glow.spot(pin.to_bevy(), 0.25, hdr(palette::PAPER, 3.0, 1.0));
    let gravity = session.level().field.gravity(pin, session.time());
    let vector = gravity.normalize_or_zero() * 0.9;
    draw_arrow(
        glow,
        pin + vector * 0.5,
        vector,
        0.04,
        hdr(palette::PAPER, 2.0, 1.0),
    );
}

pub(super) fn draw(
    session: Res<Session>,
    mut inspector: ResMut<Inspector>,
    mut glow: ResMut<Glow>,
) {
    let probe_position = inspector.probe_position(&session);
    let source_index = inspector.source_index(&session);
    let level = session.level();
    if let Some(pin) = inspector.pin {
        draw_pin(&session, pin, &mut glow);
    }
    let Overlay { visible, cache } = &mut inspector.overlay;
    cache.take_if(|cache| !Arc::ptr_eq(&cache.level, level) || cache.source_index != source_index);
    let cache = cache.get_or_insert_with(|| WireframeCache::new(level, source_index));
    if visible.layers {
        draw_wireframes(&cache.layers, session.time(), &mut glow);
    }
    if visible.areas {
        draw_wireframes(&cache.areas, session.time(), &mut glow);
    }
    if visible.arrows {
        draw_gravity_arrows(&session, probe_position, &mut glow);
    }
    if visible.jump {
        draw_jump(&session, &mut glow);
    }
}
