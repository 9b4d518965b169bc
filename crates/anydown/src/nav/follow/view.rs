//! What a follower sees in one tick, and the inputs that every kind of step shares.

use glam::Vec3;

use super::avoid::{Avoider, Role, Vicinity, Wish, gait_of};
use super::pilot::Pilot;
use crate::Query;
use crate::collision::Ray;
use crate::motion::{Button, Character, Input, Power, Surroundings};
use crate::nav::{Agent, Move, Route, Step};

/// The seconds before a hard landing at which to dodge.
const DODGE_LEAD: f32 = 0.14;
/// The agent dodges a landing that is within this many m/s of hurting.
const DODGE_MARGIN: f32 = 1.0;
/// The character is on a step's surface if its up has this cosine with that surface's axis.
pub(super) const UPRIGHT_COSINE: f32 = 0.85;
/// A surface run ends only where the field's up has this cosine with the ground.
const FLOOR_COSINE: f32 = 0.7;
/// A power holds the agent to a surface if its up has this cosine with the surface's.
const HELD_COSINE: f32 = 0.95;

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub(super) agent: &'a Agent,
    pub(super) route: &'a Route,
    pub(super) character: &'a Character,
    pub(super) around: &'a Surroundings<'a>,
    /// A rehearsal has none.
    pub(super) avoider: Option<&'a Avoider<'a>>,
}

/// A step of the route, and the one before it, where they are now.
pub(super) struct Leg {
    pub(super) from: Step,
    pub(super) to: Step,
}

impl View<'_> {
    /// Returns the centre of the character's lower sphere.
    pub(super) fn center(&self) -> Vec3 {
        self.character.position + self.character.up * self.agent.settings.radius
    }

    /// Returns the direction opposite to the gravity that acts on the character.
    pub(super) fn up(&self) -> Vec3 {
        up_of(self.character)
    }

    pub(super) fn is_upright_on(&self, step: &Step) -> bool {
        self.up().dot(step.axis) >= UPRIGHT_COSINE
    }

    pub(super) fn vicinity(&self) -> Option<Vicinity<'_>> {
        self.avoider?.vicinity()
    }

    pub(super) fn step(&self, index: usize) -> Option<Step> {
        Some(
            self.route
                .steps
                .get(index)?
                .at_time(self.around.collision, self.around.time),
        )
    }

    pub(super) fn leg(&self, index: usize) -> Leg {
        let now = |step: &Step| step.at_time(self.around.collision, self.around.time);
        Leg {
            from: now(self.route.before(index)),
            to: now(&self.route.steps[index]),
        }
    }

    /// Returns the character's velocity relative to the end of `step`.
    pub(super) fn velocity_toward(&self, step: &Step) -> Vec3 {
        self.character.velocity - step.velocity(self.around.collision, self.around.time)
    }

    /// Returns the wish to make for the end of the pilot's step at `velocity`.
    fn wish(&self, pilot: &Pilot, step: &Step, velocity: Vec3, axis: Option<Vec3>) -> Wish {
        Wish {
            role: Role::Travelling,
            velocity,
            axis,
            gait: gait_of(step),
            distance: step.center().distance(self.center()),
            stops: pilot.index + 1 == self.route.steps.len(),
            is_clear: !pilot.is_off_line,
        }
    }

    /// Returns the input that is closest to a walk along `way`, but keeps from others and on the mesh.
    pub(super) fn giving_way(&self, pilot: &Pilot, step: &Step, way: Vec3, throttle: f32) -> Input {
        let Some(avoider) = self.avoider else {
            return self.walking(way, throttle);
        };
        let up = self.up();
        let velocity = way.reject_from_normalized(up).normalize_or_zero()
            * (throttle * self.agent.settings.walk_speed);
        walking_at(
            self.agent,
            avoider.velocity(self.wish(pilot, step, velocity, Some(up))),
        )
    }

    /// Returns the closest velocity to `wanted` that keeps from others. Both are relative to the end of `step`.
    pub(super) fn giving_way_in_air(&self, pilot: &Pilot, step: &Step, wanted: Vec3) -> Vec3 {
        let Some(avoider) = self.avoider else {
            return wanted;
        };
        let drift = step.velocity(self.around.collision, self.around.time)
            - avoider.situation.company.own.carried;
        avoider.velocity(self.wish(pilot, step, wanted + drift, None)) - drift
    }

    /// Returns the input that walks along `way`, at this fraction of full speed.
    pub(super) fn walking(&self, way: Vec3, throttle: f32) -> Input {
        match way.reject_from_normalized(self.up()).try_normalize() {
            Some(heading) => Input::default().heading(heading).moving([0.0, throttle]),
            None => Input::default(),
        }
    }

    /// Adds to `input` whatever keeps the agent on the surface of `step`.
    pub(super) fn holding(&self, step: &Step, input: Input) -> Input {
        let active = self.character.powers.active();
        if step.normal.is_none() {
            return input;
        }
        if step.is_held && step.kind != Move::SurfaceRun {
            let is_on_floor = || {
                let gravity = self
                    .around
                    .gravity
                    .sample(Query::new(self.center(), self.around.time))
                    .gravity;
                let underfoot = self
                    .character
                    .ground
                    .map_or(step.axis, |ground| ground.normal);
                -gravity.normalize_or_zero().dot(underfoot) > FLOOR_COSINE
            };
            match active {
                None => return input,
                Some(Power::SurfaceRun) if !is_on_floor() => return input,
                Some(_) => return input.press(Button::ResetGravity),
            }
        }
        if self.agent.has(Move::SurfaceRun) && step.manner.is_on_foot() {
            return if active == Some(Power::SurfaceRun) {
                input
            } else {
                input.press(Button::SurfaceRun)
            };
        }
        if active.is_some()
            && active != Some(Power::Tether)
            && self.up().dot(step.axis) > HELD_COSINE
        {
            input
        } else if self.agent.steers() {
            input.aiming(-step.axis).press(Button::Directional)
        } else if self.agent.has(Move::PlaneShift) {
            input.aiming(-step.axis).press(Button::Plane)
        } else {
            input
        }
    }

    /// Adds a dodge to `input` if a hard impact is about to come.
    pub(super) fn dodging(&self, input: Input) -> Input {
        let character = self.character;
        let settings = &self.agent.settings;
        let max_speed = settings.safe_landing_speed - DODGE_MARGIN;
        let velocity = character.velocity - character.frame.velocity;
        let impact_velocity = velocity + character.gravity * DODGE_LEAD;
        if !self.agent.dodges
            || impact_velocity.length_squared() < max_speed * max_speed
            || character.timers.dodge_lockout > 0.0
        {
            return input;
        }
        let ahead = Ray::new(self.center(), velocity, velocity.length() * DODGE_LEAD)
            .radius(settings.radius);
        let is_hard = |normal: Vec3| {
            (-impact_velocity.dot(self.up())).max(-impact_velocity.dot(normal)) > max_speed
        };
        match self.around.collision.cast(&ahead, self.around.time) {
            Some(hit) if is_hard(hit.normal) => input.press(Button::Dodge),
            _ => input,
        }
    }
}

/// Returns the direction opposite to the gravity that acts on `character`.
pub(super) fn up_of(character: &Character) -> Vec3 {
    (-character.gravity).normalize_or(character.up)
}

/// Returns the input that walks at `velocity`.
pub(super) fn walking_at(agent: &Agent, velocity: Vec3) -> Input {
    let (heading, speed) = velocity.normalize_and_length();
    if speed == 0.0 {
        return Input::default();
    }
    Input::default()
        .heading(heading)
        .moving([0.0, speed / agent.settings.walk_speed])
}
