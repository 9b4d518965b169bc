//! Chooses the places in the world that get a marker: objectives, the exit, relics, sirens, teammates and pings.

use std::collections::BTreeMap;

use anydown::glam;
use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};
use hullfall_sim::heist::{Condition, Interaction, LootKind, LootState, Task, TaskKind};
use hullfall_sim::{GameEvent, PlayerId, Target, tuning};

use super::markers::{self, Marker, Rank};
use super::{Hud, task_style};
use crate::base::palette;
use crate::session::{Raid, Session};
use crate::ui::{Icon, wording};
use crate::world::avatar::Avatars;

/// The time for which a ping is shown, in seconds.
const PING_LIFETIME: f32 = 6.0;
/// The height of a marker over a task's site or a piece of loot, in metres.
pub(super) const MARKER_HEIGHT: f32 = 1.5;
/// The height of a waypoint over a siren's base, in metres.
const SIREN_MARKER_HEIGHT: f32 = 2.9;

struct Waypoint {
    position: glam::Vec3,
    rank: Rank,
    icon: Icon,
    label: String,
    color: Color,
}

impl Waypoint {
    fn new(position: glam::Vec3, rank: Rank, icon: Icon, label: &str, color: Color) -> Self {
        Self {
            position,
            rank,
            icon,
            label: label.to_owned(),
            color,
        }
    }

    fn into_marker(self, hud: &Hud) -> Marker {
        Marker {
            offset: hud.project(self.position.to_bevy()),
            distance: self.position.distance(hud.viewer_position()),
            rank: self.rank,
            icon: self.icon,
            color: self.color,
            label: self.label,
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
                Rank::Urgent,
                Icon::Pin,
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
        // The prompt takes over from the waypoint of what the player can work on.
        kind => {
            raid.heist.inventory.prompt == Some(Interaction::Work(kind))
                && position.distance(player.position) < tuning::USE_REACH * 2.0
        }
    };
    let (icon, color) = task_style(task);
    let label = wording::task_target(task.kind).unwrap_or_default();
    (!is_hidden).then(|| Waypoint::new(position, Rank::Secondary, icon, label, color))
}

/// Returns the waypoints of the exit, the relics, the sirens and the tasks.
///
/// The primary one is the open exit, or else the part of the key objective that is nearest to `viewer`.
fn raid_waypoints(raid: Raid<'_>, session: &Session, viewer: glam::Vec3) -> Vec<Waypoint> {
    let status = &raid.heist.status;
    let exit = raid.layout.exit.closed_pose.position;
    let mut waypoints = vec![if status.is_unlocked() {
        Waypoint::new(exit, Rank::Primary, Icon::Exit, "Exit", palette::MINT)
    } else {
        Waypoint::new(
            exit,
            Rank::Background,
            Icon::Exit,
            "Exit, locked",
            palette::DIM,
        )
    }];
    for loot in raid.heist.loot.values() {
        if loot.kind == LootKind::Relic && loot.state == LootState::Lying {
            let label = format!("Relic, {} cr", loot.value);
            waypoints.push(Waypoint::new(
                loot.position + loot.up,
                Rank::Secondary,
                Icon::Gem,
                &label,
                palette::GOLD,
            ));
        }
    }
    for alarm in &status.alarms {
        let position = alarm.site.above(SIREN_MARKER_HEIGHT);
        waypoints.push(Waypoint::new(
            position,
            Rank::Urgent,
            Icon::Siren,
            "Siren",
            palette::DANGER,
        ));
    }
    let task_waypoints = |is_key: bool| {
        let tasks = status
            .tasks
            .iter()
            .filter(move |task| task.is_key() == is_key);
        tasks.filter_map(move |task| task_waypoint(task, raid, session))
    };
    let mut key_waypoints = Vec::from_iter(task_waypoints(true));
    let nearest = key_waypoints.iter_mut().min_by(|a, b| {
        a.position
            .distance(viewer)
            .total_cmp(&b.position.distance(viewer))
    });
    if let Some(nearest) = nearest.filter(|_| !status.is_unlocked()) {
        nearest.rank = Rank::Primary;
    }
    waypoints.extend(key_waypoints);
    waypoints.extend(task_waypoints(false));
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
            Rank::Teammate,
            Icon::Person,
            name,
            palette::of_player_name(id),
        )),
        Condition::Down(_) => Some(Waypoint::new(
            position,
            Rank::Urgent,
            Icon::Plus,
            &format!("Revive {name}"),
            palette::MINT,
        )),
        _ => None,
    }
}

pub(super) fn draw(mut hud: Hud, avatars: Res<Avatars>, mut pings: Local<Pings>) {
    let session = &hud.session;
    pings.update(session);
    let mut waypoints = match session.raid() {
        Some(raid) if !session.has_exited() => raid_waypoints(raid, session, hud.viewer_position()),
        _ => Vec::new(),
    };
    let teammates = session.teammates();
    waypoints.extend(teammates.filter_map(|player| teammate_waypoint(player.id(), &hud, &avatars)));
    waypoints.extend(pings.waypoints(session));
    let markers = waypoints
        .into_iter()
        .map(|waypoint| waypoint.into_marker(&hud))
        .collect();
    markers::draw(markers, &mut hud.canvas);
}
