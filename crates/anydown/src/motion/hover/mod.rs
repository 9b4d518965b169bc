mod leg;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use self::leg::Leg;
use super::tick::Tick;
use super::{Character, Events, Input, Settings, Surroundings};
use crate::collision::{Capsule, Hit, Ray, SurfaceId};
use crate::invalid::Invalid;
use crate::space::turn::{Turn, across, looking};
use crate::space::{Moving, Pose};

/// The most that the upright spring can do, in radians a second squared.
const MAX_TWIST: f32 = 300.0;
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
    /// It touched something fixed at the end of the last step.
    scraping: bool,
    leg: Leg,
}

/// What to do to a hovering character's rigid body for one step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thrust {
    /// Set the body to this first. It differs from the body's own state only after a jump, a
    /// teleport, sinking into a wall, or a change that you made to the character's velocity.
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
        let bottom = ride_height(&self.settings);
        Capsule {
            a: Vec3::Y * bottom,
            b: Vec3::Y * bottom.max(height - radius * 2.0),
            radius,
        }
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
        let mut tick = Tick::open(&self.settings, character, input, around)
            .filter(|tick| !tick.character.is_down())?;
        let mut hull = take_hull(&mut tick);
        tick.obey();
        tick.steer();
        let away = tick
            .character
            .ground
            .map_or(tick.slopes.up, |ground| ground.normal);
        let pushed = (tick.character.velocity - hull.expected).dot(away);
        if pushed.abs() > LAUNCH {
            hull.leg = Leg::default();
        }
        if pushed > LAUNCH && tick.own_velocity().dot(away) > LAUNCH {
            tick.leave_ground();
            tick.character.coyote = 0.0;
        }
        let (before, mut foot) = (tick.character.velocity, hull.leg.feel(&mut tick));
        foot.bottom_out(&mut tick);
        let ground = tick.character.ground;
        tick.jump();
        let start = tick.character.velocity;
        hull.expected = match tick.character.ground {
            Some(_) => hull.leg.drive(&mut tick, &foot),
            None => glide(&mut tick),
        };
        hull.expected = leg::fend_off(&tick, hull.expected);
        let mass_rate = self.settings.mass / tick.dt;
        let own_force =
            (hull.expected - before) * mass_rate - tick.pull.gravity * self.settings.mass;
        let thrust = Thrust {
            start: Moving {
                pose: Pose {
                    position: hull.center,
                    rotation: hull.rotation,
                },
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
        Some(Thrust {
            events: tick.finish(),
            ..thrust
        })
    }

    /// Brings the character up to date with its `body`, after the step that `around` describes.
    pub fn follow(
        &self,
        character: &mut Character,
        body: &Moving,
        around: &Surroundings<'_>,
    ) -> Events {
        let Moving {
            pose: Pose {
                position: center,
                rotation,
            },
            velocity,
            spin,
        } = *body;
        let usable =
            center.is_finite() && rotation.is_normalized() && (velocity + spin).is_finite();
        let Some(hull) = character.hull.filter(|_| usable) else {
            return Events::default();
        };
        let up = (rotation * Vec3::Y).normalize();
        character.facing = across(
            Turn::between(character.up, up, character.facing).whole() * character.facing,
            up,
        );
        (character.position, character.up) = (center - up * self.settings.radius, up);
        if !character.is_down() {
            character.velocity = velocity;
        }
        let Some(mut tick) = Tick::open(&self.settings, character, &Input::default(), around)
        else {
            return Events::default();
        };
        (tick.body.center, tick.body.time) = (center, around.time + around.dt);
        let kept_out = keep_out(&tick, hull.center + hull.rotation * self.hull().a);
        (tick.body.center, tick.character.velocity) =
            kept_out.unwrap_or((center, tick.character.velocity));
        tick.character.position += tick.body.center - center;
        let mut followed = Hull {
            center: tick.body.center,
            rotation,
            spin,
            scraping: kept_out.is_some(),
            ..hull
        };
        // Glancing off a wall is no launch.
        if followed.scraping || hull.scraping {
            followed.expected = tick.character.velocity;
            if followed.expected.distance(hull.expected) > LAUNCH {
                followed.leg = Leg::default();
            }
        }
        tick.character.hull = Some(followed);
        tick.feel();
        tick.character.gravity = tick.pull.gravity;
        // A fall too fast for the leg to catch is stopped by the hull itself.
        if tick.character.ground.is_none() {
            let falling = (tick.character.ground_velocity - hull.expected).dot(tick.slopes.up);
            tick.strike(
                (tick.character.velocity - hull.expected)
                    .dot(tick.slopes.up)
                    .min(falling),
            );
            tick.take_impact();
        }
        // One who falls has no leg to be squashed, and must begin whole above the ground.
        if tick.character.is_down() {
            let sunk = tick
                .body
                .foot_probe(0.0)
                .depth()
                .clamp(0.0, ride_height(&self.settings));
            tick.character.position += tick.body.up * sunk;
        }
        tick.events
    }
}

/// Metres of air under the hull: enough to pass over a step.
fn ride_height(settings: &Settings) -> f32 {
    (settings.step_height + 0.02)
        .max(settings.radius * 0.8)
        .min(settings.height - settings.radius * 2.0)
}

/// An engine lets a fast body sink into a wall for a step. This is where it should have stopped,
/// having come from `from`, and the velocity that it should have kept. None if it touches nothing fixed.
fn keep_out(tick: &Tick<'_>, from: Vec3) -> Option<(Vec3, Vec3)> {
    let (mut hull, ride) = (tick.body.clone(), ride_height(tick.settings));
    (hull.center, hull.span) = (hull.center + hull.up * ride, hull.span - ride);
    let (engines, travel) = (hull.center, hull.center - from);
    if travel.length() > hull.radius * 0.5 {
        let path = Ray::new(from, travel, travel.length()).radius(hull.radius * 0.5);
        let is_wall = |hit: &Hit| {
            !hit.loose
                && hit.distance > 0.0
                && (travel - hit.velocity * tick.dt).dot(hit.normal) < 0.0
        };
        let wall = hull
            .world
            .cast(&path, hull.time)
            .filter(is_wall)
            .filter(|hit| hit.velocity.length() * tick.dt < hull.radius * 0.5);
        hull.center = wall.map_or(engines, |hit| path.at(hit.distance));
    }
    hull.look();
    (hull.contacts.iter().any(|hit| !hit.loose) && hull.back_out()).then(|| {
        (
            tick.body.center + (hull.center - engines),
            hull.slide(tick.character.velocity),
        )
    })
}

/// The body as it was last followed, or a new one for a character that has just been put somewhere.
fn take_hull(tick: &mut Tick<'_>) -> Hull {
    match tick.character.placed {
        true => tick.feel(),
        false => tick.place(),
    }
    let is_here = |hull: &Hull| hull.center.distance(tick.body.center) < tick.body.slop() * 10.0;
    if let Some(hull) = tick.character.hull.filter(is_here) {
        return hull;
    }
    let rotation = looking(tick.character.facing, tick.body.up);
    Hull {
        center: tick.body.center,
        rotation,
        spin: Vec3::ZERO,
        expected: tick.character.velocity,
        scraping: false,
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
    tick.body.look();
    tick.steer_in_air(tick.wish(), tick.dt);
    tick.character.velocity += tick.pull.gravity * tick.dt;
    tick.resist(tick.dt);
    tick.character.velocity
}

/// The angular acceleration that swings the hull upright, as far as there is room, and stops its spin.
fn upright(tick: &mut Tick<'_>, hull: &Hull) -> Vec3 {
    let (center, up, facing) = (tick.body.center, tick.body.up, tick.character.facing);
    // Aiming only as far as there is room slows the hull before it meets a wall.
    let spring = tick.settings.upright_spring.min(0.33 / tick.dt);
    tick.body.look();
    tick.body.back_out();
    tick.right_body(
        tick.slopes.up,
        tick.settings.righting_speed / (spring * tick.dt),
    );
    let possible = Turn::between(up, tick.body.up, facing);
    (tick.body.center, tick.body.up, tick.character.facing) = (center, up, facing);
    ((possible.axis * (possible.angle * spring) - hull.spin) / tick.dt).clamp_length_max(MAX_TWIST)
}
