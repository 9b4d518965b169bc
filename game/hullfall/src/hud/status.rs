//! Health, ammunition, loot, the crew, and which way is down.

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{Condition, Weapon};
use hullfall_sim::tuning::gun;

use super::{Hud, MARGIN};
use crate::canvas::{Icon, anchor, placed};
use crate::{palette, wording};

fn of_health(health: f32) -> Color {
    palette::DANGER.mix(&palette::MINT, (health / 100.0).powi(2))
}

fn draw_sandbox(hud: &mut Hud) {
    let (arena, health) = (hud.session.arena(), hud.session.player().character.health);
    let score = match (
        arena.chain(),
        hud.session.goals.score(&hud.session.level().scene),
    ) {
        (Some(chain), _) => format!("Sphere {}/{}", arena.zone() + 1, chain.count()),
        (None, (_, 0)) => "Health".to_owned(),
        (None, (found, all)) => format!("Stars {found}/{all}"),
    };
    let panel = placed(
        Vec2::splat(MARGIN),
        anchor::TOP_LEFT,
        Vec2::new(164.0, 48.0),
    );
    hud.canvas.panel(panel);
    hud.canvas.write(
        score,
        panel.min + Vec2::new(12.0, 6.0),
        anchor::TOP_LEFT,
        16.0,
        palette::GOLD,
    );
    hud.canvas.bar(
        placed(
            panel.min + Vec2::new(12.0, 33.0),
            anchor::TOP_LEFT,
            Vec2::new(140.0, 6.0),
        ),
        health / 100.0,
        of_health(health),
    );
}

fn draw_vitals(hud: &mut Hud) -> Option<()> {
    let (outlook, health) = (hud.session.heist()?, hud.session.player().character.health);
    let relic = outlook
        .pack
        .carrying
        .and_then(|index| outlook.loot.get(&index))
        .map_or(0, |loot| loot.value);
    let (carried, banked) = (
        outlook.pack.pocketed + relic,
        hud.session.standing()?.banked,
    );
    let panel = placed(
        hud.canvas.at(anchor::BOTTOM_LEFT, [MARGIN, -MARGIN]),
        anchor::BOTTOM_LEFT,
        Vec2::new(250.0, 68.0),
    );
    let (top, bottom) = (
        panel.min + Vec2::new(20.0, 20.0),
        panel.min + Vec2::new(20.0, 49.0),
    );
    hud.canvas.panel(panel);
    hud.canvas.icon(Icon::Plus, top, 18.0, of_health(health));
    hud.canvas.write(
        format!("{:.0}", health.ceil()),
        top + Vec2::X * 15.0,
        anchor::LEFT,
        20.0,
        palette::PAPER,
    );
    hud.canvas.bar(
        placed(top + Vec2::X * 60.0, anchor::LEFT, Vec2::new(156.0, 11.0)),
        health / 100.0,
        of_health(health),
    );
    hud.canvas.icon(Icon::Coin, bottom, 20.0, palette::GOLD);
    hud.canvas.write(
        format!("{carried} cr"),
        bottom + Vec2::X * 15.0,
        anchor::LEFT,
        18.0,
        palette::GOLD,
    );
    let note = if banked > 0 {
        format!("{banked} banked")
    } else if carried > 0 {
        "at risk".to_owned()
    } else {
        String::new()
    };
    hud.canvas.write(
        note,
        Vec2::new(panel.max.x - 13.0, bottom.y),
        anchor::RIGHT,
        13.0,
        palette::DIM,
    );
    Some(())
}

fn draw_arms(hud: &mut Hud) -> Option<()> {
    let pack = hud.session.heist()?.pack;
    let (arms, (loaded, reserve)) = (pack.arms, pack.arms.ammunition(pack.arms.weapon));
    let panel = placed(
        hud.canvas.at(anchor::BOTTOM_RIGHT, [-MARGIN, -MARGIN]),
        anchor::BOTTOM_RIGHT,
        Vec2::new(250.0, 68.0),
    );
    let (left, right) = (
        Vec2::new(panel.min.x + 13.0, panel.min.y + 22.0),
        Vec2::new(panel.max.x - 13.0, panel.min.y + 22.0),
    );
    let name = match arms.reloading() {
        _ if pack.carrying.is_some() => "Hands full",
        Some(_) => "Reloading",
        None if loaded == 0 => "Empty",
        None => gun(arms.weapon).name,
    };
    hud.canvas.panel(panel);
    hud.canvas
        .write(name, left, anchor::LEFT, 16.0, palette::PAPER);
    let spare = hud.canvas.write(
        format!("/{reserve}"),
        right + Vec2::Y * 3.0,
        anchor::RIGHT,
        14.0,
        palette::DIM,
    );
    hud.canvas.write(
        loaded.to_string(),
        Vec2::new(spare.min.x - 2.0, right.y),
        anchor::RIGHT,
        26.0,
        if loaded == 0 {
            palette::DANGER
        } else {
            palette::PAPER
        },
    );
    let full = arms
        .reloading()
        .unwrap_or(f32::from(loaded) / f32::from(gun(arms.weapon).magazine));
    hud.canvas.bar(
        Rect::new(left.x, left.y + 17.0, right.x, left.y + 21.0),
        full,
        palette::SKY,
    );
    let others = Weapon::ALL
        .into_iter()
        .filter(|&weapon| weapon != arms.weapon && arms.loadout.has(weapon));
    let others = hud.with_keys(&format!(
        "{{swap}} {}",
        Vec::from_iter(others.map(|weapon| gun(weapon).name)).join(" ")
    ));
    hud.canvas.write(
        others,
        left + Vec2::Y * 34.0,
        anchor::LEFT,
        12.0,
        palette::DIM,
    );
    Some(())
}

fn draw_crew(hud: &mut Hud) -> Option<()> {
    let board = hud.session.heist()?.board.clone();
    let me = hud.session.me().id;
    for (row, &(id, standing)) in board.crew.iter().filter(|(id, _)| *id != me).enumerate() {
        let panel = placed(
            hud.canvas
                .at(anchor::TOP_RIGHT, [-MARGIN, MARGIN + row as f32 * 40.0]),
            anchor::TOP_RIGHT,
            Vec2::new(230.0, 36.0),
        );
        let health = hud
            .session
            .figure(id)
            .map_or(0.0, |shown| shown.figure.actor.character.health);
        let state = match standing.condition {
            Condition::Up if standing.is_out => "out".to_owned(),
            Condition::Down(until) => format!("DOWN {:.0}", hud.session.until(until).max(0.0)),
            Condition::Dead(_) => "dead".to_owned(),
            other => wording::condition(other).to_owned(),
        };
        let name = hud.session.name(id).to_owned();
        hud.canvas.panel(panel);
        hud.canvas.write(
            name,
            panel.min + Vec2::new(11.0, 5.0),
            anchor::TOP_LEFT,
            13.0,
            palette::of_player(id).lighter(0.12),
        );
        hud.canvas.write(
            state,
            Vec2::new(panel.max.x - 11.0, panel.min.y + 5.0),
            anchor::TOP_RIGHT,
            13.0,
            palette::PAPER,
        );
        hud.canvas.bar(
            Rect::new(
                panel.min.x + 11.0,
                panel.max.y - 11.0,
                panel.max.x - 11.0,
                panel.max.y - 7.0,
            ),
            health / 100.0,
            of_health(health),
        );
    }
    Some(())
}

/// A ball seen as the camera sees it: an arrow for the player's down, and while a power is on, a chevron for the field's.
fn draw_down(hud: &mut Hud) {
    let (character, at) = (
        hud.session.character(),
        hud.canvas.at(Vec2::new(0.5, 1.0), [0.0, -74.0]),
    );
    let (power, field) = (
        character.powers.active(),
        hud.session
            .level()
            .field
            .gravity(character.position, hud.session.time()),
    );
    let seen = |way: anydown::glam::Vec3| {
        let local = hud.view.eye.rotation.inverse() * way.normalize_or_zero().to_bevy();
        Vec2::new(local.x, -local.y)
    };
    let (own, field, color) = (
        seen(character.gravity),
        seen(field),
        palette::of_power(power),
    );
    hud.canvas.fill(
        placed(at, anchor::MIDDLE, Vec2::splat(48.0)),
        24.0,
        palette::PANEL,
    );
    match own.length() {
        _ if character.gravity.length() < 0.3 => {
            _ = hud.canvas.write("0 g", at, anchor::MIDDLE, 13.0, color)
        }
        // Straight ahead, or straight behind.
        0.0..0.3 => hud.canvas.icon(Icon::Target, at + own * 18.0, 24.0, color),
        length => hud
            .canvas
            .pointing(Icon::Arrow, at, 16.0 + 22.0 * length, own, color),
    }
    if power.is_some() && field != Vec2::ZERO {
        hud.canvas.pointing(
            Icon::Chevron,
            at + field * 24.0,
            16.0,
            field,
            palette::PAPER,
        );
    }
}

pub(super) fn draw(mut hud: Hud) {
    if hud.session.purpose().is_none() {
        return draw_sandbox(&mut hud);
    }
    draw_crew(&mut hud);
    if !hud.session.is_watching() {
        draw_vitals(&mut hud);
        draw_arms(&mut hud);
        draw_down(&mut hud);
    }
}
