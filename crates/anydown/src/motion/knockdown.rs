//! Taking damage, being knocked down, and getting up again.

use glam::Vec3;

use super::frame::Stage;
use super::tick::Tick;
use super::{Character, Event, Events, Input, Settings, Stance, Surroundings, Timers};
use crate::space::turn::across;
use crate::space::{Moving, Pose};

/// The deceleration of a knocked-down character that skids along the ground, in m/s².
const SKID_DECELERATION: f32 = 12.0;
/// A ragdoll's limbs reach this fraction of its height from the pelvis.
const LIMB_REACH_FRACTION: f32 = 0.75;
/// A ragdoll has hit a surface once its pelvis loses this fraction of its speed toward it in a tick.
const MIN_IMPACT_FRACTION: f32 = 0.015;
/// A surface has caused that loss if their directions have more than this cosine (60°).
const MIN_IMPACT_COSINE: f32 = 0.5;

impl Character {
    pub(super) fn is_knocked_down(&self) -> bool {
        self.stance == Stance::Ragdoll
    }

    /// Subtracts `damage` from the character's health and knocks it down for `seconds`. With zero
    /// seconds it stays on its feet. Returns false, and does nothing, if it is invulnerable.
    pub fn hit(&mut self, damage: f32, seconds: f32) -> bool {
        if self.timers.invulnerable > 0.0 {
            return false;
        }
        self.health = (self.health - damage.max(0.0)).max(0.0);
        if seconds > 0.0 {
            self.stance = Stance::Ragdoll;
            self.ground = None;
            self.vert = None;
            self.can_cut_jump = false;
            self.timers = Timers {
                down: seconds.max(self.timers.down),
                ..Timers::default()
            };
        }
        true
    }

    /// Adds `velocity_change` to the character's velocity, as a hit from a loose body does. A change
    /// of more than `knock_down_speed` hurts it as a hard landing would, and knocks it down.
    pub fn shove(
        &mut self,
        velocity_change: impl Into<[f32; 3]>,
        settings: &Settings,
    ) -> Option<Event> {
        let velocity_change = Vec3::from_array(velocity_change.into());
        if !velocity_change.is_finite() {
            return None;
        }
        self.velocity += velocity_change;
        let speed = velocity_change.length();
        let excess_speed = speed - settings.knock_down_speed;
        let damage = excess_speed * settings.landing_damage;
        if excess_speed > 0.0 && self.hit(damage, settings.ragdoll_time) {
            Some(Event::Struck { speed, damage })
        } else {
            None
        }
    }

    /// Advances a knocked-down character whose ragdoll you simulate yourself. Call it instead of a
    /// controller's `step`.
    ///
    /// Pass the position and velocity of the pelvis at the end of the tick. Afterwards, give every
    /// part of the ragdoll the character's `gravity`. When the knockdown ends, the character stands
    /// up in free space near the pelvis. A sudden loss of speed into a surface hurts it.
    pub fn follow_ragdoll(
        &mut self,
        pelvis: impl Into<[f32; 3]>,
        velocity: impl Into<[f32; 3]>,
        settings: &Settings,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let pelvis = Vec3::from_array(pelvis.into());
        if !self.is_knocked_down() || !pelvis.is_finite() {
            return Events::default();
        }
        let Some(stage) = Stage::new(self, settings, surroundings) else {
            return Events::default();
        };
        let end_time = surroundings.end_time();
        let mut body = Moving::still(Pose::at(pelvis));
        body.velocity = Vec3::from_array(velocity.into());
        if let Some(frame) = &stage.frame {
            body = frame.moving_to_local(&body, end_time);
        }
        stage.begin_step(self);
        let mut events = stage.with_view(|local| self.follow_pelvis(&body, settings, input, local));
        stage.leave(self, end_time);
        stage.report_range(self, &mut events);
        events
    }

    fn follow_pelvis(
        &mut self,
        pelvis: &Moving,
        settings: &Settings,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let old_velocity = self.velocity;
        self.position = pelvis.pose.position - self.up * settings.radius;
        self.velocity = pelvis.velocity;
        let Some(mut tick) = Tick::new(settings, self, input, surroundings) else {
            return Events::default();
        };
        tick.body.time = surroundings.end_time();
        tick.character.is_placed = true;
        tick.sample_gravity();
        tick.update_abilities();
        tick.record_ragdoll_impact(old_velocity);

        let up = tick.gravity_up();
        let rotation = tick.turn_to_up(up).whole();
        tick.body.up = up;
        tick.character.facing = across(rotation * tick.character.facing, up);
        if tick.try_get_up() {
            tick.stand_in_free_space();
        }
        tick.finish()
    }
}

impl Tick<'_> {
    /// Finishes the tick of a knocked-down character with no ragdoll. Its capsule falls and skids.
    pub(super) fn finish_knocked_down(mut self) -> Events {
        self.move_and_slide(|_| false);
        if let Some(contact) = self.probe.find_ground(&self.body) {
            // Ground with a friction of its own has already slowed the slide.
            if contact.material.friction.is_none() {
                let max_change = SKID_DECELERATION * self.body.scale * self.dt;
                self.character.velocity =
                    (self.character.velocity).move_towards(contact.velocity, max_change);
            }
            self.character.ground_velocity = contact.velocity;
        }
        self.stand_upright();
        self.try_get_up();
        self.finish()
    }

    /// Records an impact if the pelvis, which moved at `old_velocity`, has begun to stop against a
    /// surface.
    ///
    /// Limbs take several ticks to stop a body, so the impact's speed is the closing speed when they
    /// first touch. A limb that only clips an edge does not slow the pelvis enough to count.
    fn record_ragdoll_impact(&mut self, old_velocity: Vec3) {
        let incoming = old_velocity + self.gravity() * self.dt;
        let drag = self.gravity_sample.drag * self.dt;
        let change = self.character.velocity - incoming
            + (incoming - self.gravity_sample.drag_velocity) * drag.min(1.0);
        if change.length() < self.settings.safe_landing_speed * MIN_IMPACT_FRACTION {
            return;
        }
        let reach = self.settings.height * LIMB_REACH_FRACTION;
        for hit in self.body.foot_probe(reach).contacts {
            let closing_speed = (hit.velocity - incoming).dot(hit.normal);
            let lost_speed = change.dot(hit.normal);
            let is_stopping = lost_speed > closing_speed * MIN_IMPACT_FRACTION
                && lost_speed > change.length() * MIN_IMPACT_COSINE;
            if is_stopping {
                self.record_impact_on(closing_speed * (1.0 - hit.material.bounce), hit.normal);
            }
        }
    }

    /// Ends the knockdown if its timer has expired. Returns whether it did.
    fn try_get_up(&mut self) -> bool {
        let has_expired = self.character.timers.down <= 0.0;
        if has_expired {
            self.leave_ground();
            self.events.push(Event::GotUp);
        }
        has_expired
    }
}
