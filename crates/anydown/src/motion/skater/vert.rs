//! Vert air: flight that is locked to the ramp that it left, so that the skater comes back into it.
//!
//! The skater flies freely along gravity and along the lip. A probe travels under it at the height
//! of the lip, and whatever keeps that probe against the ramp is done to the skater too.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::collision::{Hit, Ray};
use crate::field::SourceId;
use crate::motion::tick::Tick;
use crate::motion::{Button, Event, Ground, Stance};
use crate::space::turn::{Turn, across, angle};

/// Metres under the take-off at which the probe travels.
const PROBE_DEPTH: f32 = 0.1;
/// Metres a second toward the deck, on breaking out.
const BREAK_OUT_SPEED: f32 = 1.5;
/// The widest spine that a transfer crosses, in metres, and the fastest that it does so.
const WIDEST_SPINE: f32 = 4.0;
const CROSSING_SPEED: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::motion) struct Vert {
    /// Level, and out from the ramp.
    pub(super) normal: Vec3,
    /// Metres from the probe up to the lower sphere's centre.
    height: f32,
    /// The probe's gap from the ramp at take-off.
    gap: f32,
    /// Metres of a transfer still to go along `normal`.
    crossing: f32,
    up_at_take_off: Vec3,
    source: Option<SourceId>,
}

impl Vert {
    /// The ramp at the probe, if it faces roughly as it did.
    fn ramp(&self, tick: &Tick<'_>) -> Option<Hit> {
        let mut probe = tick.body.clone();
        probe.center -= tick.slopes.up * self.height;
        let faces_us = |hit: &&Hit| {
            hit.normal.dot(tick.slopes.up) < 0.95
                && across(hit.normal, tick.slopes.up).dot(self.normal) > 0.7
        };
        probe
            .foot_probe(0.3)
            .contacts
            .iter()
            .find(faces_us)
            .copied()
    }
}

/// Locks the flight if `ground`, which has just been left, is a vert lip.
pub(super) fn enter(tick: &mut Tick<'_>, ground: &Ground) -> bool {
    let (up, travel) = (tick.slopes.up, tick.own_velocity());
    let slope = angle(ground.normal, up).to_degrees();
    let is_steep = slope
        >= if ground.vert {
            20.0
        } else {
            tick.settings.vert_slope
        };
    if !is_steep || slope > 110.0 || travel.dot(up) <= 0.0 || tick.pull.gravity == Vec3::ZERO {
        return false;
    }
    let normal = across(ground.normal, up);
    let (source, height) = (tick.pull.source, PROBE_DEPTH.min(tick.body.radius * 0.4));
    let mut vert = Vert {
        normal,
        height,
        gap: 0.0,
        crossing: 0.0,
        up_at_take_off: up,
        source,
    };
    vert.gap = vert.ramp(tick).map_or(0.0, |hit| hit.distance);
    // The climb becomes straight up, at the same speed.
    let along = travel.project_onto_normalized(normal.cross(up));
    tick.character.velocity =
        tick.character.ground_velocity + along + up * (travel - along).length();
    (
        tick.character.stance,
        tick.character.vert,
        tick.character.coyote,
    ) = (Stance::Vert, Some(vert), 0.0);
    tick.events.push(Event::EnteredVert);
    true
}

fn leave(tick: &mut Tick<'_>) {
    tick.leave_ground();
    tick.events.push(Event::LeftVert);
}

/// Lets other gravity, or the player, end the lock or move it to the far side of a spine.
pub(super) fn steer(tick: &mut Tick<'_>) {
    let Some(vert) = tick.character.vert else {
        return;
    };
    let turned =
        angle(tick.slopes.up, vert.up_at_take_off).to_degrees() > tick.settings.vert_break_angle;
    if turned || tick.pull.source != vert.source {
        return leave(tick);
    }
    // Below this, the board would catch on the lip.
    let is_clear_of_lip = vert.height > PROBE_DEPTH + tick.body.radius;
    if !is_clear_of_lip || vert.crossing > 0.0 {
        return;
    }
    let may_transfer = tick.input.held.contains(Button::Transfer) && !tick.character.transferred;
    if let Some(other_side) = may_transfer.then(|| across_spine(tick, vert)).flatten() {
        (tick.character.vert, tick.character.transferred) = (Some(other_side), true);
        tick.events.push(Event::Transferred);
    } else if tick.input.movement.y > 0.5
        && tick.own_velocity().dot(tick.slopes.up) > 0.0
        && !tick.character.transferred
    {
        tick.character.velocity -= vert.normal * BREAK_OUT_SPEED;
        leave(tick);
    }
}

/// The lock for a ramp that stands back to back with this one, if there is time to reach it.
fn across_spine(tick: &Tick<'_>, vert: Vert) -> Option<Vert> {
    let (up, radius) = (tick.slopes.up, tick.body.radius);
    let probe = tick.body.center - up * vert.height;
    // The probe comes back from ever farther off, so that a third ramp beyond does not hide the second.
    let (reach, hit) = (2..=(WIDEST_SPINE / radius) as u32 + 3).find_map(|step| {
        let reach = step as f32 * radius;
        let ray = Ray::new(probe - vert.normal * reach, vert.normal, reach).radius(radius);
        tick.body
            .world
            .cast(&ray, tick.body.time)
            .filter(|hit| hit.distance > 0.0)
            .map(|hit| (reach, hit))
    })?;
    let (rise, gravity) = (tick.own_velocity().dot(up), tick.pull.gravity.length());
    let above = (vert.height - PROBE_DEPTH - radius).max(0.0);
    let seconds_left = (rise + (rise * rise + 2.0 * gravity * above).sqrt()) / gravity;
    let crossing = reach - hit.distance;
    let fits = !tick.slopes.holds(hit.normal) && across(hit.normal, up).dot(vert.normal) < -0.7;
    (fits && crossing < CROSSING_SPEED * seconds_left).then_some(Vert {
        normal: -vert.normal,
        crossing,
        gap: 0.0,
        ..vert
    })
}

/// After a free flight from this centre at this time, puts the skater back over the lip.
pub(super) fn follow_lip(tick: &mut Tick<'_>, (from, since): (Vec3, f64)) {
    let (Some(mut vert), up) = (tick.character.vert, tick.slopes.up) else {
        return;
    };
    let seconds = (tick.body.time - since) as f32;
    vert.height += (tick.body.center - from - tick.character.ground_velocity * seconds).dot(up);
    vert.normal = across(vert.normal, up);
    let (travel, old_normal) = (
        tick.own_velocity().reject_from_normalized(vert.normal),
        vert.normal,
    );
    let mut outward = vert.crossing.min(CROSSING_SPEED * seconds);
    if vert.crossing > 0.0 {
        vert.crossing -= outward;
    } else {
        let Some(ramp) = vert.ramp(tick) else {
            return leave(tick);
        };
        vert.normal = across(ramp.normal, up);
        outward = (vert.gap - ramp.distance) / vert.normal.dot(ramp.normal).max(0.3);
        tick.character.ground_velocity = ramp.velocity;
    }
    tick.character.velocity = tick.character.ground_velocity
        + Turn::between(old_normal, vert.normal, up).whole() * travel;
    tick.character.vert = Some(vert);
    tick.body
        .advance(vert.normal * outward.signum(), outward.abs());
    if vert.height < -tick.body.radius * 2.0 {
        leave(tick);
    }
}
