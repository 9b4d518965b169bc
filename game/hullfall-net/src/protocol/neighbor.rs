//! The exact state of the characters around a player, which the player's client simulates too.
//!
//! Characters push one another by mass, so a client that knew only where a teammate stood would stop
//! at them, while the host pushed them along.

use anydown::actor::Crowd;
use anydown::collision::SurfaceId;
use anydown::motion::{Character, ControllerKind, Input};
use anydown_rapier::Actor;
use hullfall_sim::tuning::DT;
use hullfall_sim::{CharacterId, Game, PlayerId};
use serde::{Deserialize, Serialize};

use super::export_body_ground;
use crate::controls::steers_by_aim;

/// The most neighbours in a snapshot.
const MAX_NEIGHBORS: usize = 3;
/// A character is a neighbour if it will be within this many metres of the player, centre to centre.
const NEIGHBOR_RANGE: f32 = 2.5;
/// The ticks for which the host looks ahead. A client is about this far ahead of its snapshots when
/// the round trip is 300 ms.
const LOOKAHEAD_TICKS: f32 = 24.0;

/// A character that a client simulates beside its own, on the guess that its input stays the same.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct NeighborState {
    pub(crate) controller: ControllerKind,
    pub(crate) character: Character,
    /// The input. Its encoded length changes often, so it comes last, which keeps patches small.
    pub(crate) input: Input,
}

impl NeighborState {
    /// Returns the characters that the player in `seat` is most likely to touch, in order of id.
    pub(crate) fn capture_around(game: &Game, seat: PlayerId) -> Vec<(CharacterId, Self)> {
        let is_on_foot = |actor: &&Actor| actor.character.vehicle().is_none();
        let Some(player) = game.player(seat).filter(is_on_foot) else {
            return Vec::new();
        };
        let zone_of = |id: CharacterId| game.zone_of(id).0.zone();
        let mut nearby: Vec<_> = game
            .characters()
            .filter(|&(id, _)| id != seat.into() && zone_of(id) == zone_of(seat.into()))
            .filter(|(_, actor)| is_on_foot(actor))
            .map(|(id, actor)| (closest_approach(player, actor), id, actor))
            .filter(|&(distance, ..)| distance < NEIGHBOR_RANGE)
            .collect();
        nearby.sort_by(|(a, ..), (b, ..)| a.total_cmp(b));
        nearby.truncate(MAX_NEIGHBORS);
        nearby.sort_by_key(|&(_, id, _)| id);
        let capture = |(_, id, actor): (f32, CharacterId, &Actor)| {
            // The aim changes all the time, so it is left out unless it moves the character.
            let mut input = actor.input;
            input.aim = input.aim.filter(|_| steers_by_aim(&actor.character));
            let state = Self {
                controller: actor.controller(),
                input,
                character: character_for_wire(game, id, actor),
            };
            (id, state)
        };
        nearby.into_iter().map(capture).collect()
    }
}

/// Returns the least distance between the centres of two actors that keep their velocities.
fn closest_approach(first: &Actor, second: &Actor) -> f32 {
    let center = |actor: &Actor| {
        let capsule = actor.character.capsule(actor.settings());
        capsule.a.midpoint(capsule.b)
    };
    let offset = center(second) - center(first);
    let velocity = second.character.velocity - first.character.velocity;
    let seconds = -offset.dot(velocity) / velocity.length_squared().max(f32::MIN_POSITIVE);
    (offset + velocity * seconds.clamp(0.0, LOOKAHEAD_TICKS * DT as f32)).length()
}

/// Returns the surface that stands for a character on the wire. Each machine's physics has another.
pub(crate) fn wire_surface(id: CharacterId) -> SurfaceId {
    Crowd::surface(id.number())
}

/// Returns `character` with its ground renamed, if that is the first of one of these pairs.
pub(crate) fn translate_ground(
    mut character: Character,
    mut pairs: impl Iterator<Item = (SurfaceId, SurfaceId)>,
) -> Character {
    if let Some(ground) = &mut character.ground
        && Crowd::member_id(ground.surface).is_some()
        && let Some((_, surface)) = pairs.find(|&(from, _)| from == ground.surface)
    {
        ground.surface = surface;
    }
    character
}

/// Returns the character of `actor`, which has this `id`, as it is sent.
pub(super) fn character_for_wire(game: &Game, id: CharacterId, actor: &Actor) -> Character {
    let zone_of = |id: CharacterId| game.zone_of(id).0.zone();
    let pairs = game
        .characters()
        .filter(|&(other, _)| zone_of(other) == zone_of(id))
        .filter_map(|(other, _)| Some((game.actor_id(other)?.surface(), wire_surface(other))));
    let (arena, physics) = game.zone_of(id);
    export_body_ground(translate_ground(actor.character, pairs), arena, physics)
}
