//! Chooses what each client is told. A snapshot patches the last one that the client is known to
//! have, and holds as many changed entities as fit, the longest overdue first. An entity falls due
//! faster the nearer it is, and a player faster than a loose body.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anydown::glam::Vec3;
use hullfall_sim::{Game, PlayerId};

use crate::delta;
use crate::state::{Loose, Own, Teammate};
use crate::wire::{Entity, encode};

/// Bytes of patches in a snapshot. With headers, 30 of those a second come to under 110 kbit.
const BUDGET: usize = 370;
/// Snapshots that are remembered while they wait to be acknowledged.
const MOST_UNACKNOWLEDGED: usize = 64;
const PLAYER_WEIGHT: f32 = 6.0;
/// At this many metres, an entity falls due half as fast.
const HALF_DISTANCE: f32 = 8.0;

/// An entity's bytes, and the tick since which they have been so.
#[derive(Clone, Debug)]
struct Version {
    since: u64,
    bytes: Arc<[u8]>,
}

type View = BTreeMap<Entity, Version>;

/// The entities that are the same for every client, with their positions.
#[derive(Debug, Default)]
pub(super) struct Present(BTreeMap<Entity, (Vec3, Version)>);

/// Near enough to tell how far apart two things are.
pub(super) fn in_first_zone(game: &Game, id: PlayerId, position: Vec3) -> Vec3 {
    position - game.around(id).0.offset_from(0).unwrap_or_default()
}

impl Present {
    pub(super) fn update(&mut self, game: &Game) {
        let players = game.players().map(|(id, actor)| {
            (
                Entity::Player(id),
                in_first_zone(game, id, actor.character.position),
                encode(&Teammate::of(game, id, actor)),
            )
        });
        let bodies = (0..)
            .zip(Loose::all(game.physics()))
            .map(|(index, body)| (Entity::Body(index), body.pose.position, encode(&body)));
        let mut old = std::mem::take(&mut self.0);
        self.0.extend(players.chain(bodies).map(|(entity, position, bytes)| {
            let unchanged =
                old.remove(&entity).map(|(_, version)| version).filter(|version| *version.bytes == bytes);
            (
                entity,
                (position, unchanged.unwrap_or_else(|| Version { since: game.tick(), bytes: bytes.into() })),
            )
        }));
    }
}

/// What one client has, and has been sent.
#[derive(Debug, Default)]
pub(super) struct Ledger {
    baseline: (u64, View),
    sent: VecDeque<(u64, View)>,
    overdue: BTreeMap<Entity, f32>,
}

impl Ledger {
    pub(super) fn acknowledge(&mut self, tick: u64) {
        if let Some(index) = self.sent.iter().position(|&(sent, _)| sent == tick) {
            self.baseline = self.sent.drain(..=index).next_back().expect("the range holds that one");
        }
    }

    /// The baseline's tick, and the patches for the client whose player is `own`, has entity `itself`
    /// and is `here`.
    pub(super) fn patches(
        &mut self,
        tick: u64,
        present: &Present,
        (itself, here): (Entity, Vec3),
        own: &Own,
    ) -> (u64, Vec<(Entity, Vec<u8>)>) {
        let mut view = self.baseline.1.clone();
        let mut due = Vec::new();
        for (&entity, (position, version)) in present.0.iter().filter(|(entity, _)| **entity != itself) {
            if view.get(&entity).is_none_or(|known| known.since != version.since) {
                let weight = if matches!(entity, Entity::Player(_)) { PLAYER_WEIGHT } else { 1.0 };
                let overdue = self.overdue.entry(entity).or_default();
                *overdue += weight / (1.0 + position.distance(here) / HALF_DISTANCE);
                due.push((*overdue, entity, version.clone()));
            }
        }
        due.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut patches, mut size) = (Vec::new(), 0);
        let own = (0.0, Entity::Own, Version { since: tick, bytes: encode(own).into() });
        for (_, entity, version) in [own].into_iter().chain(due) {
            let patch = delta::patch(view.get(&entity).map_or(&[], |known| &known.bytes), &version.bytes);
            size += patch.len() + 3;
            if size > BUDGET && patches.len() > 1 {
                break;
            }
            patches.push((entity, patch));
            view.insert(entity, version);
            self.overdue.remove(&entity);
        }
        if self.sent.len() == MOST_UNACKNOWLEDGED {
            self.sent.pop_front();
        }
        self.sent.push_back((tick, view));
        (self.baseline.0, patches)
    }
}
