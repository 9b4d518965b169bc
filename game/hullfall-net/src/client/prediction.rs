//! Runs the client's own player ahead of the host, with the toolkit's own step. Loose bodies are
//! run too, so that pushing one feels as instant as walking. When the host's word on a past tick
//! differs from what was predicted, every tick since is run again from that word.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Stance};
use anydown_rapier::{Actor, ActorId, Authority, Physics};
use hullfall_sim::Arena;
use hullfall_sim::heist::{Board, Deed, Pack};
use hullfall_sim::tuning::DT;

use crate::Controls;
use crate::state::{Loose, Own};
use crate::wire::SNAPSHOT_EVERY;

/// Ticks that are remembered. With no word from the host for longer, prediction begins afresh.
pub(super) const MAX_HISTORY: usize = 660;
/// Ticks for which whole copies of the physics are kept.
const MAX_SAVED: usize = 48;
/// A loose body within this many metres of the player could change what the player does.
const NEAR: f32 = 8.0;
/// A correction of more than this many metres is shown at once.
const LONGEST_GLIDE: f32 = 4.0;
/// The part of a correction that is still unshown after a tick.
pub(super) const GLIDE: f32 = 0.86;

/// How a tick began, and what it was given.
struct Past {
    character: Character,
    controller: ControllerKind,
    bodies: Vec<Loose>,
    controls: Controls,
    /// Kept while a loose body is close. Rapier remembers its contacts, and goes wrong if it is put back without them.
    physics: Option<Box<Physics>>,
}

pub(super) struct Prediction {
    pub(super) arena: Arena,
    pub(super) physics: Physics,
    pub(super) actor: ActorId,
    /// The next tick to run. `history` ends with the one before it.
    pub(super) tick: u64,
    history: VecDeque<Past>,
    pub(super) life: u8,
    /// The host's last word was of a ragdoll, whose fall only the host can know.
    was_down: bool,
    /// Added to what is drawn, so that a correction is a glide.
    pub(super) unshown: Vec3,
    /// In a heist: what moves its gates and fields, the player's things, and what they did in the last tick, with their aim.
    pub(super) board: Option<Arc<Board>>,
    pub(super) pack: Option<Pack>,
    pub(super) deed: Option<(Deed, Vec3)>,
}

impl Prediction {
    /// Begins from the host's word on `tick`. None if its settings have no meaning.
    pub(super) fn new(arena: &Arena, tick: u64, own: &Own) -> Option<Self> {
        let mut physics = arena.fresh_physics();
        let actor = physics
            .add_actor(own.controller, own.settings, own.character)
            .ok()?;
        physics[actor].authority = Authority::Predicted;
        let (arena, was_down) = (arena.clone(), own.pelvis.is_some());
        Some(Self {
            arena,
            physics,
            actor,
            tick,
            history: VecDeque::new(),
            life: own.life,
            was_down,
            unshown: Vec3::ZERO,
            board: None,
            pack: own.pack,
            deed: None,
        })
    }

    /// Moves what has been predicted into the zone where the host says that the player now is.
    /// Zones overlap along a whole bridge, so it does no harm to have stayed in the old one till now.
    pub(super) fn rebase(&mut self, arena: &Arena, own: &Own) -> Option<()> {
        let (offset, mut character) = (
            arena.offset_from(self.arena.zone())?,
            self.player().character,
        );
        let Self {
            physics,
            actor,
            arena,
            ..
        } = Self::new(arena, self.tick, own)?;
        character.rebase(offset);
        (self.physics, self.actor, self.arena) = (physics, actor, arena);
        self.physics[actor].character = character;
        self.history
            .iter_mut()
            .for_each(|past| past.character.rebase(offset));
        Some(())
    }

    /// Drops what has been predicted, so that prediction begins afresh at the next snapshot's tick.
    pub(super) fn forget(&mut self) {
        self.history.clear();
    }

    pub(super) fn player(&self) -> &Actor {
        &self.physics[self.actor]
    }

    fn now(&self, controls: Controls) -> Past {
        let (character, controller) = (self.player().character, self.player().controller());
        Past {
            character,
            controller,
            bodies: Loose::all(&self.physics).collect(),
            controls,
            physics: None,
        }
    }

    pub(super) fn step(&mut self, controls: Controls) {
        if self.history.len() == MAX_HISTORY {
            self.history.pop_front();
        }
        let mut past = self.now(controls);
        let is_close = |body: &Loose| body.pose.position.distance(past.character.position) < NEAR;
        if self.tick.is_multiple_of(SNAPSHOT_EVERY) && past.bodies.iter().any(is_close) {
            past.physics = Some(Box::new(self.physics.clone()));
        }
        self.history.push_back(past);
        self.history
            .iter_mut()
            .nth_back(MAX_SAVED)
            .into_iter()
            .for_each(|old| old.physics = None);
        let actor = &mut self.physics[self.actor];
        if let Some(controller) = controls.controller() {
            _ = actor.set_controller(controller, *actor.settings());
        }
        actor.input = controls.input();
        if let Some(board) = &self.board {
            self.arena.set(
                board.setting(self.arena.zone(), self.tick),
                &mut self.physics,
            );
        }
        self.physics
            .step(self.arena.level(), self.tick as f64 * DT, DT);
        let (character, acts) = (self.player().character, controls.acts());
        let deed = self
            .pack
            .as_mut()
            .and_then(|pack| pack.arms.step(&acts, pack.hands(&character)));
        self.deed = deed.map(|deed| (deed, acts.aim.unwrap_or(character.facing)));
        self.tick += 1;
    }

    /// Runs the weapons on from the host's word on the tick that the history begins with.
    pub(super) fn rearm(&mut self, own: &Own) {
        self.pack = own.pack.map(|mut pack| {
            self.history.iter().for_each(|past| {
                _ = pack
                    .arms
                    .step(&past.controls.acts(), pack.hands(&past.character))
            });
            pack
        });
    }

    /// Takes the host's word on how `tick` began, with those loose bodies that it spoke of.
    /// Returns the metres by which the prediction had missed, unless there was none to judge.
    pub(super) fn reconcile(
        &mut self,
        tick: u64,
        own: &Own,
        bodies: &BTreeMap<usize, Loose>,
    ) -> Option<f32> {
        let since = self
            .tick
            .checked_sub(tick)
            .map(|ticks| ticks as usize)
            .filter(|&ticks| ticks <= self.history.len());
        self.history
            .drain(..self.history.len() - since.unwrap_or(0));
        let present = self
            .history
            .is_empty()
            .then(|| self.now(Controls::default()));
        let then = present
            .as_ref()
            .or(self.history.front())
            .expect("one of the two is there");
        let is_fresh = since.is_none() || std::mem::replace(&mut self.life, own.life) != own.life;
        let was_down =
            std::mem::replace(&mut self.was_down, own.character.stance == Stance::Ragdoll);
        let has_fallen_as_foreseen = self.was_down && then.character.stance == Stance::Ragdoll;
        let miss = (!is_fresh && !was_down && !has_fallen_as_foreseen)
            .then(|| then.character.position.distance(own.character.position));

        let mut predicted = then.character;
        predicted.health = own.character.health;
        let differs = |(&index, body): (&usize, &Loose)| {
            then.bodies
                .get(index)
                .is_some_and(|old| old.pose != body.pose || old.is_asleep != body.is_asleep)
        };
        let is_near = |body: &Loose| body.pose.position.distance(own.character.position) < NEAR;
        let is_right = predicted == own.character
            && then.controller == own.controller
            && self.player().settings() == &own.settings;
        if is_right && !is_fresh && !bodies.iter().any(|body| is_near(body.1) && differs(body)) {
            let wrong = Vec::from_iter(bodies.iter().filter(|&body| differs(body)));
            self.physics[self.actor].character.health = own.character.health;
            for (&index, body) in wrong {
                self.physics.set_body(index, &body.moving(), body.is_asleep);
                self.history
                    .iter_mut()
                    .for_each(|past| past.bodies[index] = *body);
            }
            return miss;
        }

        let restored = Vec::from_iter(
            then.bodies
                .iter()
                .enumerate()
                .map(|(index, old)| *bodies.get(&index).unwrap_or(old)),
        );
        let shown = self.player().character.position;
        self.replay(tick, own, &restored);
        let unshown = self.unshown + shown - self.player().character.position;
        self.unshown = if is_fresh || unshown.length() > LONGEST_GLIDE {
            Vec3::ZERO
        } else {
            unshown
        };
        miss
    }

    fn replay(&mut self, tick: u64, own: &Own, bodies: &[Loose]) {
        if let Some(saved) = self
            .history
            .front_mut()
            .and_then(|then| then.physics.take())
        {
            self.physics = *saved;
        }
        for (index, (now, then)) in Vec::from_iter(Loose::all(&self.physics))
            .iter()
            .zip(bodies)
            .enumerate()
        {
            if now != then {
                self.physics.set_body(index, &then.moving(), then.is_asleep);
            }
        }
        let actor = &mut self.physics[self.actor];
        if (actor.controller(), actor.settings()) != (own.controller, &own.settings) {
            _ = actor.set_controller(own.controller, own.settings);
        }
        (actor.character, self.tick, self.life) = (own.character, tick, own.life);
        std::mem::take(&mut self.history)
            .into_iter()
            .for_each(|past| self.step(past.controls));
    }
}
