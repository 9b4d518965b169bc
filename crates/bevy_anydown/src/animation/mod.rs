//! Animated actors: parameters for an animation graph, foot IK, and ragdolls.
//!
//! Add an [`ActorAnimator`] to an [`Actor`] to learn which clip to play. Add a [`Rig`] to have the
//! skinned model below it plant its feet and, with avian, fall as a ragdoll.

mod bind;
mod pose;
#[cfg(feature = "draw")]
mod skin;

use anydown::animation::{
    Animator, Figure, FootIk, JointTransform, Lying, RagdollOptions, SkeletonPose,
};
use anydown::{Invalid, Pose};
use bevy::app::AnimationSystems;
use bevy::prelude::*;

use crate::world::is_time_passing;
use crate::{Actor, ActorSurroundings, AnydownSystems};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        FixedPostUpdate,
        update_animators
            .run_if(is_time_passing)
            .run_if(any_with_component::<ActorAnimator>)
            .after(AnydownSystems::Step)
            .before(AnydownSystems::Finish),
    )
    .configure_sets(
        PostUpdate,
        (RigSystems::Read, RigSystems::Adjust, RigSystems::Write)
            .chain()
            .run_if(any_with_component::<BoundRig>)
            .after(AnimationSystems)
            .before(TransformSystems::Propagate),
    )
    .add_systems(
        PostUpdate,
        (
            (bind::unbind_stale_rigs, bind::bind_rigs)
                .chain()
                .before(AnimationSystems)
                .before(RigSystems::Read),
            pose::read_joints.in_set(RigSystems::Read),
            (pose::plant_feet, pose::write_joints)
                .chain()
                .in_set(RigSystems::Write),
            pose::restore_joints.after(TransformSystems::Propagate),
        ),
    );
}

/// The phases in which rigs are posed. They run in this order in `PostUpdate`, between Bevy's
/// animation and its transform propagation.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RigSystems {
    /// Each [`BoundRig`] reads its pose from its joints' `Transform`s.
    Read,
    /// Your procedural animation changes [`BoundRig::pose_mut`].
    Adjust,
    /// Foot IK and the ragdoll are applied, and the result is drawn.
    Write,
}

/// Measures an [`Actor`]'s speeds, turn rate, lean, time to landing and state after each tick.
///
/// A frame may have several ticks, so read a `transition` in `FixedUpdate`, or compare `state`.
#[derive(Component, Clone, Copy, Debug, Default, Deref, DerefMut)]
pub struct ActorAnimator(pub Animator);

/// Binds an [`Actor`] to the model among its descendants, as soon as that has been spawned.
///
/// The model must face −Z, and be in its rest pose then. The actor gets a [`BoundRig`], or else a
/// [`RigError`]. It is bound again when this component changes, or the model is replaced.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct Rig {
    /// The joints. If there are none, they are those of every `SkinnedMesh` below the actor, which
    /// needs the feature `draw`.
    pub joints: Vec<Entity>,
    /// The options and overrides for the ragdoll.
    pub ragdoll: RagdollOptions,
    /// Whether the model is scaled to the actor's height, and stood on its feet.
    pub is_fitted: bool,
    /// Whether the ragdoll begins in the animated pose, rather than the rest pose. Animation follows
    /// the frame rate, so turn this off where machines must agree to the bit.
    pub begins_animated: bool,
}

impl Default for Rig {
    fn default() -> Self {
        Self::with_joints([])
    }
}

impl Rig {
    /// Creates a rig of these descendants of the actor, for a model that is not skinned.
    pub fn with_joints(joints: impl IntoIterator<Item = Entity>) -> Self {
        Self {
            joints: joints.into_iter().collect(),
            ragdoll: RagdollOptions::default(),
            is_fitted: false,
            begins_animated: true,
        }
    }

    /// Scales the model to the actor's height, and stands it on the actor's feet.
    #[must_use]
    pub fn fitted(mut self) -> Self {
        self.is_fitted = true;
        self
    }
}

/// Why a [`Rig`] could not be bound. Change the rig to try again.
#[derive(Component, Clone, Debug)]
pub struct RigError(pub Invalid);

/// The skeleton, foot IK and ragdoll of a [`Rig`] whose model has been found.
///
/// The adjusted pose reaches only the joints' `GlobalTransform`s. Their `Transform`s stay as the
/// animation set them.
#[derive(Component, Debug)]
pub struct BoundRig {
    /// The foot IK, for the legs that were found. Set its `weight` to fade it.
    pub foot_ik: FootIk,
    pub(crate) figure: Figure,
    joints: Vec<Entity>,
    /// The `Transform` of each joint as the animation set it in this frame.
    animated: Vec<Transform>,
    /// The same in anydown's terms, with the actor's own scale applied to the roots.
    locals: Vec<JointTransform>,
    pose: SkeletonPose,
}

impl BoundRig {
    /// Returns the entity of each of the skeleton's joints. They include the nodes between the
    /// actor and the skin's own joints.
    pub fn joints(&self) -> &[Entity] {
        &self.joints
    }

    /// Returns the figure, which has the skeleton, the ragdoll and its state.
    pub fn figure(&self) -> &Figure {
        &self.figure
    }

    /// Returns which side of `actor` is up while it is down or getting up, for choosing a clip.
    pub fn lying(&self, actor: &Actor) -> Option<Lying> {
        self.figure.lying(actor.character.up)
    }

    /// Returns the pose of each joint in the actor's frame, as it was last drawn.
    pub fn pose(&self) -> &[Pose] {
        &self.pose
    }

    /// Returns the animated pose of each joint in the actor's frame, to be changed in
    /// [`RigSystems::Adjust`].
    pub fn pose_mut(&mut self) -> &mut [Pose] {
        &mut self.pose
    }

    /// Restores the figure from a snapshot. It is reset if that had no figure with this skeleton.
    pub(crate) fn restore(&mut self, saved: Option<&Figure>) {
        let is_ours =
            |figure: &&Figure| figure.ragdoll().skeleton().joint_count() == self.joints.len();
        self.figure = match saved.filter(is_ours) {
            Some(figure) => figure.clone(),
            None => Figure::new(self.figure.ragdoll().clone()),
        };
    }
}

type AnimatedActors<'w, 's> = Query<'w, 's, (Entity, &'static Actor, &'static ActorAnimator)>;

fn update_animators(
    mut params: ParamSet<(
        (ActorSurroundings, AnimatedActors),
        Query<&mut ActorAnimator>,
    )>,
    mut updated: Local<Vec<(Entity, ActorAnimator)>>,
) {
    let (surroundings, actors) = params.p0();
    surroundings.scope(|scope| {
        for (entity, actor, animator) in &actors {
            let mut animator = *animator;
            scope.with(entity, |surroundings| {
                animator.update(&actor.character, actor.settings(), surroundings);
            });
            updated.push((entity, animator));
        }
    });
    for (entity, animator) in updated.drain(..) {
        if let Ok(mut component) = params.p1().get_mut(entity) {
            *component = animator;
        }
    }
}
