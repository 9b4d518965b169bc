//! Markers over things in the world: objectives, the exit, loot, enemies, teammates and pings.
//!
//! A waypoint that is out of view stays at the edge of the screen, on the side that it is on. Words such
//! as "above you" would not do, because up keeps changing. Other markers are shown only while in view.

use std::collections::BTreeMap;

use anydown::collision::{Collision, Ray};
use anydown::glam;
use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};
use hullfall_sim::heist::{
    Condition, EnemyKind, EnemyState, EnemyView, LootKind, LootState, Task, TaskKind,
};
use hullfall_sim::{GameEvent, PlayerId, Target, tuning};

use super::{Hud, task_style};
use crate::base::palette;
use crate::session::{Raid, Session};
use crate::ui::{Icon, anchor, anchored_rect, font, text_size, wording};
use crate::world::avatar::Avatars;
use crate::world::decals::LandingPrediction;

/// The time for which a ping is shown, in seconds.
const PING_LIFETIME: f32 = 6.0;
/// The distance from the edges of the screen to the oval that waypoints stay inside.
const EDGE_INSET: Vec2 = Vec2::new(110.0, 135.0);
/// The distance within which salvage is marked, in metres.
const SALVAGE_RANGE: f32 = 35.0;
/// The distance within which a strongbox is marked, in metres.
const STRONGBOX_RANGE: f32 = 150.0;
/// The last fraction of its range over which a loot marker fades out.
const LOOT_FADE_FRACTION: f32 = 0.25;
/// The distance within which an enemy is marked, in metres.
const ENEMY_RANGE: f32 = 90.0;
/// The height of a marker over a task's site or a piece of loot, in metres.
const MARKER_HEIGHT: f32 = 1.5;
/// The height of a waypoint over a siren's base, in metres.
const SIREN_MARKER_HEIGHT: f32 = 2.9;
/// The height of a marker over the top of an enemy, in metres.
const ENEMY_MARKER_CLEARANCE: f32 = 0.45;

struct Waypoint {
    position: Vec3,
    icon: Icon,
    label: String,
    color: Color,
}

impl Waypoint {
    fn new(position: glam::Vec3, icon: Icon, label: &str, color: Color) -> Self {
        Self {
            position: position.to_bevy(),
            icon,
            label: label.to_owned(),
            color,
        }
    }
}

struct Ping {
    target: Target,
    seconds_left: f32,
}

/// Each player's latest ping.
#[derive(Default)]
pub(super) struct Pings(BTreeMap<PlayerId, Ping>);

impl Pings {
    fn update(&mut self, session: &Session) {
        for ping in self.0.values_mut() {
            ping.seconds_left -= session.dt();
        }
        self.0.retain(|_, ping| ping.seconds_left > 0.0);
        for event in &session.events.game {
            if let GameEvent::Pinged { player, target } = *event {
                self.0.insert(
                    player,
                    Ping {
                        target,
                        seconds_left: PING_LIFETIME,
                    },
                );
            }
        }
    }

    fn waypoints(&self, session: &Session) -> impl Iterator<Item = Waypoint> {
        self.0.iter().filter_map(|(&player, ping)| {
            let position = target_position(ping.target, session)?;
            Some(Waypoint::new(
                position,
                Icon::Cross,
                session.player_name(player),
                palette::of_player_name(player),
            ))
        })
    }
}

fn target_position(target: Target, session: &Session) -> Option<glam::Vec3> {
    match target {
        Target::Ground(index, local_point) => {
            let solid = session.level().scene.solids.get(index)?;
            Some(
                solid
                    .placement
                    .at_time(session.time())
                    .pose
                    .to_world(local_point),
            )
        }
        Target::Body(index) => Some(session.body_pose(index)?.position),
        Target::Player(id) => Some(session.character_of(id)?.position),
        Target::Dummy(id) => {
            let dummy = session.dummies().find(|dummy| dummy.id() == id)?;
            Some(dummy.character().position)
        }
    }
}

fn task_waypoint(task: &Task, raid: Raid<'_>, session: &Session) -> Option<Waypoint> {
    let position = match task.enemy_slot.and_then(|slot| session.enemies.get(slot)) {
        Some(enemy) => enemy.capsule_axis().end,
        None => task.site?.above(MARKER_HEIGHT),
    };
    let player = session.local_character();
    let is_hidden = match task.kind {
        TaskKind::Cache => position.distance(player.position) > tuning::CACHE_REVEAL_DISTANCE,
        // These waypoints only lead the player to the chamber.
        TaskKind::Core | TaskKind::Boss | TaskKind::SpinUp => {
            raid.layout.chamber.contains(player.position + player.up)
        }
        _ => false,
    };
    let (icon, color) = task_style(task);
    let label = wording::task_target(task.kind).unwrap_or_default();
    (!is_hidden).then(|| Waypoint::new(position, icon, label, color))
}

/// Returns the waypoints of the exit, the relics, the sirens and the tasks.
fn raid_waypoints(raid: Raid<'_>, session: &Session) -> Vec<Waypoint> {
    let status = &raid.heist.status;
    let exit = raid.layout.exit.closed_pose.position;
    let mut waypoints = vec![if status.is_unlocked() {
        Waypoint::new(exit, Icon::Exit, "Exit", palette::MINT)
    } else {
        Waypoint::new(exit, Icon::Exit, "Exit, locked", palette::DIM)
    }];
    for loot in raid.heist.loot.values() {
        if loot.kind == LootKind::Relic && loot.state == LootState::Lying {
            let label = format!("Relic, {} cr", loot.value);
            waypoints.push(Waypoint::new(
                loot.position + loot.up,
                Icon::Coin,
                &label,
                palette::GOLD,
            ));
        }
    }
    for alarm in &status.alarms {
        let position = alarm.site.above(SIREN_MARKER_HEIGHT);
        waypoints.push(Waypoint::new(
            position,
            Icon::Siren,
            "Siren",
            palette::DANGER,
        ));
    }
    waypoints.extend(
        status
            .tasks
            .iter()
            .filter_map(|task| task_waypoint(task, raid, session)),
    );
    waypoints
}

fn teammate_waypoint(id: PlayerId, hud: &Hud, avatars: &Avatars) -> Option<Waypoint> {
    let position = to_anydown(avatars.name_tag_position(id)?);
    let name = hud.session.player_name(id);
    let status = hud
        .session
        .heist()
        .and_then(|heist| heist.status.player(id));
    let is_spectated = hud.view.spectator.target == Some(id);
    match status.map_or(Condition::Up, |status| status.condition) {
        Condition::Up if !name.is_empty() && !is_spectated => Some(Waypoint::new(
            position,
            Icon::Ring,
            name,
            palette::of_player_name(id),
        )),
        Condition::Down(_) => Some(Waypoint::new(
            position,
            Icon::Plus,
            &format!("Revive {name}"),
            palette::MINT,
        )),
        _ => None,
    }
}

/// Returns the 4-norm of `vector`. The points where it is 1 form a square with rounded corners.
fn superellipse_norm(vector: Vec2) -> f32 {
    (vector * vector).length().sqrt()
}

/// Draws a waypoint. Its label is left out if it would overlap one of `labels`, and is added to them otherwise.
fn draw_waypoint(hud: &mut Hud, waypoint: &Waypoint, labels: &mut Vec<Rect>) {
    let offset = hud.project(waypoint.position);
    let distance = waypoint.position.distance(hud.viewer_position().to_bevy());
    let canvas = &mut hud.canvas;
    let overshoot = superellipse_norm(offset / (canvas.center() - EDGE_INSET));
    let is_at_edge = overshoot > 1.0;
    let position = canvas.center() + offset / overshoot.max(1.0);
    canvas.icon(waypoint.icon, position, 26.0, waypoint.color);
    if is_at_edge {
        canvas.rotated_icon(
            Icon::Chevron,
            position + offset.normalize() * 22.0,
            18.0,
            offset,
            waypoint.color,
        );
    }

    let text = format!("{} {distance:.0} m", waypoint.label);
    let is_chevron_below = is_at_edge && offset.y > 0.0;
    let label_side = if is_chevron_below {
        Vec2::NEG_Y
    } else {
        Vec2::Y
    };
    let size = text_size(&text, font::SMALL) + Vec2::new(10.0, 1.0);
    let label = anchored_rect(position + label_side * 24.0, anchor::CENTER, size);
    if labels.iter().all(|other| other.intersect(label).is_empty()) {
        canvas.fill(label, 5.0, palette::PANEL.with_alpha(0.7));
        canvas.text(
            text,
            label.center(),
            anchor::CENTER,
            font::SMALL,
            waypoint.color,
        );
        labels.push(label);
    }
}

fn draw_loot_markers(hud: &mut Hud, raid: Raid<'_>) {
    let viewer = hud.viewer_position();
    for loot in raid
        .heist
        .loot
        .values()
        .filter(|loot| loot.state == LootState::Lying)
    {
        let (range, icon_size) = match loot.kind {
            LootKind::Salvage => (SALVAGE_RANGE, 13.0),
            LootKind::Strongbox => (STRONGBOX_RANGE, 21.0),
            _ => continue,
        };
        let opacity = (1.0 - loot.position.distance(viewer) / range) / LOOT_FADE_FRACTION;
        let point = loot.position + loot.up * MARKER_HEIGHT;
        if opacity > 0.0
            && let Some(position) = hud.world_to_screen(point.to_bevy())
        {
            hud.canvas.icon(
                Icon::Coin,
                position,
                icon_size,
                palette::GOLD.with_alpha(opacity.min(0.85)),
            );
        }
    }
}

/// Shows whether an enemy in sight is searching or hunting, and its health once it has been hurt.
fn draw_enemy_marker(hud: &mut Hud, enemy: &EnemyView) {
    let camera = to_anydown(hud.view.position());
    if enemy.position.distance(camera) >= ENEMY_RANGE {
        return;
    }
    let height = tuning::enemy_settings(enemy.kind).height * 0.5 + ENEMY_MARKER_CLEARANCE;
    let point = enemy.center().to_bevy() + hud.view.transform.up() * height;
    let Some(position) = hud.world_to_screen(point) else {
        return;
    };
    let line_of_sight = Ray::new(
        camera,
        enemy.center() - camera,
        enemy.center().distance(camera),
    );
    if hud
        .session
        .level()
        .world
        .cast(&line_of_sight, hud.session.time())
        .is_some()
    {
        return;
    }
    let canvas = &mut hud.canvas;
    match enemy.state {
        EnemyState::Search => {
            canvas.text(
                "?",
                position - Vec2::Y * 14.0,
                anchor::CENTER,
                font::HUGE,
                palette::GOLD,
            );
        }
        EnemyState::Hunt(_) => {
            canvas.rotated_icon(
                Icon::Chevron,
                position - Vec2::Y * 11.0,
                16.0,
                Vec2::Y,
                palette::DANGER,
            );
        }
        _ => {}
    }
    if enemy.health < 1.0 {
        let bar = anchored_rect(position, anchor::CENTER, Vec2::new(34.0, 3.0));
        canvas.progress_bar(bar, enemy.health, palette::DANGER);
    }
}

/// Draws a ring where the player's fall will end. It shrinks as the landing nears.
fn draw_landing_marker(hud: &mut Hud, prediction: &LandingPrediction) {
    if let Some(landing) = prediction.landing
        && let Some(position) = hud.world_to_screen(landing.position_now.to_bevy())
    {
        let size = 30.0 + landing.seconds * 16.0;
        hud.canvas
            .icon(Icon::Ring, position, size, prediction.color(palette::AMBER));
    }
}

pub(super) fn draw(
    mut hud: Hud,
    session: Res<Session>,
    avatars: Res<Avatars>,
    prediction: Res<LandingPrediction>,
    mut pings: Local<Pings>,
) {
    pings.update(&session);
    let mut waypoints = Vec::new();
    if let Some(raid) = session.raid() {
        draw_loot_markers(&mut hud, raid);
        if !session.has_exited() {
            waypoints = raid_waypoints(raid, &session);
        }
    }
    // The boss has a health bar of its own.
    for enemy in session
        .enemies
        .living()
        .filter(|enemy| enemy.kind != EnemyKind::Warden)
    {
        draw_enemy_marker(&mut hud, enemy);
    }
    draw_landing_marker(&mut hud, &prediction);

    waypoints.extend(
        session
            .teammates()
            .filter_map(|player| teammate_waypoint(player.id(), &hud, &avatars)),
    );
    waypoints.extend(pings.waypoints(&session));
    // Where labels overlap, the waypoint that was added last keeps its label.
    let mut labels = Vec::new();
    for waypoint in waypoints.iter().rev() {
        draw_waypoint(&mut hud, waypoint, &mut labels);
    }
}
