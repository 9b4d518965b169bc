//! Chooses what each client is told. A snapshot patches the last one that the client is known to
//! have, and holds as many changed entities as fit, the longest overdue first. An entity falls due
//! faster the nearer it is, and a player faster than an enemy or a loose body.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anydown::glam::Vec3;
use hullfall_sim::heist::{Condition, Flash, Heist};
use hullfall_sim::{Game, PlayerId};

use crate::delta;
use crate::sighted::Sighted;
use crate::state::{Loose, Own, Teammate};
use crate::wire::{Entity, encode};

/// Bytes of patches and flashes in a snapshot. With headers, 30 of those a second come to under 110 kbit,
/// or in a heist, 160.
const BUDGET: (usize, usize) = (370, 520);
/// Flashes in a snapshot, and the metres within which one is worth sending.
const FLASHES: (usize, f32) = (8, 220.0);
/// Snapshots that are remembered while they wait to be acknowledged.
const MAX_UNACKNOWLEDGED: usize = 64;
/// At this many metres, an entity falls due half as fast.
const HALF_DISTANCE: f32 = 8.0;

/// An entity's bytes, and the tick since which they have been so.
#[derive(Clone, Debug)]
struct Version {
    since: u64,
    bytes: Arc<[u8]>,
}

/// Where a client stands, and who is to be told in full.
pub(super) struct Viewpoint {
    seat: PlayerId,
    /// In the first zone. One who is only watching may be looking at any teammate.
    places: Vec<Vec3>,
    /// Of the heist's sphere, in the first zone.
    origin: Vec3,
    budget: usize,
}

/// The entities that are the same for every client, with their positions in the first zone.
#[derive(Debug, Default)]
pub(super) struct Present(BTreeMap<Entity, (Vec3, Version)>);

/// Near enough to tell how far apart two things are.
fn in_first_zone(game: &Game, id: PlayerId, position: Vec3) -> Vec3 {
    position - game.around(id).0.offset_from(0).unwrap_or_default()
}

fn origin(game: &Game, heist: &Heist) -> Vec3 {
    game.around(PlayerId::FIRST)
        .0
        .chain()
        .and_then(|chain| chain.offset(heist.board().depth, 0))
        .unwrap_or_default()
}

impl Viewpoint {
    pub(super) fn of(game: &Game, seat: PlayerId) -> Self {
        let standing = game.heist().and_then(|heist| heist.board().standing(seat));
        let is_watching = standing.is_some_and(|one| {
            one.is_out || !matches!(one.condition, Condition::Up | Condition::Down(_))
        });
        let seen = game.players().filter(|&(id, _)| id == seat || is_watching);
        Self {
            seat,
            places: seen
                .map(|(id, actor)| in_first_zone(game, id, actor.character.position))
                .collect(),
            origin: game.heist().map_or(Vec3::ZERO, |heist| origin(game, heist)),
            budget: if game.heist().is_some() {
                BUDGET.1
            } else {
                BUDGET.0
            },
        }
    }

    fn distance(&self, position: Vec3) -> f32 {
        self.places
            .iter()
            .map(|place| place.distance(position))
            .fold(f32::INFINITY, f32::min)
    }

    /// Those that matter most to it. They come out of its budget.
    pub(super) fn choose(&mut self, flashes: &[Flash], game: &Game) -> Vec<Flash> {
        let to_player = |id: PlayerId| {
            Some(self.distance(in_first_zone(game, id, game.player(id)?.character.position)))
        };
        let farness = |flash: &Flash| match *flash {
            Flash::Marked { player, .. } | Flash::Hurt { player, .. } => {
                (player == self.seat).then_some(0.0)
            }
            // A client has predicted its own.
            Flash::Fired { player, .. }
            | Flash::Struck { player }
            | Flash::Launched {
                player: Some(player),
                ..
            } => to_player(player).filter(|_| player != self.seat),
            Flash::Launched { missile, .. } => {
                let later = missile.position + missile.velocity * 0.5;
                Some(
                    self.distance(missile.position + self.origin)
                        .min(self.distance(later + self.origin)),
                )
            }
            Flash::Burst { at, .. } => Some(self.distance(at + self.origin)),
        };
        let mut near =
            Vec::from_iter(flashes.iter().filter_map(|flash| {
                Some((farness(flash).filter(|&far| far < FLASHES.1)?, *flash))
            }));
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let chosen = Vec::from_iter(near.into_iter().take(FLASHES.0).map(|(_, flash)| flash));
        self.budget = self.budget.saturating_sub(encode(&chosen).len());
        chosen
    }
}

impl Present {
    fn put(&mut self, entity: Entity, position: Vec3, value: &impl serde::Serialize, tick: u64) {
        let mut buffer = [0; delta::LONGEST];
        let Ok(bytes) = postcard::to_slice(value, &mut buffer) else {
            return;
        };
        match self.0.get_mut(&entity) {
            Some((known, version)) if *version.bytes == *bytes => *known = position,
            _ => {
                _ = self.0.insert(
                    entity,
                    (
                        position,
                        Version {
                            since: tick,
                            bytes: (&*bytes).into(),
                        },
                    ),
                )
            }
        }
    }

    pub(super) fn update(&mut self, game: &Game) {
        let tick = game.tick();
        PlayerId::all()
            .filter(|&id| game.player(id).is_none())
            .for_each(|id| _ = self.0.remove(&Entity::Player(id)));
        for (id, actor) in game.players() {
            self.put(
                Entity::Player(id),
                in_first_zone(game, id, actor.character.position),
                &Teammate::of(game, id, actor),
                tick,
            );
        }
        for (index, body) in (0..).zip(Loose::all(game.physics())) {
            self.put(Entity::Body(index), body.pose.position, &body, tick);
        }
        let Some(heist) = game.heist() else { return };
        let origin = origin(game, heist);
        self.put(Entity::Board, origin, heist.board(), tick);
        self.put_list(
            Entity::Foe,
            heist
                .foes()
                .map(|foe| foe.map(|foe| (foe.position + origin, Sighted::from(foe)))),
            tick,
        );
        self.put_list(
            Entity::Loot,
            heist
                .loot()
                .map(|loot| Some((loot.position + origin, loot))),
            tick,
        );
    }

    /// A place in the list that has been emptied is told of as empty, from where it last was.
    fn put_list<T: serde::Serialize>(
        &mut self,
        entity: fn(u16) -> Entity,
        list: impl Iterator<Item = Option<(Vec3, T)>>,
        tick: u64,
    ) {
        let mut list = list.fuse();
        for entity in (0..).map(entity) {
            match (
                list.next(),
                self.0.get(&entity).map(|&(position, _)| position),
            ) {
                (Some(Some((position, value))), _) => {
                    self.put(entity, position, &Some(value), tick)
                }
                (None, None) => return,
                (_, last) => self.put(entity, last.unwrap_or_default(), &None::<T>, tick),
            }
        }
    }
}

type View = Arc<BTreeMap<Entity, Version>>;
/// What a snapshot changed in its baseline.
type Changes = Vec<(Entity, Version)>;

/// What one client has, and has been sent.
#[derive(Debug, Default)]
pub(super) struct Ledger {
    baseline: (u64, View),
    /// Each with the baseline that it was made against.
    sent: VecDeque<(u64, View, Changes)>,
    overdue: BTreeMap<Entity, f32>,
}

fn weight(entity: Entity) -> f32 {
    match entity {
        Entity::Board => 1e3,
        Entity::Player(_) => 6.0,
        Entity::Foe(_) => 2.0,
        _ => 1.0,
    }
}

impl Ledger {
    pub(super) fn acknowledge(&mut self, tick: u64) {
        if let Some(index) = self.sent.iter().position(|&(sent, ..)| sent == tick) {
            let (_, mut view, changes) = self
                .sent
                .drain(..=index)
                .next_back()
                .expect("the range holds that one");
            self.baseline = Default::default();
            Arc::make_mut(&mut view).extend(changes);
            self.baseline = (tick, view);
        }
    }

    /// The baseline's tick, and the patches for the client whose player is `own`.
    pub(super) fn patches(
        &mut self,
        tick: u64,
        present: &Present,
        from: &Viewpoint,
        own: &Own,
    ) -> (u64, Vec<(Entity, Vec<u8>)>) {
        let (view, mut due) = (self.baseline.1.clone(), Vec::new());
        for (&entity, (position, version)) in present
            .0
            .iter()
            .filter(|(entity, _)| **entity != Entity::Player(from.seat))
        {
            if view
                .get(&entity)
                .is_none_or(|known| known.since != version.since)
            {
                let overdue = self.overdue.entry(entity).or_default();
                *overdue += weight(entity) / (1.0 + from.distance(*position) / HALF_DISTANCE);
                due.push((*overdue, entity, version));
            }
        }
        due.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut patches, mut changes, mut size) = (Vec::new(), Vec::new(), 0);
        let own = Version {
            since: tick,
            bytes: encode(own).into(),
        };
        for (_, entity, version) in [(0.0, Entity::Own, &own)].into_iter().chain(due) {
            let patch = delta::patch(
                view.get(&entity).map_or(&[], |known| &known.bytes),
                &version.bytes,
            );
            size += patch.len() + 3;
            if size > from.budget && patches.len() > 1 {
                break;
            }
            patches.push((entity, patch));
            changes.push((entity, version.clone()));
            self.overdue.remove(&entity);
        }
        if self.sent.len() == MAX_UNACKNOWLEDGED {
            self.sent.pop_front();
        }
        self.sent.push_back((tick, view, changes));
        (self.baseline.0, patches)
    }
}
