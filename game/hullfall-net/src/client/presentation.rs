//! What is drawn: teammates and loose bodies between their snapshots, and everyone's limbs.
//!
//! Moving ground is drawn at the player's own time, which is ahead. A teammate is drawn behind,
//! but in the frame of what they ride, so they stay on it. Loose bodies near the player blend
//! into their predicted places, so that what is pushed is where it is felt.

use std::collections::BTreeMap;

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, ControllerKind, Input, Power, Settings, Stance};
use anydown::space::Moving;
use anydown::{Level, Pose};
use anydown_rapier::{Actor, ActorId, Authority, Physics};
use hullfall_sim::tuning::{self, DT};
use hullfall_sim::{Arena, PlayerId};

use super::Outlook;
use super::prediction::{GLIDE, Prediction};
use super::timeline::{Between, Timeline};
use crate::state::{Loose, Ride, Teammate};

/// Within the first of these distances from the player, a loose body is drawn as predicted, and beyond the second as told.
const BLEND: (f32, f32) = (2.5, 6.0);
/// A teammate who is found to be farther than this many metres from where they were drawn is moved at once.
const LONGEST_GLIDE: f32 = 3.0;

/// One player, as drawn.
#[derive(Clone, Debug)]
pub struct Figure {
    /// Whose seat.
    pub id: PlayerId,
    /// Changes when they are put somewhere new.
    pub life: u8,
    /// Their character, controller, input and limbs. A teammate's has no ground and no powers.
    pub actor: Actor,
    /// The power that they are using.
    pub power: Option<Power>,
    /// Where their tether is fixed.
    pub anchor: Option<Vec3>,
}

/// Everything that moves, at one of the client's ticks.
#[derive(Clone, Debug)]
pub struct Moment {
    /// Seconds of scene time for the player and for moving ground.
    pub time: f64,
    /// The host's tick at which teammates are shown.
    pub seen_tick: f64,
    /// The player first.
    pub figures: Vec<Figure>,
    /// In the scene's order.
    pub bodies: Vec<Pose>,
    /// The heist, if that is what is being played.
    pub heist: Option<Outlook>,
}

impl Moment {
    /// In a frame where every position is greater by `offset`.
    pub(super) fn rebased(&self, offset: Vec3) -> Self {
        let mut moment = self.clone();
        moment
            .figures
            .iter_mut()
            .for_each(|figure| figure.actor.character.rebase(offset));
        moment
    }
}

/// What to make a figure of.
struct Cast {
    id: PlayerId,
    life: u8,
    controller: ControllerKind,
    settings: Settings,
    character: Character,
    input: Input,
    pelvis: Option<Pose>,
    power: Option<Power>,
    anchor: Option<Vec3>,
}

#[derive(Default)]
pub(super) struct Track {
    pub(super) timeline: Timeline<Teammate>,
    /// Where they were drawn a tick ago, what they rode, and whether that was a guess.
    last: Option<(Vec3, Ride, u8, bool)>,
    unshown: Vec3,
}

pub(super) struct Stage {
    pub(super) teammates: BTreeMap<PlayerId, Track>,
    pub(super) bodies: Vec<Timeline<Loose>>,
    /// The host's last word on the player's own ragdoll, carried on by its velocity.
    pub(super) own_pelvis: Option<Pose>,
    /// That, eased, since it comes in steps.
    eased_pelvis: Option<Pose>,
    /// For limbs alone.
    physics: Physics,
    puppets: BTreeMap<PlayerId, (u8, ActorId)>,
}

fn mix(a: &Pose, b: &Pose, part: f32) -> Pose {
    Pose {
        position: a.position.lerp(b.position, part),
        rotation: a.rotation.slerp(b.rotation, part),
    }
}

impl Track {
    fn cast(
        &mut self,
        id: PlayerId,
        arena: &Arena,
        (seen_tick, time): (f64, f64),
        bodies: &[Pose],
    ) -> Option<Cast> {
        let Between {
            before,
            after,
            guessed,
        } = self.timeline.at(seen_tick)?;
        let (told, is_down) = (*before, before.stance == Stance::Ragdoll);
        let next = after.filter(|(next, _)| {
            (next.life, next.ride, next.stance == Stance::Ragdoll)
                == (told.life, told.ride, is_down)
        });
        let origin = arena.offset_from(told.zone.into())?;
        let pose_of = |one: &Teammate| {
            let crossed = arena
                .offset_from(one.zone.into())
                .map_or(Vec3::ZERO, |offset| offset - origin);
            Pose {
                position: one.position + crossed,
                rotation: one.rotation.get(),
            }
        };
        let local = match next {
            Some((next, part)) => mix(&pose_of(&told), &pose_of(next), part),
            // A guess could take a falling body through the floor that is about to stop it.
            None if is_down || told.velocity.get().length() > 12.0 => pose_of(&told),
            None => Pose {
                position: told.position + told.velocity.get() * (guessed * DT as f32),
                ..pose_of(&told)
            },
        };
        let level = if told.ride == Ride::World {
            arena.level().clone()
        } else {
            arena.ready(told.zone.into())?
        };
        let mut frame = told.ride.frame(&level, time, |index| {
            bodies.get(index).copied().map(Moving::still)
        });
        frame.pose.position += origin;
        let (mut root, outward) = (frame.pose.then(&local), frame.pose.rotation);
        let velocity = outward * told.velocity.get() + frame.velocity_at(root.position);

        self.unshown *= GLIDE;
        let is_starved = after.is_none();
        match self
            .last
            .replace((root.position, told.ride, told.life, is_starved))
        {
            Some((last, ride, life, was_starved)) if life == told.life => {
                if ride != told.ride || (was_starved && !is_starved) {
                    self.unshown += last + velocity * DT as f32 - root.position;
                }
            }
            _ => self.unshown = Vec3::ZERO,
        }
        if self.unshown.length() > LONGEST_GLIDE {
            self.unshown = Vec3::ZERO;
        }
        root.position += self.unshown;

        let (settings, gravity) = (tuning::player(), outward * told.gravity.get());
        let up = if is_down {
            -gravity.normalize_or(Vec3::NEG_Y)
        } else {
            root.rotation * Vec3::Y
        };
        let feet = root.position - up * if is_down { settings.radius } else { 0.0 };
        let facing = (root.rotation * Vec3::NEG_Z)
            .reject_from_normalized(up)
            .normalize_or(up.any_orthonormal_vector());
        let mut character = Character::new(feet, facing);
        (character.up, character.gravity, character.stance) = (up, gravity, told.stance);
        (character.velocity, character.ground_velocity) = (velocity, frame.velocity_at(feet));
        (character.health, character.timers.roll) =
            (told.health.into(), f32::from(told.roll) / 100.0);
        let mut input = Input::default().moving([0.0, f32::from(told.is_pushing)]);
        input.held.set(Button::Sprint, told.is_sprinting);
        let Teammate {
            life,
            controller,
            power,
            anchor,
            ..
        } = told;
        let cast = Cast {
            id,
            life,
            controller,
            settings,
            character,
            input,
            pelvis: is_down.then_some(root),
            power,
            anchor: anchor.map(|anchor| anchor + origin),
        };
        root.position.is_finite().then_some(cast)
    }
}

impl Stage {
    pub(super) fn new(arena: &Arena) -> Self {
        let bodies = arena
            .level()
            .scene
            .bodies
            .iter()
            .map(|_| Timeline::default())
            .collect();
        Self {
            teammates: BTreeMap::new(),
            bodies,
            own_pelvis: None,
            eased_pelvis: None,
            physics: arena.fresh_physics(),
            puppets: BTreeMap::new(),
        }
    }

    /// Follows the player into another zone.
    pub(super) fn enter(&mut self, arena: &Arena) {
        let mut teammates = std::mem::take(&mut self.teammates);
        teammates.values_mut().for_each(|track| track.last = None);
        *self = Self {
            teammates,
            ..Self::new(arena)
        };
    }

    fn place_bodies(&mut self, own: &Prediction, seen_tick: f64) -> Vec<Pose> {
        let player = own.player().character.position;
        let place = |(timeline, predicted): (&mut Timeline<Loose>, Moving)| {
            let told = timeline.at(seen_tick).map_or(
                predicted.pose,
                |Between { before, after, .. }| {
                    after.map_or(before.pose, |(after, part)| {
                        mix(&before.pose, &after.pose, part)
                    })
                },
            );
            let far = (predicted.pose.position.distance(player) - BLEND.0) / (BLEND.1 - BLEND.0);
            mix(&predicted.pose, &told, far.clamp(0.0, 1.0))
        };
        self.bodies
            .iter_mut()
            .zip(own.physics.bodies())
            .map(place)
            .collect()
    }

    /// The moment after the tick that `own` has just run.
    pub(super) fn advance(
        &mut self,
        me: PlayerId,
        own: &Prediction,
        seen_tick: f64,
        heist: Option<Outlook>,
    ) -> Moment {
        let (level, time, actor) = (&**own.arena.level(), own.tick as f64 * DT, own.player());
        let (bodies, mut character) = (self.place_bodies(own, seen_tick), actor.character);
        character.position += own.unshown;
        self.eased_pelvis = self.own_pelvis.map(|told| {
            self.eased_pelvis
                .map_or(told, |eased| mix(&eased, &told, 0.4))
        });
        let player = Cast {
            id: me,
            life: own.life,
            controller: actor.controller(),
            settings: *actor.settings(),
            character,
            input: actor.input,
            pelvis: self.eased_pelvis,
            power: character.powers.active(),
            anchor: character.powers.anchor(&own.physics.collision(level), time),
        };
        let teammates = self
            .teammates
            .iter_mut()
            .filter_map(|(&id, track)| track.cast(id, &own.arena, (seen_tick, time), &bodies));
        let cast = Vec::from_iter([player].into_iter().chain(teammates));
        let figures = self.move_limbs(level, time, &cast, &bodies);
        Moment {
            time,
            seen_tick,
            figures,
            bodies,
            heist,
        }
    }

    fn move_limbs(
        &mut self,
        level: &Level,
        time: f64,
        cast: &[Cast],
        bodies: &[Pose],
    ) -> Vec<Figure> {
        let gone = self.puppets.extract_if(.., |id, (life, _)| {
            !cast.iter().any(|one| (one.id, one.life) == (*id, *life))
        });
        gone.for_each(|(_, (_, actor))| _ = self.physics.remove_actor(actor));
        let mut is_anyone_limp = false;
        for one in cast {
            let add = || {
                (
                    one.life,
                    self.physics
                        .add_actor(one.controller, one.settings, one.character)
                        .expect("the tuning has been checked"),
                )
            };
            let id = self.puppets.entry(one.id).or_insert_with(add).1;
            let actor = &mut self.physics[id];
            (actor.character, actor.input, actor.authority) =
                (one.character, one.input, Authority::Shown(one.pelvis));
            if (actor.controller(), actor.settings()) != (one.controller, &one.settings) {
                _ = actor.set_controller(one.controller, one.settings);
            }
            is_anyone_limp |= one.character.stance == Stance::Ragdoll || actor.limpness() > 0.0;
        }
        if is_anyone_limp {
            bodies.iter().enumerate().for_each(|(index, &pose)| {
                self.physics.set_body(index, &Moving::still(pose), true)
            });
            self.physics.step(level, time - DT, DT);
        }
        let figure = |one: &Cast| {
            let actor = self.physics[self.puppets[&one.id].1].clone();
            Figure {
                id: one.id,
                life: one.life,
                actor,
                power: one.power,
                anchor: one.anchor,
            }
        };
        cast.iter().map(figure).collect()
    }
}
