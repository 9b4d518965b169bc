//! Climbing a wall whose material is climbable.
//!
//! Each tick plans its way in substeps, with the wall held still:
//!
//! 1. Move along the wall, sideways and then up or down.
//! 2. Find the nearest climbable surface again, and close the gap to it. This rounds corners.
//! 3. Undo the substep if there is no such surface.
//!
//! The body then slides to the end of that way, wherever the wall has carried it to.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::require;
use crate::collision::{Hit, Ray};
use crate::motion::wall::MAX_OVERHANG_COSINE;
use crate::motion::{
    Button, Move, MoveContext, MoveId, MoveRole, MoveStatus, Reason, RestFrame, Stance, Wall,
};

/// The stick takes hold of a wall if it is within this cosine (60°) of pointing straight into it.
const MIN_GRAB_COSINE: f32 = 0.5;
/// The stick must be pushed this far to take hold of a wall, or to climb down off it.
const MIN_STICK: f32 = 0.2;
/// The distance within which a wall can be held, in body radii.
const REACH_RADII: f32 = 0.5;
/// A wall is touched within this many body radii.
const TOUCH_RADII: f32 = 0.03;
/// A wall is only a step if nothing is above `step_height` within this many body radii.
const STEP_PROBE_RADII: f32 = 1.6;
/// The length of the longest substep, in body radii.
const MAX_SUBSTEP_RADII: f32 = 0.5;
/// The maximum number of substeps in a tick.
const MAX_SUBSTEPS: f32 = 64.0;
/// Two normals belong to the same face if their cosine is above this (30°).
const SAME_FACE_COSINE: f32 = 0.87;
/// The climb passes to another face if it moves into that face with more than this cosine.
const MIN_CORNER_COSINE: f32 = 0.3;
/// The least speed away from the wall of a jump off it, as a fraction of `jump_speed`.
const PUSH_OFF_FRACTION: f32 = 0.6;
/// The time after letting go in which no wall is taken hold of, in seconds.
const REGRAB_TIME: f32 = 0.3;

/// Climbs at `climb_speed`. The stick climbs up as far as it points into the wall.
pub(super) struct Climb;

/// The state of a climb.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Grip {
    /// The normal of the wall that is held.
    normal: Vec3,
    /// The seconds left in which no wall is taken hold of.
    regrab_timer: f32,
}

/// A position of the body, and the wall that it holds there.
#[derive(Clone, Copy)]
struct Hold {
    center: Vec3,
    wall: Hit,
}

impl Move for Climb {
    type State = Grip;

    fn role(&self) -> MoveRole {
        MoveRole::Driver
    }

    fn is_relevant(&self, context: &MoveContext<'_, '_>) -> bool {
        context.character().wall.is_some_and(|wall| wall.climbable)
    }

    fn idle(&self, grip: &mut Grip, context: &mut MoveContext<'_, '_>) {
        grip.regrab_timer = (grip.regrab_timer - context.dt()).max(0.0);
    }

    fn start(&self, grip: &mut Grip, context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        let wall = context.character().wall.ok_or(Reason::NoSurface)?;
        require(wall.climbable && grip.regrab_timer <= 0.0 && context.is_on_foot())?;
        require(matches!(context.driver(), None | Some(MoveId::Swim)))?;
        require(!context.input().held.contains(Button::Crouch))?;

        let settings = context.settings();
        let stick = context.stick();
        let push = -stick.dot(horizontal(context, wall.normal));
        let speed = context.velocity().distance(wall.velocity);
        require(push > MIN_STICK.max(stick.length() * MIN_GRAB_COSINE))?;
        require(settings.climb_speed > 0.0 && speed <= settings.safe_landing_speed)?;
        require(!is_step(context, &wall))?;
        find_hold(context, context.center(), wall.normal, Vec3::ZERO).ok_or(Reason::NoSurface)?;
        grip.normal = wall.normal;
        Ok(())
    }

    fn carry(&self, grip: &mut Grip, frame: &RestFrame, time: f64) {
        grip.normal = frame.rotation(time) * grip.normal;
    }

    fn update(&self, grip: &mut Grip, context: &mut MoveContext<'_, '_>) -> MoveStatus {
        let settings = context.settings();
        let Some(first) = find_hold(context, context.center(), grip.normal, Vec3::ZERO) else {
            return MoveStatus::Finished;
        };
        context.leave_ground(Stance::Climbing);
        context.set_ground_velocity(first.wall.velocity);
        if context.input().pressed.contains(Button::Jump) {
            jump_off(context, &first.wall);
            return MoveStatus::Finished;
        }
        if context.input().held.contains(Button::Crouch) {
            return MoveStatus::Finished;
        }

        let inward = -horizontal(context, grip.normal);
        let rightward = context.stick().dot(inward.cross(context.up()));
        let upward = context.stick().dot(inward);
        let (last, has_run_out) = plan(context, first, rightward, upward);
        let Some(goal) = carry_to_end_of_tick(context, &last) else {
            return MoveStatus::Finished;
        };
        context.slide_to(goal);

        // The stick turns with the wall, so that it keeps its meaning round a corner.
        let new_inward = -horizontal(context, last.wall.normal);
        let sine = inward.cross(new_inward).dot(context.up());
        context.turn(libm::atan2f(sine, inward.dot(new_inward)).to_degrees());
        context.face(new_inward);
        grip.normal = last.wall.normal;

        let is_descending = upward < -MIN_STICK;
        let seeks_ground = is_descending || context.is_walkable(last.wall.normal);
        let has_landed = seeks_ground && context.land(settings.radius * TOUCH_RADII);
        if has_landed || (is_descending && has_run_out) {
            return MoveStatus::Finished;
        }
        MoveStatus::Active
    }

    fn end(&self, grip: &mut Grip, _: &mut MoveContext<'_, '_>, _: Reason) {
        *grip = Grip {
            normal: Vec3::ZERO,
            regrab_timer: REGRAB_TIME,
        };
    }
}

/// Returns the horizontal unit vector along `direction`.
fn horizontal(context: &MoveContext<'_, '_>, direction: Vec3) -> Vec3 {
    let level = direction.reject_from_normalized(context.up());
    level.normalize_or(-context.forward())
}

/// Returns whether a character on the ground would walk up `wall` as a step.
fn is_step(context: &MoveContext<'_, '_>, wall: &Wall) -> bool {
    let settings = context.settings();
    let height = settings.step_height + settings.radius * TOUCH_RADII;
    let above_step = context.feet() + context.up() * height;
    let is_touched_low = (wall.point - above_step).dot(context.up()) < 0.0;
    let inward = -horizontal(context, wall.normal);
    let ray = Ray::new(above_step, inward, settings.radius * STEP_PROBE_RADII);
    context.character().ground.is_some() && is_touched_low && context.cast(ray).is_none()
}

fn jump_off(context: &mut MoveContext<'_, '_>, wall: &Hit) {
    let settings = context.settings();
    let push_off_speed = (settings.jump_speed * PUSH_OFF_FRACTION).max(settings.wall_jump_speed);
    let outward = horizontal(context, wall.normal) * push_off_speed;
    context.jump(wall.velocity + outward + context.up() * settings.jump_speed);
}

/// Returns where one tick of climbing from `hold` ends, and whether the wall has run out above or
/// below. `rightward` and `upward` are fractions of `climb_speed`.
fn plan(
    context: &MoveContext<'_, '_>,
    mut hold: Hold,
    rightward: f32,
    upward: f32,
) -> (Hold, bool) {
    let settings = context.settings();
    let travel = settings.climb_speed * context.dt();
    let max_substep = settings.radius * MAX_SUBSTEP_RADII;
    let count = (travel / max_substep).ceil().clamp(1.0, MAX_SUBSTEPS);
    let substep = (travel / count).min(max_substep);
    let right_of = |hold: &Hold| context.up().cross(horizontal(context, hold.wall.normal));
    let mut has_run_out = false;
    for _ in 0..count as u32 {
        let sideways = right_of(&hold) * (rightward * substep);
        hold = step(context, &hold, sideways).unwrap_or(hold);
        let vertical = hold.wall.normal.cross(right_of(&hold)) * (upward * substep);
        match step(context, &hold, vertical) {
            Some(next) => hold = next,
            None => has_run_out = true,
        }
    }
    (hold, has_run_out)
}

fn step(context: &MoveContext<'_, '_>, from: &Hold, offset: Vec3) -> Option<Hold> {
    if from.center + offset == from.center {
        return Some(*from);
    }
    let center = context.test_slide(from.center, offset);
    find_hold(
        context,
        center,
        from.wall.normal,
        offset.normalize_or_zero(),
    )
}

/// Finds the wall to hold near `center`, and closes the gap to it.
///
/// That is a new face that the climb has run into along the unit vector `direction`, or else the
/// nearest, with a bias toward the one with the `held` normal.
fn find_hold(
    context: &MoveContext<'_, '_>,
    center: Vec3,
    held: Vec3,
    direction: Vec3,
) -> Option<Hold> {
    let radius = context.settings().radius;
    let touch = radius * TOUCH_RADII;
    let mut best = None;
    let mut best_cost = f32::INFINITY;
    context.contacts_at(center, radius * REACH_RADII, |hit| {
        let is_same_face = hit.normal.dot(held) > SAME_FACE_COSINE;
        let is_floor = context.is_walkable(hit.normal) && !is_same_face;
        let is_ceiling = hit.normal.dot(context.up()) <= MAX_OVERHANG_COSINE;
        if !hit.material.climbable || is_floor || is_ceiling {
            return;
        }
        let is_corner = !is_same_face
            && hit.distance <= touch
            && hit.normal.dot(direction) < -MIN_CORNER_COSINE;
        let cost = if is_corner {
            -radius
        } else {
            hit.distance - touch * hit.normal.dot(held)
        };
        if cost < best_cost {
            best_cost = cost;
            best = Some(hit);
        }
    });

    let wall = best?;
    if wall.distance.abs() <= touch * 0.5 {
        return Some(Hold { center, wall });
    }
    let closed = context.test_slide(center, -wall.normal * wall.distance);
    let gap_left = wall.distance + (closed - center).dot(wall.normal);
    (gap_left <= touch).then_some(Hold {
        center: closed,
        wall,
    })
}

/// Returns where the wall's own motion has taken the body's position by the end of the tick.
fn carry_to_end_of_tick(context: &MoveContext<'_, '_>, hold: &Hold) -> Option<Vec3> {
    let collision = context.surroundings().collision;
    let start = collision.frame(hold.wall.surface, context.time())?.pose;
    let end = collision.frame(hold.wall.surface, context.end_time())?.pose;
    let belt = (hold.wall.carry_velocity() - hold.wall.velocity) * context.dt();
    if start == end {
        return Some(hold.center + belt);
    }
    Some(end.to_world(start.to_local(hold.center)) + belt)
}
