//! An actor's part of each substep, before and after rapier's step.

use anydown::Level;
use anydown::actor::{Authority, BodyContacts, Crowd, Member, Role};
use anydown::collision::Collision;
use anydown::motion::Surroundings;
use anydown::vehicle::Fleet;

use super::Actor;
use super::proxy::Proxy;
use crate::engine::Engine;

/// One substep, as one actor sees it.
#[derive(Clone, Copy)]
pub(crate) struct Substep<'a> {
    pub(crate) level: &'a Level,
    pub(crate) crowd: &'a Crowd,
    /// The actor's index in the crowd.
    pub(crate) index: usize,
    /// The actor's id.
    pub(crate) id: u64,
    /// The scene time at which the substep begins, in seconds.
    pub(crate) time: f64,
    /// The length of the substep, in seconds.
    pub(crate) dt: f64,
    /// The number of substeps in the tick.
    pub(crate) count: u32,
}

impl Substep<'_> {
    fn surroundings<'a>(&'a self, collision: &'a dyn Collision) -> Surroundings<'a> {
        let mut surroundings = self.level.surroundings(self.time, self.dt);
        surroundings.collision = collision;
        surroundings
    }
}

impl Actor {
    /// Returns the actor as a member of the crowd.
    pub(crate) fn member(&self, id: u64, surroundings: &Surroundings<'_>) -> Member {
        let role = match self.proxy {
            _ if self.authority.is_shown() => Role::Obstacle,
            Some(Proxy::Ragdoll(_)) => Role::Simulated,
            _ => Role::Free,
        };
        Member::new(id, &self.character, &self.controller)
            .role(role)
            .within(&surroundings.channel(self.channel.as_deref()))
    }

    /// Moves a seated character with its vehicle, through a whole tick.
    pub(crate) fn ride(&mut self, fleet: &Fleet, surroundings: &Surroundings<'_>) {
        let surroundings = surroundings.channel(self.channel.as_deref());
        let events = fleet.carry(
            &mut self.character,
            self.controller.settings(),
            &surroundings,
        );
        self.events.extend(events.iter());
    }

    /// Exchanges momentum with loose bodies, and prepares the proxy for rapier's step.
    pub(crate) fn before_step(&mut self, engine: &mut Engine, substep: &Substep<'_>) {
        if !self.authority.is_shown() {
            self.exchange_momentum(engine, substep);
            // A body that hits the actor and knocks it down makes it a ragdoll within the same step.
            self.update_proxy(engine, substep.level);
        }
        self.describe_proxy(engine, substep.id);
        self.drive_proxy(engine, substep);
    }

    fn exchange_momentum(&mut self, engine: &mut Engine, substep: &Substep<'_>) {
        let Some(bodies) = engine.loose_body_collision() else {
            return;
        };
        let find = match self.proxy {
            Some(Proxy::Kinematic(_)) => BodyContacts::find,
            Some(Proxy::Hover(_)) => BodyContacts::find_fast,
            _ => return,
        };
        let settings = self.controller.settings();
        let contacts = find(&self.character, settings, &substep.surroundings(&bodies));
        let event = contacts.exchange(engine, &mut self.character, settings, &self.input);
        self.events.extend(&event);
    }

    /// Applies the character's state and input to its proxy.
    fn drive_proxy(&mut self, engine: &mut Engine, substep: &Substep<'_>) {
        let character = &mut self.character;
        match (&mut self.proxy, self.controller.hover()) {
            (Some(Proxy::Ragdoll(ragdoll)), _) => match self.authority {
                Authority::Shown(pelvis) => {
                    ragdoll.follow_remote_pelvis(engine, &mut self.rig, character.gravity, pelvis);
                }
                _ => ragdoll.before_step(engine, &mut self.rig, character),
            },
            (Some(Proxy::Hover(body)), Some(hover)) => {
                let world = engine.collision(substep.level);
                let collision = substep.crowd.collision(substep.index, &world);
                let surroundings = substep
                    .surroundings(&collision)
                    .channel(self.channel.as_deref())
                    .moves(&self.moves);
                let input = self.input.divided(substep.count);
                if let Some(thrust) = self.controller.thrust(character, &input, &surroundings) {
                    self.events.extend(thrust.events.iter());
                    engine.resize_capsule(body.body, &hover.hull_of(character));
                    body.before_step(engine, hover, &thrust, substep.dt as f32);
                }
            }
            (Some(Proxy::Kinematic(capsule)), _) => {
                capsule.follow(engine, character, self.controller.settings());
            }
            _ => {}
        }
    }

    /// Moves the character over the step that rapier has just taken.
    pub(crate) fn after_step(&mut self, engine: &Engine, substep: &Substep<'_>) {
        if !self.authority.is_shown() {
            self.move_character(engine, substep);
        } else if let Some(Proxy::Ragdoll(ragdoll)) = &mut self.proxy {
            ragdoll.read_parts(engine, &mut self.rig);
        }
        self.input = self.input.continued();
    }

    fn move_character(&mut self, engine: &Engine, substep: &Substep<'_>) {
        let world = engine.collision(substep.level);
        let collision = substep.crowd.collision(substep.index, &world);
        let surroundings = substep
            .surroundings(&collision)
            .channel(self.channel.as_deref())
            .moves(&self.moves);
        let settings = self.controller.settings();
        let input = self.input.divided(substep.count);
        let character = &mut self.character;
        let events = match (&mut self.proxy, self.controller.hover()) {
            (Some(Proxy::Ragdoll(ragdoll)), _) => ragdoll.after_step(
                engine,
                &mut self.rig,
                character,
                settings,
                &input,
                &surroundings,
            ),
            (Some(Proxy::Hover(body)), Some(hover)) => {
                body.after_step(engine, hover, character, &surroundings)
            }
            _ => self.controller.step(character, &input, &surroundings),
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
