//! What a follower sees in one tick, and the inputs that every kind of step shares.

use glam::Vec3;

use crate::Query;
use crate::collision::Ray;
use crate::motion::{Button, Character, Input, Power, Surroundings};
use crate::nav::{Agent, Move, Route, Step};

/// The seconds before a hard landing at which to dodge.
const DODGE_LEAD: f32 = 0.14;
/// The agent dodges a landing that is within this many m/s of hurting.
const DODGE_MARGIN: f32 = 1.0;
/// Another agent is given room within this many radii.
const ELBOW_ROOM_RADII: f32 = 7.3;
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
    /// The feet of the characters to avoid.
    pub(super) others: &'a [Vec3],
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
        (-self.character.gravity).normalize_or(self.character.up)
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

    /// Returns `way`, bent to pass others on the right and to keep from them.
    pub(super) fn giving_way(&self, way: Vec3) -> Vec3 {
        /// One that is farther to the right than this cosine is passed on the left.
        const RIGHT_COSINE: f32 = 0.25;
        /// The weights of the turn aside, and of the whole push against the way.
        const SIDESTEP: f32 = 2.0;
        const PUSH: f32 = 1.6;
        if self.others.is_empty() {
            return way;
        }
        let (heading, speed) = way.normalize_and_length();
        let right = heading.cross(self.character.up).normalize_or_zero();
        let mut push = Vec3::ZERO;
        for &other in self
            .others
            .iter()
            .filter(|&&other| other != self.character.position)
        {
            let (toward, distance) = (other - self.character.position).normalize_and_length();
            let side = if right.dot(toward) > RIGHT_COSINE {
                -right
            } else {
                right
            };
            let nearness =
                (1.0 - distance / (self.agent.settings.radius * ELBOW_ROOM_RADII)).max(0.0);
            push += (side * toward.dot(heading).max(0.0) * SIDESTEP - toward) * nearness * PUSH;
        }
        (way + push * speed).clamp_length_max(speed)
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
