//! Small tags over enemies and loot, and the ring where a fall will end. A tag is shown only while it is in
//! view, and nearer ones hide those behind them.

use anydown::collision::{Collision, Ray};
use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};
use hullfall_sim::heist::{EnemyKind, EnemyState, EnemyView, Loot, LootKind, LootState};
use hullfall_sim::tuning;

use super::Hud;
use super::waypoints::MARKER_HEIGHT;
use crate::base::palette;
use crate::session::Session;
use crate::ui::parts::bar;
use crate::ui::widget::column;
use crate::ui::{Icon, Shape, anchor, anchored_rect};
use crate::world::decals::LandingPrediction;

/// The distance within which salvage is tagged, in metres.
const SALVAGE_RANGE: f32 = 35.0;
/// The distance within which a strongbox is tagged, in metres.
const STRONGBOX_RANGE: f32 = 150.0;
/// The last fraction of its range over which a loot tag fades out.
const LOOT_FADE_FRACTION: f32 = 0.25;
/// The distance within which an enemy is tagged, in metres.
const ENEMY_RANGE: f32 = 90.0;
/// The height of a tag over the top of an enemy, in metres.
const ENEMY_CLEARANCE: f32 = 0.45;
const ENEMY_TAG_SIZE: Vec2 = Vec2::new(34.0, 26.0);

fn draw_loot_tag(hud: &mut Hud, loot: &Loot) {
    let (range, icon, size) = match loot.kind {
        LootKind::Salvage => (SALVAGE_RANGE, Icon::Coin, 14.0),
        LootKind::Strongbox => (STRONGBOX_RANGE, Icon::Lock, 18.0),
        _ => return,
    };
    let distance = loot.position.distance(hud.viewer_position());
    let opacity = ((1.0 - distance / range) / LOOT_FADE_FRACTION).min(0.9);
    let point = loot.position + loot.up * MARKER_HEIGHT;
    if opacity > 0.0
        && let Some(position) = hud.world_to_screen(point.to_bevy())
        && hud
            .canvas
            .claim(Rect::from_center_size(position, Vec2::splat(size)))
    {
        hud.canvas
            .icon(icon, position, size, palette::GOLD.with_alpha(opacity));
    }
}

/// Shows whether an enemy in sight is searching or hunting, and its health once it has been hurt.
fn draw_enemy_tag(hud: &mut Hud, enemy: &EnemyView) {
    let has_noticed = matches!(enemy.state, EnemyState::Search | EnemyState::Hunt(_));
    let is_hurt = enemy.health < 1.0;
    let height = tuning::enemy_settings(enemy.kind).height * 0.5 + ENEMY_CLEARANCE;
    let point = enemy.center().to_bevy() + hud.view.transform.up() * height;
    let Some(position) = hud
        .world_to_screen(point)
        .filter(|_| has_noticed || is_hurt)
    else {
        return;
    };
    let rect = anchored_rect(position, anchor::BOTTOM, ENEMY_TAG_SIZE);
    let camera = to_anydown(hud.view.position());
    let offset = enemy.center() - camera;
    let line_of_sight = Ray::new(camera, offset, offset.length());
    let world = &hud.session.level().world;
    if !hud.canvas.is_free(rect) || world.cast(&line_of_sight, hud.session.time()).is_some() {
        return;
    }
    let canvas = &mut hud.canvas;
    canvas.reserve(rect);
    let above = position - Vec2::Y * 16.0;
    match enemy.state {
        EnemyState::Search => canvas.icon(Icon::Question, above, 20.0, palette::GOLD),
        EnemyState::Hunt(_) => {
            canvas.rotated_icon(Icon::Triangle, above, 14.0, Vec2::Y, palette::DANGER);
        }
        _ => {}
    }
    if is_hurt {
        let health = column([bar(enemy.health, 4.0, palette::DANGER)])
            .padding(1.0, 1.0)
            .width(rect.width())
            .background(Shape::Slanted, palette::INK);
        canvas.show(health, position, anchor::BOTTOM);
    }
}

pub(super) fn draw(mut hud: Hud, session: Res<Session>) {
    let camera = to_anydown(hud.view.position());
    // The boss has a health bar of its own.
    let is_tagged = |enemy: &&EnemyView| {
        enemy.kind != EnemyKind::Warden && enemy.position.distance(camera) < ENEMY_RANGE
    };
    let mut enemies = Vec::from_iter(session.enemies.living().filter(is_tagged));
    enemies.sort_by(|a, b| {
        a.position
            .distance(camera)
            .total_cmp(&b.position.distance(camera))
    });
    for enemy in enemies {
        draw_enemy_tag(&mut hud, enemy);
    }
    let Some(raid) = session.raid() else {
        return;
    };
    let all_loot = raid.heist.loot.values();
    let mut lying = Vec::from_iter(all_loot.filter(|loot| loot.state == LootState::Lying));
    lying.sort_by(|a, b| {
        a.position
            .distance(camera)
            .total_cmp(&b.position.distance(camera))
    });
    for loot in lying {
        draw_loot_tag(&mut hud, loot);
    }
}

/// Draws a ring where the player's fall will end. It shrinks as the landing nears.
pub(super) fn draw_landing_ring(mut hud: Hud, prediction: Res<LandingPrediction>) {
    if let Some(landing) = prediction.landing
        && let Some(position) = hud.world_to_screen(landing.position_now.to_bevy())
    {
        let size = 30.0 + landing.seconds * 16.0;
        hud.canvas
            .icon(Icon::Ring, position, size, prediction.color(palette::AMBER));
    }
}
