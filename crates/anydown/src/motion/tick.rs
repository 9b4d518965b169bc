//! The phases of a tick that do not depend on how the character gets about on the ground.

use glam::{Quat, Vec3};

use super::body::{Body, NEAR};
use super::footing::{Footing, Slopes};
use super::{Button, Character, Event, Events, Input, Settings, Stance, Surroundings};
use crate::field::{Query, Sample};
use crate::space::quat;
use crate::space::turn::{Turn, across};

/// Gravity weaker than this, in metres a second squared, leaves up as it was.
const WEIGHTLESS: f32 = 1e-3;

/// What is left of a timer after `dt`. It ends on the nearest tick, whatever the rounding.
pub(super) fn count_down(seconds: f32, dt: f32) -> f32 {
    if seconds > dt * 1.5 {
        seconds - dt
    } else {
        0.0
    }
}

pub(super) struct Tick<'a> {
    pub(super) settings: &'a Settings,
    pub(super) around: &'a Surroundings<'a>,
    pub(super) input: Input,
    pub(super) character: &'a mut Character,
    pub(super) body: Body<'a>,
    pub(super) slopes: Slopes,
    /// What was last felt.
    pub(super) pull: Sample,
    pub(super) events: Events,
    pub(super) dt: f32,
    /// The most speed along gravity that anything has taken away during the tick.
    pub(super) impact: f32,
    /// The lower sphere's centre as the tick began.
    start: Vec3,
}

impl<'a> Tick<'a> {
    /// Changes nothing yet. None if there is no sense in running the tick.
    pub(super) fn open(
        settings: &'a Settings,
        character: &'a mut Character,
        input: &Input,
        around: &'a Surroundings<'a>,
    ) -> Option<Self> {
        let dt = around.dt as f32;
        (character.mend() && around.time.is_finite() && dt.is_finite() && dt > 0.0).then_some(())?;
        let body = Body::new(
            around.collision,
            around.time,
            character.position,
            character.up,
            settings,
        );
        let slopes = Slopes::new(character.gravity_up, settings);
        let (input, pull, events, start) = (
            input.cleaned(),
            Sample::default(),
            Events::default(),
            body.center,
        );
        Some(Self {
            settings,
            around,
            input,
            character,
            body,
            slopes,
            pull,
            events,
            dt,
            impact: 0.0,
            start,
        })
    }

    /// Opens a tick, feels gravity, makes room for the body and obeys the buttons.
    pub(super) fn begin(
        settings: &'a Settings,
        character: &'a mut Character,
        input: &Input,
        around: &'a Surroundings<'a>,
    ) -> Option<Self> {
        let mut tick = Self::open(settings, character, input, around)?;
        tick.character.hull = None;
        if tick.character.placed {
            tick.feel();
            tick.body.look();
            tick.make_room();
        } else {
            tick.place();
        }
        tick.obey();
        Some(tick)
    }

    /// The buttons that mean the same to every controller.
    pub(super) fn obey(&mut self) {
        self.time_dodge();
        self.use_powers();
    }

    /// Samples gravity where the body is now.
    pub(super) fn feel(&mut self) {
        let query = Query::new(self.body.center, self.body.time).channel(self.around.channel);
        self.pull = self
            .power_pull()
            .map_or_else(|| self.around.gravity.sample(query), Sample::from);
        if !self.pull.gravity.length().is_finite() {
            self.pull = Sample::default();
        }
        if self.pull.gravity.length() > WEIGHTLESS {
            self.slopes.up = -self.pull.gravity.normalize();
        }
    }

    /// Up depends on where the lower sphere is, and that depends on up, so this goes round twice.
    pub(super) fn place(&mut self) {
        let (feet, radius) = (self.character.position, self.body.radius);
        (self.body.center, self.slopes.up) = (feet, self.character.up);
        self.feel();
        // Feet that are a hair under an inner wall, or under a thin one, may feel nothing.
        if self.pull.gravity == Vec3::ZERO {
            self.body.center = feet + self.slopes.up * radius;
            self.feel();
        }
        for _ in 0..2 {
            (self.body.up, self.body.center) = (self.slopes.up, feet + self.slopes.up * radius);
            self.feel();
        }
        let facing = self.character.facing;
        self.character.facing = match facing.cross(self.body.up).length() > 1e-3 {
            true => across(facing, self.body.up),
            false => across(self.character.up, self.body.up),
        };
        (self.character.up, self.start) = (self.body.up, self.body.center);
        (self.character.placed, self.character.ground_velocity) = (true, Vec3::ZERO);
        self.find_room();
        self.character.gravity_up = self.slopes.up;
    }

    /// Moves an upright body out of any wall, and stands it on any ground that it then touches.
    pub(super) fn find_room(&mut self) {
        self.body.look();
        if self.body.depth() < self.body.radius * 0.5 {
            self.slopes.make_room(&mut self.body, None);
        }
        if !self.body.escape(self.character.facing) {
            self.events.push(Event::Squeezed);
        }
        self.feel();
        if let Some(footing) = self
            .slopes
            .settle(&mut self.body, NEAR)
            .filter(|_| !self.character.is_down())
        {
            if self.character.velocity == Vec3::ZERO {
                self.character.velocity = footing.velocity;
            }
            // One that arrives falling lands in the usual way.
            if (self.character.velocity - footing.velocity).dot(footing.ground.normal) > -1.0 {
                self.stand(footing);
            }
        }
    }

    /// Gets out of whatever has moved into the body.
    pub(super) fn make_room(&mut self) {
        if self.slopes.make_room(&mut self.body, None) {
            return;
        }
        self.events.push(Event::Squeezed);
        if self.body.depth() > self.body.radius * 0.5 {
            self.body.escape(self.character.facing);
        }
    }

    pub(super) fn stand(&mut self, footing: Footing) {
        let character = &mut *self.character;
        (character.stance, character.ground) = (Stance::Grounded, Some(footing.ground));
        (character.ground_velocity, character.rising) = (footing.velocity, false);
        (character.coyote, character.steering_gain) = (self.settings.coyote_time, 0.0);
        (character.vert, character.transferred) = (None, false);
    }

    pub(super) fn leave_ground(&mut self) {
        (
            self.character.stance,
            self.character.ground,
            self.character.vert,
        ) = (Stance::Airborne, None, None);
    }

    /// The velocity relative to the last ground.
    pub(super) fn own_velocity(&self) -> Vec3 {
        self.character.velocity - self.character.ground_velocity
    }

    /// Turns one who is on foot, which also ends the vert air of one who was skating a tick ago.
    pub(super) fn steer(&mut self) {
        if self.character.vert.is_some() {
            self.leave_ground();
        }
        let (up, mut facing) = (self.body.up, self.character.facing);
        if let Some(heading) = self.input.heading {
            // A heading is level in gravity, which the body may not be yet.
            let level = heading.reject_from_normalized(self.slopes.up);
            if level.length() > 1e-3 {
                facing = Turn::between(self.slopes.up, up, facing).whole() * level;
            }
        }
        let turn = (self.input.turn * self.dt % 360.0).to_radians();
        self.character.facing = across(quat::from_axis_angle(up, turn) * facing, up);
    }

    /// Straight ahead, level in gravity.
    pub(super) fn forward(&self) -> Vec3 {
        let facing = self.character.facing;
        across(
            Turn::between(self.body.up, self.slopes.up, facing).whole() * facing,
            self.slopes.up,
        )
    }

    /// The level velocity that the player asks for.
    pub(super) fn wish(&self) -> Vec3 {
        let (forward, movement) = (self.forward(), self.input.movement);
        let sprint = if self.input.held.contains(Button::Sprint) {
            self.settings.sprint_factor
        } else {
            1.0
        };
        (forward.cross(self.slopes.up) * movement.x + forward * movement.y)
            * (self.settings.walk_speed * sprint)
    }

    /// Moves time on to `time`, and the body with the ground that it stands on. Returns the ground's turn.
    pub(super) fn ride(&mut self, time: f64) -> Quat {
        let (world, before) = (
            self.body.world,
            std::mem::replace(&mut self.body.time, time),
        );
        let Some(ground) = &mut self.character.ground else {
            return Quat::IDENTITY;
        };
        let frames = world
            .frame(ground.surface, before)
            .zip(world.frame(ground.surface, time));
        let Some((from, to)) = frames.filter(|(from, to)| from.pose != to.pose) else {
            return Quat::IDENTITY;
        };
        let (from, to) = (from.pose, to.pose);
        let turn = quat::compose(to.rotation, from.rotation.conjugate());
        // Adding the small change, instead of working out the new place, keeps rounding from drifting.
        let carry = |point: Vec3| {
            let swing = turn.xyz().cross(point - from.position) * 2.0;
            (to.position - from.position) + swing * turn.w + turn.xyz().cross(swing)
        };
        self.body.center += carry(self.body.center);
        (ground.point, ground.normal) = (ground.point + carry(ground.point), turn * ground.normal);
        self.body.up = (turn * self.body.up).normalize();
        self.slopes.up = (turn * self.slopes.up).normalize();
        self.character.facing = turn * self.character.facing;
        turn
    }

    pub(super) fn turn_to(&self, up: Vec3) -> Turn {
        Turn::between(self.body.up, up, self.character.facing)
    }

    /// Swings the body toward the unit `target` about its lower sphere, as far as there is room.
    pub(super) fn right_body(&mut self, target: Vec3, degrees_per_second: f32) {
        let turn = self.turn_to(target);
        let mut left = turn.angle.min(degrees_per_second.to_radians() * self.dt);
        let mut step = left / self.body.strides(left * self.body.span) as f32;
        let allowed = self.body.depth().max(self.body.slop());
        let only_underfoot = self
            .body
            .contacts
            .iter()
            .all(|hit| hit.normal.dot(self.body.up) > 0.1);
        let surely_room = only_underfoot && left * self.body.span < NEAR && left < 0.1;
        let mut refusals = 0;
        while left > 1e-6 && refusals < 4 {
            let (before, swing) = (
                self.body.up,
                quat::from_axis_angle(turn.axis, step.min(left)),
            );
            self.body.up = (swing * before).normalize();
            if !surely_room {
                self.body.look();
            }
            if self.body.depth() <= allowed {
                self.character.facing = swing * self.character.facing;
                left -= step;
            } else {
                (self.body.up, step, refusals) = (before, step * 0.5, refusals + 1);
            }
        }
    }

    pub(super) fn finish(mut self) -> Events {
        self.take_impact();
        let Self {
            character, body, ..
        } = self;
        // Adding the change leaves the bits of a character that stands still alone.
        character.position += (body.center - self.start) + (character.up - body.up) * body.radius;
        character.facing = across(character.facing, body.up);
        (character.up, character.gravity_up, character.gravity) =
            (body.up, self.slopes.up, self.pull.gravity);
        character.jump_wanted = (character.jump_wanted - self.dt).max(0.0);
        if character.ground.is_none() {
            character.coyote = (character.coyote - self.dt).max(0.0);
        }
        self.events
    }
}
