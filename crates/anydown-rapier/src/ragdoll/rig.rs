//! An actor's skeleton, and the methods of [`Actor`] that animate and pose it.

use std::sync::Arc;

use anydown::Pose;
use anydown::animation::{Figure, Ragdoll};
use anydown::motion::Character;
use serde::{Deserialize, Serialize};

use super::{Part, Posture};
use crate::Actor;
use crate::convert::character_pose;

/// The skeleton of an actor.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rig {
    /// The figure. The built-in one is created when it is first needed.
    figure: Option<Box<Figure>>,
    /// The height for which the built-in figure was created. It is `None` for the game's own.
    built_in_height: Option<f32>,
}

impl Rig {
    /// Returns the figure, after creating or resizing the built-in one as needed.
    pub(super) fn figure_of_height(&mut self, height: f32) -> &mut Figure {
        let is_stale = self.built_in_height.is_some_and(|built| built != height);
        if is_stale && self.figure.as_ref().is_some_and(|f| f.fallen().is_none()) {
            self.figure = None;
        }
        self.figure.get_or_insert_with(|| {
            self.built_in_height = Some(height);
            let ragdoll = Part::ragdoll(height).expect("the settings have been checked");
            Box::new(Figure::new(ragdoll))
        })
    }

    pub(crate) fn figure_mut(&mut self) -> Option<&mut Figure> {
        self.figure.as_deref_mut()
    }

    /// Starts the blend back to animation, if the figure is a ragdoll.
    pub(crate) fn get_up(&mut self, character: &Character) {
        if let Some(figure) = &mut self.figure {
            figure.get_up(character);
        }
    }

    /// Advances the blend back to animation by `dt` seconds.
    pub(crate) fn advance(&mut self, dt: f32) {
        if let Some(figure) = &mut self.figure {
            figure.advance(dt);
        }
    }

    /// Returns whether the figure is a ragdoll. It is not once the game has replaced it.
    pub(crate) fn is_fallen(&self) -> bool {
        self.figure.as_ref().is_some_and(|f| f.fallen().is_some())
    }
}

impl Actor {
    /// Gives the actor the ragdoll of your own skeleton, in place of the built-in one. An actor that
    /// is down falls again, from the new skeleton's rest pose.
    pub fn set_ragdoll(&mut self, ragdoll: impl Into<Arc<Ragdoll>>) {
        self.rig = Rig {
            figure: Some(Box::new(Figure::new(ragdoll))),
            built_in_height: None,
        };
    }

    /// Records your animation's pose, `dt` seconds after the last one, so that a ragdoll begins in
    /// it and with its velocities. Until you do, a ragdoll begins in the rest pose.
    ///
    /// `pose` is a [`Posture`], or the pose of each joint of your own skeleton, with the feet at the
    /// origin and facing −Z. Returns false, and does nothing, if it does not suit the skeleton.
    pub fn animate(&mut self, pose: &(impl AsRef<[Pose]> + ?Sized), dt: f32) -> bool {
        let height = self.settings().height;
        self.rig.figure_of_height(height).animate(pose.as_ref(), dt)
    }

    /// Replaces your animation's `pose` with the one to draw, in the same frame. That is the
    /// ragdoll's while the actor is knocked down, and a blend as it gets up.
    pub fn pose(&self, pose: &mut [Pose]) {
        if let Some(figure) = self.figure() {
            figure.pose(pose, &character_pose(&self.character), 1.0);
        }
    }

    /// Returns the pose at which to draw each part of the built-in skeleton, in world space.
    ///
    /// `animated` is your animation's posture, with the feet at the origin and facing −Z. The
    /// ragdoll replaces it while the actor is knocked down, and blends back into it as the actor
    /// gets up.
    pub fn posture(&self, animated: &Posture) -> Posture {
        let mut posture = *animated;
        if self.rig.built_in_height.is_some() {
            self.pose(posture.as_mut());
        }
        posture.placed(&character_pose(&self.character))
    }

    /// Returns the actor's figure, which has the state of each part of its ragdoll and can pose it
    /// between ticks. The built-in one does not exist until it is animated or knocked down.
    pub fn figure(&self) -> Option<&Figure> {
        self.rig.figure.as_deref()
    }

    /// Returns the ragdoll's blend weight in [`Self::pose`] and [`Self::posture`]: 1 while the actor
    /// is a ragdoll, falling to 0 as it gets up.
    pub fn ragdoll_weight(&self) -> f32 {
        self.figure().map_or(0.0, Figure::ragdoll_weight)
    }

    /// Returns the pose of the ragdoll's pelvis, if there is a ragdoll. Another machine needs it
    /// for [`Authority::Shown`](crate::Authority::Shown).
    pub fn pelvis(&self) -> Option<Pose> {
        let figure = self.figure()?;
        let body = figure.fallen()?.parts()[0].pose;
        Some(figure.ragdoll().parts()[0].bone_pose(&body))
    }
}
