//! A client's part in one world: snapshots in, and ticks of input out.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anydown::Pose;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use hullfall_sim::tuning::DT;
use hullfall_sim::{Arena, PlayerId};

use super::Stats;
use super::lookout::Lookout;
use super::prediction::Prediction;
use super::stage::Stage;
use crate::delta;
use crate::sighted::Sighted;
use crate::state::{Loose, Own};
use crate::wire::{Entity, Snapshot, decode};

/// A prediction that misses by more than this many metres counts as corrected.
const CORRECTION: f32 = 0.01;
/// Snapshots that are kept for the host to patch. It forgets those that it sent sooner than this.
const MAX_VIEWS: usize = 128;
/// The player's own ragdoll is carried ahead by no more than this many metres.
const MAX_LEAD: f32 = 1.5;

/// Metres a second of a ragdoll's speed that may be a twitch, and are not carried ahead.
const TWITCH: f32 = 2.0;

type View = BTreeMap<Entity, Arc<[u8]>>;

pub(super) struct Play {
    arena: Arena,
    /// The snapshots that the host may patch, oldest first.
    views: VecDeque<(u64, View)>,
    /// None until the first snapshot.
    pub(super) own: Option<Prediction>,
    pub(super) stage: Stage,
    pub(super) lookout: Lookout,
}

impl Play {
    pub(super) fn new(arena: Arena) -> Self {
        Self {
            stage: Stage::new(&arena),
            arena,
            views: VecDeque::new(),
            own: None,
            lookout: Lookout::default(),
        }
    }

    /// The tick of the newest snapshot; zero for none.
    pub(super) fn newest(&self) -> u64 {
        self.views.back().map_or(0, |&(tick, _)| tick)
    }

    /// None if the snapshot is old, or cannot be read.
    pub(super) fn take(
        &mut self,
        me: PlayerId,
        snapshot: &Snapshot,
        stats: &mut Stats,
    ) -> Option<()> {
        let tick = Some(snapshot.tick).filter(|&tick| tick > self.newest())?;
        let mut view = match snapshot.baseline {
            0 => View::new(),
            baseline => self
                .views
                .iter()
                .find(|&&(tick, _)| tick == baseline)?
                .1
                .clone(),
        };
        for (entity, patch) in &snapshot.patches {
            let bytes = delta::apply(view.get(entity).map_or(&[], |old| old), patch)?;
            view.insert(*entity, bytes.into());
        }
        let own: Own =
            decode(view.get(&Entity::Own)?).filter(|own: &Own| own.settings.check().is_ok())?;
        let is_seated = |id: PlayerId| snapshot.seats >> id.index() & 1 == 1 && id != me;
        self.stage.teammates.retain(|&id, _| is_seated(id));
        let mut bodies = BTreeMap::new();
        for &(entity, _) in &snapshot.patches {
            match entity {
                Entity::Player(id) if is_seated(id) => self
                    .stage
                    .teammates
                    .entry(id)
                    .or_default()
                    .timeline
                    .add(tick, decode(&view[&entity])?),
                Entity::Body(index) => {
                    let body: Loose = decode(&view[&entity])?;
                    self.stage.bodies.get_mut(index as usize)?.add(tick, body);
                    bodies.insert(index as usize, body);
                }
                Entity::Board => self.lookout.board = Some(Arc::new(decode(&view[&entity])?)),
                Entity::Foe(slot) => self.lookout.sight(
                    slot,
                    tick,
                    decode::<Option<Sighted>>(&view[&entity])?.map(Into::into),
                ),
                Entity::Loot(index) => self.lookout.find(index, decode(&view[&entity])?),
                _ => {}
            }
        }
        self.views.retain(|&(old, _)| old >= snapshot.baseline);
        if self.views.len() == MAX_VIEWS {
            self.views.remove(1);
        }
        self.views.push_back((tick, view));
        self.correct(tick, &own, &bodies, stats)?;
        let own = self.own.as_ref()?;
        snapshot
            .flashes
            .iter()
            .for_each(|flash| self.lookout.glimpse(flash, tick, own));
        Some(())
    }

    fn correct(
        &mut self,
        tick: u64,
        own: &Own,
        bodies: &BTreeMap<usize, Loose>,
        stats: &mut Stats,
    ) -> Option<()> {
        if usize::from(own.zone) != self.arena.zone() {
            self.arena = self.arena.enter(own.zone.into())?;
            self.stage.enter(&self.arena);
            self.own
                .as_mut()
                .and_then(|prediction| prediction.rebase(&self.arena, own));
        }
        if self.own.is_none() {
            self.own = Prediction::new(&self.arena, tick, own);
        }
        let prediction = self.own.as_mut()?;
        prediction.board.clone_from(&self.lookout.board);
        let ahead = prediction.tick.saturating_sub(tick) as f32 * DT as f32;
        if let Some(miss) = prediction.reconcile(tick, own, bodies) {
            stats.corrections += u64::from(miss > CORRECTION);
            stats.last_miss = miss;
            stats.checks += 1;
        }
        prediction.rearm(own);
        // The player lives ahead of the host's word, and their own ragdoll should not hang back.
        self.stage.own_pelvis = own.pelvis.map(|pelvis| {
            let travel = (own.character.velocity.move_towards(Vec3::ZERO, TWITCH) * ahead)
                .clamp_length_max(MAX_LEAD);
            let path = Ray::new(pelvis.position, travel, travel.length()).radius(0.1);
            let room = prediction
                .arena
                .level()
                .world
                .cast(&path, tick as f64 * DT)
                .map_or(path.length, |hit| hit.distance);
            Pose {
                position: path.at(room),
                ..pelvis
            }
        });
        Some(())
    }
}
