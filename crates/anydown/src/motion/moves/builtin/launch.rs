//! The flight from a launch pad.
//!
//! The character flies as a projectile does, with no steering and no limit on its speed. A few times
//! a second its course is checked and corrected, which matters only if the target or the field has
//! not gone on as it was expected to. Its landing does no damage.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::require;
use crate::ballistics::{Projectile, Shooter, Stride, ThrowError};
use crate::collision::{Capsule, Hit};
use crate::motion::pad_plan::{Arrival, Plan, Planner, TOLERANCE_RADII};
use crate::motion::tick::count_down;
use crate::motion::{
    ControllerKind, Event, Move, MoveContext, MoveRole, MoveStatus, PadId, Reason, Stance,
    Surroundings,
};

/// A pad is touched within this many body radii of the capsule's axis, so one may lie flush with a floor.
const TOUCH_RADII: f32 = 1.1;
/// The time after a launch that failed or was cut short in which no pad is tried, in seconds.
const RETRY_TIME: f32 = 0.5;
/// The time between checks of the course, in seconds. None is made this close to the target.
const CORRECTION_INTERVAL: f32 = 0.125;
/// A character that needs a larger correction has been knocked off its course, in m/s.
const MAX_CORRECTION: f32 = 4.0;
/// On arrival, the character lands on ground that is this many body radii away.
const MAX_DROP_RADII: f32 = 1.0;
/// The time after passing a target in the air in which a landing is still harmless, in seconds.
const GRACE_TIME: f32 = 1.0;
/// A landing counts as no harder than this fraction of `safe_landing_speed`.
const SOFT_LANDING_FRACTION: f32 = 0.9;

/// Flies from a pad to its target.
pub(super) struct Launch;

/// The state of a flight.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Flight {
    pad: Option<PadId>,
    /// The place at which the lower sphere's centre arrives, in the target's frame.
    offset: Vec3,
    /// The seconds until the arrival. It is negative afterwards.
    seconds_left: f32,
    /// The seconds until the course is checked.
    correction_timer: f32,
    /// The seconds until a pad is tried again.
    retry_timer: f32,
}

impl Move for Launch {
    type State = Flight;

    fn role(&self) -> MoveRole {
        MoveRole::Driver
    }

    fn is_relevant(&self, context: &MoveContext<'_, '_>) -> bool {
        touched_pad(context, None).is_some()
    }

    fn idle(&self, flight: &mut Flight, context: &mut MoveContext<'_, '_>) {
        flight.retry_timer = count_down(flight.retry_timer, context.dt());
    }

    fn start(&self, flight: &mut Flight, context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        require(context.controller() != Some(ControllerKind::Flyer))?;
        require(try_launch(flight, context))
    }

    fn update(&self, flight: &mut Flight, context: &mut MoveContext<'_, '_>) -> MoveStatus {
        let dt = context.dt();
        if context.elapsed() > 0.0 {
            flight.retry_timer = count_down(flight.retry_timer, dt);
            if has_power(context) || !(try_launch(flight, context) || keep_course(flight, context))
            {
                return MoveStatus::Finished;
            }
        }
        context.leave_ground(Stance::Airborne);
        let has_passed_target = flight.seconds_left < dt * 0.5;
        if has_passed_target {
            if flight.seconds_left < -GRACE_TIME || context.immersion().is_some() {
                return MoveStatus::Finished;
            }
            context.steer_in_air();
        }

        let incoming = fly(context);
        flight.seconds_left -= dt;
        let is_arriving = flight.seconds_left.abs() < dt * 0.5;
        let reach = if is_arriving {
            context.settings().radius * MAX_DROP_RADII
        } else {
            context.tick.body.contact_margin()
        };
        if try_land(context, incoming, reach) {
            MoveStatus::Finished
        } else {
            MoveStatus::Active
        }
    }

    fn end(&self, flight: &mut Flight, context: &mut MoveContext<'_, '_>, reason: Reason) {
        let is_cut_short = flight.seconds_left > context.dt() && reason != Reason::Teleported;
        *flight = Flight {
            retry_timer: if is_cut_short { RETRY_TIME } else { 0.0 },
            ..Flight::default()
        };
    }
}

fn has_power(context: &MoveContext<'_, '_>) -> bool {
    let character = context.character();
    character.powers.active().is_some() || character.moves.power().is_some()
}

/// Returns the first pad that the capsule touches during this tick, other than `except`.
fn touched_pad(context: &MoveContext<'_, '_>, except: Option<PadId>) -> Option<PadId> {
    let volumes = context.surroundings().volumes?;
    let mut from = context.capsule();
    from.radius *= TOUCH_RADII;
    let travel = context.velocity() * context.dt();
    let to = Capsule {
        a: from.a + travel,
        b: from.b + travel,
        ..from
    };
    let mut first = None;
    let mut first_fraction = f32::INFINITY;
    let time = context.time()..context.end_time();
    volumes.pads_along(&from, &to, time, &mut |pad, fraction| {
        if Some(pad) != except && fraction < first_fraction {
            first = Some(pad);
            first_fraction = fraction;
        }
    });
    first
}

/// Returns the surroundings in the world, with the character's plane.
fn world<'a>(context: &MoveContext<'_, 'a>) -> Surroundings<'a> {
    (context.surroundings().in_world()).locked_for(context.settings())
}

/// Launches the character from a pad that it touches, and returns whether it did.
fn try_launch(flight: &mut Flight, context: &mut MoveContext<'_, '_>) -> bool {
    if flight.retry_timer > 0.0 {
        return false;
    }
    // Once it has passed its target, a character can fall back onto the same pad.
    let Some(pad) = touched_pad(context, flight.pad.filter(|_| flight.seconds_left > 0.0)) else {
        return false;
    };
    let mut surroundings = world(context);
    let Some(aim) = surroundings.volumes.and_then(|volumes| volumes.pad(pad)) else {
        return false;
    };
    surroundings.collision = aim.obstacles.unwrap_or(surroundings.collision);
    let planner = Planner {
        settings: context.settings(),
        surroundings,
        filter: context.tick.body.filter,
    };
    let frame = context.surroundings().rest_frame();
    let frame_velocity = frame.map_or(Vec3::ZERO, |frame| frame.carry().velocity);
    let in_hand = Projectile::new(context.center(), frame_velocity);
    let Plan { solution, offset } = match planner.plan(&in_hand, &aim) {
        Ok(plan) => plan,
        Err(error) => {
            let obstacle = match error {
                ThrowError::Blocked { point, .. } => Some(point),
                _ => None,
            };
            (context.tick.events).push(Event::LaunchFailed { pad, obstacle });
            flight.retry_timer = RETRY_TIME;
            return false;
        }
    };

    *flight = Flight {
        pad: Some(pad),
        offset,
        seconds_left: solution.flight_time,
        correction_timer: CORRECTION_INTERVAL,
        retry_timer: 0.0,
    };
    context.tick.reset_gravity();
    let velocity = solution.projectile.velocity;
    context.set_velocity(frame.map_or(velocity, |frame| frame.enter(velocity)));
    let speed = solution.velocity.length();
    context.tick.events.push(Event::Launched { pad, speed });
    true
}

/// Corrects the course if a check is due. Returns false if the character has been knocked off it.
fn keep_course(flight: &mut Flight, context: &mut MoveContext<'_, '_>) -> bool {
    flight.correction_timer = count_down(flight.correction_timer, context.dt());
    if flight.correction_timer > 0.0 || flight.seconds_left < CORRECTION_INTERVAL {
        return true;
    }
    flight.correction_timer = CORRECTION_INTERVAL;
    let surroundings = world(context);
    let aim = Option::zip(surroundings.volumes, flight.pad);
    let Some(aim) = aim.and_then(|(volumes, pad)| volumes.pad(pad)) else {
        return true;
    };

    let mut velocity = context.velocity();
    if let Some(frame) = context.surroundings().rest_frame() {
        velocity += frame.carry().velocity;
        velocity -= frame.handover_change(velocity);
    }
    let arrival = Arrival {
        target: aim.target,
        offset: flight.offset,
    };
    let settings = context.settings();
    let in_flight = Projectile::new(context.center(), velocity);
    let tolerance = settings.radius * TOLERANCE_RADII;
    let shooter = Shooter::new(&in_flight, &arrival, &surroundings, tolerance);
    let correction = (shooter.course_correction(flight.seconds_left)).unwrap_or_default();
    if correction.length() > MAX_CORRECTION * settings.scale() {
        return false;
    }
    context.set_velocity(context.velocity() + correction);
    true
}

/// Flies for one tick, sliding along whatever is in the way. Returns the velocity of free flight.
fn fly(context: &mut MoveContext<'_, '_>) -> Vec3 {
    let projectile = Projectile::new(context.center(), context.velocity());
    let stride = Stride::of(&projectile, context.surroundings());
    context.set_velocity(stride.mean_velocity);
    context.slide();
    context.set_velocity(stride.end_velocity + (context.velocity() - stride.mean_velocity));
    stride.end_velocity
}

/// Lands softly on ground within `reach` metres, if the character has come toward it at `incoming`.
///
/// On foot it stops there. A skater rolls on, no faster than it can push.
fn try_land(context: &mut MoveContext<'_, '_>, incoming: Vec3, reach: f32) -> bool {
    let mut ground: Option<Hit> = None;
    context.contacts_at(context.center(), reach, |hit| {
        let is_approached = (incoming - hit.velocity).dot(hit.normal) < 0.0;
        let is_nearest = ground.is_none_or(|other| hit.distance < other.distance);
        if is_approached && is_nearest && context.is_walkable(hit.normal) {
            ground = Some(hit);
        }
    });
    let Some(ground) = ground else {
        return false;
    };

    let settings = context.settings();
    let relative = incoming - ground.carry_velocity();
    let max_impact_speed = settings.safe_landing_speed * SOFT_LANDING_FRACTION;
    let mut kept = relative
        .project_onto_normalized(ground.normal)
        .clamp_length_max(max_impact_speed);
    if !context.is_on_foot() {
        let along_ground = relative.reject_from_normalized(ground.normal);
        kept += along_ground.clamp_length_max(settings.push_speed);
    }
    let in_flight = context.velocity();
    context.set_velocity(ground.carry_velocity() + kept);
    let has_landed = context.land(reach);
    if !has_landed {
        context.set_velocity(in_flight);
    }
    has_landed
}
