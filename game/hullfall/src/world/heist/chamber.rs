//! Draws the gravity that a sphere's chamber imposes, and the sliding puzzle inside it.

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{AxisDirection, Cell, Chamber, ChamberGravity, Interaction};
use hullfall_sim::tuning::SHOCKWAVE_RADIUS;

use crate::base::palette;
use crate::camera::View;
use crate::session::Session;
use crate::world::effects::{Shape, Sprite, Sprites};
use crate::world::glow::{Glow, hdr};
use crate::world::sawtooth;

/// The step of the R3 low-discrepancy sequence, which scatters streaks evenly.
const SCATTER_STEP: Vec3 = Vec3::new(0.819, 0.671, 0.55);
/// The frequency at which a gravity that is about to start blinks, in hertz.
const BLINK_FREQUENCY: f64 = 5.0;
/// The number of streaks of a uniform gravity, for each metre from the chamber's centre to a corner.
const STREAKS_PER_METRE: f32 = 4.0;
/// The number of streaks that fall into a gravity well.
const WELL_STREAKS: u32 = 70;
/// The distance from a gravity well at which its streaks start, in metres.
const WELL_STREAK_RADIUS: f32 = 20.0;

/// Returns the point with this index of a sequence that fills the cube from −1 to 1.
fn scatter(index: u32) -> Vec3 {
    (SCATTER_STEP * index as f32).fract() * 2.0 - 1.0
}

/// Outlines the wall toward `direction`. The outline is `lift` metres off the wall, and `inset` metres from its edges.
fn outline_wall(
    chamber: &Chamber,
    direction: AxisDirection,
    lift: f32,
    inset: f32,
    width: f32,
    color: LinearRgba,
    glow: &mut Glow,
) {
    let pose = chamber.pose.to_bevy();
    let half_extents = chamber.half_extents.to_bevy();
    let direction = direction.vector().to_bevy();
    let center = pose.transform_point(direction * (half_extents - lift));
    let flattened = (half_extents - inset) * (1.0 - direction.abs());
    glow.wire_box(center, pose.rotation, flattened, width, color);
}

/// Draws streaks that fall along `direction`, and outlines the wall that they fall to.
fn draw_uniform_gravity(
    chamber: &Chamber,
    direction: AxisDirection,
    time: f64,
    color: LinearRgba,
    glow: &mut Glow,
) {
    outline_wall(chamber, direction, 0.15, 0.3, 0.12, color, glow);
    let pose = chamber.pose.to_bevy();
    let half_extents = chamber.half_extents.to_bevy();
    let down = direction.vector().to_bevy();
    let half_depth = half_extents.dot(down.abs());
    let fallen = sawtooth(time, 0.5) * 2.0;
    for index in 0..(half_extents.length() * STREAKS_PER_METRE) as u32 {
        let start = scatter(index);
        // A streak that reaches the floor, at 1, wraps round to the ceiling, at −1.
        let depth = (start.dot(down) + fallen + 1.0).rem_euclid(2.0) - 1.0;
        let head = pose
            .transform_point((start * half_extents).reject_from(down) + down * depth * half_depth);
        glow.streak(
            head,
            head - pose.rotation * down * half_depth * 0.2,
            0.035,
            color,
        );
    }
}

fn draw_gravity_well(center: Vec3, time: f64, color: LinearRgba, sprites: &mut Sprites) {
    sprites.billboard(Sprite::new(Shape::Flare, color), center, 4.0);
    sprites.swarm(center, SHOCKWAVE_RADIUS, 260, color, time);
    for index in 0..WELL_STREAKS {
        let fallen = (index as f32 * 0.37 + sawtooth(time, 0.9)).fract();
        let offset = scatter(index).normalize_or_zero() * (1.0 - fallen) * WELL_STREAK_RADIUS;
        sprites.streak(
            Sprite::new(Shape::Spark, color),
            center + offset,
            center + offset * 1.2,
            0.06,
        );
    }
}

/// Draws the chamber's gravity. One that is about to start is drawn blinking.
pub(super) fn draw_gravity(
    session: Res<Session>,
    mut glow: ResMut<Glow>,
    mut sprites: ResMut<Sprites>,
) {
    let Some(raid) = session.raid() else {
        return;
    };
    let chamber = &raid.layout.chamber;
    let mechanisms = &raid.heist.status.mechanisms;
    let time = session.time();
    let tick = session.tick() as u64;
    let is_imminent = tick < mechanisms.gravity_start_tick;
    let gravity = if is_imminent {
        mechanisms.gravity
    } else {
        mechanisms.gravity_at(tick)
    };
    let is_dimmed = is_imminent && sawtooth(time, BLINK_FREQUENCY) > 0.5;
    let color = hdr(palette::VIOLET, 3.0, if is_dimmed { 0.25 } else { 0.8 });
    match gravity {
        ChamberGravity::Off => {}
        ChamberGravity::Switch(direction) | ChamberGravity::Heave(direction) => {
            draw_uniform_gravity(chamber, direction, time, color, &mut glow);
        }
        ChamberGravity::Well(center) => {
            draw_gravity_well(center.to_bevy(), time, color, &mut sprites)
        }
    }
}

/// Draws the puzzle's core and its socket, and previews the move that the Use button would make.
pub(super) fn draw_puzzle(
    session: Res<Session>,
    view: Res<View>,
    mut glow: ResMut<Glow>,
    mut sprites: ResMut<Sprites>,
) {
    let Some(raid) = session.raid() else {
        return;
    };
    let (Some(puzzle), Some(core)) = (&raid.layout.puzzle, raid.heist.status.core) else {
        return;
    };
    let chamber = &raid.layout.chamber;
    let rotation = chamber.pose.rotation.to_bevy();
    let half_cell = Vec3::splat(Cell::size(chamber) * 0.42);

    let socket = puzzle.socket.center(chamber).to_bevy();
    glow.wire_box(
        socket,
        rotation,
        half_cell,
        0.09,
        hdr(palette::GOLD, 3.0, 1.0),
    );
    sprites.swarm(
        socket,
        1.25,
        40,
        hdr(palette::GOLD, 3.0, 1.0),
        session.time(),
    );

    let position = core.position(chamber, session.tick()).to_bevy();
    let mut shell = Sprite::new(Shape::Bubble, hdr(palette::SKY, 3.0, 1.0));
    shell.age = sawtooth(session.time(), 0.2);
    sprites.billboard(
        Sprite::new(Shape::Flare, hdr(palette::SKY, 4.0, 1.0)),
        position,
        2.6,
    );
    sprites.billboard(shell, position, 1.2);

    if raid.heist.inventory.prompt == Some(Interaction::Switch) {
        let direction =
            AxisDirection::nearest(chamber.pose.rotation.conjugate() * view.aim.direction);
        let destination = puzzle.slide(core.to, direction).center(chamber).to_bevy();
        let color = hdr(palette::SKY, 2.5, 0.8);
        glow.beam(position, destination, 0.08, color);
        glow.wire_box(destination, rotation, half_cell * 0.7, 0.035, color);
        outline_wall(chamber, direction, 0.2, 0.8, 0.06, color, &mut glow);
    }
}
