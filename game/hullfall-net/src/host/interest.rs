//! Interest management: how much each entity and each combat event matters to one client.
//!
//! Nearer things matter more, and a player matters more than an enemy or a loose body. Every
//! position here is in the frame of zone 0, which is precise enough for comparing distances.

use anydown::glam::Vec3;
use hullfall_sim::heist::{CombatEvent, Condition, Heist};
use hullfall_sim::{Game, PlayerId};

use crate::protocol::Entity;

/// The distance, in metres, at which an entity's priority is halved.
const HALF_PRIORITY_DISTANCE: f32 = 8.0;
/// The most combat events in one snapshot.
const MAX_COMBAT_EVENTS: usize = 8;
/// Combat events are sent only from within this many metres.
const COMBAT_EVENT_RANGE: f32 = 220.0;
/// A projectile also counts as being where it will be this many seconds after its launch.
const PROJECTILE_LOOKAHEAD: f32 = 0.5;

/// Returns the priority of an entity at no distance.
fn base_priority(entity: Entity) -> f32 {
    match entity {
        Entity::HeistStatus => 1000.0,
        Entity::Character(_) => 6.0,
        Entity::Vehicle(_) => 6.0,
        Entity::Enemy(_) => 2.0,
        Entity::Own | Entity::Neighbor(_) | Entity::Body(_) | Entity::Loot(_) => 1.0,
    }
}

/// Returns the position of a player, if they are in the game.
pub(super) fn player_position(game: &Game, id: PlayerId) -> Option<Vec3> {
    let position = game.player(id)?.character.position;
    let (arena, _) = game.zone_of(id);
    Some(position - arena.offset_from(0).unwrap_or_default())
}

/// Returns the origin of the heist's current sphere.
pub(super) fn sphere_origin(game: &Game, heist: &Heist) -> Vec3 {
    let (arena, _) = game.zone_of(PlayerId::FIRST);
    arena
        .chain()
        .and_then(|chain| chain.offset(heist.status().depth, 0))
        .unwrap_or_default()
}

fn is_spectating(game: &Game, id: PlayerId) -> bool {
    let Some(status) = game.heist().and_then(|heist| heist.status().player(id)) else {
        return false;
    };
    status.is_out || !matches!(status.condition, Condition::Up | Condition::Down(_))
}

/// The places from which one client may be looking at the game.
pub(super) struct Viewpoint<'a> {
    game: &'a Game,
    pub(super) seat: PlayerId,
    /// The player's own position. A spectator may be following any teammate, and has all of theirs
    /// too.
    positions: Vec<Vec3>,
    sphere_origin: Vec3,
}

impl<'a> Viewpoint<'a> {
    pub(super) fn new(game: &'a Game, seat: PlayerId) -> Self {
        let is_spectating = is_spectating(game, seat);
        Self {
            game,
            seat,
            positions: PlayerId::all()
                .filter(|&id| id == seat || is_spectating)
                .filter_map(|id| player_position(game, id))
                .collect(),
            sphere_origin: game
                .heist()
                .map_or(Vec3::ZERO, |heist| sphere_origin(game, heist)),
        }
    }

    fn distance(&self, point: Vec3) -> f32 {
        self.positions
            .iter()
            .map(|position| position.distance(point))
            .fold(f32::INFINITY, f32::min)
    }

    /// Returns the priority that an entity at `position` gains with each snapshot that leaves it
    /// out of date.
    pub(super) fn priority(&self, entity: Entity, position: Vec3) -> f32 {
        base_priority(entity) / (1.0 + self.distance(position) / HALF_PRIORITY_DISTANCE)
    }

    /// Returns the nearest few of `events` that the client should be sent, nearest first.
    pub(super) fn select_combat_events(&self, events: &[CombatEvent]) -> Vec<CombatEvent> {
        let mut in_range = Vec::new();
        for event in events {
            if let Some(distance) = self.event_distance(event)
                && distance < COMBAT_EVENT_RANGE
            {
                in_range.push((distance, *event));
            }
        }
        in_range.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        in_range.truncate(MAX_COMBAT_EVENTS);
        in_range.into_iter().map(|(_, event)| event).collect()
    }

    /// Returns the distance to `event`, or `None` if the client has no use for it.
    fn event_distance(&self, event: &CombatEvent) -> Option<f32> {
        match *event {
            CombatEvent::EnemyHit { player, .. } | CombatEvent::PlayerHurt { player, .. } => {
                (player == self.seat).then_some(0.0)
            }
            CombatEvent::Fired { player, .. }
            | CombatEvent::Melee { player }
            | CombatEvent::Launched {
                player: Some(player),
                ..
            } => {
                // A client has already predicted its own attacks.
                if player == self.seat {
                    return None;
                }
                Some(self.distance(player_position(self.game, player)?))
            }
            CombatEvent::Launched { projectile, .. } => {
                let ahead = projectile.position + projectile.velocity * PROJECTILE_LOOKAHEAD;
                let distance_now = self.distance(projectile.position + self.sphere_origin);
                let distance_ahead = self.distance(ahead + self.sphere_origin);
                Some(distance_now.min(distance_ahead))
            }
            CombatEvent::Explosion { position, .. } => {
                Some(self.distance(position + self.sphere_origin))
            }
        }
    }
}
