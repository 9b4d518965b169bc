mod leg;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use self::leg::Leg;
use super::tick::Tick;
use super::{Character, Events, Input, Settings, Surroundings};
use crate::collision::{Capsule, SurfaceId};
use crate::invalid::Invalid;
use crate::space::turn::{Turn, across};
use crate::space::{Moving, Pose};

/// The gap under the hull, as a part of its radius.
const RIDE_HEIGHT: f32 = 0.8;
/// The most that the upright spring can do, in radians a second squared.
const MOST_TWIST: f32 = 300.0;
/// A push of more than this many metres a second away from the ground unsticks the body.
const LAUNCH: f32 = 1.5;

/// What a hovering character remembers of its rigid body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Hull {
    center: Vec3,
    rotation: Quat,
    spin: Vec3,
    /// The velocity that the last thrust would give it if nothing else acted.
    expected: Vec3,
    leg: Leg,
}

/// What to do to a hovering character's rigid body for one step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thrust {
    /// Set the body to this first. It differs from the body's own state only after a jump, a
    /// teleport, or a change that you made to the character's velocity.
    pub start: Moving,
    /// Newtons at the centre of mass, all through the step. Gravity is included.
    pub force: Vec3,
    /// Newton metres, all through the step.
    pub torque: Vec3,
    /// What the ground feels in return.
    pub reaction: Option<Reaction>,
    /// What happened.
    pub events: Events,
}

/// A push on whatever a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reaction {
    /// What is pushed.
    pub surface: SurfaceId,
    /// Where.
    pub point: Vec3,
    /// Newtons, all through the step.
    pub force: Vec3,
}

/// A controller for a real rigid body, which floats on one spring and is held upright by another.
///
/// It only asks for forces, so the body can be shoved, can shove, and bobs when it lands. Give the
/// body the collider of [`Self::hull`], no friction, no gravity of its own, the `mass` of the
/// settings at its origin and [`Self::inertia`]. Round each step of your engine, call
/// [`Self::thrust`] before and [`Self::follow`] after. Cut a tick into steps no longer than
/// [`Self::LONGEST_STEP`]. `anydown-rapier` does all of this.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hover {
    settings: Settings,
}

impl Hover {
    /// Seconds. In longer steps the springs stay stable, but bumps and edges are missed.
    pub const LONGEST_STEP: f64 = 1.0 / 60.0;

    /// A hover controller with this tuning.
    ///
    /// # Errors
    /// If a setting has no meaning.
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        settings.check().map(|()| Self { settings })
    }

    /// Its tuning.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The collider, in the body's frame. The origin is one radius above the feet, and Y is up.
    pub fn hull(&self) -> Capsule {
        let Settings { radius, height, .. } = self.settings;
        let bottom = radius * RIDE_HEIGHT;
        Capsule { a: Vec3::Y * bottom, b: Vec3::Y * bottom.max(height - radius * 2.0), radius }
    }

    /// The body's moment of inertia about every axis, in kilogram square metres.
    pub fn inertia(&self) -> f32 {
        self.settings.mass * self.settings.height * self.settings.height / 9.0
    }

    /// What to do to the body in the step that `around` describes. None if the step has no length,
    /// or if the character is down.
    pub fn thrust(
        &self,
        character: &mut Character,
        input: &Input,
        around: &Surroundings<'_>,
    ) -> Option<Thrust> {
        let mut tick =
            Tick::open(&self.settings, character, input, around).filter(|tick| !tick.character.is_down())?;
        let mut hull = take_hull(&mut tick);
        tick.obey();
        tick.steer();
        let pushed = (tick.character.velocity - hull.expected).dot(tick.slopes.up);
        if pushed > LAUNCH && tick.own_velocity().dot(tick.slopes.up) > LAUNCH {
            tick.leave_ground();
            tick.character.coyote = 0.0;
        }
        let (before, foot) = (tick.character.velocity, hull.leg.feel(&mut tick));
        let ground = tick.character.ground;
        tick.jump();
        let start = tick.character.velocity;
        hull.expected = match tick.character.ground {
            Some(_) => hull.leg.drive(&mut tick, &foot),
            None => glide(&mut tick),
        };
        hull.expected = foot.fend_off(hull.expected);
        let mass_rate = self.settings.mass / tick.dt;
        let own_force = (hull.expected - before) * mass_rate - tick.pull.gravity * self.settings.mass;
        let thrust = Thrust {
            start: Moving {
                pose: Pose { position: hull.center, rotation: hull.rotation },
                velocity: start,
                spin: hull.spin,
            },
            force: (hull.expected - start) * mass_rate,
            torque: upright(&mut tick, &hull) * self.inertia(),
            reaction: ground.map(|ground| Reaction {
                surface: ground.surface,
                point: ground.point,
                force: -own_force,
            }),
            events: Events::default(),
        };
        (tick.character.velocity, tick.character.hull) = (start, Some(hull));
        Some(Thrust { events: tick.finish(), ..thrust })
    }

    /// Brings the character up to date with its `body`, after the step that `around` describes.
    pub fn follow(&self, character: &mut Character, body: &Moving, around: &Surroundings<'_>) -> Events {
        let Moving { pose: Pose { position: center, rotation }, velocity, spin } = *body;
        let usable = center.is_finite() && rotation.is_normalized() && (velocity + spin).is_finite();
        let Some(hull) = character.hull.filter(|_| usable) else { return Events::default() };
        let up = (rotation * Vec3::Y).normalize();
        character.facing =
            across(Turn::between(character.up, up, character.facing).whole() * character.facing, up);
        (character.position, character.up) = (center - up * self.settings.radius, up);
        character.hull = Some(Hull { center, rotation, spin, ..hull });
        if character.is_down() {
            return Events::default();
        }
        character.velocity = velocity;
        let Some(mut tick) = Tick::open(&self.settings, character, &Input::default(), around) else {
            return Events::default();
        };
        tick.body.time += around.dt;
        tick.feel();
        tick.character.gravity = tick.pull.gravity;
        // A fall too fast for the leg to catch is stopped by the hull itself.
        if tick.character.ground.is_none() {
            let falling = (tick.character.ground_velocity - hull.expected).dot(tick.slopes.up);
            tick.strike((velocity - hull.expected).dot(tick.slopes.up).min(falling));
            tick.take_impact();
        }
        tick.events
    }
}

/// The body as it was last followed, or a new one for a character that has just been put somewhere.
fn take_hull(tick: &mut Tick<'_>) -> Hull {
    if let Some(hull) = tick.character.hull.filter(|_| tick.character.placed) {
        tick.feel();
        return hull;
    }
    tick.place();
    let rotation = crate::space::turn::looking(tick.character.facing, tick.body.up);
    Hull {
        center: tick.body.center,
        rotation,
        spin: Vec3::ZERO,
        expected: tick.character.velocity,
        leg: Leg::default(),
    }
}

/// The velocity at the end of a step in the air. Gravity is felt halfway, which keeps orbits true.
fn glide(tick: &mut Tick<'_>) -> Vec3 {
    let (center, time) = (tick.body.center, tick.body.time);
    tick.body.center += tick.character.velocity * (0.5 * tick.dt);
    tick.body.time += tick.around.dt * 0.5;
    tick.feel();
    (tick.body.center, tick.body.time) = (center, time);
    tick.steer_in_air(tick.wish(), tick.dt);
    tick.character.velocity += tick.pull.gravity * tick.dt;
    tick.resist(tick.dt);
    tick.character.velocity
}

/// The angular acceleration that swings the hull upright, as far as there is room, and stops its spin.
fn upright(tick: &mut Tick<'_>, hull: &Hull) -> Vec3 {
    let (up, facing) = (tick.body.up, tick.character.facing);
    let rate = tick.settings.upright_spring.min(0.33 / tick.dt) * tick.turn_to(tick.slopes.up).angle;
    tick.body.look();
    tick.right_body(tick.slopes.up, rate.to_degrees().min(tick.settings.righting_speed));
    let possible = Turn::between(up, tick.body.up, facing);
    (tick.body.up, tick.character.facing) = (up, facing);
    ((possible.axis * (possible.angle / tick.dt) - hull.spin) / tick.dt).clamp_length_max(MOST_TWIST)
}
