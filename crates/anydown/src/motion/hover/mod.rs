//! The hover controller: a dynamic character controller, also known as a floating capsule.
//!
//! The rigid body, called the hull, floats above the ground on a spring. Each physics step takes
//! these steps:
//!
//! 1. [`Hover::thrust`] probes for the ground under the hull, and handles jumps.
//! 2. It chooses a target velocity, from the ride spring and the input or from free flight.
//! 3. It returns the force that reaches that velocity, and the torque of the upright spring.
//! 4. The physics engine steps the hull.
//! 5. [`Hover::follow`] depenetrates the hull from fixed geometry, and updates the character.

mod follow;
mod foot;
mod kinematic;
mod obstacles;
mod spring;
mod stage;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use self::spring::RideSpring;
use super::tick::Tick;
use super::{Character, ControllerKind, Events, Input, Settings, Surroundings};
use crate::collision::{Capsule, SurfaceId};
use crate::invalid::Invalid;
use crate::space::turn::{Turn, looking};
use crate::space::{Moving, Pose};

/// The maximum angular acceleration of the upright spring, in rad/s².
const MAX_ANGULAR_ACCELERATION: f32 = 300.0;
/// The largest fraction of a tilt that the upright spring removes in one step.
const MAX_UPRIGHT_FRACTION: f32 = 0.33;
/// An outside push away from the ground of more than this launches the character, in m/s.
const MIN_LAUNCH_SPEED: f32 = 1.5;
/// The gap between the hull and the top of the highest step, in metres.
const STEP_CLEARANCE: f32 = 0.02;
/// The minimum ride height, in body radii.
const MIN_RIDE_HEIGHT_RADII: f32 = 0.8;
/// The square of the ratio of the character's height to its radius of gyration.
const INERTIA_DIVISOR: f32 = 9.0;
/// A character farther than this from its hull has been moved by the game, in units of the body's
/// slop.
const MAX_HULL_OFFSET_SLOPS: f32 = 10.0;

/// The state of a hover character's rigid body. The serde names are part of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Hull")]
pub(super) struct HullState {
    pub(super) center: Vec3,
    pub(super) rotation: Quat,
    /// The angular velocity, in rad/s.
    pub(super) spin: Vec3,
    /// The velocity that the last thrust gives the hull if nothing else acts on it.
    #[serde(rename = "expected")]
    pub(super) target_velocity: Vec3,
    /// Whether the hull touched fixed geometry at the end of the last step.
    #[serde(rename = "scraping")]
    is_touching_fixed: bool,
    #[serde(rename = "leg")]
    spring: RideSpring,
}

impl HullState {
    /// Moves the hull with a character that has been displaced.
    pub(super) fn translate(&mut self, by: Vec3) {
        self.center += by;
        self.spring.forget_rest_point();
    }
}

/// The forces to apply to a hover character's rigid body for one step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thrust {
    /// The state to give the body before the step. It differs from the body's own state only after
    /// a jump, a teleport, sinking into a wall, or a change that you made to the character's
    /// velocity; and in a moving frame.
    pub start: Moving,
    /// The force at the centre of mass throughout the step, in newtons. It includes gravity.
    pub force: Vec3,
    /// The torque throughout the step, in newton metres.
    pub torque: Vec3,
    /// The opposite force on the ground, if the character is grounded.
    pub reaction: Option<Reaction>,
    /// The events of this part of the step.
    pub events: Events,
}

/// The force that a hover character exerts on its ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reaction {
    /// The surface that is pushed.
    pub surface: SurfaceId,
    /// The point at which the force acts, in world space.
    pub point: Vec3,
    /// The force throughout the step, in newtons.
    pub force: Vec3,
    /// The part of `force` with which the character follows the ground's own motion, if it is idle.
    pub(crate) steadying: Option<Vec3>,
    /// The character's mass, in kilograms.
    pub(crate) mass: f32,
}

/// A controller for a dynamic rigid body, which floats on one spring and is held upright by another.
///
/// The controller only applies forces, so the body can push and be pushed, and bobs when it lands.
/// To use it with your own physics engine:
///
/// 1. Give the body the collider from [`Self::hull`], no friction, and no gravity of its own.
/// 2. Give it the settings' `mass`, centred on its origin, and [`Self::inertia`].
/// 3. Split each tick into steps no longer than [`Self::LONGEST_STEP`].
/// 4. Call [`Self::thrust`] before each step, and [`Self::follow`] after it.
///
/// `anydown-rapier` does all of this.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hover {
    settings: Settings,
}

impl Hover {
    /// The longest physics step to use, in seconds. In longer steps the springs stay stable, but
    /// the controller misses bumps and edges.
    pub const LONGEST_STEP: f64 = 1.0 / 60.0;

    /// Creates a hover controller with these settings.
    ///
    /// # Errors
    /// Returns an error if a setting is invalid.
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        settings.check()?;
        Ok(Self { settings })
    }

    /// Returns the controller's settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Returns the collider in the body's frame, whose origin is one radius above the feet and
    /// whose Y is up.
    pub fn hull(&self) -> Capsule {
        self.hull_with_height(self.settings.height)
    }

    /// Returns the collider for `character` as it is now, which is shorter while it crouches.
    pub fn hull_of(&self, character: &Character) -> Capsule {
        self.hull_with_height(character.height(&self.settings))
    }

    fn hull_with_height(&self, height: f32) -> Capsule {
        let radius = self.settings.radius;
        let bottom = ride_height(&self.settings);
        Capsule {
            a: Vec3::Y * bottom,
            b: Vec3::Y * bottom.max(height - radius * 2.0),
            radius,
        }
    }

    /// Returns the body's moment of inertia about every axis, in kg·m².
    pub fn inertia(&self) -> f32 {
        self.settings.mass * self.settings.height * self.settings.height / INERTIA_DIVISOR
    }

    /// Returns the forces on the body for the step that `surroundings` describes. Returns `None` if
    /// the step has zero length, or if the character is knocked down.
    pub fn thrust(
        &self,
        character: &mut Character,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Option<Thrust> {
        stage::thrust(
            character,
            &self.settings,
            surroundings,
            |character, local| self.thrust_in_frame(character, input, local),
        )
    }

    fn thrust_in_frame(
        &self,
        character: &mut Character,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Option<Thrust> {
        let mut tick = Tick::new(&self.settings, character, input, surroundings)?;
        let is_new = !tick.character.is_placed;
        if is_new {
            tick.place_upright();
        } else {
            tick.sample_gravity();
        }
        let mut hull = current_hull(&mut tick);
        tick.update_abilities();
        tick.update_facing();
        check_launch(&mut tick, &mut hull);
        let start_center = tick.body.center;
        if tick.run_moves(ControllerKind::Hover) {
            return Some(kinematic::carry_hull(tick, start_center));
        }
        // The engine may still have the full-height collider of a character that starts crouched.
        let starts_crouched = is_new && tick.character.height_override.is_some();
        if starts_crouched || kinematic::is_threatened(&tick) {
            kinematic::walk(&mut tick);
            return Some(kinematic::carry_hull(tick, start_center));
        }

        let initial_velocity = tick.character.velocity;
        let mut suspension = hull.spring.probe_ground(&mut tick);
        suspension.apply_bump_stop(&mut tick);
        let ground = tick.character.ground;
        jump(&mut tick);
        let own_velocity = tick.character.velocity;
        let wanted_velocity = match tick.character.ground {
            Some(ground) => hull.spring.target_velocity(&mut tick, &ground, &suspension),
            None => air_target_velocity(&mut tick),
        };
        tick.character.velocity = own_velocity;
        let foot_center = tick.body.center - suspension.offset;
        hull.target_velocity = obstacles::slide_along(&mut tick, foot_center, wanted_velocity);
        if hull.target_velocity != wanted_velocity {
            hull.spring.forget_rest_point();
        }
        let start_velocity = tick.character.velocity;

        let mass = self.settings.mass;
        let mass_over_dt = mass / tick.dt;
        // The ground supplies all of the change in momentum that gravity does not, jumps included.
        let ground_force =
            (hull.target_velocity - initial_velocity) * mass_over_dt - tick.gravity() * mass;
        let is_idle = tick.character.ground.is_some() && tick.wish_velocity() == Vec3::ZERO;
        let steadying = is_idle.then(|| -ground_force - tick.gravity() * mass);
        let torque = upright_acceleration(&mut tick, &hull) * self.inertia();
        tick.character.hull = Some(hull);
        Some(Thrust {
            start: Moving {
                pose: Pose {
                    position: hull.center,
                    rotation: hull.rotation,
                },
                velocity: start_velocity,
                spin: hull.spin,
            },
            force: (hull.target_velocity - start_velocity) * mass_over_dt,
            torque,
            reaction: ground.map(|ground| Reaction {
                surface: ground.surface,
                point: ground.point,
                force: -ground_force,
                steadying,
                mass,
            }),
            events: tick.finish(),
        })
    }

    /// Updates the character from its rigid `body`, after the step that `surroundings` describes.
    pub fn follow(
        &self,
        character: &mut Character,
        body: &Moving,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        stage::follow(
            character,
            body,
            &self.settings,
            surroundings,
            |character, body, local| follow::follow(self, character, body, local),
        )
    }
}

/// Returns the gap under the hull in metres, which is enough to pass over a step.
fn ride_height(settings: &Settings) -> f32 {
    (settings.step_height + STEP_CLEARANCE * settings.scale())
        .max(settings.radius * MIN_RIDE_HEIGHT_RADII)
        .min(settings.height - settings.radius * 2.0)
}

/// Returns the hull as the last step left it, or a new one if the character has since been moved.
fn current_hull(tick: &mut Tick<'_>) -> HullState {
    let max_offset = tick.body.slop() * MAX_HULL_OFFSET_SLOPS;
    if let Some(hull) = tick.character.hull
        && hull.center.distance(tick.body.center) < max_offset
    {
        return hull;
    }
    tick.character.contact_memory.hover_foot = None;
    HullState {
        center: tick.body.center,
        rotation: looking(tick.character.facing, tick.body.up),
        spin: Vec3::ZERO,
        target_velocity: tick.character.velocity,
        is_touching_fixed: false,
        spring: RideSpring::default(),
    }
}

fn min_launch_speed(tick: &Tick<'_>) -> f32 {
    MIN_LAUNCH_SPEED * tick.body.scale
}

/// Resets the spring after an outside push along the ground's normal, and leaves the ground if the
/// push was away from it.
fn check_launch(tick: &mut Tick<'_>, hull: &mut HullState) {
    let normal = tick
        .character
        .ground
        .map_or(tick.gravity_up(), |ground| ground.normal);
    let min_speed = min_launch_speed(tick);
    let push_speed = (tick.character.velocity - hull.target_velocity).dot(normal);
    if push_speed.abs() > min_speed {
        hull.spring = RideSpring::default();
    }
    if push_speed > min_speed && tick.relative_velocity().dot(normal) > min_speed {
        tick.leave_ground();
        tick.character.coyote_timer = 0.0;
    }
}

/// Starts or cuts a jump. The speed at which the spring lifts the body up stairs adds nothing to it.
fn jump(tick: &mut Tick<'_>) {
    let normal = (tick.character.ground).map_or(Vec3::ZERO, |ground| ground.normal);
    let spring_velocity = normal * tick.relative_velocity().dot(normal).max(0.0);
    tick.character.velocity -= spring_velocity;
    tick.update_jump();
    if tick.character.ground.is_some() {
        tick.character.velocity += spring_velocity;
    }
}

/// Returns the velocity at the end of a step in the air. Gravity is sampled at the midpoint of the
/// step, which keeps orbits stable.
fn air_target_velocity(tick: &mut Tick<'_>) -> Vec3 {
    let start_center = tick.body.center;
    let start_time = tick.body.time;
    tick.body.center += tick.character.velocity * (0.5 * tick.dt);
    tick.body.time += tick.surroundings.dt * 0.5;
    tick.sample_gravity();
    tick.body.center = start_center;
    tick.body.time = start_time;

    tick.body.update_contacts();
    tick.apply_air_control(tick.wish_velocity(), tick.dt);
    tick.character.velocity += tick.flight_acceleration(tick.gravity(), tick.dt) * tick.dt;
    tick.apply_drag(tick.dt);
    tick.character.velocity
}

/// Returns the angular acceleration that turns the hull upright and damps its spin.
fn upright_acceleration(tick: &mut Tick<'_>, hull: &HullState) -> Vec3 {
    let rate = tick
        .settings
        .upright_spring
        .min(MAX_UPRIGHT_FRACTION / tick.dt);

    // A trial rotation finds how far there is room to turn. The spring aims only that far, so the
    // hull slows down before it hits a wall.
    let center = tick.body.center;
    let up = tick.body.up;
    let facing = tick.character.facing;
    tick.body.update_contacts();
    tick.body.depenetrate();
    let max_rate = tick.smoothed_righting_speed(tick.settings.righting_speed);
    tick.right_body(max_rate / (rate * tick.dt));
    let turn = Turn::between(up, tick.body.up, facing);
    tick.body.center = center;
    tick.body.up = up;
    tick.character.facing = facing;

    let target_spin = turn.axis * (turn.angle * rate);
    ((target_spin - hull.spin) / tick.dt).clamp_length_max(MAX_ANGULAR_ACCELERATION)
}
