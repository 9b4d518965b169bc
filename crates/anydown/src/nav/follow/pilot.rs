//! Steering: turns one step of a route into input, with local avoidance of other characters.
//!
//! On foot, the character seeks a lookahead point on the step's line (pure pursuit). In the air, it
//! accelerates along the line and brakes in time to arrive. The pilot is plain data, so that a copy
//! of it can simulate ahead.

use glam::Vec3;

use crate::collision::Ray;
use crate::motion::{Button, Character, Input, Power, Surroundings};
use crate::nav::survey::KNEE;
use crate::nav::{Agent, Move, Route, Step};

/// Metres within which a point counts as reached.
const NEAR: f32 = 0.3;
/// Metres a second at which a flight comes to its end.
const CREEP: f32 = 1.0;
/// The cosine of the angle, 4°, by which gravity must be out before it is aimed again.
const AIMED: f32 = 0.9976;
/// Seconds before a hard landing at which to dodge.
const DODGE_LEAD: f32 = 0.14;
/// Metres within which another agent is given room.
const ELBOW_ROOM: f32 = 2.2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pilot {
    pub(super) index: usize,
    /// The step's power has been used, or its ground left.
    has_left: bool,
    is_braking: bool,
    /// What a rehearsal has chosen in place of the step's own run.
    run: Option<Vec3>,
    /// A fall that would miss is steered instead.
    steers_anyway: bool,
}

pub(super) struct View<'a> {
    pub(super) agent: &'a Agent,
    pub(super) route: &'a Route,
    pub(super) character: &'a Character,
    pub(super) around: &'a Surroundings<'a>,
    pub(super) others: &'a [Vec3],
}

impl View<'_> {
    pub(super) fn center(&self) -> Vec3 {
        self.character.position + self.character.up * self.agent.settings.radius
    }

    fn up(&self) -> Vec3 {
        (-self.character.gravity).normalize_or(self.character.up)
    }

    /// Where step `index` begins and ends, `lift` metres off any surface.
    pub(super) fn leg(&self, index: usize, lift: f32) -> (Vec3, Vec3) {
        let end = |step: &Step| step.position + step.normal.unwrap_or_default() * lift;
        let start = index.checked_sub(1).map_or(
            self.route.start + self.route.start_normal * lift,
            |before| end(&self.route.steps[before]),
        );
        (start, end(&self.route.steps[index]))
    }

    /// `way`, bent to pass others on the right and to keep from them.
    fn giving_way(&self, way: Vec3) -> Vec3 {
        let push = |&other: &Vec3| {
            let (toward, distance) = (other - self.character.position).normalize_and_length();
            let aside = way.cross(self.character.up).normalize_or_zero();
            let side = if aside.dot(toward) > 0.25 {
                -aside
            } else {
                aside
            };
            (side * toward.dot(way.normalize_or_zero()).max(0.0) * 2.0 - toward)
                * (1.0 - distance / ELBOW_ROOM).max(0.0)
                * 1.6
        };
        (way + self
            .others
            .iter()
            .filter(|&&other| other != self.character.position)
            .map(push)
            .sum::<Vec3>()
            * way.length())
        .clamp_length_max(way.length())
    }

    fn walking(&self, way: Vec3, throttle: f32) -> Input {
        let level = self.giving_way(way.reject_from_normalized(self.up()));
        let input = Input::default().moving([0.0, throttle]);
        if level.length() > 0.02 {
            input.heading(level)
        } else {
            input
        }
    }

    /// Presses whatever keeps the agent on the surface of `step`.
    pub(super) fn holding(&self, step: &Step, input: Input) -> Input {
        let (active, Some(normal)) = (self.character.powers.active(), step.normal) else {
            return input;
        };
        let field = || {
            -self
                .around
                .gravity
                .sample(crate::Query::new(self.center(), self.around.time))
                .gravity
                .normalize_or_zero()
        };
        let underfoot = self.character.ground.map_or(normal, |ground| ground.normal);
        if step.is_held
            && step.kind != Move::SurfaceRun
            && (active != Some(Power::SurfaceRun) || field().dot(underfoot) > 0.7)
        {
            return if active.is_some() {
                input.press(Button::ResetGravity)
            } else {
                input
            };
        }
        match () {
            () if self.agent.has(Move::SurfaceRun) && step.kind.is_on_foot() => {
                if active == Some(Power::SurfaceRun) {
                    input
                } else {
                    input.press(Button::SurfaceRun)
                }
            }
            () if active.is_some()
                && active != Some(Power::Tether)
                && self.up().dot(normal) > 0.95 =>
            {
                input
            }
            () if self.agent.steers() => input.aiming(-normal).press(Button::Directional),
            () if self.agent.has(Move::PlaneShift) => input.aiming(-normal).press(Button::Plane),
            () => input,
        }
    }

    /// Dodges if a hard impact is about to come.
    pub(super) fn dodging(&self, input: Input) -> Input {
        let (character, settings) = (self.character, &self.agent.settings);
        let impact_velocity = character.velocity + character.gravity * DODGE_LEAD;
        let max_speed = settings.safe_landing_speed - 1.0;
        let is_fast = impact_velocity.length() > max_speed;
        let ahead = Ray::new(
            self.center(),
            character.velocity,
            character.velocity.length() * DODGE_LEAD,
        )
        .radius(settings.radius);
        let is_due = self.agent.dodges
            && is_fast
            && character.timers.dodge_lockout == 0.0
            && self
                .around
                .collision
                .cast(&ahead, self.around.time)
                .is_some_and(|hit| {
                    let fall_speed = -impact_velocity.dot(self.up());
                    fall_speed.max(-impact_velocity.dot(hit.normal)) > max_speed
                });
        if is_due {
            input.press(Button::Dodge)
        } else {
            input
        }
    }
}

impl Pilot {
    pub(super) fn at(index: usize) -> Self {
        Self {
            index,
            has_left: false,
            is_braking: false,
            run: None,
            steers_anyway: false,
        }
    }

    pub(super) fn steered(self) -> Self {
        Self {
            steers_anyway: true,
            ..self
        }
    }

    pub(super) fn running(self, run: Vec3) -> Self {
        Self {
            run: Some(run),
            ..self
        }
    }

    pub(super) fn is_steered(&self, step: &Step) -> bool {
        !step.kind.is_on_foot() && (step.run.is_none() || self.steers_anyway)
    }

    /// The input for this tick, or none if the step is done.
    pub(super) fn input(&mut self, view: &View<'_>) -> Option<Input> {
        let step = &view.route.steps[self.index];
        match step.kind {
            kind if kind.is_on_foot() => self.walk(view, step),
            _ if self.is_steered(step) => self.steer(view, step),
            Move::Jump | Move::Drop => self.leap(view, step),
            _ => self.fall(view, step),
        }
    }

    /// Keeps to the line, which is what was measured to be clear.
    fn walk(&self, view: &View<'_>, step: &Step) -> Option<Input> {
        let (from, to) = view.leg(self.index, view.agent.settings.radius);
        let (center, (way, length)) = (view.center(), (to - from).normalize_and_length());
        let (left, distance) = ((to - center).dot(way), to.distance(center));
        let is_taken = view
            .others
            .iter()
            .any(|other| other.distance(step.position) < 0.8 && *other != view.character.position);
        (distance > if is_taken { 1.0 } else { NEAR } && (left > 0.0 || distance > 0.8))
            .then_some(())?;
        let stops = view
            .route
            .steps
            .get(self.index + 1)
            .is_none_or(|next| next.run.is_some());
        let lure = to - way * (left - 0.8).clamp(0.0, length);
        Some(view.holding(
            step,
            view.walking(
                lure - center,
                if stops {
                    (distance * 1.2).clamp(0.25, 1.0)
                } else {
                    1.0
                },
            ),
        ))
    }

    fn leap(&mut self, view: &View<'_>, step: &Step) -> Option<Input> {
        let (character, run) = (view.character, self.run.or(step.run).unwrap_or_default());
        if character.ground.is_none() {
            self.has_left = true;
            return Some(Input::default().hold(Button::Jump));
        }
        (!self.has_left).then_some(())?;
        let mut input = view.walking(run, run.length());
        input
            .pressed
            .set(Button::ResetGravity, character.powers.active().is_some());
        let wanted = run * view.agent.settings.walk_speed;
        let is_up_to_speed = (character.velocity - character.ground_velocity - wanted)
            .reject_from_normalized(view.up())
            .length()
            < 0.6;
        let is_past =
            (character.position - view.leg(self.index, 0.0).0).dot(run.normalize_or_zero()) > 0.25;
        Some(if step.kind == Move::Jump && (is_up_to_speed || is_past) {
            input.press(Button::Jump)
        } else {
            input
        })
    }

    /// Stops, waits until the power is ready, uses it, and lets it do the rest.
    fn fall(&mut self, view: &View<'_>, step: &Step) -> Option<Input> {
        let (character, settings, power) =
            (view.character, &view.agent.settings, step.kind.power()?);
        let normal = step.normal.unwrap_or_default();
        if self.has_left {
            let has_landed = character
                .ground
                .is_some_and(|ground| ground.normal.dot(normal) > 0.7)
                && (view.center() - step.position).dot(normal) < 1.0;
            return (!has_landed).then_some(Input::default());
        }
        let seconds =
            (2.0 * view.center().distance(step.position) / settings.power_strength).sqrt();
        let energy = (settings.limits(power).drain * (seconds + 0.3)).min(settings.power_energy);
        let is_ready = character.powers.cooldown(power) == 0.0
            && character.powers.energy() * settings.power_energy >= energy;
        if !is_ready
            || (character.ground.is_some()
                && (character.velocity - character.ground_velocity).length() > 0.3)
        {
            return Some(Input::default());
        }
        self.has_left = true;
        let from = if power == Power::Directional {
            view.center() - normal * settings.radius
        } else {
            character.position + character.up * settings.eye_height()
        };
        Some(
            Input::default()
                .aiming(step.position - from)
                .press(power.button()),
        )
    }

    /// Speeds up along the line until it is time to brake, and steers back to it all the while.
    fn steer(&mut self, view: &View<'_>, step: &Step) -> Option<Input> {
        let (agent, center, velocity) = (view.agent, view.center(), view.character.velocity);
        let (from, to) = view.leg(self.index, KNEE);
        let (mut way, distance) = ((to - from).normalize_or_zero(), to.distance(center));
        let left = (to - center).dot(way);
        let is_there = left < (velocity.dot(way) * view.around.dt as f32).max(0.1)
            && distance < (step.room * 0.8).clamp(0.45, 3.0) + step.exit_speed * 0.05;
        (distance > NEAR * 0.5 && !is_there).then_some(())?;
        if left < distance * 0.3 && left < 1.0 {
            way = (to - center) / distance;
        }
        let (left, speed) = ((to - center).dot(way), velocity.dot(way));
        let stopping =
            |metres: f32, last: f32| (last * last + 2.0 * agent.thrust() * metres.max(0.0)).sqrt();
        let mut allowed = stopping(
            left - speed * view.around.dt as f32,
            step.exit_speed.max(CREEP),
        )
        .min(agent.top_speed());
        // What has drifted into the way is met gently.
        let ahead = Ray::new(
            center,
            way,
            (speed * speed / (2.0 * agent.thrust()) + 3.0).min(left - 1.0),
        )
        .radius(agent.settings.radius);
        if let Some(hit) = (speed > 6.0 && ahead.length > 0.0)
            .then(|| view.around.collision.cast(&ahead, view.around.time))
            .flatten()
            .filter(|hit| hit.velocity != Vec3::ZERO)
        {
            allowed = allowed.min(stopping(hit.distance - 2.0, 3.0));
        }
        let (back, astray) = ((to - way * left) - center).normalize_and_length();
        let homing = if astray > 1e-3 {
            back * (astray * 3.0).min((agent.thrust() * astray).sqrt())
        } else {
            Vec3::ZERO
        };
        let wanted = view.giving_way(way * allowed + homing);
        if agent.has(Move::Fly) {
            return Some(
                Input::default()
                    .heading(wanted)
                    .aiming(wanted)
                    .moving([0.0, wanted.length() / agent.top_speed()]),
            );
        }
        self.is_braking = speed
            > if self.is_braking {
                allowed - (0.4 + 0.12 * allowed).min(0.6 * allowed)
            } else {
                allowed
            };
        let strength = agent.settings.power_strength;
        let sideways = ((wanted - velocity).reject_from_normalized(way) * 7.0)
            .clamp_length_max(strength * if self.is_braking { 0.7 } else { 0.92 });
        let onward = (strength * strength - sideways.length_squared())
            .max(0.0)
            .sqrt();
        let down =
            (sideways + way * if self.is_braking { -onward } else { onward }).normalize_or(way);
        let input = if view.character.ground.is_some() {
            view.walking(wanted, 1.0)
        } else {
            Input::default()
        };
        let is_aimed = view.character.powers.active() == Some(Power::Directional)
            && -view.up().dot(down) > AIMED;
        Some(if is_aimed {
            input
        } else {
            input.aiming(down).press(Button::Directional)
        })
    }
}
