//! Riding a rail: being carried along one that has a speed, and grinding on one that has none.
//!
//! The rider is a place and a signed speed on the rail's polyline. A grind takes its speed from the
//! work that gravity does, so it keeps its energy through any bend and at any tick rate. The body
//! slides to its place, and falls off if a solid keeps it from there.

mod catch;
mod cursor;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use self::cursor::Cursor;
use super::require;
use crate::motion::{
    Button, ControllerKind, Move, MoveContext, MoveId, MoveRole, MoveStatus, RailId, RailTrack,
    Reason, Stance,
};

/// The fastest rail that is certain to be caught, in body radii per second.
const MAX_RAIL_SPEED_RADII: f32 = 200.0;
/// The time after leaving a rail in which it is not caught again, in seconds.
const RECATCH_TIME: f32 = 0.25;
/// A rider that is kept this many body radii from its place falls off.
const MAX_DEVIATION_RADII: f32 = 1.0;
/// The sideways speed that the stick adds to a jump off a rail, as a fraction of `jump_speed`.
const SIDE_HOP_FRACTION: f32 = 0.5;
/// A rail whose sine with a direction is below this counts as running along it.
const MIN_SINE: f32 = 0.2;

/// Rides rails.
pub(super) struct Ride;

/// The state of a ride.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Rider {
    /// The rail that is ridden, or that has just been left and must not be caught again yet.
    rail: Option<RailId>,
    cursor: Cursor,
    /// The speed along the line, in m/s. It is negative toward the first point.
    speed: f32,
    /// The seconds left in which the rail that was left is not caught again.
    recatch_timer: f32,
}

impl Move for Ride {
    type State = Rider;

    fn role(&self) -> MoveRole {
        MoveRole::Driver
    }

    fn is_relevant(&self, context: &MoveContext<'_, '_>) -> bool {
        let mut is_near = false;
        for_each_nearby_rail(context, |_| is_near = true);
        is_near
    }

    fn idle(&self, rider: &mut Rider, context: &mut MoveContext<'_, '_>) {
        rider.recatch_timer -= context.dt();
        if rider.recatch_timer > 0.0 {
            return;
        }
        let still_touches = rider
            .rail
            .and_then(|rail| track_at(context, rail, context.time()))
            .is_some_and(|track| track.speed.is_some() && catch::touches_start(context, &track));
        if !still_touches {
            *rider = Rider::default();
        }
    }

    fn start(&self, rider: &mut Rider, context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        require(context.controller() != Some(ControllerKind::Flyer))?;
        require(matches!(
            context.driver(),
            None | Some(MoveId::Swim | MoveId::Climb | MoveId::Launch)
        ))?;
        let mut caught = None;
        for_each_nearby_rail(context, |rail| {
            if caught.is_none() && rider.rail != Some(rail) {
                caught = try_catch(context, rail);
            }
        });
        *rider = caught.ok_or(Reason::Unavailable)?;
        context.impact(landing_speed(rider, context));
        Ok(())
    }

    fn update(&self, rider: &mut Rider, context: &mut MoveContext<'_, '_>) -> MoveStatus {
        let track_at = |time| track_at(context, rider.rail?, time);
        let Some((start, end)) = track_at(context.time()).zip(track_at(context.end_time())) else {
            return MoveStatus::Finished;
        };
        if !rider.cursor.fits(start.line) || !rider.cursor.fits(end.line) {
            return MoveStatus::Finished;
        }
        if context.input().pressed.contains(Button::Jump) && context.elapsed() > 0.0 {
            jump_off(rider, context, &start);
            return MoveStatus::Finished;
        }
        context.leave_ground(Stance::Rail);
        ride(rider, context, &start, &end)
    }

    fn end(&self, rider: &mut Rider, _: &mut MoveContext<'_, '_>, reason: Reason) {
        *rider = Rider {
            rail: rider.rail.filter(|_| reason != Reason::Teleported),
            recatch_timer: RECATCH_TIME,
            ..Rider::default()
        };
    }
}

fn track_at<'a>(context: &MoveContext<'_, 'a>, rail: RailId, time: f64) -> Option<RailTrack<'a>> {
    context.surroundings().volumes?.rail(rail, time)
}

fn for_each_nearby_rail(context: &MoveContext<'_, '_>, mut visit: impl FnMut(RailId)) {
    let Some(volumes) = context.surroundings().volumes else {
        return;
    };
    let settings = context.settings();
    let closing_speed = context.velocity().length() + settings.radius * MAX_RAIL_SPEED_RADII;
    let reach = settings.height + closing_speed * context.dt();
    volumes.rails_near(context.center(), reach, context.time(), &mut visit);
}

fn try_catch(context: &MoveContext<'_, '_>, rail: RailId) -> Option<Rider> {
    let track = track_at(context, rail, context.time())?;
    let mut rider = Rider {
        rail: Some(rail),
        ..Rider::default()
    };
    if let Some(speed) = track.speed {
        rider.speed = speed;
        return catch::touches_start(context, &track).then_some(rider);
    }

    let can_grind = !context.is_on_foot() || context.settings().grind_on_foot;
    if !can_grind || context.character().ground.is_some() || context.driver().is_some() {
        return None;
    }
    rider.cursor = catch::find_landing(context, &track)?;
    let relative = context.velocity() - track.frame.velocity_at(context.center());
    rider.speed = relative.dot(world_tangent(&rider, &track));
    Some(rider)
}

/// Returns the speed across the rail, which a new grinder loses. A rail that carries catches softly.
fn landing_speed(rider: &Rider, context: &MoveContext<'_, '_>) -> f32 {
    let track = rider
        .rail
        .and_then(|rail| track_at(context, rail, context.time()));
    let Some(track) = track.filter(|track| track.speed.is_none()) else {
        return 0.0;
    };
    let relative = context.velocity() - track.frame.velocity_at(context.center());
    relative
        .reject_from_normalized(world_tangent(rider, &track))
        .length()
}

fn world_tangent(rider: &Rider, track: &RailTrack<'_>) -> Vec3 {
    track.frame.pose.rotation * rider.cursor.tangent(track.line)
}

/// Returns the side of a rail on which a grinder stands: the upper one, except through a loop.
fn rail_normal(context: &MoveContext<'_, '_>, tangent: Vec3) -> Vec3 {
    let upper_side = context.up().reject_from_normalized(tangent);
    let body_side = context.body_up().reject_from_normalized(tangent);
    let is_riding = context.driver() == Some(MoveId::Rail);
    if is_riding && (upper_side.length() < MIN_SINE || upper_side.dot(body_side) < 0.0) {
        body_side.normalize_or(context.body_up())
    } else {
        upper_side.normalize_or(context.up())
    }
}

fn jump_off(rider: &Rider, context: &mut MoveContext<'_, '_>, track: &RailTrack<'_>) {
    let tangent = world_tangent(rider, track);
    let upward = match track.speed {
        Some(_) => context.up(),
        None => rail_normal(context, tangent),
    };
    let sideways = context.stick().reject_from_normalized(tangent) * SIDE_HOP_FRACTION;
    let hop = (upward + sideways.reject_from_normalized(upward)) * context.settings().jump_speed;
    context.jump(track.frame.velocity_at(context.feet()) + tangent * rider.speed + hop);
}

/// Rides for one tick. `start` and `end` are the rail at the two ends of the tick.
fn ride(
    rider: &mut Rider,
    context: &mut MoveContext<'_, '_>,
    start: &RailTrack<'_>,
    end: &RailTrack<'_>,
) -> MoveStatus {
    let dt = context.dt();
    let radius = context.settings().radius;
    let old_point = rider.cursor.point(start.line);
    let old_gravity = felt_gravity(context, old_point, start, end);
    let mut acceleration = 0.0;
    match start.speed {
        Some(speed) => rider.speed = speed,
        None => acceleration = old_gravity.dot(rider.cursor.tangent(start.line)),
    }
    let travel = (rider.speed + 0.5 * acceleration * dt) * dt;
    let past_end = rider.cursor.advance(end.line, travel);
    let point = rider.cursor.point(end.line) + rider.cursor.tangent(end.line) * past_end;

    let tangent = world_tangent(rider, end);
    let center_offset = if start.speed.is_some() {
        context.align(context.up());
        context.body_up() * radius
    } else {
        let normal = rail_normal(context, tangent);
        context.align(normal);
        normal * (radius + end.radius)
    };
    let world_point = end.frame.pose.to_world(point);
    let goal = world_point + center_offset;
    let lost_speed = context.slide_to(goal);

    let rail_velocity = end.frame.velocity_at(world_point);
    context.set_ground_velocity(rail_velocity);
    if context.center().distance(goal) > radius * MAX_DEVIATION_RADII {
        context.impact(lost_speed.min(rider.speed.abs()));
        context.set_velocity(rail_velocity);
        return MoveStatus::Finished;
    }
    if start.speed.is_none() {
        let mean_gravity = (old_gravity + felt_gravity(context, point, start, end)) * 0.5;
        let work = mean_gravity.dot(point - old_point);
        let friction = context.settings().rolling_friction * dt;
        let speed = (rider.speed * rider.speed + 2.0 * work).max(0.0).sqrt();
        rider.speed = (speed - friction)
            .max(0.0)
            .copysign(rider.speed + acceleration * dt);
    }
    context.set_velocity(rail_velocity + tangent * rider.speed);
    if tangent.cross(context.body_up()).length() > MIN_SINE {
        context.face(tangent * rider.speed);
    }
    if past_end == 0.0 {
        MoveStatus::Active
    } else {
        MoveStatus::Finished
    }
}

/// Returns gravity less the rail's own acceleration at its local `point`, in the rail's frame.
fn felt_gravity(
    context: &MoveContext<'_, '_>,
    point: Vec3,
    start: &RailTrack<'_>,
    end: &RailTrack<'_>,
) -> Vec3 {
    let velocity =
        |track: &RailTrack<'_>| track.frame.velocity_at(track.frame.pose.to_world(point));
    let acceleration = (velocity(end) - velocity(start)) / context.dt();
    let is_at_end = context.time() >= context.end_time();
    let rotation = if is_at_end { end } else { start }.frame.pose.rotation;
    rotation.conjugate() * (context.gravity() - acceleration)
}
