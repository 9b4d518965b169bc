//! Tracers, impacts, missiles, blasts, the flash of a shift, and speed lines.

use std::collections::BTreeMap;

use anydown::collision::{Collision, Ray};
use anydown::glam;
use anydown::motion::Event;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{
    Blast, Deed, Flash, FoeKind, Hands, Mark, Missile, MissileKind, Mood, Sighting, Weapon, eyes,
    middle, passes_within,
};
use hullfall_sim::tuning::{self, breed, gun};
use hullfall_sim::{News, PlayerId};

use crate::glow::{Glow, bright};
use crate::palette;
use crate::session::Session;
use crate::sparks::{Burst, Sparks};
use crate::view::View;

/// Metres a second at which speed lines begin, and at which they are at their strongest.
const RUSH: (f32, f32) = (14.0, 45.0);

/// What a player was last seen to hold, and where its muzzle was.
#[derive(Default)]
pub(super) struct Held {
    pub(super) weapon: Weapon,
    pub(super) muzzle: Option<Vec3>,
}

#[derive(Clone, Copy)]
enum Shape {
    /// To this point, and this wide.
    Tracer(Vec3, f32),
    /// Of this radius.
    Ball(f32),
    /// A ring that spreads across this direction.
    Ripple(Vec3),
}

struct Effect {
    shape: Shape,
    at: Vec3,
    velocity: Vec3,
    color: Color,
    /// Seconds that it has lasted, and that it lasts.
    age: f32,
    life: f32,
}

#[derive(Resource, Default)]
pub(super) struct Effects {
    pub(super) guns: BTreeMap<PlayerId, Held>,
    all: Vec<Effect>,
    /// Each player's gravity in the last frame.
    gravities: BTreeMap<PlayerId, glam::Vec3>,
}

fn has_swung(before: glam::Vec3, now: glam::Vec3) -> bool {
    before.normalize_or_zero().dot(now.normalize_or_zero()) < 0.7
}

/// An enemy has shifted since it was `last` seen. A crawler's gravity turns with every corner, and is no tell.
pub(crate) fn is_shift(foe: &Sighting, last: &Sighting) -> bool {
    foe.is_shifted && foe.kind != FoeKind::Crawler && has_swung(last.gravity, foe.gravity)
}

impl Effects {
    fn add(&mut self, shape: Shape, at: Vec3, velocity: glam::Vec3, color: Color, life: f32) {
        self.all.push(Effect {
            shape,
            at,
            velocity: velocity.to_bevy(),
            color,
            age: 0.0,
            life,
        });
    }

    fn fire(
        &mut self,
        (player, weapon, aim, tick): (PlayerId, Weapon, glam::Vec3, u64),
        session: &Session,
        sparks: &mut Sparks,
    ) -> Option<()> {
        let (character, held) = (
            session.figure(player)?.character(),
            self.guns.entry(player).or_default(),
        );
        let (from, muzzle) = (
            eyes(&character),
            held.muzzle.unwrap_or(middle(&character).to_bevy()),
        );
        held.weapon = weapon;
        let (color, width, life) = match weapon {
            Weapon::Lance => (palette::VIOLET, 0.09, 0.45),
            Weapon::Scattergun => (palette::GOLD, 0.015, 0.12),
            _ => (palette::SKY, 0.02, 0.1),
        };
        self.add(Shape::Ball(0.22), muzzle, character.velocity, color, 0.06);
        for ray in weapon
            .pellets(aim, player, tick)
            .map(|way| Ray::new(from, way, gun(weapon).range))
        {
            let hit = session.level().world.cast(&ray, session.time());
            let end = ray.at(hit.map_or(ray.length, |hit| hit.distance));
            let stops = session
                .foes
                .iter()
                .filter(|(_, foe, _)| foe.mood != Mood::Dead && !gun(weapon).pierces);
            let part = stops
                .filter_map(|(_, foe, _)| {
                    passes_within((from, end), foe.axis(), breed(foe.kind).girth)
                })
                .fold(1.0, f32::min);
            self.add(
                Shape::Tracer(from.lerp(end, part).to_bevy(), width),
                muzzle,
                character.velocity,
                color,
                life,
            );
            if let Some(hit) = hit.filter(|_| part == 1.0) {
                sparks.burst(Burst {
                    count: 4,
                    speed: 4.0,
                    ..Burst::new((hit.point + hit.normal * 0.1).to_bevy(), color)
                });
            }
        }
        Some(())
    }

    fn strike(&mut self, player: PlayerId, session: &Session) -> Option<()> {
        let character = session.figure(player)?.character();
        let fist = (middle(&character) + character.facing * 1.3 + character.up * 0.3).to_bevy();
        self.add(
            Shape::Ripple(character.facing.to_bevy() * 0.5),
            fist,
            character.velocity,
            palette::PAPER,
            0.2,
        );
        Some(())
    }

    fn flash(
        &mut self,
        flash: &Flash,
        session: &Session,
        sparks: &mut Sparks,
        view: &mut View,
    ) -> Option<()> {
        match *flash {
            Flash::Fired {
                player,
                weapon,
                aim,
            } => self.fire(
                (player, weapon, aim, session.tick() as u64),
                session,
                sparks,
            )?,
            Flash::Struck { player } => self.strike(player, session)?,
            Flash::Launched { missile, .. } => self.add(
                Shape::Ball(0.6),
                missile.position.to_bevy(),
                glam::Vec3::ZERO,
                palette::AMBER,
                0.1,
            ),
            Flash::Burst { blast, at } => {
                let color = if blast == Blast::Shockwave {
                    palette::VIOLET
                } else {
                    palette::AMBER
                };
                self.add(
                    Shape::Ball(blast.radius()),
                    at.to_bevy(),
                    glam::Vec3::ZERO,
                    color,
                    0.4,
                );
                self.add(
                    Shape::Ripple(view.eye.up() * blast.radius() * 0.4),
                    at.to_bevy(),
                    glam::Vec3::ZERO,
                    color,
                    0.4,
                );
                sparks.burst(Burst {
                    count: 36,
                    speed: blast.radius() * 4.0,
                    ..Burst::new(at.to_bevy(), color)
                });
                view.jolt += (blast.radius() * 1.5 / at.to_bevy().distance(view.eye.translation))
                    .min(1.0)
                    .powi(2);
            }
            Flash::Marked { foe, mark, .. } => {
                let (foe, color) = (
                    session.foe(foe)?,
                    if mark == Mark::Shielded {
                        palette::SKY
                    } else {
                        palette::PAPER
                    },
                );
                sparks.burst(Burst {
                    count: 5,
                    carried: foe.velocity.to_bevy(),
                    ..Burst::new(foe.middle().to_bevy(), color)
                });
            }
            Flash::Hurt { damage, .. } => view.jolt += f32::from(damage) / 25.0,
        }
        Some(())
    }
}

pub(super) fn notice(
    session: Res<Session>,
    mut effects: ResMut<Effects>,
    mut sparks: ResMut<Sparks>,
    mut view: ResMut<View>,
) {
    let me = session.me().id;
    for &(deed, aim, tick) in &session.deeds {
        match deed {
            Deed::Fired(weapon) => {
                effects.fire((me, weapon, aim, tick), &session, &mut sparks);
                view.jolt += gun(weapon).interval * 0.4;
            }
            Deed::Struck => _ = effects.strike(me, &session),
            _ => {}
        }
    }
    session
        .flashes
        .iter()
        .for_each(|flash| _ = effects.flash(flash, &session, &mut sparks, &mut view));
    view.jolt += f32::from(
        session
            .events
            .iter()
            .any(|event| matches!(event, Event::HardLanding { .. })),
    );
    for news in &session.news {
        if let News::Shot { player, end, .. } = *news
            && let Some(shown) = session.figure(player)
        {
            effects.add(
                Shape::Tracer(end.to_bevy(), 0.08),
                middle(&shown.character()).to_bevy(),
                glam::Vec3::ZERO,
                palette::of_player(player),
                0.2,
            );
            sparks.burst(Burst::new(end.to_bevy(), palette::of_player(player)));
        }
    }
    for shown in session.figures() {
        let character = shown.character();
        let before = effects.gravities.insert(shown.figure.id, character.gravity);
        if shown.figure.power.is_some()
            && before.is_some_and(|before| has_swung(before, character.gravity))
        {
            let (way, color) = (
                character.gravity.normalize_or_zero().to_bevy(),
                palette::of_power(shown.figure.power),
            );
            effects.add(
                Shape::Ripple(way),
                middle(&character).to_bevy(),
                character.velocity,
                color,
                0.35,
            );
        }
    }
    for (foe, last) in session
        .foes
        .iter()
        .filter_map(|(_, foe, last)| Some((foe, last.as_ref()?)))
    {
        let here = foe.middle().to_bevy();
        if foe.mood == Mood::Dead && last.mood != Mood::Dead {
            effects.add(
                Shape::Ball(breed(foe.kind).girth * 2.0),
                here,
                foe.velocity,
                palette::AMBER,
                0.25,
            );
            sparks.burst(Burst {
                count: 24,
                speed: 9.0,
                carried: foe.velocity.to_bevy(),
                ..Burst::new(here, palette::AMBER)
            });
        } else if is_shift(foe, last) {
            effects.add(
                Shape::Ripple(foe.gravity.normalize_or_zero().to_bevy()),
                here,
                foe.velocity,
                palette::DANGER,
                0.35,
            );
        }
    }
}

/// Where a grenade would go. It is shown while the lobber is in hand, since no horizon hints at it.
fn draw_arc(session: &Session, view: &View, glow: &mut Glow) {
    let character = session.character();
    let (mut grenade, color) = (
        Missile::lobbed(eyes(&character), view.aim, character.velocity),
        bright(palette::MINT, 2.5, 0.8),
    );
    for tick in 0..tuning::ticks(2.5) {
        if !grenade.fly(session.level(), session.time()) {
            return glow.ring(
                grenade.position.to_bevy(),
                character.up.to_bevy(),
                1.2,
                0.06,
                color,
            );
        } else if tick % 4 == 3 && tick > 8 {
            glow.spot(grenade.position.to_bevy(), 0.09, color);
        }
    }
}

/// Motes that hang still in the air, each drawn as long as it passes in a moment.
fn draw_rush(velocity: Vec3, eye: Vec3, glow: &mut Glow) {
    const BOX: f32 = 26.0;
    let strength = ((velocity.length() - RUSH.0) / (RUSH.1 - RUSH.0)).min(1.0);
    for index in (0..70).filter(|_| strength > 0.0) {
        let mote = Vec3::new(0.819_172, 0.671_044, 0.549_7) * (index * index) as f32 * BOX;
        let offset = (mote - eye).rem_euclid(Vec3::splat(BOX)) - BOX * 0.5;
        let clear = ((offset.reject_from(velocity).length() - 2.0) * 0.5).clamp(0.0, 1.0)
            * (1.0 - offset.length() / (BOX * 0.6));
        glow.streak(
            eye + offset,
            eye + offset + velocity * 0.09,
            0.015,
            bright(palette::PAPER, 1.5, strength * clear),
        );
    }
}

pub(super) fn draw(
    (session, view): (Res<Session>, Res<View>),
    mut effects: ResMut<Effects>,
    mut glow: ResMut<Glow>,
) {
    effects.all.retain_mut(|effect| {
        let part = effect.age / effect.life;
        let (at, color) = (
            effect.at + effect.velocity * effect.age,
            bright(effect.color, 4.0, 1.0 - part),
        );
        match effect.shape {
            Shape::Tracer(to, width) => glow.beam(at, to, width * (1.0 - part * 0.5), color),
            Shape::Ball(radius) => glow.spot(at, radius * (0.6 + 0.4 * part.sqrt()), color),
            Shape::Ripple(way) => glow.ring(
                at + way * part,
                way,
                way.length() * (0.6 + 2.0 * part.sqrt()),
                way.length() * 0.06,
                color,
            ),
        }
        effect.age += session.dt;
        effect.age < effect.life
    });
    draw_rush(
        session.character().velocity.to_bevy() * f32::from(!session.is_watching()),
        view.eye.translation,
        &mut glow,
    );
    let Some((outlook, _)) = session.raid() else {
        return;
    };
    for missile in &outlook.missiles {
        let (color, size) = match missile.kind {
            MissileKind::Bolt => (palette::DANGER, 0.16),
            MissileKind::Shell => (palette::AMBER, 0.4),
            MissileKind::Grenade => (palette::MINT, 0.22),
        };
        let (head, velocity) = (
            (missile.position - missile.velocity * session.lag()).to_bevy(),
            missile.velocity.to_bevy(),
        );
        glow.streak(head, head - velocity * 0.06, size, bright(color, 4.0, 0.9));
        glow.spot(head, size * 2.0, bright(color, 5.0, 1.0));
    }
    if gun(outlook.pack.arms.weapon).pellets == 0
        && outlook.pack.hands(&session.character()) == Hands::Free
        && !session.is_watching()
    {
        draw_arc(&session, &view, &mut glow);
    }
}
