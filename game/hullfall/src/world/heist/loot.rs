//! Loot, gates, and the players' weapons.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{Deed, LootKind, Whereabouts, middle};

use super::effects::Effects;
use super::{beat, is_carrying, spin, upright};
use crate::art::{Model, Set};
use crate::figure::Troupe;
use crate::glow::{Glow, bright};
use crate::palette;
use crate::session::Session;
use crate::view::View;

/// Metres within which loot is drawn.
const DRAWN: f32 = 120.0;
/// Where the weapon is in first person, in the camera's frame, and its size there, which keeps it out of walls.
const IN_HAND: (Vec3, f32) = (Vec3::new(0.11, -0.115, -0.21), 0.3);
/// Metres of the column of light over an open exit.
const BEACON: f32 = 220.0;

pub(super) fn draw_loot(
    (session, view): (Res<Session>, Res<View>),
    mut set: ResMut<Set>,
    mut glow: ResMut<Glow>,
) {
    let (Some((outlook, _)), time) = (session.raid(), session.time()) else {
        return;
    };
    for loot in outlook.loot.values() {
        let at = match loot.whereabouts {
            Whereabouts::Lying
                if loot.position.to_bevy().distance(view.eye.translation) < DRAWN =>
            {
                upright((loot.position, loot.up))
            }
            Whereabouts::Carried(player) => {
                let Some(carrier) = session.figure(player).map(|shown| shown.character()) else {
                    continue;
                };
                upright((
                    middle(&carrier) + carrier.facing * 0.62 + carrier.up * 0.1,
                    carrier.up,
                ))
            }
            _ => continue,
        };
        let hover = Transform::from_xyz(
            0.0,
            0.35 + (beat(time, 0.5) * std::f32::consts::TAU).sin() * 0.08,
            0.0,
        );
        set.put(
            Model::Loot(loot.kind),
            match loot.kind {
                LootKind::Salvage => at * hover * spin(time, 0.25),
                LootKind::Relic => at * spin(time, 0.2),
                _ => at,
            },
        );
        if matches!(loot.kind, LootKind::Salvage | LootKind::Relic)
            && loot.whereabouts == Whereabouts::Lying
        {
            glow.streak(
                at.translation,
                at.translation + at.up() * 2.6,
                0.3,
                bright(palette::GOLD, 1.6, 0.3),
            );
        }
    }
}

/// Those of the player's sphere, and of each beside it.
pub(super) fn draw_gates(session: Res<Session>, mut set: ResMut<Set>, mut glow: ResMut<Glow>) {
    let (Some(outlook), arena, tick) = (session.heist(), session.arena(), session.tick()) else {
        return;
    };
    for zone in arena.zone().saturating_sub(1)..=arena.zone() + 1 {
        let Some((layout, origin)) = arena.ready_layout(zone).zip(arena.offset_from(zone)) else {
            continue;
        };
        let doors = outlook.board.setting(zone, tick as u64).doors;
        for (gate, door) in layout.gates.iter().zip(doors) {
            let at = gate.pose(door.openness(tick)).to_bevy();
            set.put(
                Model::Gate,
                at.with_translation(at.translation + origin.to_bevy()),
            );
        }
    }
    let Some((outlook, layout)) = session.raid() else {
        return;
    };
    let (door, mouth) = (outlook.board.fixtures.exit, layout.gates[1].shut.to_bevy());
    let (openness, is_closing) = (door.openness(tick), door.is_closing(tick as u64));
    if openness > 0.0 {
        // The column is as wide as the gap, so that the closing can be seen from anywhere.
        let color = if is_closing {
            palette::DANGER
        } else {
            palette::MINT
        };
        let foot = mouth.translation + mouth.up() * 12.0;
        glow.streak(
            foot,
            foot + mouth.up() * BEACON,
            7.0 * openness,
            bright(color, 2.0, 0.5),
        );
        for part in (0..6).map(|ring| {
            (ring as f32 + 1.0 - beat(session.time(), if is_closing { 2.0 } else { 0.6 })) / 6.0
        }) {
            glow.ring(
                foot + mouth.up() * part * BEACON * 0.5,
                *mouth.up(),
                8.0 * openness + part * 8.0,
                0.35,
                bright(color, 3.0, 1.0 - part),
            );
        }
    }
}

pub(super) fn draw_weapons(
    (session, view, troupe): (Res<Session>, Res<View>, Res<Troupe>),
    mut effects: ResMut<Effects>,
    mut kick: Local<(f32, f32)>,
    mut set: ResMut<Set>,
) {
    let (Some(outlook), me) = (session.heist(), session.me().id) else {
        return;
    };
    let has_done = |fits: fn(&Deed) -> bool| session.deeds.iter().any(|(deed, ..)| fits(deed));
    let ease = |now: f32, is_fresh: bool, rate: f32| {
        if is_fresh {
            1.0
        } else {
            now * (-rate * session.dt).exp()
        }
    };
    *kick = (
        ease(
            kick.0,
            has_done(|deed| matches!(deed, Deed::Fired(_))),
            14.0,
        ),
        ease(kick.1, has_done(|deed| matches!(deed, Deed::Struck)), 7.0),
    );
    let lowered = outlook
        .pack
        .arms
        .reloading()
        .map_or(0.0, |part| (part * std::f32::consts::PI).sin().min(0.6));
    let recoil = Transform::from_xyz(0.0, 0.0, kick.0 * 0.09).with_rotation(Quat::from_euler(
        EulerRot::XYZ,
        kick.0 * 0.07 - lowered,
        kick.1 * 1.1,
        0.0,
    ));
    for shown in session
        .figures()
        .filter(|shown| !is_carrying(outlook, shown.figure.id))
    {
        let (id, is_me) = (shown.figure.id, shown.figure.id == me);
        let in_fist =
            Transform::from_xyz(0.0, -0.28, 0.0).with_rotation(Quat::from_rotation_x(-FRAC_PI_2));
        let held = Transform::from_translation(IN_HAND.0 - view.bob.extend(0.0) * 0.15)
            .with_scale(Vec3::splat(IN_HAND.1));
        let is_in_view = is_me && view.is_first_person() && !session.is_watching();
        let Some(at) = troupe
            .forearm(id)
            .map(|forearm| forearm * in_fist)
            .or(is_in_view.then_some(view.eye * held))
        else {
            continue;
        };
        let known = effects.guns.entry(id).or_default();
        known.weapon = if is_me {
            outlook.pack.arms.weapon
        } else {
            known.weapon
        };
        known.muzzle = Some(at.transform_point(Vec3::new(0.0, 0.1, -0.6)));
        set.put(
            Model::Gun(known.weapon),
            if is_me { at * recoil } else { at },
        );
    }
}
