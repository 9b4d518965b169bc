//! A scene's lists of water, rails, triggers, pads and camera zones, and the ids of their items.

mod as_volumes;
mod overlap;
mod queries;

pub use as_volumes::AsVolumes;

use super::Level;
use crate::collision::{Collision, World};
use crate::motion::{PadAim, PadId, RailId, RailTrack, TriggerId};
use crate::scene::{CameraZone, Pad, Rail, Scene, Trigger, Water};

/// Water, rails, triggers and pads in plain slices, for an engine that keeps its own lists.
///
/// Each query goes through the whole of a slice. By default, the id of a rail, a trigger or a pad
/// is its index.
#[derive(Clone, Copy, Debug, Default)]
pub struct SceneVolumes<'a> {
    waters: &'a [Water],
    rails: &'a [Rail],
    triggers: &'a [Trigger],
    camera_zones: &'a [CameraZone],
    rail_ids: Option<&'a [RailId]>,
    trigger_ids: Option<&'a [TriggerId]>,
    pads: &'a [Pad],
    pad_ids: Option<&'a [PadId]>,
    /// The solids that flights from the pads must clear.
    obstacles: Option<&'a World>,
}

impl<'a> SceneVolumes<'a> {
    /// Creates the volumes of these lists, each item of which must pass its `check`.
    pub fn new(waters: &'a [Water], rails: &'a [Rail], triggers: &'a [Trigger]) -> Self {
        Self {
            waters,
            rails,
            triggers,
            ..Self::default()
        }
    }

    /// Adds launch pads, whose flights must clear `obstacles`, or else each character's own collision.
    #[must_use]
    pub fn with_pads(self, pads: &'a [Pad], obstacles: Option<&'a World>) -> Self {
        Self {
            pads,
            obstacles,
            ..self
        }
    }

    /// Gives each pad the id at its index, as [`Self::with_ids`] does for rails and triggers.
    #[must_use]
    pub fn with_pad_ids(self, pad_ids: &'a [PadId]) -> Self {
        Self {
            pads: &self.pads[..self.pads.len().min(pad_ids.len())],
            pad_ids: Some(pad_ids),
            ..self
        }
    }

    /// Gives each rail and each trigger the id at its index, so that ids survive changes to the
    /// lists. An item with no id is left out.
    #[must_use]
    pub fn with_ids(self, rail_ids: &'a [RailId], trigger_ids: &'a [TriggerId]) -> Self {
        Self {
            rails: &self.rails[..self.rails.len().min(rail_ids.len())],
            triggers: &self.triggers[..self.triggers.len().min(trigger_ids.len())],
            rail_ids: Some(rail_ids),
            trigger_ids: Some(trigger_ids),
            ..self
        }
    }

    /// Adds camera zones, each of which must pass its `check`.
    #[must_use]
    pub fn with_camera_zones(self, camera_zones: &'a [CameraZone]) -> Self {
        Self {
            camera_zones,
            ..self
        }
    }

    /// Returns whether there is no volume of any kind.
    pub fn is_empty(&self) -> bool {
        self.waters.is_empty()
            && self.rails.is_empty()
            && self.triggers.is_empty()
            && self.camera_zones.is_empty()
            && self.pads.is_empty()
    }

    /// Returns the trigger that an event names.
    pub fn trigger(&self, id: TriggerId) -> Option<&'a Trigger> {
        self.triggers.get(index_of(id, id.0, self.trigger_ids)?)
    }

    /// Returns the pad that an event names.
    pub fn find_pad(&self, id: PadId) -> Option<&'a Pad> {
        self.pads.get(index_of(id, id.0, self.pad_ids)?)
    }

    fn aim(&self, id: PadId) -> Option<PadAim<'a>> {
        Some(PadAim {
            obstacles: self.obstacles.map(|world| world as &dyn Collision),
            ..self.find_pad(id)?.aim()
        })
    }

    fn track(&self, id: RailId, time: f64) -> Option<RailTrack<'a>> {
        let rail = self.rails.get(index_of(id, id.0, self.rail_ids)?)?;
        Some(RailTrack {
            line: rail.path.line(),
            radius: rail.path.radius(),
            speed: rail.speed,
            frame: rail.placement.at_time(time),
        })
    }
}

/// Returns the index of `id` in `ids`, or its `number` if there is no such list.
fn index_of<Id: PartialEq>(id: Id, number: u64, ids: Option<&[Id]>) -> Option<usize> {
    match ids {
        Some(ids) => ids.iter().position(|other| *other == id),
        None => usize::try_from(number).ok(),
    }
}

/// Returns the id at `index` in `ids`, or the one that is `numbered` by it if there is no such list.
fn id_at<Id: Copy>(index: usize, numbered: fn(u64) -> Id, ids: Option<&[Id]>) -> Id {
    ids.map_or(numbered(index as u64), |ids| ids[index])
}

impl Level {
    /// Returns the scene's water, rails, triggers, pads and camera zones.
    pub fn volumes(&self) -> SceneVolumes<'_> {
        SceneVolumes::new(&self.scene.waters, &self.scene.rails, &self.scene.triggers)
            .with_camera_zones(&self.scene.camera_zones)
            .with_pads(&self.scene.pads, Some(&self.world))
    }

    /// Returns the trigger that an event names.
    pub fn trigger(&self, id: TriggerId) -> Option<&Trigger> {
        self.volumes().trigger(id)
    }
}

/// Builds whatever the first query of each volume would, so that no tick allocates.
pub(super) fn prepare(scene: &Scene) {
    for water in &scene.waters {
        water.shape.prepare();
    }
    for trigger in &scene.triggers {
        trigger.shape.prepare();
    }
    for zone in &scene.camera_zones {
        zone.shape.prepare();
    }
    for pad in &scene.pads {
        pad.shape.prepare();
    }
}
