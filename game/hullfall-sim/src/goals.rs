//! What a scene's markers and triggers mean in the sandbox: pickups, checkpoints, signs and kill zones.

use anydown::Scene;
use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Event};
use anydown::scene::{Marker, Trigger};
use anydown_rapier::Actor;
use serde::{Deserialize, Serialize};

use crate::geometry::body_center;
use crate::{GameEvent, PlayerId, black_hole, tuning};

/// The pickups that have been collected, and each player's checkpoint.
///
/// A marker is named by its index in the scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goals {
    collected: Vec<bool>,
    checkpoints: [Option<usize>; PlayerId::COUNT],
}

/// Returns each marker that has this tag, with its index.
pub(crate) fn markers_tagged<'a>(
    scene: &'a Scene,
    tag: &'a str,
) -> impl Iterator<Item = (usize, &'a Marker)> {
    let markers = scene.markers.iter().enumerate();
    markers.filter(move |(_, marker)| marker.tag == tag)
}

impl Goals {
    /// The tag of a marker to collect.
    pub const PICKUP: &str = "pickup";
    /// The tag of a marker to respawn at. Its text names the place.
    pub const CHECKPOINT: &str = "checkpoint";

    pub(crate) fn new(scene: &Scene) -> Self {
        Self {
            collected: vec![false; scene.markers.len()],
            checkpoints: Default::default(),
        }
    }

    /// Keeps the progress across a reload if the markers have the same tags, and otherwise resets it,
    /// because the indices would then mean other markers.
    pub(crate) fn carry_over(&mut self, old: &Scene, new: &Scene) {
        let old_tags = old.markers.iter().map(|marker| &marker.tag);
        let new_tags = new.markers.iter().map(|marker| &marker.tag);
        if old_tags.ne(new_tags) {
            *self = Self::new(new);
        }
    }

    /// Returns whether this marker has been collected.
    pub fn is_collected(&self, marker: usize) -> bool {
        self.collected.get(marker) == Some(&true)
    }

    /// Returns the marker at which a player would respawn.
    pub fn checkpoint(&self, player: PlayerId) -> Option<usize> {
        self.checkpoints[player.index()]
    }

    pub(crate) fn clear_checkpoint(&mut self, player: PlayerId) {
        self.checkpoints[player.index()] = None;
    }

    /// Returns how many pickups have been collected, and how many there are.
    pub fn score(&self, scene: &Scene) -> (usize, usize) {
        let collected = self.collected.iter().filter(|&&taken| taken).count();
        let total = markers_tagged(scene, Self::PICKUP).count();
        (collected, total)
    }

    /// Returns the position of the nearest pickup that has not been collected.
    pub(crate) fn nearest_pickup(&self, scene: &Scene, from: Vec3, time: f64) -> Option<Vec3> {
        markers_tagged(scene, Self::PICKUP)
            .filter(|&(index, _)| !self.collected[index])
            .map(|(_, marker)| marker.position(time))
            .min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
    }

    /// Collects the pickups that a player touches, and claims the checkpoint that they stand near.
    pub(crate) fn update(
        &mut self,
        scene: &Scene,
        player: PlayerId,
        character: &Character,
        time: f64,
        events: &mut Vec<GameEvent>,
    ) {
        let distance = |marker: &Marker| marker.position(time).distance(body_center(character));
        for (index, marker) in markers_tagged(scene, Self::PICKUP) {
            if !self.collected[index] && distance(marker) < tuning::PICKUP_REACH {
                self.collected[index] = true;
                events.push(GameEvent::Collected { marker: index });
            }
        }
        let nearest_checkpoint = markers_tagged(scene, Self::CHECKPOINT)
            .filter(|(_, marker)| distance(marker) < tuning::CHECKPOINT_REACH)
            .min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)));
        if let Some((marker, _)) = nearest_checkpoint
            && character.ground.is_some()
            && self.checkpoint(player) != Some(marker)
        {
            self.checkpoints[player.index()] = Some(marker);
            events.push(GameEvent::Checkpoint { player, marker });
        }
    }
}

/// Returns the text of the sign that the character is at. A sign is a marker or a trigger.
pub fn sign_text<'a>(scene: &'a Scene, character: &Character, time: f64) -> Option<&'a str> {
    let center = body_center(character);
    for (_, marker) in markers_tagged(scene, "sign") {
        if marker.position(time).distance(center) < tuning::SIGN_REACH {
            return Some(&marker.text);
        }
    }
    let mut triggers = scene.triggers.iter();
    let trigger =
        triggers.find(|trigger| trigger.tag == "sign" && trigger.contains(center, time))?;
    Some(&trigger.text)
}

/// Returns the trigger that `event` says a character has entered, if it has this tag.
pub fn entered_trigger<'a>(scene: &'a Scene, event: &Event, tag: &str) -> Option<&'a Trigger> {
    let Event::Entered { trigger, .. } = event else {
        return None;
    };
    let trigger = scene.triggers.get(usize::try_from(trigger.0).ok()?)?;
    (trigger.tag == tag).then_some(trigger)
}

/// The tags of the triggers that are kill zones.
const LETHAL_TAGS: [&str; 2] = ["kill", black_hole::TAG];

/// Returns whether `point` is in a kill zone.
pub(crate) fn is_lethal(scene: &Scene, point: Vec3, time: f64) -> bool {
    let mut triggers = scene.triggers.iter();
    triggers.any(|trigger| LETHAL_TAGS.contains(&&*trigger.tag) && trigger.contains(point, time))
}

/// Returns whether an actor is in a kill zone, or has passed through one in the last tick.
pub(crate) fn is_in_kill_zone(scene: &Scene, actor: &Actor, time: f64) -> bool {
    let character = &actor.character;
    let mut events = actor.events().iter();
    let has_entered = events.any(|event| {
        LETHAL_TAGS
            .iter()
            .any(|tag| entered_trigger(scene, event, tag).is_some())
    });
    has_entered
        || is_lethal(scene, character.position, time)
        || is_lethal(scene, body_center(character), time)
}

/// Returns the controller that players start with, which a marker tagged `controller` may name.
pub(crate) fn starting_controller(scene: &Scene) -> ControllerKind {
    let marker = markers_tagged(scene, "controller").next();
    match marker.map(|(_, marker)| marker.text.as_str()) {
        Some("skater") => ControllerKind::Skater,
        Some("hover") => ControllerKind::Hover,
        _ => ControllerKind::Walker,
    }
}
