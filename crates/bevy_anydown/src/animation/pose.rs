//! Poses each rig on every frame.
//!
//! 1. Read the joints' `Transform`s, as the animation has set them.
//! 2. Apply foot IK, and then the ragdoll or the blend from it.
//! 3. Swap the result into the `Transform`s, just before Bevy propagates them.
//! 4. Restore the animation's, so that nothing builds up in a joint that no clip moves.

use anydown::Pose;
use anydown::animation::{FootIk, JointTransform, SkeletonPose};
use anydown::glam;
use bevy::prelude::*;

use super::{BoundRig, Rig};
use crate::{Actor, ActorSurroundings, ToBevy, to_anydown};

/// Converts a joint's `Transform`, and applies a further `scale` to it.
pub(super) fn to_local(transform: &Transform, scale: Vec3) -> JointTransform {
    JointTransform {
        translation: to_anydown(transform.translation * scale),
        rotation: glam::Quat::from_array(transform.rotation.to_array()),
        scale: to_anydown(transform.scale * scale),
    }
}

impl BoundRig {
    /// Returns the scale that a joint inherits from outside the skeleton.
    fn outer_scale(&self, joint: usize, actor: &Transform) -> Vec3 {
        let parent = self.figure.ragdoll().skeleton().parent(joint);
        parent.map_or(actor.scale, |_| Vec3::ONE)
    }
}

pub(super) fn read_joints(
    mut rigs: Query<(&mut BoundRig, &Transform)>,
    transforms: Query<&Transform>,
) {
    for (mut rig, actor_transform) in &mut rigs {
        let rig = &mut *rig;
        rig.animated.clear();
        rig.locals.clear();
        for (index, &joint) in rig.joints.iter().enumerate() {
            let transform = transforms.get(joint).copied().unwrap_or_default();
            let local = to_local(&transform, rig.outer_scale(index, actor_transform));
            rig.animated.push(transform);
            rig.locals.push(local);
        }
        rig.pose.read(rig.figure.ragdoll().skeleton(), &rig.locals);
    }
}

type FootIkInputs<'w, 's> = (
    ActorSurroundings<'w, 's>,
    Query<'w, 's, (Entity, &'static Actor, &'static BoundRig)>,
    Res<'w, Time>,
    Res<'w, Time<Fixed>>,
);

/// Applies foot IK. The surroundings read the whole world, so it works on copies.
pub(super) fn plant_feet(mut params: ParamSet<(FootIkInputs, Query<&mut BoundRig>)>) {
    let (surroundings, rigs, frame_time, fixed_time) = params.p0();
    let time = surroundings.world.interpolated_time(&fixed_time);
    let mut results: Vec<(Entity, FootIk, SkeletonPose)> = Vec::new();
    surroundings.scope(|scope| {
        for (entity, actor, rig) in &rigs {
            let character = actor.interpolated(fixed_time.overstep_fraction());
            let Some(character) = character.filter(|_| rig.foot_ik.weight > 0.0) else {
                continue;
            };
            let mut foot_ik = rig.foot_ik.clone();
            let mut pose = rig.pose.clone();
            scope.with(entity, |surroundings| {
                let mut frame = *surroundings;
                frame.time = time;
                frame.dt = frame_time.delta_secs_f64();
                let skeleton = rig.figure.ragdoll().skeleton();
                foot_ik.apply(skeleton, &mut pose, &character, actor.settings(), &frame);
            });
            results.push((entity, foot_ik, pose));
        }
    });
    for (entity, foot_ik, pose) in results {
        if let Ok(mut rig) = params.p1().get_mut(entity) {
            rig.foot_ik = foot_ik;
            rig.pose = pose;
        }
    }
}

pub(super) fn write_joints(
    mut rigs: Query<(Entity, &Actor, &Rig, &mut BoundRig)>,
    mut transforms: Query<&mut Transform>,
    frame_time: Res<Time>,
    fixed_time: Res<Time<Fixed>>,
) {
    let fraction = fixed_time.overstep_fraction();
    for (entity, actor, options, mut rig) in &mut rigs {
        let rig = &mut *rig;
        if options.begins_animated {
            rig.figure.animate(&rig.pose, frame_time.delta_secs());
        }
        if let Some(character) = actor.interpolated(fraction) {
            let frame = Pose::new(character.position, character.rotation());
            rig.figure.pose(&mut rig.pose, &frame, fraction);
        }
        rig.pose
            .write(rig.figure.ragdoll().skeleton(), &mut rig.locals);

        let actor_transform = transforms.get(entity).copied().unwrap_or_default();
        for (index, (&joint, local)) in rig.joints.iter().zip(&rig.locals).enumerate() {
            let translation =
                local.translation.to_bevy() / rig.outer_scale(index, &actor_transform);
            if let Ok(mut transform) = transforms.get_mut(joint)
                && translation.is_finite()
            {
                transform.translation = translation;
                transform.rotation = local.rotation.to_bevy();
            }
        }
    }
}

pub(super) fn restore_joints(rigs: Query<&BoundRig>, mut transforms: Query<&mut Transform>) {
    for rig in &rigs {
        for (&joint, &animated) in rig.joints.iter().zip(&rig.animated) {
            if let Ok(mut transform) = transforms.get_mut(joint) {
                transform.set_if_neq(animated);
            }
        }
    }
}
