//! Vert air: flight that is locked to the ramp that it left, so that the skater comes back into it.
//!
//! 1. At take-off from a vert lip, turn the climb straight up.
//! 2. On each tick, fly freely along gravity and along the lip.
//! 3. Move a probe sphere along under the skater, just below the height of the lip.
//! 4. Find the move and the turn that keep the probe against the ramp, and apply them to the skater.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::collision::{Hit, Ray};
use crate::field::SourceId;
use crate::motion::tick::Tick;
use crate::motion::{Button, Event, Ground, Stance};
use crate::space::turn::{Turn, across, angle};

/// The slope from which a lip that is marked as vert counts as vert, in degrees.
const MIN_MARKED_SLOPE: f32 = 20.0;
/// The steepest overhang that counts as vert, in degrees.
const MAX_SLOPE: f32 = 110.0;

/// The depth of the probe below the take-off point, in metres.
const PROBE_DEPTH: f32 = 0.1;
/// The distance within which the probe finds the ramp, in metres.
const PROBE_DISTANCE: f32 = 0.3;
/// A surface is the deck, and not the ramp, if the up component of its normal is this or more.
const DECK_COSINE: f32 = 0.95;
/// Two ramps face the same way if their horizontal normals have more than this cosine (45°).
const SAME_DIRECTION_COSINE: f32 = 0.7;
/// The minimum cosine by which the probe's gap is divided, which limits the horizontal correction
/// on a shallow ramp.
const MIN_CORRECTION_COSINE: f32 = 0.3;
/// Vert air ends if the skater falls this many body radii below the probe.
const MAX_DROP_RADII: f32 = 2.0;

/// The forward input above which a rising skater breaks out over the deck.
const MIN_BREAK_OUT_INPUT: f32 = 0.5;
/// The speed toward the deck that breaking out adds, in m/s.
const BREAK_OUT_SPEED: f32 = 1.5;
/// The widest spine that a transfer crosses, in metres.
const MAX_SPINE_WIDTH: f32 = 4.0;
/// The shortest shape cast for the far side of a spine, in body radii.
const MIN_SPINE_CAST_RADII: u32 = 2;
/// The length by which the longest such cast exceeds the widest spine, in body radii.
const SPINE_CAST_MARGIN_RADII: u32 = 3;
/// The speed at which a transfer crosses a spine, in m/s.
const TRANSFER_SPEED: f32 = 6.0;

/// The state of a skater in vert air. The serde names are part of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Vert")]
pub(in crate::motion) struct VertAir {
    /// The horizontal unit vector that points out from the ramp.
    pub(super) normal: Vec3,
    /// The height of the lower sphere's centre above the probe, in metres.
    height: f32,
    /// The gap between the probe and the ramp at take-off, in metres.
    gap: f32,
    /// The distance of a transfer that is still to go along `normal`, in metres.
    #[serde(rename = "crossing")]
    transfer_distance: f32,
    up_at_take_off: Vec3,
    /// The source that led at take-off.
    source: Option<SourceId>,
}

impl VertAir {
    /// Turns the flight with the frame that the ramp is in.
    pub(in crate::motion) fn turn(&mut self, rotation: Quat) {
        self.normal = (rotation * self.normal).normalize();
        self.up_at_take_off = (rotation * self.up_at_take_off).normalize();
    }

    /// Returns the probe's contact with the ramp, if the ramp still faces roughly the same way.
    fn find_ramp(&self, tick: &Tick<'_>) -> Option<Hit> {
        let up = tick.gravity_up();
        let mut body = tick.body.clone();
        body.center -= up * self.height;
        let is_ramp = |hit: &Hit| {
            hit.normal.dot(up) < DECK_COSINE
                && across(hit.normal, up).dot(self.normal) > SAME_DIRECTION_COSINE
        };
        body.foot_probe(PROBE_DISTANCE * body.scale)
            .contacts
            .into_iter()
            .find(is_ramp)
    }
}

/// Enters vert air if `ground`, which the skater has just left, is a vert lip. Returns whether the
/// skater did.
pub(super) fn try_enter(tick: &mut Tick<'_>, ground: &Ground) -> bool {
    let up = tick.gravity_up();
    let velocity = tick.relative_velocity();
    let slope = angle(ground.normal, up).to_degrees();
    let min_slope = if ground.vert {
        MIN_MARKED_SLOPE
    } else {
        tick.settings.vert_slope
    };
    let is_vert_lip = (min_slope..=MAX_SLOPE).contains(&slope);
    if !is_vert_lip || velocity.dot(up) <= 0.0 || tick.gravity() == Vec3::ZERO {
        return false;
    }
    let mut vert = VertAir {
        normal: across(ground.normal, up),
        height: probe_depth(tick),
        gap: 0.0,
        transfer_distance: 0.0,
        up_at_take_off: up,
        source: tick.gravity_sample.source,
    };
    vert.gap = vert.find_ramp(tick).map_or(0.0, |hit| hit.distance);

    // The climb turns straight up, and keeps its speed.
    let along_lip = velocity.project_onto_normalized(vert.normal.cross(up));
    let climb_speed = (velocity - along_lip).length();
    tick.character.velocity = tick.character.ground_velocity + along_lip + up * climb_speed;
    tick.character.stance = Stance::Vert;
    tick.character.vert = Some(vert);
    tick.character.coyote_timer = 0.0;
    tick.events.push(Event::EnteredVert);
    true
}

/// Turns vert air into free flight.
fn exit(tick: &mut Tick<'_>) {
    tick.leave_ground();
    tick.events.push(Event::LeftVert);
}

/// Ends vert air if gravity has changed or the player breaks out, or starts a spine transfer.
pub(super) fn check_exit_or_transfer(tick: &mut Tick<'_>) {
    let Some(vert) = tick.character.vert else {
        return;
    };
    let gravity_turn = angle(tick.gravity_up(), vert.up_at_take_off).to_degrees();
    if gravity_turn > tick.settings.vert_break_angle || tick.gravity_sample.source != vert.source {
        exit(tick);
        return;
    }
    // Any lower, and the board would catch on the lip.
    let is_clear_of_lip = vert.height > probe_depth(tick) + tick.body.radius;
    if !is_clear_of_lip || vert.transfer_distance > 0.0 || tick.character.has_transferred {
        return;
    }

    let is_rising = tick.relative_velocity().dot(tick.gravity_up()) > 0.0;
    if tick.input.held.contains(Button::Transfer)
        && let Some(far_side) = find_spine_transfer(tick, vert)
    {
        tick.character.vert = Some(far_side);
        tick.character.has_transferred = true;
        tick.events.push(Event::Transferred);
    } else if tick.input.movement.y > MIN_BREAK_OUT_INPUT && is_rising {
        tick.character.velocity -= vert.normal * (BREAK_OUT_SPEED * tick.body.scale);
        exit(tick);
    }
}

/// Returns the vert air for a ramp that stands back to back with this one, if the skater has time
/// to reach it.
fn find_spine_transfer(tick: &Tick<'_>, vert: VertAir) -> Option<VertAir> {
    let up = tick.gravity_up();
    let radius = tick.body.radius;
    let probe_center = tick.body.center - up * vert.height;

    // Each shape cast comes back toward the probe from farther away, so that a third ramp beyond
    // the second does not hide it.
    let max_cast_radii =
        (MAX_SPINE_WIDTH * tick.body.scale / radius) as u32 + SPINE_CAST_MARGIN_RADII;
    let (hit, distance) = (MIN_SPINE_CAST_RADII..=max_cast_radii).find_map(|radii| {
        let length = radii as f32 * radius;
        let ray = Ray::new(probe_center - vert.normal * length, vert.normal, length).radius(radius);
        let hit = tick.body.cast(ray)?;
        (hit.distance > 0.0).then_some((hit, length - hit.distance))
    })?;
    let faces_away = across(hit.normal, up).dot(vert.normal) < -SAME_DIRECTION_COSINE;
    if tick.probe.is_walkable(hit.normal) || !faces_away {
        return None;
    }

    let upward_speed = tick.relative_velocity().dot(up);
    let gravity = tick.gravity().length();
    let height_above_lip = (vert.height - probe_depth(tick) - radius).max(0.0);
    let speed_at_lip = (upward_speed * upward_speed + 2.0 * gravity * height_above_lip).sqrt();
    let air_time_left = (upward_speed + speed_at_lip) / gravity;
    (distance < TRANSFER_SPEED * tick.body.scale * air_time_left).then_some(VertAir {
        normal: -vert.normal,
        transfer_distance: distance,
        gap: 0.0,
        ..vert
    })
}

/// Moves the skater back over the lip, after free flight from `start_center` at `start_time`.
pub(super) fn follow_lip(tick: &mut Tick<'_>, start_center: Vec3, start_time: f64) {
    let Some(mut vert) = tick.character.vert else {
        return;
    };
    let up = tick.gravity_up();
    let dt = (tick.body.time - start_time) as f32;
    vert.height += (tick.body.center - start_center - tick.character.ground_velocity * dt).dot(up);
    vert.normal = across(vert.normal, up);
    let old_normal = vert.normal;
    let velocity = tick.relative_velocity().reject_from_normalized(old_normal);

    let outward_distance;
    if vert.transfer_distance > 0.0 {
        outward_distance = vert
            .transfer_distance
            .min(TRANSFER_SPEED * tick.body.scale * dt);
        vert.transfer_distance -= outward_distance;
    } else {
        let Some(ramp) = vert.find_ramp(tick) else {
            exit(tick);
            return;
        };
        vert.normal = across(ramp.normal, up);
        let cosine = vert.normal.dot(ramp.normal).max(MIN_CORRECTION_COSINE);
        outward_distance = (vert.gap - ramp.distance) / cosine;
        tick.character.ground_velocity = ramp.velocity;
    }

    let lip_rotation = Turn::between(old_normal, vert.normal, up).whole();
    tick.character.velocity = tick.character.ground_velocity + lip_rotation * velocity;
    tick.character.vert = Some(vert);
    tick.body.shape_cast(
        vert.normal * outward_distance.signum(),
        outward_distance.abs(),
    );
    if vert.height < -tick.body.radius * MAX_DROP_RADII {
        exit(tick);
    }
}

fn probe_depth(tick: &Tick<'_>) -> f32 {
    PROBE_DEPTH * tick.body.scale
}
