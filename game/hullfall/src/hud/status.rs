//! The panels for health, loot, ammunition and teammates, and the sandbox's score.

use bevy::prelude::*;
use hullfall_net::HeistView;
use hullfall_sim::heist::{Condition, HeistStatus, Inventory, PlayerStatus, Weapon};
use hullfall_sim::tuning::weapon_stats;

use super::{Hud, MARGIN};
use crate::base::palette;
use crate::session::Session;
use crate::ui::{Canvas, Icon, anchor, anchored_rect, font, wording};

/// The health that fills a bar.
const FULL_HEALTH: f32 = 100.0;
/// The size of the health panel and of the weapon panel.
const CORNER_PANEL_SIZE: Vec2 = Vec2::new(250.0, 68.0);
const SCORE_PANEL_SIZE: Vec2 = Vec2::new(164.0, 48.0);
const TEAMMATE_PANEL_SIZE: Vec2 = Vec2::new(230.0, 36.0);
/// The distance from the top of one teammate's panel to the top of the next.
const TEAMMATE_PITCH: f32 = 40.0;

fn health_color(health: f32) -> Color {
    palette::DANGER.mix(&palette::MINT, (health / FULL_HEALTH).powi(2))
}

fn draw_health_bar(canvas: &mut Canvas, rect: Rect, health: f32) {
    canvas.progress_bar(rect, health / FULL_HEALTH, health_color(health));
}

fn score_text(session: &Session) -> String {
    if let Some(chain) = session.arena().chain() {
        return format!("Sphere {}/{}", session.arena().zone() + 1, chain.count());
    }
    match session.status.goals.score(&session.level().scene) {
        (_, 0) => "Health".to_owned(),
        (collected, total) => format!("Stars {collected}/{total}"),
    }
}

fn draw_sandbox_score(canvas: &mut Canvas, session: &Session) {
    let panel = anchored_rect(Vec2::splat(MARGIN), anchor::TOP_LEFT, SCORE_PANEL_SIZE);
    canvas.panel(panel);
    let position = panel.min + Vec2::new(12.0, 6.0);
    canvas.text(
        score_text(session),
        position,
        anchor::TOP_LEFT,
        font::MEDIUM,
        palette::GOLD,
    );
    let bar = anchored_rect(
        panel.min + Vec2::new(12.0, 33.0),
        anchor::TOP_LEFT,
        Vec2::new(140.0, 6.0),
    );
    draw_health_bar(canvas, bar, session.local_actor().character.health);
}

fn draw_health_and_loot(canvas: &mut Canvas, session: &Session, heist: &HeistView) {
    let Some(&PlayerStatus { banked, .. }) = session.local_status() else {
        return;
    };
    let corner = canvas.point(anchor::BOTTOM_LEFT, [MARGIN, -MARGIN]);
    let panel = anchored_rect(corner, anchor::BOTTOM_LEFT, CORNER_PANEL_SIZE);
    canvas.panel(panel);

    let health = session.local_actor().character.health;
    let row = panel.min + Vec2::new(20.0, 20.0);
    canvas.icon(Icon::Plus, row, 18.0, health_color(health));
    canvas.text(
        format!("{:.0}", health.ceil()),
        row + Vec2::X * 15.0,
        anchor::LEFT,
        font::HUGE,
        palette::PAPER,
    );
    let bar = anchored_rect(row + Vec2::X * 60.0, anchor::LEFT, Vec2::new(156.0, 11.0));
    draw_health_bar(canvas, bar, health);

    let relic = heist
        .inventory
        .carrying
        .and_then(|index| heist.loot.get(&index));
    let carried = heist.inventory.pocketed + relic.map_or(0, |relic| relic.value);
    let row = panel.min + Vec2::new(20.0, 49.0);
    canvas.icon(Icon::Coin, row, 20.0, palette::GOLD);
    canvas.text(
        format!("{carried} cr"),
        row + Vec2::X * 15.0,
        anchor::LEFT,
        font::LARGE,
        palette::GOLD,
    );
    let note = if banked > 0 {
        format!("{banked} banked")
    } else if carried > 0 {
        "at risk".to_owned()
    } else {
        String::new()
    };
    canvas.text(
        note,
        row.with_x(panel.max.x - 13.0),
        anchor::RIGHT,
        font::SMALL,
        palette::DIM,
    );
}

fn draw_weapon(hud: &mut Hud, inventory: &Inventory) {
    let weapons = &inventory.weapons;
    let stats = weapon_stats(weapons.weapon);
    let (loaded, reserve) = weapons.ammunition(weapons.weapon);
    let title = if inventory.carrying.is_some() {
        "Hands full"
    } else if weapons.reload_progress().is_some() {
        "Reloading"
    } else if loaded == 0 {
        "Empty"
    } else {
        stats.name
    };
    let other_names: Vec<&str> = Weapon::ALL
        .into_iter()
        .filter(|&weapon| weapon != weapons.weapon && weapons.loadout.has(weapon))
        .map(|weapon| weapon_stats(weapon).name)
        .collect();
    let swap_hint = hud.expand_keys(&format!("{{swap}} {}", other_names.join(" ")));

    let canvas = &mut hud.canvas;
    let corner = canvas.point(anchor::BOTTOM_RIGHT, [-MARGIN, -MARGIN]);
    let panel = anchored_rect(corner, anchor::BOTTOM_RIGHT, CORNER_PANEL_SIZE);
    let left = panel.min + Vec2::new(13.0, 22.0);
    let right = left.with_x(panel.max.x - 13.0);
    canvas.panel(panel);
    canvas.text(title, left, anchor::LEFT, font::MEDIUM, palette::PAPER);
    let reserve_rect = canvas.text(
        format!("/{reserve}"),
        right + Vec2::Y * 3.0,
        anchor::RIGHT,
        font::BODY,
        palette::DIM,
    );
    let loaded_color = if loaded == 0 {
        palette::DANGER
    } else {
        palette::PAPER
    };
    canvas.text(
        loaded.to_string(),
        right.with_x(reserve_rect.min.x - 2.0),
        anchor::RIGHT,
        26.0,
        loaded_color,
    );
    let fraction = weapons
        .reload_progress()
        .unwrap_or(f32::from(loaded) / f32::from(stats.magazine));
    canvas.progress_bar(
        Rect::new(left.x, left.y + 17.0, right.x, left.y + 21.0),
        fraction,
        palette::SKY,
    );
    canvas.text(
        swap_hint,
        left + Vec2::Y * 34.0,
        anchor::LEFT,
        font::TINY,
        palette::DIM,
    );
}

fn teammate_state(status: &PlayerStatus, session: &Session) -> String {
    match status.condition {
        Condition::Up if status.is_out => "out".to_owned(),
        Condition::Down(bleed_out_tick) => {
            format!("DOWN {:.0}", session.seconds_until(bleed_out_tick).max(0.0))
        }
        Condition::Dead(_) => "dead".to_owned(),
        condition => wording::condition(condition).to_owned(),
    }
}

fn draw_teammates(canvas: &mut Canvas, session: &Session, heist: &HeistStatus) {
    let teammates = heist
        .crew
        .iter()
        .filter(|(id, _)| *id != session.local_id());
    for (row, &(id, status)) in teammates.enumerate() {
        let corner = canvas.point(
            anchor::TOP_RIGHT,
            [-MARGIN, MARGIN + row as f32 * TEAMMATE_PITCH],
        );
        let panel = anchored_rect(corner, anchor::TOP_RIGHT, TEAMMATE_PANEL_SIZE);
        let left = panel.min + Vec2::new(11.0, 5.0);
        let right = left.with_x(panel.max.x - 11.0);
        canvas.panel(panel);
        canvas.text(
            session.player_name(id),
            left,
            anchor::TOP_LEFT,
            font::SMALL,
            palette::of_player_name(id),
        );
        canvas.text(
            teammate_state(&status, session),
            right,
            anchor::TOP_RIGHT,
            font::SMALL,
            palette::PAPER,
        );
        let health = session
            .player(id)
            .map_or(0.0, |player| player.latest.actor.character.health);
        let bar = Rect::new(left.x, panel.max.y - 11.0, right.x, panel.max.y - 7.0);
        draw_health_bar(canvas, bar, health);
    }
}

pub(super) fn draw(mut hud: Hud, session: Res<Session>) {
    if session.is_sandbox() {
        draw_sandbox_score(&mut hud.canvas, &session);
    } else if let Some(heist) = session.heist() {
        draw_teammates(&mut hud.canvas, &session, &heist.status);
        if !session.is_spectating() {
            draw_health_and_loot(&mut hud.canvas, &session, heist);
            draw_weapon(&mut hud, &heist.inventory);
        }
    }
}
