//! The vignettes for comfort and for damage, and the indicators that point toward attackers.

use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::heist::{CombatEvent, EnemyState, body_center};

use super::Hud;
use crate::base::palette;
use crate::session::Session;
use crate::ui::{Icon, Shape};

/// The time for which a damage indicator is shown, in seconds.
const HIT_LIFETIME: f32 = 1.4;
/// The distance from the centre of the screen to a damage indicator.
const DAMAGE_INDICATOR_RADIUS: f32 = 105.0;
/// The distance from the centre of the screen to the warning of an attack.
const WARNING_RADIUS: f32 = 135.0;
/// The weight of an attacker's distance ahead or behind in its indicator's direction, where sideways is 1.
const DEPTH_WEIGHT: f32 = 0.6;

/// The health below which the damage vignette stays on.
const LOW_HEALTH: f32 = 45.0;
/// The damage vignette's opacity at no health.
const LOW_HEALTH_OPACITY: f32 = 0.45;
/// The opacity that a hit adds to the damage vignette.
const HIT_OPACITY: f32 = 0.2;
/// The opacity below which the damage vignette is not drawn.
const MIN_OPACITY: f32 = 0.01;
const DAMAGE_COLOR: Color = Color::srgb(0.75, 0.02, 0.04);

/// The comfort vignette's strength for each radian a second at which the camera's up turns.
const COMFORT_PER_TURN_RATE: f32 = 0.3;
/// The speed at which the comfort vignette starts to close in, in metres a second.
const COMFORT_MIN_SPEED: f32 = 8.0;
/// The further speed that closes it in fully, in metres a second.
const COMFORT_SPEED_RANGE: f32 = 25.0;
/// The rate at which the comfort vignette approaches its target, per second.
const COMFORT_SMOOTHING: f32 = 8.0;
/// The shortest frame by which a rate is measured, in seconds.
const MIN_DT: f32 = 1e-3;

struct Hit {
    source: Vec3,
    seconds_left: f32,
}

/// The hits that the player has taken lately.
#[derive(Resource, Default)]
pub(super) struct RecentHits(Vec<Hit>);

impl RecentHits {
    fn update(&mut self, session: &Session) {
        for hit in &mut self.0 {
            hit.seconds_left -= session.dt();
        }
        self.0.retain(|hit| hit.seconds_left > 0.0);
        for event in &session.events.combat {
            if let CombatEvent::PlayerHurt { from, .. } = *event {
                self.0.push(Hit {
                    source: from.to_bevy(),
                    seconds_left: HIT_LIFETIME,
                });
            }
        }
    }

    /// Returns 1 at the moment of a hit, and falls quickly to 0.
    fn flash(&self) -> f32 {
        self.0
            .iter()
            .map(|hit| (hit.seconds_left / HIT_LIFETIME).powi(4))
            .fold(0.0, f32::max)
    }
}

/// The vignette that darkens the edges of the view at speed and in turns, to reduce motion sickness.
#[derive(Default)]
pub(super) struct ComfortVignette {
    /// How far the vignette has closed in, from 0 to 1.
    strength: f32,
    /// The camera's up in the last frame.
    last_up: Vec3,
}

impl ComfortVignette {
    fn update(&mut self, hud: &Hud) {
        let dt = hud.session.dt();
        let up = *hud.view.transform.up();
        let turn_rate = self.last_up.distance(up) / dt.max(MIN_DT);
        self.last_up = up;
        let speed = hud.session.local_character().velocity.length();
        let target = turn_rate * COMFORT_PER_TURN_RATE
            + (speed - COMFORT_MIN_SPEED).max(0.0) / COMFORT_SPEED_RANGE;
        self.strength
            .smooth_nudge(&target.min(1.0), COMFORT_SMOOTHING, dt);
    }
}

pub(super) fn draw_vignettes(
    mut hud: Hud,
    mut hits: ResMut<RecentHits>,
    mut comfort: Local<ComfortVignette>,
) {
    hits.update(&hud.session);
    comfort.update(&hud);
    let screen = hud.canvas.screen();
    if hud.saves.settings().vignette {
        let color = Color::BLACK.with_alpha(0.3 + 0.7 * comfort.strength);
        // Two layers make it dark enough.
        hud.canvas.fill(screen, Shape::Vignette, color);
        hud.canvas.fill(screen, Shape::Vignette, color);
    }
    let health = hud.session.local_actor().character.health;
    let opacity =
        (1.0 - health / LOW_HEALTH).max(0.0) * LOW_HEALTH_OPACITY + hits.flash() * HIT_OPACITY;
    if opacity > MIN_OPACITY && !hud.session.is_spectating() {
        hud.canvas
            .fill(screen, Shape::Vignette, DAMAGE_COLOR.with_alpha(opacity));
    }
}

/// Returns the direction on the screen from the player toward `point`. Behind the player is toward the bottom.
fn screen_direction(hud: &Hud, point: Vec3) -> Vec2 {
    let player = body_center(&hud.session.local_character()).to_bevy();
    let local = hud
        .view
        .direction_to_local(point - player)
        .normalize_or_zero();
    Vec2::new(local.x, local.z * DEPTH_WEIGHT - local.y).normalize_or(Vec2::Y)
}

/// Points toward whatever has hurt the player, and toward any enemy off the screen that is about to attack them.
pub(super) fn draw_indicators(mut hud: Hud, hits: Res<RecentHits>, session: Res<Session>) {
    if session.is_spectating() {
        return;
    }
    let center = hud.canvas.center();
    for hit in &hits.0 {
        let direction = screen_direction(&hud, hit.source);
        let position = center + direction * DAMAGE_INDICATOR_RADIUS;
        let color = palette::DANGER.with_alpha((hit.seconds_left * 1.5).min(1.0));
        hud.canvas
            .rotated_icon(Icon::Arc, position, 110.0, direction, color);
    }
    for enemy in session.enemies.iter() {
        let is_attacking =
            enemy.telegraph.is_some() && enemy.state == EnemyState::Hunt(session.local_id());
        let point = enemy.center().to_bevy();
        if is_attacking && hud.project(point).abs().cmpgt(center).any() {
            let direction = screen_direction(&hud, point);
            hud.canvas.icon(
                Icon::Warning,
                center + direction * WARNING_RADIUS,
                22.0,
                palette::AMBER,
            );
            let position = center + direction * (WARNING_RADIUS + 18.0);
            hud.canvas
                .rotated_icon(Icon::Chevron, position, 18.0, direction, palette::AMBER);
        }
    }
}
