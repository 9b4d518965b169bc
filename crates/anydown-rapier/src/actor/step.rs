//! An actor's part of each substep, before and after rapier's step.

use anydown::Level;
use anydown::motion::Surroundings;

use super::controller::Controller;
use super::proxy::Proxy;
use super::{Actor, Authority};
use crate::engine::Engine;

impl Actor {
    /// Prepares the proxy for a step of `dt` seconds.
    pub(crate) fn before_step(&mut self, engine: &mut Engine, level: &Level, dt: f64) {
        self.update_proxy(engine, level);
        if let Authority::Shown(pelvis) = self.authority {
            if let Some(Proxy::Ragdoll(ragdoll)) = &mut self.proxy {
                ragdoll.follow_remote_pelvis(engine, &mut self.rig, self.character.gravity, pelvis);
            }
            return;
        }
        self.drive_proxy(engine, level, dt);
        // A body that hits the actor and knocks it down makes it a ragdoll within the same step.
        let was_knocked_down =
            self.is_knocked_down() && matches!(self.proxy, Some(Proxy::Kinematic(_)));
        if was_knocked_down && self.authority == Authority::Own {
            self.update_proxy(engine, level);
            self.drive_proxy(engine, level, dt);
        }
    }

    /// Applies the character's state and input to its proxy.
    fn drive_proxy(&mut self, engine: &mut Engine, level: &Level, dt: f64) {
        let character = &mut self.character;
        match (&mut self.proxy, &self.controller) {
            (Some(Proxy::Ragdoll(ragdoll)), _) => {
                ragdoll.before_step(engine, &mut self.rig, character)
            }
            (Some(Proxy::Hover(body)), Controller::Hover(hover)) => {
                let collision = engine.collision(level);
                let surroundings = Surroundings::new(&level.field, &collision, engine.time, dt)
                    .channel(self.channel.as_deref());
                if let Some(thrust) = hover.thrust(character, &self.input, &surroundings) {
                    self.events.extend(thrust.events.iter());
                    body.before_step(engine, &thrust, dt as f32);
                }
            }
            (Some(Proxy::Kinematic(capsule)), controller) => {
                let settings = controller.settings();
                let event =
                    capsule.before_step(engine, character, settings, &self.input, dt as f32);
                self.events.extend(&event);
            }
            _ => {}
        }
    }

    /// Moves the character over the step that rapier has just taken.
    pub(crate) fn after_step(&mut self, engine: &Engine, surroundings: &Surroundings<'_>) {
        if !self.is_shown() {
            self.move_character(engine, surroundings);
        } else if let Some(Proxy::Ragdoll(ragdoll)) = &mut self.proxy {
            ragdoll.read_parts(engine, &mut self.rig);
        }
        self.input = self.input.continued();
    }

    fn move_character(&mut self, engine: &Engine, surroundings: &Surroundings<'_>) {
        let surroundings = surroundings.channel(self.channel.as_deref());
        let settings = self.controller.settings();
        let character = &mut self.character;
        let events = match (&mut self.proxy, &self.controller) {
            (Some(Proxy::Ragdoll(ragdoll)), _) => ragdoll.after_step(
                engine,
                &mut self.rig,
                character,
                settings,
                &self.input,
                &surroundings,
            ),
            (Some(Proxy::Hover(body)), Controller::Hover(hover)) => {
                body.after_step(engine, hover, character, &surroundings)
            }
            (_, controller) => controller.step_kinematic(character, &self.input, &surroundings),
        };
        self.events.extend(events.iter());
    }

    /// Advances the get-up blend by `dt` seconds, and changes the proxy if the actor has been
    /// knocked down or has got up.
    pub(crate) fn finish_step(&mut self, engine: &mut Engine, level: &Level, dt: f64) {
        self.rig.advance(dt as f32);
        self.update_proxy(engine, level);
    }
}
