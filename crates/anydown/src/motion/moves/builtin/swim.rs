//! Water: wading, swimming, the drag that breaks a fall, and floating while knocked down.
//!
//! Depths are fractions of the character's standing height. A swimmer's velocity relative to the
//! water approaches a target, which is the stick's, or else the rise that brings the head out.

use glam::Vec3;

use super::require;
use crate::collision::Ray;
use crate::motion::{
    Button, ControllerKind, Immersion, Move, MoveContext, MoveRole, MoveStatus, Reason, Stance,
};

/// The depth at which a character floats.
const FLOAT_DEPTH: f32 = 0.75;
/// A character begins to swim in water deeper than this.
const SWIM_DEPTH: f32 = 0.7;
/// A swimmer stands up on the bottom in water shallower than this.
const STAND_DEPTH: f32 = 0.65;
/// A swimmer with less than this under water is in the air.
const MIN_DEPTH: f32 = 0.4;
/// A swimmer finds the bottom within this many body radii.
const STAND_REACH_RADII: f32 = 0.25;

/// The rate at which a swimmer's velocity approaches its target, per second.
const RESPONSE_RATE: f32 = 5.0;
/// The rate at which a swimmer at the surface returns to [`FLOAT_DEPTH`], per second.
const FLOAT_RATE: f32 = 3.0;
/// The speed at which an idle diver rises, in heights per second.
const RISE_SPEED_HEIGHTS: f32 = 1.0;
/// Quadratic drag divides a fast body's speed by e this many times for each height that it travels
/// under water.
const DRAG_PER_HEIGHT: f32 = 2.4;
/// The number of places along a tick's flight at which water is sought.
const FLIGHT_SAMPLES: u32 = 4;

/// A swimmer at the surface dives if the aim is below level by more than this sine (20°).
const MIN_DIVE_SINE: f32 = 0.34;
/// The time after a leap out of the water in which swimming does not start again, in seconds.
const LEAP_TIME: f32 = 0.3;
/// If up turns by less than this cosine in a tick, the water is curved, and the velocity follows.
const CURVED_WATER_COSINE: f32 = 0.9;

/// Swims at `swim_speed`, and applies water's effects on a character that does not swim.
pub(super) struct Swim;

impl Move for Swim {
    /// The seconds left of a leap out of the water.
    type State = f32;

    fn role(&self) -> MoveRole {
        MoveRole::Driver
    }

    fn is_relevant(&self, context: &MoveContext<'_, '_>) -> bool {
        let Some(volumes) = context.surroundings().volumes else {
            return false;
        };
        let reach = context.settings().height + context.velocity().length() * context.dt();
        context.controller() != Some(ControllerKind::Flyer)
            && volumes
                .water(context.center(), reach, context.time())
                .is_some()
    }

    fn idle(&self, leap_timer: &mut f32, context: &mut MoveContext<'_, '_>) {
        *leap_timer = (*leap_timer - context.dt()).max(0.0);
        // No time is left if a physics engine has moved the character, as it does a ragdoll.
        if context.driver().is_some() || context.time() >= context.end_time() {
            return;
        }
        if context.character().ground.is_some() {
            wade(context);
            return;
        }
        break_fall(context);
        if context.character().stance == Stance::Ragdoll {
            float_limp(context);
        }
    }

    fn start(&self, leap_timer: &mut f32, context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        require(*leap_timer <= 0.0 && context.driver().is_none())?;
        let water = context.immersion().ok_or(Reason::Unavailable)?;
        require(depth(context, &water) >= SWIM_DEPTH)
    }

    fn update(&self, leap_timer: &mut f32, context: &mut MoveContext<'_, '_>) -> MoveStatus {
        let settings = context.settings();
        let Some(water) = context.immersion() else {
            return MoveStatus::Finished;
        };
        let depth = depth(context, &water);
        let has_stood_up = depth < STAND_DEPTH && context.land(settings.radius * STAND_REACH_RADII);
        if has_stood_up || depth < MIN_DEPTH || context.controller() == Some(ControllerKind::Flyer)
        {
            return MoveStatus::Finished;
        }
        context.leave_ground(Stance::Swimming);
        context.set_ground_velocity(water.velocity);

        let up = context.up();
        let relative = context.velocity() - water.velocity;
        if water.top < settings.height && context.input().pressed.contains(Button::Jump) {
            let level = relative.reject_from_normalized(up);
            context.jump(water.velocity + level + up * settings.jump_speed);
            *leap_timer = LEAP_TIME;
            return MoveStatus::Finished;
        }

        let target = target_velocity(context, &water);
        let excess = (relative - target) * libm::expf(-RESPONSE_RATE * context.dt());
        context.set_velocity(water.velocity + target + with_drag(context, excess, depth));
        let lost_speed = context.slide();
        context.impact(lost_speed);

        let new_up = context.up();
        if new_up.dot(up) > CURVED_WATER_COSINE {
            let relative = context.velocity() - water.velocity;
            context.set_velocity(context.velocity() + new_up * relative.dot(up - new_up));
        }
        MoveStatus::Active
    }
}

/// Returns the fraction of the character's height that is under water.
fn depth(context: &MoveContext<'_, '_>, water: &Immersion) -> f32 {
    water.length() / context.settings().height
}

/// Returns a velocity relative to the water after one tick of quadratic drag at this depth.
fn with_drag(context: &MoveContext<'_, '_>, relative: Vec3, depth: f32) -> Vec3 {
    let drag_per_metre = DRAG_PER_HEIGHT * depth / context.settings().height;
    relative / (1.0 + drag_per_metre * relative.length() * context.dt())
}

/// Returns the velocity relative to the water that a swimmer tends to.
fn target_velocity(context: &MoveContext<'_, '_>, water: &Immersion) -> Vec3 {
    let settings = context.settings();
    let input = context.input();
    let up = context.up();
    let is_submerged = water.top >= settings.height;

    let mut stroke = context.stick();
    let mut chooses_depth = false;
    if let Some(aim) = input.aim
        && input.movement.y != 0.0
        && (is_submerged || aim.dot(up) < -MIN_DIVE_SINE)
    {
        stroke += (aim - context.forward()) * input.movement.y;
        chooses_depth = true;
    }
    if input.held.contains(Button::Crouch) {
        stroke -= up;
        chooses_depth = true;
    } else if input.held.contains(Button::Jump) && is_submerged {
        stroke += up;
        chooses_depth = true;
    }
    let mut wish = stroke.clamp_length_max(1.0) * settings.swim_speed;
    if input.held.contains(Button::Sprint) {
        wish *= settings.sprint_factor;
    }

    let float_speed = (water.top - settings.height * FLOAT_DEPTH) * FLOAT_RATE;
    let upward_speed = match (chooses_depth, is_submerged) {
        (true, true) => wish.dot(up),
        (true, false) => wish.dot(up).min(float_speed),
        (false, true) => settings.height * RISE_SPEED_HEIGHTS,
        (false, false) => float_speed,
    };
    wish.reject_from_normalized(up) + up * upward_speed
}

/// Slows a walk, from `walk_speed` when dry to `swim_speed` where swimming begins.
fn wade(context: &mut MoveContext<'_, '_>) {
    let settings = context.settings();
    if let Some(water) = context.immersion()
        && settings.swim_speed < settings.walk_speed
    {
        let wetness = (depth(context, &water) / SWIM_DEPTH).min(1.0);
        context.scale_speed(1.0 - wetness * (1.0 - settings.swim_speed / settings.walk_speed));
    }
}

/// Applies the drag of the water that this tick's flight passes through. A fast fall can cross a
/// whole pool in one tick, so the water is sought along the way, as far as the first solid.
fn break_fall(context: &mut MoveContext<'_, '_>) {
    let center = context.center();
    let radius = context.settings().radius;
    let mut flight = (context.velocity() - context.character().ground_velocity) * context.dt();
    if let Some(solid) = context.cast(Ray::new(center, flight, flight.length() + radius)) {
        flight = flight.clamp_length_max((solid.distance - radius).max(0.0));
    }

    let mut mean_depth = 0.0;
    let mut water_velocity = None;
    for sample in 0..FLIGHT_SAMPLES {
        let fraction = (sample as f32 + 0.5) / FLIGHT_SAMPLES as f32;
        if let Some(water) = context.immersion_at(center + flight * fraction) {
            mean_depth += depth(context, &water) / FLIGHT_SAMPLES as f32;
            water_velocity = Some(water.velocity);
        }
    }
    let Some(water_velocity) = water_velocity else {
        return;
    };
    // A jump out of the water keeps its height.
    let relative = context.velocity() - water_velocity;
    let is_jump = relative.dot(context.up()) > 0.0;
    if !is_jump {
        context.set_velocity(water_velocity + with_drag(context, relative, mean_depth));
    }
}

/// Applies buoyancy and linear drag to a character that is knocked down.
fn float_limp(context: &mut MoveContext<'_, '_>) {
    let Some(water) = context.immersion() else {
        return;
    };
    let lift = depth(context, &water) / FLOAT_DEPTH;
    let damping = libm::expf(-RESPONSE_RATE * lift * context.dt());
    let relative = (context.velocity() - water.velocity) * damping;
    context.set_velocity(water.velocity + relative - context.gravity() * (lift * context.dt()));
}
