//! Enemies: their bodies, and what they announce.

use std::collections::BTreeMap;

use anydown::Pose;
use anydown::glam;
use anydown::motion::{Character, ControllerKind, Input, Stance};
use anydown_rapier::Part;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{FoeKind, Mood, Sighting, Tell, middle};
use hullfall_sim::tuning::{self, body, breed};

use super::fallen::{Fallen, Key};
use super::{beat, spin};
use crate::art::{Model, Set};
use crate::figure::{Animation, Bearing, Cue, HEIGHT};
use crate::glow::{Glow, bright};
use crate::palette;
use crate::session::Session;
use crate::view::View;

/// Metres within which an enemy has a body, and within which one that is down is a ragdoll.
const DRAWN: (f32, f32) = (170.0, 70.0);
/// Metres from head to foot of a crawler, if it stood.
const CRAWLER_LENGTH: f32 = 1.9;

#[derive(Default)]
pub(super) struct Cast {
    /// With the seconds for which each has been announcing its attack.
    members: BTreeMap<Key, (Animation, f32)>,
    fallen: Fallen,
}

fn character_of(foe: &Sighting) -> Character {
    let mut character = Character::new(foe.position, foe.rotation * glam::Vec3::NEG_Z);
    (character.up, character.velocity) = (foe.rotation * glam::Vec3::Y, foe.velocity);
    (character.gravity, character.stance) = (foe.gravity, foe.stance);
    character
}

fn prey(foe: &Sighting, session: &Session) -> Option<glam::Vec3> {
    let Mood::Hunt(player) = foe.mood else {
        return None;
    };
    Some(middle(&session.figure(player)?.character()))
}

fn bearing(foe: &Sighting, prey: Option<glam::Vec3>) -> Bearing {
    let pitch = |at: glam::Vec3| {
        (at - foe.middle())
            .normalize_or_zero()
            .dot(foe.rotation * glam::Vec3::Y)
            .clamp(-1.0, 1.0)
            .asin()
    };
    match (foe.kind, foe.tell) {
        (FoeKind::Crawler, tell) => Bearing::Crawling(tell.is_some()),
        (FoeKind::Warden, Some(Tell::Heave | Tell::Well | Tell::Slam)) => Bearing::Looming,
        (FoeKind::Trooper, _) | (FoeKind::Warden, Some(_)) => {
            prey.map_or(Bearing::Easy, |at| Bearing::Aiming(pitch(at).to_degrees()))
        }
        _ => Bearing::Easy,
    }
}

impl Cast {
    fn pose(&mut self, key: Key, foe: &Sighting, session: &Session, is_near: bool, set: &mut Set) {
        let (character, is_down) = (character_of(foe), foe.stance == Stance::Ragdoll);
        let mut settings = body(foe.kind);
        settings.height = if foe.kind == FoeKind::Crawler {
            CRAWLER_LENGTH
        } else {
            settings.height
        };
        let ragdoll = self
            .fallen
            .follow(key, &character, settings, is_down && is_near);
        let (limpness, bearing) = (
            ragdoll.map_or(0.0, |actor| actor.limpness()),
            bearing(foe, prey(foe, session)),
        );
        let cue = Cue {
            controller: ControllerKind::Walker,
            settings,
            input: Input::default(),
            limpness,
            bearing,
        };
        let animated = self
            .members
            .entry(key)
            .or_default()
            .0
            .advance(&character, &cue, session.dt);
        let toppled = glam::Quat::from_rotation_x(if is_down { 1.5 } else { 0.0 });
        let plain = || {
            animated.placed(&Pose {
                position: foe.position,
                rotation: foe.rotation * toppled,
            })
        };
        let posture = ragdoll.map_or_else(plain, |actor| actor.posture(&animated));
        for (index, &part) in Part::ALL.iter().enumerate() {
            set.put(
                Model::Limb(foe.kind, index),
                posture[part]
                    .to_bevy()
                    .with_scale(Vec3::splat(settings.height / HEIGHT)),
            );
        }
    }
}

/// `warned` is how much of its warning has passed, from 0 to 1.
fn announce(foe: &Sighting, tell: Tell, warned: f32, session: &Session, glow: &mut Glow) {
    let (eyes, up, girth) = (
        foe.axis().1.to_bevy(),
        (foe.rotation * glam::Vec3::Y).to_bevy(),
        breed(foe.kind).girth,
    );
    let color = if tell == Tell::Attack {
        palette::DANGER
    } else {
        palette::VIOLET
    };
    glow.spot(
        eyes,
        girth * (0.3 + warned * 0.7),
        bright(color, 4.0, 0.3 + warned * 0.5),
    );
    glow.ring(
        eyes,
        up,
        girth * (2.6 - 1.8 * warned),
        0.05,
        bright(color, 3.0, warned + 0.2),
    );
    let Some(prey) = prey(foe, session).map(|prey| prey.to_bevy()) else {
        return;
    };
    match (foe.kind, tell) {
        (FoeKind::Crawler, _) | (_, Tell::Heave) => {}
        (_, Tell::Well) => glow.globe(
            eyes + up * 2.0,
            up,
            tuning::SHOCKWAVE.0,
            0.04,
            bright(color, 2.0, warned * 0.6),
        ),
        (_, Tell::Slam) => {
            glow.beam(eyes, prey, 0.5 * warned, bright(color, 2.0, 0.3));
            glow.ring(
                prey - up * 0.7,
                up,
                tuning::SHOCKWAVE.0 * (1.0 - 0.7 * warned),
                0.15,
                bright(color, 3.0, 0.9),
            );
        }
        _ => {
            let flicker = if warned > 0.7 && beat(session.time(), 14.0) > 0.5 {
                1.0
            } else {
                0.55
            };
            glow.streak(
                eyes,
                prey,
                if foe.kind == FoeKind::Heavy {
                    0.09
                } else {
                    0.03
                },
                bright(color, 3.0, flicker),
            );
        }
    }
}

pub(super) fn draw(
    (session, view): (Res<Session>, Res<View>),
    mut cast: Local<Cast>,
    mut set: ResMut<Set>,
    mut glow: ResMut<Glow>,
) {
    if session.raid().is_none() {
        return *cast = Cast::default();
    }
    let distance = |foe: &Sighting| foe.position.to_bevy().distance(view.eye.translation);
    let is_drawn = |(slot, life): Key| {
        session
            .foe(slot)
            .is_some_and(|foe| foe.life == life && distance(foe) < DRAWN.0)
    };
    cast.members.retain(|&key, _| is_drawn(key));
    cast.fallen.step(&session, is_drawn);
    for (slot, foe, _) in &session.foes {
        let (key, middle, is_dead) = (
            (*slot, foe.life),
            foe.middle().to_bevy(),
            foe.mood == Mood::Dead,
        );
        let is_flying = !is_dead
            && foe.stance == Stance::Airborne
            && (foe.is_shifted || foe.kind == FoeKind::Drone);
        // One that is coming is seen from afar by its trail.
        if is_flying && foe.velocity.length() > 6.0 {
            glow.streak(
                middle,
                middle - foe.velocity.to_bevy() * 0.25,
                0.2,
                bright(palette::DANGER, 2.0, 0.55),
            );
        }
        if !is_drawn(key) {
            continue;
        }
        let rigid = Transform::from_translation(middle).with_rotation(foe.rotation.to_bevy());
        match foe.kind {
            FoeKind::Emitter if is_dead => {}
            FoeKind::Emitter => set.put(Model::Emitter, rigid * spin(session.time(), 0.3)),
            FoeKind::Drone if is_dead => set.put(
                Model::Drone,
                rigid
                    * Transform::from_rotation(Quat::from_scaled_axis(
                        foe.velocity.to_bevy() * 0.3 + Vec3::X * 2.0,
                    )),
            ),
            FoeKind::Drone => set.put(
                Model::Drone,
                prey(foe, &session).map_or(rigid, |prey| {
                    rigid.looking_at(prey.to_bevy(), view.eye.up())
                }),
            ),
            _ => cast.pose(key, foe, &session, distance(foe) < DRAWN.1, &mut set),
        }
        if foe.is_shielded {
            glow.globe(
                middle,
                *rigid.up(),
                body(foe.kind).height * 0.5 + 1.0,
                0.02,
                bright(palette::SKY, 2.0, 0.6),
            );
        }
        let warned = &mut cast.members.entry(key).or_default().1;
        *warned = foe.tell.map_or(0.0, |_| *warned + session.dt);
        foe.tell.into_iter().for_each(|tell| {
            announce(
                foe,
                tell,
                (*warned / breed(foe.kind).warning).min(1.0),
                &session,
                &mut glow,
            )
        });
    }
}
