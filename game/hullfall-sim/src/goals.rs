//! What a scene's markers and triggers mean to the game.

use anydown::Scene;
use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind};
use anydown::scene::Marker;

use crate::heist::middle;
use crate::{News, PlayerId, tuning};

/// What the crew has found. Markers are named by their index in the scene.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Goals {
    collected: Vec<bool>,
    checkpoints: [Option<usize>; PlayerId::COUNT],
}

fn tagged<'a>(scene: &'a Scene, tag: &'a str) -> impl Iterator<Item = (usize, &'a Marker)> {
    scene
        .markers
        .iter()
        .enumerate()
        .filter(move |(_, marker)| marker.tag == tag)
}

impl Goals {
    /// The tag of a marker to collect.
    pub const PICKUP: &str = "pickup";
    /// The tag of a marker to come back to. Its text names the place.
    pub const CHECKPOINT: &str = "checkpoint";

    pub(crate) fn new(scene: &Scene) -> Self {
        Self {
            collected: vec![false; scene.markers.len()],
            checkpoints: Default::default(),
        }
    }

    /// Indices mean the same in an edited scene only if its markers have the same tags.
    pub(crate) fn carry_over(&mut self, old: &Scene, new: &Scene) {
        if !old
            .markers
            .iter()
            .map(|marker| &marker.tag)
            .eq(new.markers.iter().map(|marker| &marker.tag))
        {
            *self = Self::new(new);
        }
    }

    /// Whether this marker has been collected.
    pub fn is_collected(&self, marker: usize) -> bool {
        self.collected.get(marker) == Some(&true)
    }

    /// The marker at which a player would respawn.
    pub fn checkpoint(&self, player: PlayerId) -> Option<usize> {
        self.checkpoints[player.index()]
    }

    pub(crate) fn forget_checkpoint(&mut self, player: PlayerId) {
        self.checkpoints[player.index()] = None;
    }

    /// How many pickups have been collected, and how many there are.
    pub fn score(&self, scene: &Scene) -> (usize, usize) {
        (
            self.collected.iter().filter(|&&taken| taken).count(),
            tagged(scene, Self::PICKUP).count(),
        )
    }

    /// Where the nearest pickup that is left is.
    pub(crate) fn nearest_pickup(&self, scene: &Scene, from: Vec3, time: f64) -> Option<Vec3> {
        let left = tagged(scene, Self::PICKUP).filter(|&(index, _)| !self.collected[index]);
        left.map(|(_, marker)| marker.position(time))
            .min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
    }

    pub(crate) fn update(
        &mut self,
        scene: &Scene,
        player: PlayerId,
        character: &Character,
        time: f64,
        news: &mut Vec<News>,
    ) {
        let distance = |marker: &Marker| marker.position(time).distance(middle(character));
        for (index, marker) in tagged(scene, Self::PICKUP) {
            if !self.collected[index] && distance(marker) < tuning::PICKUP_REACH {
                self.collected[index] = true;
                news.push(News::Collected { marker: index });
            }
        }
        let near = tagged(scene, Self::CHECKPOINT)
            .filter(|(_, marker)| distance(marker) < tuning::CHECKPOINT_REACH);
        let nearest = near
            .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
            .map(|(index, _)| index);
        if let Some(marker) =
            nearest.filter(|_| character.ground.is_some() && nearest != self.checkpoint(player))
        {
            self.checkpoints[player.index()] = nearest;
            news.push(News::Checkpoint { player, marker });
        }
    }
}

/// The text of the sign, a marker or a trigger, that the character is at.
pub fn sign<'a>(scene: &'a Scene, character: &Character, time: f64) -> Option<&'a str> {
    let here = middle(character);
    let marker = tagged(scene, "sign")
        .find(|(_, marker)| marker.position(time).distance(here) < tuning::SIGN_REACH);
    let trigger = || {
        scene
            .triggers
            .iter()
            .find(|trigger| trigger.tag == "sign" && trigger.contains(here, time))
    };
    marker
        .map(|(_, marker)| marker.text.as_str())
        .or_else(|| trigger().map(|trigger| trigger.text.as_str()))
}

pub(crate) fn is_in_kill_zone(scene: &Scene, character: &Character, time: f64) -> bool {
    let touches = |point: Vec3| {
        scene
            .triggers
            .iter()
            .any(|trigger| trigger.tag == "kill" && trigger.contains(point, time))
    };
    touches(character.position) || touches(middle(character))
}

/// A marker tagged `controller` names the one to begin with.
pub(crate) fn first_controller(scene: &Scene) -> ControllerKind {
    match tagged(scene, "controller")
        .next()
        .map(|(_, marker)| marker.text.as_str())
    {
        Some("skater") => ControllerKind::Skater,
        Some("hover") => ControllerKind::Hover,
        _ => ControllerKind::Walker,
    }
}
